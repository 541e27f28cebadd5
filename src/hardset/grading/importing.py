"""Take in verdicts that were given elsewhere: in a table, or in a journal from another machine."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from hardset.errors import HardsetError
from hardset.exchange.forms import Data, read_input
from hardset.grading.judgements import (
    VOTES,
    Judgement,
    Row,
    comment_on,
    comment_subject,
    judge,
    rows_of,
    stands_in,
    subject_of,
)
from hardset.grading.labels import FOLDER
from hardset.grading.questions import ItemToGrade
from hardset.grading.renderings import looks_like_formula
from hardset.grading.state import Gradebook, Rows
from hardset.review.comments import imported_comment
from hardset.review.history import History
from hardset.review.journal import is_journal, read_journal
from hardset.review.overruled import warn_of
from hardset.review.reviewers import reviewer_name
from hardset.storage.tables import InputTable, printable
from hardset.storage.workbooks import Sheet
from hardset.text.folding import folded
from hardset.text.languages import Language

_NEEDED = ("id", "rendering", "verdict")
_READ = (*_NEEDED, "example", "prefilled", "comment")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')

_Line = tuple[int, dict[str, str]]
"""The number of a table's row, and its cells."""


class _Given(NamedTuple):
    place: str
    question: ItemToGrade
    judgement: Judgement
    replaces: str | None
    """The verdict that the grader saw in its place. None means that it may replace any."""


def import_verdicts(
    book: Gradebook, inputs: Sequence[Data], reviewer: str | None, overwrite: bool, encoding: str
) -> dict[str, int]:
    """Return how many verdicts were new, for each grader. Nothing is written unless every input is sound."""
    histories: dict[str, History[Judgement]] = {}
    new: dict[str, list[Judgement]] = {}
    taken: list[_Given] = []
    fold = cache(partial(folded, book.pair.target))
    for data in inputs:
        if isinstance(data, str | os.PathLike) and is_journal(Path(data)):
            names, verdicts = _read_journal(Path(data), book, reviewer)
        else:
            names, verdicts = _read_table(data, book, reviewer, encoding)
        for name in sorted(names - new.keys()):
            histories[name], new[name] = book.journals.history(name).copy(), []
        for given in verdicts:
            name = given.judgement.reviewer
            if given.judgement.comment is not None:
                entries = imported_comment(histories[name], given.judgement)
            else:
                entries = [given.judgement] * _is_new(given, histories[name], book.pair.target, fold, overwrite)
            for entry in entries:
                histories[name].add(entry)
                new[name].append(entry)
                taken.append(given)
    for name, judgements in new.items():
        if judgements:
            book.journals.record(name, judgements)
    warn_of(list(_overruled(book, [given for given in taken if given.judgement.verdict in VOTES])))
    return {name: len(judgements) for name, judgements in new.items()}


def _overruled(book: Gradebook, verdicts: list[_Given]) -> Iterator[str]:
    """Say of each saved verdict that does not hold what stands against it."""
    numbers = {given.question.item.id: book.numbers[given.question.item.id] for given in verdicts}
    merged = dict(zip(numbers, book.merged(list(numbers.values())), strict=True))
    for place, question, judgement, _ in verdicts:
        row = merged[question.item.id].get(folded(book.pair.target, judgement.rendering))
        if row and row.judgement and row.verdict != judgement.verdict:
            votes = ", ".join(map(": ".join, row.votes.items()))
            why = f"{row.decided_by} ruled '{row.verdict}'" if row.judgement.ruling else f"the votes are {votes}"
            yield f"{place}: '{judgement.verdict}' has no effect, since {why}."


def _is_new(
    given: _Given, history: History[Judgement], target: Language, fold: Callable[[str], str], overwrite: bool
) -> bool:
    """A verdict replaces the grader's own only if the grader saw that one."""
    judgement, earlier = given.judgement, history.about(given.judgement.subject)
    form, located = fold(judgement.text), fold(judgement.rendering)
    # Making all the item's rows for each of its verdicts would take quadratic time.
    forms = {form, located, *(fold(each.text) for each in earlier if fold(each.rendering) == located)}
    earlier = [each for each in earlier if fold(each.text) in forms]
    renderings = [each for each in given.question.renderings if fold(each.text) == located]
    row = rows_of(replace(given.question, renderings=renderings), earlier, target).get(located)
    on_form = next((each for each in reversed(earlier) if fold(each.text) == form), None)
    earlier_verdicts = {each.verdict for each in (on_form, row and row.judgement) if isinstance(each, Judgement)}
    unseen = (earlier_verdicts & VOTES.keys()) - {judgement.verdict, given.replaces}
    if unseen and given.replaces is not None and not overwrite:
        raise HardsetError(
            f"{given.place}: says '{judgement.verdict}', but {judgement.reviewer} already decided '{min(unseen)}'. If "
            "this is someone else's work, name them with --reviewer. To replace the earlier verdicts, pass --overwrite."
        )
    stands = on_form and on_form.verdict == judgement.verdict and on_form.ruling >= judgement.ruling
    return not stands or bool(row and fold(row.text) != form)


