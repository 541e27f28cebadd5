"""Plain text with a sentence a line, and tables: CSV, TSV, workbooks and data in memory."""

from pathlib import Path
from typing import Any

from hardset.exchange.delivery import (
    DeliveredRow,
    Delivery,
    ImportRequest,
    one_line,
    only_name,
    reference_names,
    translation,
)
from hardset.exchange.formats.base import Export, FileFormat, Incoming
from hardset.exchange.headings import TRANSLATIONS, reference_columns, references_in
from hardset.exchange.sources import Sources
from hardset.exchange.testsets import translations_table
from hardset.storage.tables import InputTable
from hardset.storage.workbooks import Sheet
from hardset.storage.writing import lines_bytes

_HOW = "Return one line for each line, in the same order, as UTF-8. Never join, split or remove a line."


class TextLines(FileFormat):
    """The sources go out in the order of the suite. Lines come back in that order, or in that of `--sources`."""

    def files(self, export: Export) -> dict[Path, bytes]:
        sources = lines_bytes(one_line(item.source) for item in export.items)
        return {export.path: sources, export.note_path: lines_bytes(export.brief(_HOW))}

    def read(self, incoming: Incoming, request: ImportRequest) -> list[Delivery] | None:
        if incoming.file.form not in ("text", "workbook", "memory"):
            return None
        items, has_sources = request.items, request.sources is not None
        sent = request.sources or Sources(
            "the suite", [item.id.strip() for item in items], [item.source for item in items]
        )
        table = translations_table(incoming.file, sent, ("target", *TRANSLATIONS), request.pair)
        if table.first_of("source") or (table.first_of("id") and not has_sources):
            return [Delivery(table.path, _keyed_rows(table, request))]
        column = table.first_of(*(TRANSLATIONS[::-1] if request.references else TRANSLATIONS))
        rows = [
            DeliveredRow(
                table.place(line),
                "" if has_sources else sent.ids[place],
                sent.texts[place],
                _text(table, line, cells, column),
            )
            for place, line, cells in sent.join(table)
        ]
        return [Delivery(table.path, rows, mixed=has_sources, by_order=not has_sources)]


def _keyed_rows(table: InputTable, request: ImportRequest) -> list[DeliveredRow]:
    declared = table.about.get("target_language") if isinstance(table, Sheet) else None
    other_language = "" if request.is_target(declared) else declared or ""
    columns = reference_columns(table) if request.references else []
    rows = []
    for line, cells in table.rows:
        name, source, comment = (table.text(line, cells, column) for column in ("id", "source", "comment"))
        if request.references:
            references = references_in(table, line, cells, columns)
            texts = dict(zip(reference_names(len(references)), map(translation, references), strict=True))
        else:
            texts = _text(table, line, cells, table.first_of(*TRANSLATIONS))
        if name or source or any(texts.values()):
            rows.append(DeliveredRow(table.place(line), name.strip(), source or None, texts, comment, other_language))
    return rows


def _text(table: InputTable, line: int, cells: dict[str, Any], column: str | None) -> dict[str, str | None]:
    """Only data in memory can have None, which is a missing translation and not an empty one."""
    is_missing = cells.get(column or "") is None
    return {only_name(table.path): None if is_missing else translation(table.text(line, cells, column))}
