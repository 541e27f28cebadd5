"""The review as a workbook, for working offline."""

from pathlib import Path

from hardset.errors import HardsetError
from hardset.records import Item
from hardset.review.decisions import DECIDED, FLAWS, TRIGGER_WORD, VERDICTS, Decision, decide, spoken, trigger_word
from hardset.review.quotas import group_of
from hardset.review.reviewers import reviewer_name
from hardset.review.state import Review
from hardset.storage.tables import printable
from hardset.storage.workbooks import Column, Sheet, read_workbook, write_workbook

_CHOICES = [spoken(verdict) for verdict in VERDICTS]
_COLUMNS = [
    Column("id", 18),
    Column("category", 14),
    Column("state", 9),
    Column("source", 80),
    Column("decision", 16, locked=False, choices=_CHOICES),
    Column("word", 16),
    Column("evidence", 36),
    Column("before", 50),
    Column("after", 50),
    Column("article", 24),
    Column("link", 30),
]
_STATES = ("to do", "decided", "spare")
_INSTRUCTIONS = [
    "Choose a decision for each row whose state is 'to do'. An empty cell decides nothing. You may sort and filter.",
    "'accept' keeps the sentence, and 'skip' leaves it for later. Every other decision rejects it, for that reason.",
    "'trigger word' rejects the row's word, and with it every sentence that relies on that word.",
    "A 'control' sentence was drawn at random, and need not be hard. Reject it only for a flaw.",
    "Each rejection calls up a spare. Decide some rows marked 'spare' now, from the top of their category, or import "
    "this workbook and export a new one, which lists exactly the spares that are needed.",
    "To import: hardset review SUITE --import THIS_FILE.xlsx",
]


def write_sheet(path: Path, review: Review, reviewer: str, overwrite: bool) -> int:
    """Write every candidate, with this reviewer's decisions. Return how many are to do; they come first."""
    verdicts = review.verdicts(reviewer)
    waiting = {number for progress in review.progress(reviewer) for number in progress.waiting}
    states = [0 if number in waiting else 1 if verdict in DECIDED else 2 for number, verdict in enumerate(verdicts)]
    order = sorted(range(len(states)), key=states.__getitem__)
    rows = [_row(review.candidates[number], _STATES[states[number]], verdicts[number]) for number in order]
    pages, about = {"instructions": _INSTRUCTIONS}, {"pair": review.pair, "reviewer": reviewer}
    write_workbook(path, _COLUMNS, rows, title="review", pages=pages, about=about, overwrite=overwrite)
    return len(waiting)


def _row(item: Item, state: str, verdict: str) -> list[str]:
    evidence = [trigger_word(item), str(item.evidence.get("summary", ""))]
    context = [item.before, item.after, item.title, item.url]
    return [item.id, group_of(item), state, item.source, spoken(verdict), *evidence, *context]


def read_sheet(path: Path, review: Review, reviewer: str | None) -> list[tuple[str, Decision]]:
    """Return the filled-in decisions, each with its place. Rows are joined by id and source, never by position."""
    sheet = read_workbook(path, ("id", "source", "decision"))
    if (pair := sheet.about.get("pair", review.pair)) != review.pair:
        raise HardsetError(f"{path}: a workbook for {pair}, but the suite is {review.pair}. Name the right suite.")
    if not (reviewer := reviewer or sheet.about.get("reviewer")):
        raise HardsetError(f"{path}: does not say whose decisions these are. Name them with --reviewer.")
    reviewer, found = reviewer_name(reviewer), []
    earlier: dict[str, tuple[int, Decision]] = {}
    for row, item, written in _joined(sheet, review):
        try:
            decision = decide(review.pair, reviewer, item, written)
        except HardsetError as error:
            raise HardsetError(f"{path}, row {row}: {error}") from None
        if (verdict := decision.verdict) != TRIGGER_WORD:
            other_row, other = earlier.setdefault(item.source, (row, decision))
            if other.verdict != verdict and (other.category == item.category or {verdict, other.verdict} & {*FLAWS}):
                raise HardsetError(f"{path}, row {row}: row {other_row} decides this sentence otherwise. Keep one.")
        found.append((f"{path}, row {row}", decision))
    return found


def _joined(sheet: Sheet, review: Review) -> list[tuple[int, Item, str]]:
    """The rows with a decision. The others are checked too, since they can reveal a column sorted on its own."""
    rows: dict[str, int] = {}
    joined = []
    for row, cells in sheet.rows:
        if not (cells["id"] or cells["decision"]):
            continue
        place = f"{sheet.path}, row {row}"
        if cells["id"] not in review.numbers:
            raise HardsetError(
                f"{place}: this suite has no item '{printable(cells['id'])}'. Name the suite that the workbook "
                "came from, or restore the id."
            )
        if (first := rows.setdefault(cells["id"], row)) != row:
            raise HardsetError(f"{place}: the id {cells['id']} is in row {first} too. Keep one of the rows.")
        item = review.candidates[review.numbers[cells["id"]]]
        if cells["source"].split() != item.source.split():
            raise HardsetError(
                f"{place}: the source is not that of item {item.id}. It was edited, or one column was sorted on its "
                "own. Undo that, and import again."
            )
        if cells["decision"]:
            joined.append((row, item, cells["decision"]))
    return joined