def _read_journal(path: Path, book: Gradebook, reviewer: str | None) -> tuple[set[str], list[_Given]]:
    """Return the graders, and those verdicts on these items that stand at the end of the file and are not known."""
    numbered, target = read_journal(Judgement, path, str(book.pair)), book.pair.target
    questions = {subject_of(question): question for question in book.questions}
    subjects = {*questions, *map(comment_subject, book.questions)}
    if not any(judgement.subject in subjects for _, judgement in numbered):
        raise HardsetError(f"{path}: no verdict is about the items that are being graded. Name the right suite.")
    if any(judgement.model for _, judgement in numbered):
        raise HardsetError(
            f"{path} holds a model's verdicts, which are no grader's. Copy it to {book.journals.folder / FOLDER}."
        )
    lines, found = {id(judgement): line for line, judgement in numbered}, []
    names = {judgement.reviewer: reviewer_name(reviewer or judgement.reviewer) for _, judgement in numbered}
    for author, name in names.items():
        history, known = History(each for _, each in numbered if each.reviewer == author), book.journals.history(name)
        for subject, question in questions.items():
            for comment in history.about(comment_subject(question))[-1:]:
                found.append(_Given(str(path), question, comment.model_copy(update={"reviewer": name}), None))
            standing = history.about(subject)
            on_forms = {(folded(target, each.text), each.ruling): each.verdict for each in standing}
            for judgement in {(folded(target, each.rendering), each.ruling): each for each in standing}.values():
                verdict = on_forms[folded(target, judgement.text), judgement.ruling]
                renamed = judgement.model_copy(update={"reviewer": name, "verdict": verdict})
                if renamed not in known.about(subject):
                    place = f"{path}, line {lines[id(judgement)]}"
                    found.append(_Given(place, question, renamed, None if judgement.ruling else ""))
    return {*names.values()}, found


def _read_table(data: Data, book: Gradebook, reviewer: str | None, encoding: str) -> tuple[set[str], list[_Given]]:
    """Rows are joined by id and example, never by position."""
    file = read_input(data, encoding, "the verdicts")
    table = file.table(("verdict", "rendering"))
    if not table or not {*_NEEDED} <= {*table.columns}:
        raise HardsetError(f"{file.path}: no header row has {', '.join(_NEEDED)}. Restore the export's headings.")
    about = table.about if isinstance(table, Sheet) else {}
    if (pair := about.get("pair", str(book.pair))) != str(book.pair):
        raise HardsetError(f"{file.path}: a workbook for {pair}, but {book.pair} is being graded. Check --pair.")
    name = reviewer_name(reviewer or about.get("reviewer"))
    lines: dict[int, list[_Line]] = {}
    ids = {_bare(item_id): item_id for item_id in book.numbers}
    for line, record in table.rows:
        cells = {column: table.text(line, record, column).strip() for column in _READ}
        if any(cells.values()):
            with _at(table, line):
                item_id = cells["id"] if cells["id"] in book.numbers else ids.get(_bare(cells["id"]), cells["id"])
                lines.setdefault(book.number_of(item_id), []).append((line, cells))
    found: list[_Given] = []
    for (number, own), rows in zip(lines.items(), book.rows(name, lines), strict=True):
        found += _item_verdicts(table, own, book, book.questions[number], rows, name)
        found += _item_comments(table, own, book, book.questions[number], name)
    return {name}, found


def _item_comments(
    table: InputTable, lines: list[_Line], book: Gradebook, question: ItemToGrade, name: str
) -> Iterator[_Given]:
    for line, cells in lines:
        if cell := cells["comment"]:
            earlier = [each.comment or "" for each in book.journals.history(name).about(comment_subject(question))]
            with _at(table, line):
                comment = comment_on(book.pair, name, question, _find(cell, earlier) or _unguarded(cell))
            yield _Given(f"{table.path}, {table.place(line)}", question, comment, None)


