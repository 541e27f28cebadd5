"""Workbooks that people fill in: the one place that writes them, and the one that reads them back."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from hardset.descriptions import check_format_version
from hardset.errors import HardsetError
from hardset.storage.reading import open_bytes, uncompressed_name
from hardset.storage.tables import HeaderFinder, InputTable, check_header
from hardset.storage.writing import write_files

FORMAT_VERSION = 1
ABOUT = "about"
MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 200_000_000, 200_000, 50
MAX_CELL_CHARACTERS = 32_767
_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
_TITLE_ROWS, _LAST_ROW = 20, 1 << 20
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f]|FFF[EF])_")
_REMEDY = "Open it in a spreadsheet program and save it as .xlsx, without a password."

_Rows = list[tuple[int, tuple[Any, ...]]]


@dataclass(frozen=True)
class Column:
    """A column of a workbook to be filled in."""

    name: str
    width: int = 20
    locked: bool = True
    choices: Sequence[str] = ()
    """For a drop-down list."""


@dataclass(frozen=True)
class Sheet(InputTable):
    """A table that was read from a workbook."""

    about: dict[str, str]
    """What `write_workbook` was told of the workbook; empty if that sheet is gone."""

    def place(self, line: int) -> str:
        return f"row {line}"


def write_workbook(
    path: Path,
    columns: Sequence[Column],
    rows: Sequence[Sequence[str]],
    *,
    title: str,
    pages: Mapping[str, Sequence[str]] | None = None,
    about: Mapping[str, str] | None = None,
    overwrite: bool = False,
    open_ended: bool = False,
    unlocked: bool = False,
) -> None:
    """Write the sheet `title`, a sheet of paragraphs for each of `pages`, and `about`. Every cell is text.

    If it is `open_ended`, rows can be added under the table. Excel sorts a protected sheet only where every cell is
    unlocked or unprotected. The table is always an unprotected range, and with `unlocked` its cells are unlocked too.
    Either way, a rule refuses typing in a locked column.
    """
    import xlsxwriter  # type: ignore[import-untyped, unused-ignore]

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same content gives the same bytes
        text = {"num_format": "@", "text_wrap": True, "valign": "top"}
        fixed = {"locked": not unlocked}
        styles = {
            True: book.add_format(text | fixed | {"bg_color": "#F2F2F2"}),
            False: book.add_format(text | {"locked": False}),
        }
        sheet = book.add_worksheet(title)
        heading = book.add_format(fixed | {"bold": True})
        _fill(path, sheet, [[column.name for column in columns]], [heading] * len(columns))
        _fill(path, sheet, rows, [styles[column.locked] for column in columns], start=1)
        _guard(sheet, columns, len(rows), styles[False] if open_ended else None)
        facts = {"format_version": str(FORMAT_VERSION), **(about or {})}
        others = {name: [[line] for line in lines] for name, lines in (pages or {}).items()}
        for name, cells in (others | {ABOUT: [list(fact) for fact in facts.items()]}).items():
            page = book.add_worksheet(name)
            page.set_column(0, 1, 70 if name == ABOUT else 120)
            _fill(path, page, cells, [book.add_format(text)] * 2)
            page.protect()
    write_files({path: buffer.getvalue()}, overwrite)


def _fill(path: Path, sheet: Any, rows: Iterable[Sequence[str]], styles: Sequence[Any], start: int = 0) -> None:
    for row, cells in enumerate(rows, start):
        for column, cell in enumerate(cells):
            if len(cell) > MAX_CELL_CHARACTERS or row >= MAX_ROWS:
                raise HardsetError(
                    f"{path}, row {row + 1}: a workbook holds {MAX_ROWS:,} rows, and {MAX_CELL_CHARACTERS:,} "
                    "characters a cell. Use another format."
                )
            if cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take this for its own markup
                sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:], styles[column])
            else:
                (sheet.write_string if cell else sheet.write_blank)(row, column, cell, styles[column])


def _guard(sheet: Any, columns: Sequence[Column], last_row: int, added_cells: Any) -> None:
    """Protect the sheet, so that it can be sorted and filtered, and typed in only where that is meant."""
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, last_row, len(columns) - 1)
    sheet.protect("", dict.fromkeys(("sort", "autofilter", "format_cells", "format_columns", "format_rows"), True))
    sheet.unprotect_range(sheet.autofilter_ref, "table")
    for place, column in enumerate(columns):
        sheet.set_column(place, place, column.width, added_cells)
        if column.locked:
            rule = {"validate": "length", "criteria": "<", "value": 0, "error_message": f"{column.name} is locked."}
            sheet.data_validation(0, place, last_row, place, rule | {"ignore_blank": False})
        elif column.choices:
            sheet.data_validation(1, place, last_row, place, {"validate": "list", "source": list(column.choices)})


def is_named_workbook(path: Path) -> bool:
    """Whether the name ends as a spreadsheet's does."""
    return uncompressed_name(path).suffix.lower() in _SUFFIXES


