"""A workbook for translators."""

from pathlib import Path

from hardset.exchange.delivery import one_line
from hardset.exchange.formats.base import Export, FileFormat
from hardset.records import Item
from hardset.storage.workbooks import Column, write_workbook

_COLUMNS = [
    Column("id", 19),
    Column("source", 60),
    Column("context", 50),
    Column("target", 60, locked=False),
    Column("comment", 30, locked=False),
]
_HOW = (
    "Write in the column target. You may sort and filter whole rows, but leave id and source as they are. "
    "The context is there to be read, not translated. Put doubts, and mistakes in a source, under comment."
)


class Xlsx(FileFormat):
    """A translator fills in a workbook. It comes back as any table does, through the format `text`."""

    options = ("pending",)

    def write(self, export: Export) -> list[Path]:
        rows = [[item.id, item.source, context_of(item), "", ""] for item in export.items]
        pages, overwrite = {"brief": export.brief(_HOW)}, export.options.overwrite
        write_workbook(
            export.path, _COLUMNS, rows, title="translate", pages=pages, about=export.about, overwrite=overwrite
        )
        return [export.path]


def context_of(item: Item) -> str:
    """Return the title and the neighbouring sentences, for a translator to read."""
    neighbours = f"{item.before} [ … ] {item.after}".strip() if item.before or item.after else ""
    return one_line(": ".join(filter(None, (item.title, neighbours))))