def _item_verdicts(
    table: InputTable,
    lines: list[_Line],
    book: Gradebook,
    question: ItemToGrade,
    rows: Rows,
    name: str,
) -> Iterator[_Given]:
    target = book.pair.target
    joined = []
    for line, cells in lines:
        with _at(table, line):
            joined.append((line, cells, *_join(question, rows, cells, target)))
    unedited = {row.located for _, _, row, text in joined if text == row.text}
    first_lines: dict[str, tuple[int, str]] = {}
    for line, cells, row, text in joined:
        if text != row.text and row.located in unedited:  # a copy of a row was made into a further form
            row, cells = rows.get(folded(target, text), Row(text, None)), cells | {"prefilled": ""}
            text = row.text
        # A newer version of the suite may have decided the outputs of a row since it was exported.
        is_exported = text == row.text and bool(row.rendering or (cells["example"] and row.verdict))
        verdict = _bare(cells["verdict"]).lower()
        seen = _bare(cells["prefilled"]).lower() if "prefilled" in table.columns else None
        # A table without examples is no export, so it never showed the model's verdict.
        shown = seen if seen is not None else "" if row.model and not cells["example"] else row.verdict
        if verdict == shown and is_exported:
            continue
        if not verdict and (is_exported or (cells["example"] and not row.rendering)):
            continue
        with _at(table, line):
            if not verdict:
                judge(book.pair, name, question, row, "unsure", text)  # a fault in the text is the likelier cause
                raise HardsetError("The rendering was changed or added, but has no verdict. Write right or wrong.")
            judgement = judge(book.pair, name, question, row, verdict, text)
            if not row.rendering and _bare(text) == _bare(cells["example"]):
                judgement = judgement.model_copy(update={"whole": True})
            if shown and row.label and (row.model or (row.judgement and row.judgement.informed)):
                judgement = judgement.model_copy(update={"informed": True})
            other_line, other = first_lines.setdefault(folded(target, text), (line, judgement.verdict))
            if other != judgement.verdict:
                raise HardsetError(f"This rendering has another verdict in {table.place(other_line)}. Keep one.")
        yield _Given(f"{table.path}, {table.place(line)}", question, judgement, seen)


def _join(question: ItemToGrade, rows: Rows, cells: dict[str, str], target: Language) -> tuple[Row, str]:
    """Return the row that a line is about, and the text that it gives the row."""
    written, example = cells["rendering"], None
    if cells["example"] and not (example := _find(cells["example"], question.outputs) or _evaluated(written, rows)):
        raise HardsetError(
            f"The example is no output for item {printable(question.item.id)}. Name the systems that were exported, "
            "and undo any edit of the example or sorting of one column alone."
        )
    owner = next((row for row in rows.values() if row.rendering and example in row.rendering.members), None)
    candidates = {row.text: row for row in ([owner] if owner else rows.values())}
    if (known := _find(written, candidates)) is not None:
        return candidates[known], known
    if owner and _find(written, [owner.located]) and cells["rendering"]:
        return owner, owner.located
    readings = list(_readings(written))
    text = next((text for text in readings if example and stands_in(text, example, target)), readings[-1])
    if owner:
        return owner, text
    row = rows.get(folded(target, text), Row(text, None))
    return row, row.text


def _evaluated(written: str, rows: Rows) -> str | None:
    """Return the example of the rendering `written`, if a spreadsheet may have replaced it by a formula's value."""
    examples = {row.text: row.rendering.example for row in rows.values() if row.rendering}
    example = examples.get(_find(written, examples) or "")
    return example if example and looks_like_formula(example) else None


def _readings(cell: str) -> Iterator[str]:
    """A cell may have been quoted once by the export, and once more by a program that did not unquote it."""
    yield cell
    while quoted := _QUOTED.fullmatch(cell):
        yield (cell := quoted[1].replace('""', '"'))
    yield _unguarded(cell)


def _unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that an export puts before a formula."""
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell[1:]) else cell


def _bare(text: str) -> str:
    """Return the text without what quoting, escaping, spreadsheets and input methods change."""
    text = unicodedata.normalize("NFKC", printable(text))
    return " ".join(re.sub(r'["\\]', "", text).split()).lstrip("' ")


def _find(cell: str, texts: Iterable[str]) -> str | None:
    texts = list(texts)
    exact = next((reading for reading in _readings(cell) if reading in texts), None)
    return exact or next((text for text in texts if _bare(text) == _bare(cell)), None) if cell else None


@contextmanager
def _at(table: InputTable, line: int) -> Iterator[None]:
    try:
        yield
    except HardsetError as error:
        raise HardsetError(f"{table.path}, {table.place(line)}: {error}") from None
