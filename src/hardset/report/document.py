"""What a report says, apart from how a format shows it."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hardset.storage.tables import printable

_OPEN, _CLOSE = "\x02", "\x03"
_NAME = re.compile(f"{_OPEN}(.*?){_CLOSE}")


class Cell(NamedTuple):
    text: str
    style: Literal["", "strong", "muted"] = ""
    fill: str = ""
    """A colour as RRGGBB. It only repeats what the text or the style says."""
    hint: str = ""


class Series(NamedTuple):
    """A value for each of a chart's labels, or NaN."""

    name: str
    values: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    muted: bool = False


@dataclass(kw_only=True)
class Block:
    key: str
    title: str = ""
    metric: str = ""
    """Empty for a block that holds for every metric; likewise `category`."""
    category: str = ""
    half: bool = False
    """Whether it may share a row of the page."""


@dataclass(kw_only=True)
class Text(Block):
    sentences: list[str]
    kind: Literal["list", "answer", "caution", "quote"] = "list"


@dataclass(kw_only=True)
class Table(Block):
    caption: str = ""
    headers: Sequence[str]
    rows: list[list[Cell]]
    footer: list[list[Cell]] = field(default_factory=list)
    words: int = 1
    """How many of the first columns hold words, not figures."""
    upright_headers: bool = False
    legend: str = ""
    """What the colours mean, for the formats that have them."""
    heat: bool = False
    """Whether its colours are worth a figure."""


@dataclass(kw_only=True)
class Chart(Block):
    kind: Literal["intervals", "ranks", "bars"]
    caption: str = ""
    axis: str
    labels: Sequence[str]
    series: list[Series]
    notes: Sequence[str] = ()
    """Shown in brackets after each label, even where a long label is cut."""
    zero: bool = False


class Section(NamedTuple):
    key: str
    title: str
    blocks: list[Block]


class Document(NamedTuple):
    title: str
    facts: list[str]
    sections: list[Section]
    metrics: Sequence[str] = ()
    """The first is shown first; likewise `categories`."""
    categories: Sequence[str] = ()

    def only(self, metrics: Sequence[str], categories: Sequence[str]) -> "Document":
        def kept(blocks: list[Block]) -> list[Block]:
            return [one for one in blocks if one.metric in {"", *metrics} and one.category in {"", *categories}]

        sections = [one._replace(blocks=kept(one.blocks)) for one in self.sections]
        return self._replace(sections=sections, metrics=metrics, categories=categories)


def named(text: str) -> str:
    """Marks a system's name within a sentence, with characters that no printable text holds."""
    return _OPEN + printable(text) + _CLOSE


def spell(sentence: str, escape: Callable[[str], str] = str, before: str = "", after: str = "") -> str:
    """A sentence in some format, with `before` and `after` round each name."""
    parts = [escape(printable(part)) for part in _NAME.split(sentence)]
    return "".join(before + part + after if place % 2 else part for place, part in enumerate(parts))


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def names(systems: Sequence[str]) -> str:
    return listed([named(system) for system in systems])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figure(value: float, digits: int, sign: str = "") -> str:
    return "" if math.isnan(value) else f"{value:{sign}z.{digits}f}"


def interval(low: float, high: float, digits: int) -> str:
    return "" if math.isnan(low) else f"[{low:z.{digits}f}, {high:z.{digits}f}]"


def percent(share: float, digits: int = 0) -> str:
    return "" if math.isnan(share) else f"{share:.{digits}%}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else figure(p, 3)
