"""What a reviewer decided, keyed by the sentence or word itself."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from hardset.errors import HardsetError
from hardset.records import CONTROL, Item
from hardset.storage.tables import printable

FORMAT_VERSION = 1
OPEN, ACCEPT, SKIP, UNDO = "", "accept", "skip", "undo"
NOT_HARD, TRIGGER_WORD = "not_hard", "trigger_word"
FLAWS = ("fragment", "markup", "translationese", "needs_context", "name_or_typo")
"""Reasons that hold for a sentence whatever its category."""
REJECTIONS = frozenset([*FLAWS, NOT_HARD, TRIGGER_WORD])
DECIDED = REJECTIONS | {ACCEPT}
VERDICTS = (ACCEPT, *FLAWS, NOT_HARD, TRIGGER_WORD, SKIP)

_NAME = re.compile(r"\w[\w.@-]{0,59}")

Subject = tuple[str, str]


class Decision(BaseModel):
    """One line of a reviewer's file."""

    model_config = ConfigDict(frozen=True, strict=True)

    format_version: int
    pair: str
    reviewer: str
    time: str
    verdict: str
    source: str
    category: str
    word: str = ""
    """If set, the decision is about this word, and `source` only says where it was met."""

    @model_validator(mode="after")
    def _known_verdict(self) -> Self:
        if self.verdict != UNDO and (self.verdict not in VERDICTS or (self.verdict == TRIGGER_WORD) != bool(self.word)):
            raise ValueError(f"the verdict must be one of {', '.join(VERDICTS)}, and only {TRIGGER_WORD} has a word")
        return self

    @property
    def subject(self) -> Subject:
        return ("word", self.word) if self.word else ("source", self.source)

    def undone(self) -> Self:
        return self.model_copy(update={"verdict": UNDO, "time": _now()})


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def reviewer_name(written: str) -> str:
    """A name that is the same file name on every system."""
    name = "-".join(unicodedata.normalize("NFKC", written).lower().split())
    if not _NAME.fullmatch(name):
        raise HardsetError(f"{written!r} cannot name a reviewer. Use up to 60 letters, digits, dots and hyphens.")
    return name


def spoken(verdict: str) -> str:
    return verdict.replace("_", " ")


def trigger_word(item: Item) -> str:
    """The word that the item owes its place to, if any."""
    return str(item.evidence.get("word") or "").lower()


def decide(pair: str, reviewer: str, item: Item, written: str) -> Decision:
    if (verdict := re.sub(r"[\s_-]+", "_", written.lower())) not in VERDICTS:
        raise HardsetError(f"'{printable(written)}' is not a decision. Use one of: {', '.join(map(spoken, VERDICTS))}.")
    if verdict == NOT_HARD and item.category == CONTROL:
        raise HardsetError("A control item is drawn at random, and need not be hard. Reject it only for a flaw.")
    if verdict == TRIGGER_WORD and not trigger_word(item):
        raise HardsetError("This item relies on no word. Reject it for another reason.")
    return Decision(
        format_version=FORMAT_VERSION,
        pair=pair,
        reviewer=reviewer,
        time=_now(),
        verdict=verdict,
        source=item.source,
        category=item.category,
        word=trigger_word(item) if verdict == TRIGGER_WORD else "",
    )


class Ledger:
    """One reviewer's decisions that were not undone."""

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self._about: dict[Subject, list[Decision]] = {}
        self._in_order: dict[int, Decision] = {}
        for decision in decisions:
            self.add(decision)

    def add(self, decision: Decision) -> None:
        earlier = self._about.setdefault(decision.subject, [])
        if decision.verdict != UNDO:
            earlier.append(decision)
            self._in_order[id(decision)] = decision
        elif earlier:
            del self._in_order[id(earlier.pop())]

    def latest_first(self) -> Iterator[Decision]:
        return reversed(self._in_order.values())

    def about(self, subject: Subject) -> list[Decision]:
        return self._about.get(subject, [])

    def verdict(self, item: Item) -> str:
        if self.about(("word", trigger_word(item))):
            return TRIGGER_WORD
        return self.sentence_verdict(item.source, item.category)

    def sentence_verdict(self, source: str, category: str) -> str:
        """A rebuild may move a sentence to another category, where `not_hard` no longer holds."""
        decisions = self.about(("source", source))
        for decision in reversed(decisions):
            if decision.category == category or decision.verdict in FLAWS:
                return decision.verdict
        return ACCEPT if decisions and decisions[-1].verdict == ACCEPT else OPEN
