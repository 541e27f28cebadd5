"""The renderings as a table, which a person or a program fills in."""

import re
from pathlib import Path

from hardset.grading.judgements import OPEN, RIGHT, VERDICTS, WRONG
from hardset.grading.state import Gradebook
from hardset.storage.tables import printable
from hardset.storage.workbooks import Column, write_workbook
from hardset.storage.writing import write_lines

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
]
_INSTRUCTIONS = [
    "Each row is one way in which the outputs translate the focus of a source. Choose 'right' or 'wrong' for that "
    "rendering, and pass over any other error in the example. An empty cell decides nothing. You may sort and filter.",
    "Where the rendering is the whole example, the focus was left out or not found. Judge how that output treats it.",
    "If the wrong words were picked, replace the rendering by the right part of its example, and give a verdict.",
    "To accept a further form, add a row under the table with an id, the rendering and a verdict.",
    "A verdict that is filled in already comes from the one in 'decided_by'. Change it to overrule it.",
    "To import: hardset grade SUITE SYSTEM... --import THIS_FILE.xlsx",
]
_FORMULA_THAT_ACTS = re.compile(r"\s*[-=+@].*(?:\w\(|\|)")


def write_sheet(path: Path, book: Gradebook, reviewer: str, overwrite: bool) -> int:
    """Write each rendering with this grader's verdict, as a workbook or as TSV. Return how many have none."""
    table, waiting = [], 0
    for question, rows in zip(book.questions, book.rows(reviewer), strict=True):
        for row in rows.values():
            if rendering := row.rendering:
                verdict = row.verdict if row.verdict in (RIGHT, WRONG) else OPEN
                found = [question.item.id, question.focus, row.text, str(rendering.count), rendering.example]
                decided = [verdict, verdict, row.decided_by if verdict else ""]
                table.append([*found, *decided, question.reason, question.item.source])
                waiting += not verdict
    if path.suffix.lower() == ".xlsx":
        pages, about = {"instructions": _INSTRUCTIONS}, {"pair": str(book.pair), "reviewer": reviewer}
        write_workbook(
            path, _COLUMNS, table, title="grading", pages=pages, about=about, overwrite=overwrite, open_ended=True
        )
    else:
        lines = ("\t".join(map(_tsv_cell, cells)) for cells in [[column.name for column in _COLUMNS], *table])
        write_lines(path, lines, overwrite)
    return waiting


def _tsv_cell(text: str) -> str:
    """A cell stays verbatim wherever splitting at tabs and a reader of CSV can both take it so.

    An apostrophe keeps a spreadsheet from calling a function or a program, and mere dashes and signs need none.
    """
    text = "'" * bool(_FORMULA_THAT_ACTS.match(text := printable(text))) + text
    return '"' + text.replace('"', '""') + '"' if text.lstrip(" ").startswith('"') else text
