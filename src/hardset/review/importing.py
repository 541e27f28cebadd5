"""Take in decisions that were made elsewhere: in a workbook, or on another machine."""

from collections.abc import Sequence
from pathlib import Path

from hardset.errors import HardsetError
from hardset.review.decisions import ACCEPT, DECIDED, SKIP, Decision, sentence_verdict, spoken, trigger_word
from hardset.review.history import History
from hardset.review.journal import is_journal, read_journal
from hardset.review.reviewers import reviewer_name
from hardset.review.sheets import read_sheet
from hardset.review.state import Review

Placed = tuple[str, Decision]


def import_files(review: Review, paths: Sequence[Path], reviewer: str | None, overwrite: bool) -> dict[str, int]:
    """Return how many decisions were new, for each reviewer. Nothing is written unless every file is sound."""
    histories: dict[str, History[Decision]] = {}
    new: dict[str, list[Decision]] = {}
    for path in paths:
        read = _standing_decisions if is_journal(path) else read_sheet
        if not (placed := read(path, review, reviewer)):
            raise HardsetError(f"{path}: holds no decision. Fill it in and save it, or name another file.")
        words = {(decision.reviewer, decision.word) for _, decision in placed}
        for place, decision in placed:
            if (name := decision.reviewer) not in histories:
                histories[name], new[name] = review.history(name).copy(), []
            lifted = _lifted_words(review, histories[name], decision, words)
            for change in _changes(place, histories[name], decision, lifted, overwrite):
                histories[name].add(change)
                new[name].append(change)
    for name, decisions in new.items():
        review.record(name, decisions)
    return {name: len(decisions) for name, decisions in new.items()}


def _standing_decisions(path: Path, review: Review, reviewer: str | None) -> list[Placed]:
    """The decisions that stand at the end of the file, in their order."""
    numbered = read_journal(Decision, path, review.pair)
    if numbered and not any(review.affected(decision.subject) for _, decision in numbered):
        raise HardsetError(f"{path}, line {numbered[0][0]} on: no decision is about this suite. Name the right suite.")
    lines = {id(decision): line for line, decision in numbered}
    placed = []
    for author in sorted({decision.reviewer for _, decision in numbered}):
        history = History(decision for _, decision in numbered if decision.reviewer == author)
        name = reviewer_name(reviewer or author)
        latest: dict[object, Decision] = {}
        for decision in history.latest_first():
            if decision.word or sentence_verdict(history, decision.source, decision.category) == decision.verdict:
                latest.setdefault((decision.subject, decision.category), decision)
        for decision in reversed(latest.values()):
            placed.append((f"{path}, line {lines[id(decision)]}", decision.model_copy(update={"reviewer": name})))
    return placed


def _lifted_words(
    review: Review, history: History[Decision], decision: Decision, words: set[tuple[str, str]]
) -> list[Decision]:
    """Earlier rejections of a word that this acceptance contradicts, unless its own file rejects the word too."""
    if decision.verdict != ACCEPT:
        return []
    relied_on = {trigger_word(review.candidates[number]) for number in review.affected(decision.subject)}
    lifted = (word for word in sorted(relied_on) if (decision.reviewer, word) not in words)
    return [rejection for word in lifted for rejection in history.about(("word", word))]


def _changes(
    place: str, history: History[Decision], decision: Decision, lifted: list[Decision], overwrite: bool
) -> list[Decision]:
    if decision.word:
        return [] if history.about(decision.subject) else [decision]
    before = sentence_verdict(history, decision.source, decision.category)
    stands = before == decision.verdict or (decision.verdict == SKIP and before in DECIDED)
    if not overwrite and (lifted or (before in DECIDED and not stands)):
        raise HardsetError(
            f"{place}: says '{spoken(decision.verdict)}', but {decision.reviewer} already decided "
            f"'{spoken(lifted[0].verdict if lifted else before)}'. If this is someone else's work, name them with "
            "--reviewer. To replace the earlier decisions, pass --overwrite."
        )
    return [rejection.undone() for rejection in lifted] + ([] if stands else [decision])
