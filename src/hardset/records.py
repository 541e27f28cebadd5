"""The data that passes between stages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hardset.errors import require_extra

CONTROL = "control"
ALL = "all"

Span = tuple[int, int]


@dataclass(slots=True)
class Sentence:
    """A sentence of a corpus, with its article and its neighbours."""

    text: str
    title: str = ""
    page_id: str = ""
    revision_id: str = ""
    url: str = ""
    before: str = ""
    after: str = ""
    converted: bool = False
    """Whether the Chinese script was converted."""


@dataclass(frozen=True, slots=True)
class Measurement:
    """What a dimension finds in one sentence.

    A higher `score` is harder. `summary` is the reason that a translator reads, and `spans` are the focus, as pairs of
    start and end in the sentence. `details` go into the item's evidence, and must be fit for JSON.
    """

    score: float
    summary: str
    spans: tuple[Span, ...] = ()
    trigger: str = ""
    """The word or pattern that the score rests on; selection caps its repeats."""
    details: dict[str, Any] = field(default_factory=dict)


Attachment = tuple[str, str, int, int]
"""A word's head (`VBZ ROOT`), the word itself (`NN nsubj before`), and where the word starts and ends."""


class Parse(NamedTuple):
    """What selection needs to know from a parser."""

    pattern: str
    """The level-3 pattern; empty if the parser could not handle the sentence."""
    flaw: str
    """Why this is not one complete clause; empty if it is."""
    names: list[Span]
    cuts: list[int]
    """Where the parser's tokens start, in a script without spaces."""
    attachments: Sequence[Attachment] = ()


class WordEntry(NamedTuple):
    """What a lexicon knows of one source word."""

    occurrences: int
    entropy: float | None
    """In nats; None for a word that was never aligned."""
    translations: list[tuple[str, float]]
    """The likeliest ones, with their probabilities."""


@dataclass(frozen=True, slots=True)
class Item:
    """One line of a suite's `items.jsonl`."""

    id: str
    source: str
    category: str
    half: str = ""
    """Which end of the scale it is from, if both ends of its dimension are hard."""
    score: float | None = None
    evidence: dict[str, Any] = field(default_factory=dict)
    length: int = 0
    stratum: int = 0
    title: str = ""
    page_id: str = ""
    revision_id: str = ""
    url: str = ""
    before: str = ""
    after: str = ""
    converted: bool = False
    predicted: float | None = None
    """The learned estimator's rating. Higher is harder."""
    references: tuple[str, ...] = ()


def category_members(items: Sequence[Item]) -> dict[str, list[int]]:
    """Return the places of each category's items, with a dimension's halves as categories of their own."""
    members: dict[str, list[int]] = {}
    for place, item in enumerate(items):
        for name in filter(None, (item.category, item.half)):
            members.setdefault(name, []).append(place)
    return members


def data_frame(rows: Sequence[object], columns: Sequence[str]) -> Any:
    """Return the rows as a pandas DataFrame, or say how to install pandas."""
    require_extra("pandas", "pandas", "A data frame")
    import pandas

    return pandas.DataFrame(rows, columns=columns)
