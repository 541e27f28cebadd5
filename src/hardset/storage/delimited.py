"""Lines of CSV or TSV, split into cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from hardset.errors import HardsetError
from hardset.storage.reading import uncompressed_name

DELIMITERS = "\t;,"
NumberedRow = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
_MIN_QUOTED_COMMAS = 3
_NAMED_DELIMITERS = {".csv": ",;", ".tsv": "\t"}
_csv_reader = partial(csv.reader, strict=True, skipinitialspace=True)


def split_rows(path: Path, lines: Sequence[str], delimiter: str, first: int = 1) -> list[NumberedRow]:
    """Split `lines`, which start at line `first` of the file, into rows. A quoted cell may span lines."""
    if delimiter != "\t":
        return list(_quoted_rows(path, lines, delimiter, first))
    plain = [(number, line.split("\t")) for number, line in enumerate(lines, first)]
    if any('"' in line for line in lines):
        with suppress(HardsetError):  # quotes that break the rules of CSV are part of the text
            quoted = list(_quoted_rows(path, lines, delimiter, first))
            if _ragged(quoted) < _ragged(plain) or _was_quoted_by_a_program(plain):
                return quoted
    return plain


def split_line(line: str, delimiter: str) -> list[str]:
    """Split one line of a long stream, in which a stray quote must not swallow the next row. TSV has no quoting."""
    if delimiter != "\t" and '"' in line:
        with suppress(csv.Error):
            return next(_csv_reader([line], delimiter=delimiter))
    return line.split(delimiter)


def one_column(path: Path, lines: Sequence[str], first: int = 1) -> list[NumberedRow]:
    """Split a file with one column. It shows no delimiter, but a .csv or .tsv file quotes its cells for one."""
    for delimiter in _NAMED_DELIMITERS.get(uncompressed_name(path).suffix.lower(), ""):
        with suppress(HardsetError):
            rows = split_rows(path, lines, delimiter, first)
            if all(len(cells) == 1 for _, cells in rows):
                return rows
    return [(number, [line]) for number, line in enumerate(lines, first)]


def headerless_rows(path: Path, lines: Sequence[str]) -> list[NumberedRow]:
    """Return the rows of a file whose header does not show the delimiter. Most such files have one column."""
    if 2 * sum("\t" in line.strip() for line in lines) > sum(bool(line.strip()) for line in lines):
        return split_rows(path, lines, "\t")
    for delimiter in _NAMED_DELIMITERS.get(uncompressed_name(path).suffix.lower(), ""):
        with suppress(HardsetError):
            rows = split_rows(path, lines, delimiter)
            if rows and len(rows[0][1]) > 1 and not _ragged(rows):
                return rows
    return one_column(path, lines)


def is_named_table(path: Path) -> bool:
    """Whether the name ends in .csv or .tsv, perhaps before that of a compression."""
    return uncompressed_name(path).suffix.lower() in _NAMED_DELIMITERS


def _quoted_rows(path: Path, lines: Sequence[str], delimiter: str, first: int) -> Iterator[NumberedRow]:
    reader = _csv_reader((line + "\n" for line in lines), delimiter=delimiter)
    number = first
    try:
        for cells in reader:
            yield number, cells or [""]
            number = first + reader.line_num
    except csv.Error as error:
        raise HardsetError(
            f"{path}, line {number}: not valid CSV ({error}). Quote each cell that holds a separator or a quote."
        ) from None


def _ragged(rows: list[NumberedRow]) -> int:
    """How many rows are wider or narrower than the first."""
    return sum(len(cells) != len(rows[0][1]) for _, cells in rows if any(map(str.strip, cells)))


def _was_quoted_by_a_program(rows: list[NumberedRow]) -> bool:
    """Most TSV files quote nothing, and then a cell such as "Sorry." is a quotation that keeps its marks."""
    cells = [cell for _, row in rows for cell in row]
    quoted = [cell for cell in cells if '"' in cell]
    if not all(map(_QUOTED_CELL.fullmatch, quoted)):
        return False
    # pandas doubles the quotes inside a cell, R quotes every heading, and Excel quotes each cell with a comma.
    return (
        any('""' in cell for cell in quoted)
        or (len(rows[0][1]) > 1 and all(re.fullmatch(r'"[\w .-]*\w"', cell) for cell in rows[0][1]))
        or (len(quoted) >= _MIN_QUOTED_COMMAS and quoted == [cell for cell in cells if "," in cell])
    )
