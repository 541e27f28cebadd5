"""What a reviewer decided, keyed by the sentence or word itself."""

import re
from typing import Self

from pydantic import model_validator

from hardset.errors import HardsetError
from hardset.records import CONTROL, Item
from hardset.review.history import History
from hardset.review.journal import UNDO, Entry, now
from hardset.storage.tables import printable

OPEN, ACCEPT, SKIP = "", "accept", "skip"
NOT_HARD, TRIGGER_WORD = "not_hard", "trigger_word"
FLAWS = ("fragment", "markup", "translationese", "needs_context", "name_or_typo")
"""Reasons that hold for a sentence whatever its category."""
REJECTIONS = frozenset([*FLAWS, NOT_HARD, TRIGGER_WORD])
VOTES = {ACCEPT: True} | dict.fromkeys(REJECTIONS, False)
DECIDED = frozenset(VOTES)
VERDICTS = (ACCEPT, *FLAWS, NOT_HARD, TRIGGER_WORD, SKIP)

Subject = tuple[str, str]


class Decision(Entry):
    """This gives a reviewer's verdict on a sentence or a word."""

    KIND = "review decision"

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
        """What the decision is about."""
        return ("word", self.word) if self.word else ("source", self.source)


def spoken(verdict: str) -> str:
    """Return a verdict as people read it."""
    return verdict.replace("_", " ")


def trigger_word(item: Item) -> str:
    """Return the word that the item owes its place to, if any."""
    return str(item.evidence.get("word") or "").lower()


def decide(pair: str, reviewer: str, item: Item, written: str) -> Decision:
    """Make a decision from a verdict as it was written, and refuse one that cannot apply to the item."""
    if (verdict := re.sub(r"[\s_-]+", "_", written.lower())) not in VERDICTS:
        raise HardsetError(f"'{printable(written)}' is not a decision. Use one of: {', '.join(map(spoken, VERDICTS))}.")
    if verdict == NOT_HARD and item.category == CONTROL:
        raise HardsetError("A control item is drawn at random, and need not be hard. Reject it only for a flaw.")
    if verdict == TRIGGER_WORD and not trigger_word(item):
        raise HardsetError("This item relies on no word. Reject it for another reason.")
    return Decision(
        format_version=Decision.FORMAT_VERSION,
        pair=pair,
        reviewer=reviewer,
        time=now(),
        verdict=verdict,
        source=item.source,
        category=item.category,
        word=trigger_word(item) if verdict == TRIGGER_WORD else "",
    )


def item_verdict(history: History[Decision], item: Item) -> str:
    """Return a reviewer's verdict on an item, which falls with its word."""
    if history.about(("word", trigger_word(item))):
        return TRIGGER_WORD
    return sentence_verdict(history, item.source, item.category)


def sentence_verdict(history: History[Decision], source: str, category: str) -> str:
    """A rebuild may move a sentence to another category, where `not_hard` no longer holds."""
    decisions = history.about(("source", source))
    for decision in reversed(decisions):
        if decision.category == category or decision.verdict in FLAWS:
            return decision.verdict
    return ACCEPT if decisions and decisions[-1].verdict == ACCEPT else OPEN
