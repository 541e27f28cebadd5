"""The file formats that `export` writes and `import` reads."""

from typing import TYPE_CHECKING

from hardset.registry import Registry

if TYPE_CHECKING:
    from hardset.exchange.formats.base import FileFormat

FORMATS: "Registry[type[FileFormat]]" = Registry(
    "format",
    "hardset.exchange.formats.base:FileFormat",
    {
        "wmt-xml": "hardset.exchange.formats.wmt_xml:WmtXml",
        "wmt-jsonl": "hardset.exchange.formats.wmt_jsonl:WmtJsonl",
        "text": "hardset.exchange.formats.text:TextLines",
        "xlsx": "hardset.exchange.formats.xlsx:Xlsx",
        "xliff": "hardset.exchange.formats.cat_files:Xliff",
        "parquet": "hardset.exchange.formats.parquet:Parquet",
        "mtme": "hardset.exchange.formats.wmt_folders:WmtFolder",
    },
)
"""An import asks the last format first, so that a new one can claim some of the files that pass for plain text."""
