"""Sources and translations in a table: XLSX, CSV or TSV."""

from collections.abc import Sequence
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.delivery import Delivery, Request, Row, one_line, only_name, translation
from hardset.exchange.headings import TRANSLATIONS, reference_columns
from hardset.records import Item
from hardset.storage.tables import Table
from hardset.storage.workbooks import Column, Sheet, write_workbook

_COLUMNS = [
    Column("id", 19),
    Column("source", 60),
    Column("context", 50),
    Column("target", 60, locked=False),
    Column("comment", 30, locked=False),
]


def context_of(item: Item) -> str:
    neighbours = f"{item.before} [ … ] {item.after}".strip() if item.before or item.after else ""
    return one_line(": ".join(filter(None, (item.title, neighbours))))


def write_sheet(path: Path, items: Sequence[Item], brief: list[str], about: dict[str, str], overwrite: bool) -> None:
    rows = [[item.id, item.source, context_of(item), "", ""] for item in items]
    write_workbook(path, _COLUMNS, rows, title="translate", pages={"brief": brief}, about=about, overwrite=overwrite)


def read_sheet(table: Table, request: Request) -> Delivery:
    if not {"id", "source"} & set(table.columns):
        raise HardsetError(f"{table.path}: has neither an id nor a source column to join by. Restore them.")
    declared = table.about.get("target_language") if isinstance(table, Sheet) else None
    if request.references:
        names = {name: name for name in reference_columns(table)}
    else:
        names = {only_name(table.path): table.first_of(*TRANSLATIONS) or ""}
    rows = [
        Row(
            table.place(number),
            cells.get("id", ""),
            cells.get("source") or None,
            {name: translation(cells[column]) for name, column in names.items()},
            cells.get("comment", ""),
            "" if request.is_target(declared) else declared or "",
        )
        for number, cells in table.rows
        if any(cells.get(column) for column in ("id", "source", *names.values()))
    ]
    return Delivery(table.path, rows)