def read_workbook(path: Path, required: Sequence[str]) -> Sheet:
    """Return the rows under the header that names all of `required`. Cells are stripped text."""
    with open_bytes(path) as stream:
        content = stream.read(MAX_BYTES)
    if sheet := parse_workbook(path, content, lambda cells: cells if {*required} <= {*cells} else None, required):
        return sheet
    raise HardsetError(f"{path}: no sheet has a header row with {', '.join(required)}. Restore those headings.")


def parse_workbook(path: Path, content: bytes, find_header: HeaderFinder, typed: Collection[str]) -> Sheet | None:
    """Return the table under the one header that is found, if any. The columns `typed` may hold no formula or date."""
    sheets = _sheets(path, content)
    about = {_text(row[0]): _text(row[1]) for _, row in sheets.pop(ABOUT, [])}
    if (version := about.get("format_version", "")).isdecimal():
        check_format_version(path, "workbook", int(version), FORMAT_VERSION)
    found: dict[str, tuple[int, list[str], _Rows]] = {}
    for name, rows in sheets.items():
        for at, (number, row) in enumerate(rows[:_TITLE_ROWS]):
            if header := find_header([text.lower() for text in _texts(row)]):
                found.setdefault(name, (number, header, rows[at + 1 :]))
    if not found:
        return None
    if len(found) > 1:
        raise HardsetError(f"{path}: the sheets {' and '.join(found)} each hold such a table. Keep one in a file.")
    ((start, header, rows),) = found.values()
    check_header(path, f"row {start}", header, len(rows))
    return Sheet(path, header, list(_records(path, header, typed, rows)), about)


def filled_sheets(path: Path, content: bytes) -> list[list[tuple[int, list[str]]]]:
    """Return the numbered rows of each sheet that holds text. A formula gives the value that was saved with it."""
    sheets = _sheets(path, content, as_values=True).values()
    read = ([(number, texts) for number, row in rows if (texts := _texts(row))] for rows in sheets)
    return list(filter(None, read))


def _records(
    path: Path, header: list[str], typed: Collection[str], rows: _Rows
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in rows:
        for name, cell in zip(header, row, strict=False):
            if name in typed and (cell.data_type in "de" or (cell.data_type == "f" and cell.number_format != "@")):
                raise HardsetError(
                    f"{path}, row {number}: the spreadsheet made the {name} a formula, an error or a date "
                    f"({cell.value}). Format the cell as text, and type it again."
                )
        if any(cells := [_text(cell) for cell in row[: len(header)]]):
            yield number, dict(zip(header, cells, strict=True))


def _texts(row: Sequence[Any]) -> list[str]:
    """The empty cells at the end are left out."""
    texts = ["" if cell.value is None else _text(cell) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(cell: Any) -> str:
    text = "" if cell.value is None else str(cell.value)
    return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), text).strip()


def _sheets(path: Path, content: bytes, as_values: bool = False) -> dict[str, _Rows]:
    import openpyxl

    data = io.BytesIO(content)
    too_large = HardsetError(
        f"{path}: larger than {MAX_ROWS:,} filled rows, or {MAX_BYTES // 10**6} MB unpacked. Split the workbook."
    )
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                raise too_large
            if any(b"<!ENTITY" in archive.read(part) for part in archive.infolist()):
                raise HardsetError(f"{path}: declares XML entities, which no spreadsheet program does. {_REMEDY}")
            sheets = {}
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=as_values, keep_links=False).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, max_row=_LAST_ROW), 1)
                filled = ((at, row) for at, row in rows if any(cell.value is not None for cell in row))
                sheets[sheet.title] = list(islice(filled, MAX_ROWS + 1))
                if len(sheets[sheet.title]) > MAX_ROWS:
                    raise too_large
            return sheets
    except HardsetError:
        raise
    except Exception as error:  # damage surfaces as whatever the zip, XML or cell reader happens to raise
        raise HardsetError(f"{path}: damaged, or not an XLSX workbook ({error}). {_REMEDY}") from None
