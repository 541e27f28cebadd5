"""A suite for Hugging Face `datasets`: one Parquet file, and the front matter of its card."""

import io
from collections.abc import Sequence
from pathlib import Path

import orjson

from hardset.exchange.formats.base import Export, FileFormat
from hardset.records import Item
from hardset.storage.writing import json_line
from hardset.suite.card import licence_id, render_card
from hardset.suite.storage import CARD

FORMAT_VERSION = 1
DATA = "test.parquet"


class Parquet(FileFormat):
    """The output is a folder with the data and its card, unless its name ends in `.parquet`."""

    options = ("with_references",)

    def files(self, export: Export) -> dict[Path, bytes]:
        path, manifest = export.path, export.suite.manifest
        is_file = path.suffix.lower() == ".parquet"
        data, card = (path, path.with_name(f"{path.name}.{CARD}")) if is_file else (path / DATA, path / CARD)
        text = _front_matter(export, data.name)
        if manifest:
            text += render_card(manifest, export.items, f"`{data.name}` holds the items, with `evidence` as JSON.")
        return {data: _parquet_bytes(export.items, export.about), card: text.encode()}


def _parquet_bytes(items: Sequence[Item], about: dict[str, str]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        **dict.fromkeys(("id", "source", "category", "half"), pa.string()),
        "references": pa.list_(pa.string()),
        **dict.fromkeys(("score", "predicted"), pa.float64()),
        "length": pa.int64(),
        **dict.fromkeys(("title", "revision_id", "url", "before", "after"), pa.string()),
        "converted": pa.bool_(),
    }
    columns = {name: pa.array([getattr(item, name) for item in items], kind) for name, kind in types.items()}
    columns["evidence"] = pa.array([json_line(item.evidence) for item in items])  # its keys differ by category
    metadata = {"hardset": orjson.dumps({"format_version": FORMAT_VERSION, **about})}
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=metadata), buffer)
    return buffer.getvalue()


def _front_matter(export: Export, data_file: str) -> str:
    """JSON values are YAML too, and keep a name from being read as anything but text."""
    facts = {
        "pretty_name": export.suite.name,
        "license": licence_id(export.suite.manifest, export.items),
        "language": list(dict.fromkeys(language.base for language in export.pair)),
        "task_categories": ["translation"],
        "configs": [{"config_name": "default", "data_files": [{"split": "test", "path": data_file}]}],
    }
    return "---\n" + "".join(f"{key}: {json_line(value)}\n" for key, value in facts.items()) + "---\n\n"
