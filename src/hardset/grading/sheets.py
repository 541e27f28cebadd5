"""The renderings as a table, which a person or a program fills in."""

import re
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.forms import read_input
from hardset.grading.judgements import OPEN, RIGHT, VERDICTS, WRONG
from hardset.grading.renderings import looks_like_formula
from hardset.grading.state import Gradebook
from hardset.progress import log
from hardset.storage.tables import printable
from hardset.storage.workbooks import Column, write_workbook
from hardset.storage.writing import write_lines
from hardset.wording import counted

_COLUMNS = [
    Column("id", 18, locked=False),
    Column("focus", 18),
    Column("rendering", 24, locked=False),
    Column("count", 7),
    Column("example", 70),
    Column("verdict", 10, locked=False, choices=VERDICTS),
    Column("prefilled", 10),
    Column("decided_by", 12),
    Column("reason", 36),
    Column("source", 70),
    Column("comment", 36, locked=False),
]
_INSTRUCTIONS = [
    "Each row is one way in which the outputs translate the focus of a source. Choose 'right' or 'wrong' for that "
    "rendering, and pass over any other error in the example. An empty cell decides nothing. You may sort and filter.",
    "Where the rendering is the whole example, the focus was left out or not found. Judge how that output treats it.",
    "If the wrong words were picked, replace the rendering by the right part of its example, and give a verdict.",
    "To accept a further form, add a row under the table with an id, the rendering and a verdict.",
    "A verdict that is filled in already comes from the one in 'decided_by'. Change it to overrule it.",
    "A 'comment' is about the row's item. It is for the other graders, and does not go into the suite.",
    "To import: hardset grade SUITE SYSTEM... --import THIS_FILE.xlsx",
]
_FORMULA_THAT_ACTS = re.compile(r"\s*(?:=.*[(|!#]|[-+@].*(?:\w\(|\||![\w$]))")
"""It may call a function, start a program, or refer to another sheet or file."""


def write_sheet(path: Path, book: Gradebook, reviewer: str, overwrite: bool, audit: bool) -> int:
    """Write each rendering with this grader's verdict, as a workbook or as TSV. Return how many have none.

    With `audit`, only the sample of a model's verdicts is written, and without those verdicts.
    """
    table, waiting = [], 0
    for number, (question, rows) in enumerate(zip(book.questions, book.rows(reviewer), strict=True)):
        comment = book.comments(number).get(reviewer, "")
        for row in [row.blind() for row in rows.values() if row.in_audit] if audit else rows.values():
            if rendering := row.rendering:
                verdict = row.verdict if row.verdict in (RIGHT, WRONG) else OPEN
                found = [question.item.id, question.focus, row.text, str(rendering.count), rendering.example]
                decided = [verdict, verdict, row.decided_by if verdict else ""]
                table.append([*found, *decided, question.item.reason, question.item.source, comment])
                comment = ""  # an item's first row has it
                waiting += not verdict
    if audit and not table:
        raise HardsetError(f"{book.journals.folder} holds no model's verdict to audit. Run --judge MODEL first.")
    if path.suffix.lower() == ".xlsx":
        pages, about = {"instructions": _INSTRUCTIONS}, {"pair": str(book.pair), "reviewer": reviewer}
        write_workbook(
            path,
            _COLUMNS,
            table,
            title="grading",
            pages=pages,
            about=about,
            overwrite=overwrite,
            open_ended=True,
            unlocked=True,
        )
    else:
        _write_tsv(path, table, overwrite)
    return waiting


def is_unfilled_export(path: Path) -> bool:
    """Tell whether a file has an export's columns, and no verdict but those that it was written with."""
    table = read_input(path).table(("verdict", "rendering"))
    if not table or table.columns != [column.name for column in _COLUMNS]:
        return False
    return all(row.get("verdict") == row.get("prefilled") for _, row in table.rows)


def _write_tsv(path: Path, table: list[list[str]], overwrite: bool) -> None:
    names = [column.name for column in _COLUMNS]
    rows = [list(map(_tsv_cell, names, cells)) for cells in table]
    write_lines(path, map("\t".join, [names, *rows]), overwrite)
    if exposed := sum(any(map(looks_like_formula, cells)) for cells in rows):
        log.warning(
            "In %d of %s, the example starts like a formula. A spreadsheet may show it as a number or an error, "
            "which does not harm the import. In an export to .xlsx it stays text.",
            exposed,
            counted(len(rows), "row"),
        )


def _tsv_cell(column: str, text: str) -> str:
    """An apostrophe stops a formula. Programs find an output by its example, so that gets one only if it could act."""
    text = printable(text)
    is_guarded = _FORMULA_THAT_ACTS.match(text) if column == "example" else looks_like_formula(text)
    text = "'" * bool(is_guarded) + text
    return '"' + text.replace('"', '""') + '"' if text.lstrip(" ").startswith('"') else text
