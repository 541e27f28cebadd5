"""Tables without a header, whose columns must show by their content what they hold."""

from collections.abc import Iterable, Sequence

from hardset.errors import HardsetError
from hardset.exchange.delivery import source_key
from hardset.exchange.forms import InputFile
from hardset.exchange.sources import Sources
from hardset.storage.delimited import NumberedRow, headerless_rows
from hardset.storage.tables import InputTable
from hardset.text.identification import likeliest_language

MAX_LENGTH_RATIO = 4
"""In bytes, between a column of sources and that of their translations."""


def sources_table(file: InputFile) -> InputTable:
    """A source a line. An id may stand before it, and a reference after it."""
    rows = headerless_rows(file.path, file.lines)
    while rows and not any(map(str.strip, rows[-1][1])):
        rows.pop()
    if all(len(cells) == 1 for _, cells in rows):
        return _table(file, ["source"], rows)
    width = max(len(cells) for _, cells in rows)
    columns = list(zip(*(cells + [""] * (width - len(cells)) for _, cells in rows if any(cells)), strict=True))
    names = ["id"] if _are_ids(columns[0]) else []
    texts = columns[len(names) :]
    if len(texts) > 2 or (len(texts) == 2 and not _are_translations(*texts)):
        raise unclear_columns(file, rows, "`source`, and perhaps `id` and `reference`")
    kept = [row for row in rows if any(row[1])] if names else rows
    return _table(file, [*names, "source", "reference"][:width], kept)


def keyed_table(file: InputFile, sources: Sources, column: str) -> InputTable:
    """Cells for `column`. A row may start with its item's id or segment, with its source, or with both.

    Further cells stay in `column`, with tabs between them.
    """
    rows = headerless_rows(file.path, file.lines)
    filled = [row for row in rows if any(map(str.strip, row[1]))]
    names = []
    if any(len(cells) > 1 for _, cells in filled):
        firsts = [cells[0].strip() for _, cells in filled]
        if "0" in firsts and sources.find("id", "0") is None and all(map(str.isdecimal, firsts)):
            names.append("segment")
        elif _most(sources.find("id", cell) is not None for cell in firsts):
            names.append("id")
        at = len(names)
        if _most(len(cells) > at + 1 and source_key(cells[at]) in sources.source_keys for _, cells in filled):
            names.append("source")
    return _table(file, [*names, column], filled if names else rows)


def unclear_columns(file: InputFile, rows: Sequence[NumberedRow], headings: str) -> HardsetError:
    """The error for a file whose columns could mean several things."""
    line = next(number for number, cells in rows if len(cells) > 1)
    return HardsetError(
        f"{file.path}, line {line}: the file has several columns but no header, so it is not clear what they hold. "
        f"Add a header with {headings}. If the separators belong to the text, use JSONL."
    )


def _table(file: InputFile, names: list[str], rows: Sequence[NumberedRow]) -> InputTable:
    last = len(names) - 1
    records = [
        (line, dict(zip(names, [*cells[:last], "\t".join(cells[last:]), *[""] * last], strict=False)))
        for line, cells in rows
    ]
    return InputTable(file.path, names, records)


def _most(facts: Iterable[bool]) -> bool:
    found = list(facts)
    return 2 * sum(found) > len(found)


def _are_ids(cells: Sequence[str]) -> bool:
    return len({*cells}) == len(cells) and all(
        cell.isascii() and len(cell.split()) == 1 and any(map(str.isdigit, cell)) for cell in cells
    )


def _are_translations(sources: Sequence[str], references: Sequence[str]) -> bool:
    shorter, longer = sorted(sum(len(text.encode()) for text in column) for column in (sources, references))
    languages = likeliest_language(sources), likeliest_language(references)
    varied = 2 * len({*sources}) > len(sources)  # unlike a column of labels
    return varied and longer <= MAX_LENGTH_RATIO * shorter and all(languages) and languages[0] != languages[1]
