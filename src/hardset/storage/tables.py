"""Tables as spreadsheets save them, and as they can safely open them."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.storage.delimited import DELIMITERS, one_column, split_rows
from hardset.storage.reading import all_lines
from hardset.wording import counted

MAX_COLUMNS, MAX_CELLS = 1_000, 50_000_000
_TITLE_LINES = 20
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NO_VALUE = frozenset(["", "none", "null", "nan", "na", "n/a", "#n/a"])
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


HeaderFinder = Callable[[list[str]], list[str] | None]
"""Given a row's lower-cased cells, it returns the columns' names if that row is the header."""


@dataclass(frozen=True)
class InputTable:
    """Named columns from CSV, TSV, a workbook or JSONL. Only JSONL has cells that are absent or are not text."""

    path: Path
    columns: list[str]
    """Lower-cased."""
    rows: list[tuple[int, dict[str, Any]]]
    """Each with its line number."""

    def first_of(self, *names: str) -> str | None:
        """The first of `names` that is a column."""
        return next((name for name in names if name in self.columns), None)

    def place(self, line: int) -> str:
        """What a message calls the row with this number."""
        return f"line {line}"

    def text(self, line: int, row: dict[str, Any], column: str | None) -> str:
        """A cell that must be text. One that is absent is empty."""
        cell = row.get(column or "")
        if isinstance(cell, list | dict):
            raise HardsetError(f"{self.path}, {self.place(line)}: `{column}` must be a string. Mend the line.")
        return "" if cell is None else str(cell)

    def number(self, line: int, cell: object) -> float:
        """Read a cell as a number. It is NaN for a cell that says there is no value."""
        if (text := str(cell)).lower() in _NO_VALUE:
            return math.nan
        plain = text.replace("−", "-").replace(",", ".")
        if not _NUMBER.fullmatch(plain) or math.isinf(value := float(plain)):
            raise HardsetError(f"{self.path}, {self.place(line)}: '{text}' is not a number. Write it like 0.82.")
        return value


def read_table(path: Path, key_column: str, encoding: str = "utf-8") -> InputTable | None:
    """Return the table under the first line that names `key_column`, or None if no early line does."""
    return parse_table(path, all_lines(path, encoding), lambda cells: cells if key_column in cells else None)


def parse_table(
    path: Path, lines: list[str], find_header: HeaderFinder, keep_blanks: bool = False
) -> InputTable | None:
    """Return the table under the first header among the early lines, or None if they hold none.

    Empty rows are left out, but with `keep_blanks` those of a table with one column stay, as empty values.
    """
    for start, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in [delimiter for delimiter in DELIMITERS if delimiter in line] or "\t":
            if columns := find_header([cell.strip().strip('"').lower() for cell in line.split(delimiter)]):
                check_header(path, f"line {start + 1}", columns, len(lines) - start)
                if len(columns) == 1:
                    rows = one_column(path, lines[start:], start + 1)[1:]
                else:
                    rows = split_rows(path, lines[start:], delimiter, start + 1)[1:]
                records = ((number, _record(path, number, columns, cells)) for number, cells in rows)
                keep_blanks &= len(columns) == 1
                return InputTable(path, columns, [row for row in records if keep_blanks or any(row[1].values())])
    return None


def check_header(path: Path, place: str, columns: list[str], rows: int) -> None:
    """Refuse a table that passes the limits, or that has two columns of one name."""
    if len(columns) > MAX_COLUMNS or len(columns) * rows > MAX_CELLS:
        raise HardsetError(
            f"{path}, {place}: more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Remove some columns."
        )
    if repeated := next((name for name in columns if name and columns.count(name) > 1), None):
        raise HardsetError(f"{path}, {place}: two columns hold the {repeated}. Keep one.")


def _record(path: Path, line: int, columns: list[str], cells: list[str]) -> dict[str, str]:
    if any(map(str.strip, cells[len(columns) :])):
        raise HardsetError(
            f"{path}, line {line}: {len(cells)} cells under {counted(len(columns), 'heading')}. Quote or remove "
            "the separator inside a cell."
        )
    return dict(zip(columns, map(str.strip, cells + [""] * len(columns)), strict=False))


def printable(text: str) -> str:
    """Blank out the characters that a terminal or a table would take for commands."""
    return _CONTROL.sub(" ", text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0:.10g}"
    if isinstance(value, str):  # the apostrophe keeps a spreadsheet from running a name as a formula
        return "'" * value.startswith(("=", "+", "-", "@")) + printable(value)
    return "" if value is None else str(value)


def tsv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """No value is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")
