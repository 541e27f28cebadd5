"""What a report says, apart from how a format shows it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import Any, Literal, NamedTuple

from hardset.results import Packed
from hardset.storage.tables import printable

ITEMS = "items"
"""The section to which a page adds its list of items."""
SIGNIFICANCE = "significance"
"""The section to which a page adds its comparison of two systems."""
FAILURES = "failures"
"""The section to which a page adds its lists of each system's failures."""
MOST_NAMED = 3
MOST_LEVEL_HEADERS = 5
"""With more systems as its columns, a table sets their names upright."""
_OPEN, _CLOSE = "\x02", "\x03"
_NAME = re.compile(f"{_OPEN}(.*?){_CLOSE}")


class Cell(NamedTuple):
    """A cell is a table's text, with how to show it."""

    text: str
    style: Literal["", "strong", "muted"] = ""
    fill: str = ""
    """A colour as RRGGBB. It only repeats what the text or the style says."""
    hint: str = ""


class Series(NamedTuple):
    """A series has a value for each of a chart's labels, or NaN."""

    name: str
    values: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    muted: bool = False


@dataclass(kw_only=True)
class Block:
    """A block is a piece of a section: text, a table or a chart."""

    key: str
    title: str = ""
    metric: str = ""
    """Empty for a block that holds for every metric; likewise `category`."""
    category: str = ""
    half: bool = False
    """Whether it may share a row of the page."""

    @property
    def address(self) -> list[str]:
        """The names that tell it from the other blocks of its kind."""
        return list(filter(None, (self.key, self.metric, self.category)))

    def belongs_to(self, metrics: Sequence[str], categories: Sequence[str]) -> bool:
        """Say whether it is shown when these are chosen."""
        return self.metric in {"", *metrics} and self.category in {"", *categories}


@dataclass(kw_only=True)
class Text(Block):
    """This block is a list of sentences, or a quotation."""

    sentences: list[str]
    kind: Literal["list", "answer", "caution", "quote", "terms"] = "list"


@dataclass(kw_only=True)
class TableBlock(Block):
    """This block is a table."""

    caption: str = ""
    headers: Sequence[str]
    groups: Sequence[str] = ()
    """For each column, a heading that it shares with its neighbours, or nothing."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What a header or a row's name means, for the formats that can show it on demand."""
    rows: list[list[Cell]]
    footer: list[list[Cell]] = field(default_factory=list)
    words: int = 1
    """How many of the first columns hold words, not figures."""
    upright_headers: bool = False
    legend: str = ""
    """What the colours mean, for the formats that have them."""
    heat: bool = False
    """Whether its colours are worth a figure."""
    systems: Sequence[int] = ()
    """In a matrix of pairs, the numbers of its systems in order, by which a cell leads to their comparison."""

    @property
    def whole_headers(self) -> list[str]:
        """The headers, each after its group, for a format that has a single row of them."""
        return [f"{group}: {name}" if group else name for name, group in zip_longest(self.headers, self.groups)]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The groups, each with its number of columns."""
        return [(group, len(list(columns))) for group, columns in groupby(self.groups)]


@dataclass(kw_only=True)
class Chart(Block):
    """This block is a chart, which the page's script and the figures both draw."""

    kind: Literal["intervals", "ranks", "bars"]
    caption: str = ""
    axis: str
    labels: Sequence[str]
    series: list[Series]
    notes: Sequence[str] = ()
    """Shown in brackets after each label, even where a long label is cut."""
    zero: bool = False


class Section(NamedTuple):
    """A section is a titled list of blocks."""

    key: str
    title: str
    blocks: list[Block]


class Listing(NamedTuple):
    """A listing is what a page's list of items shows, with the settings of its script."""

    items: Packed
    outputs: Packed
    settings: dict[str, Any]
    comparisons: Packed = Packed()


class Report(NamedTuple):
    """A report is a document of sections, which any format can render."""

    title: str
    facts: list[str]
    sections: list[Section]
    metrics: Sequence[str] = ()
    """The first is shown first; likewise `categories`."""
    categories: Sequence[str] = ()
    listing: Listing | None = None

    def only(self, metrics: Sequence[str], categories: Sequence[str]) -> "Report":
        """Return the document without the blocks of other metrics and categories."""
        sections = [
            section._replace(blocks=[block for block in section.blocks if block.belongs_to(metrics, categories)])
            for section in self.sections
        ]
        return self._replace(sections=sections, metrics=metrics, categories=categories)

    def blocks(self) -> list[Block]:
        """Return the blocks of all sections."""
        return [block for section in self.sections for block in section.blocks]


def named(text: str) -> str:
    """Mark a system's name within a sentence, with characters that no printable text holds."""
    return _OPEN + printable(text) + _CLOSE


def spell(sentence: str, escape: Callable[[str], str] = str, before: str = "", after: str = "") -> str:
    """Return a sentence in some format, with `before` and `after` round each name."""
    parts = [escape(printable(part)) for part in _NAME.split(sentence)]
    return "".join(before + part + after if place % 2 else part for place, part in enumerate(parts))


def listed(words: Sequence[str]) -> str:
    """Join words as in `a, b and c`."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def some(entries: Sequence[str], most: int, noun: str = "more") -> str:
    """Join the first entries, and count the others, as in `a, b and 3 more`."""
    rest = [f"{len(entries) - most} {noun}"] if len(entries) > most + 1 else entries[most:]
    return listed([*entries[:most], *rest])


def few(systems: Sequence[str]) -> str:
    """Name a few systems, and count the others."""
    return some([named(system) for system in systems], MOST_NAMED, "other systems")


def figure(value: float, digits: int, sign: str = "") -> str:
    """Round a value. NaN gives no text."""
    return "" if math.isnan(value) else f"{value:{sign}z.{digits}f}"


def interval(low: float, high: float, digits: int) -> str:
    """Return `[low, high]`. NaN gives no text."""
    return "" if math.isnan(low) else f"[{low:z.{digits}f}, {high:z.{digits}f}]"


def percent(share: float, digits: int = 0) -> str:
    """Return a share as a percentage. NaN gives no text."""
    return "" if math.isnan(share) else f"{round(100 * share, 9):.{digits}f}%"  # a tie rounds as in a score


def p_value(p: float) -> str:
    """Round a p-value, without ever showing it as zero."""
    return "< 0.001" if p < 0.001 else figure(p, 3)


@lru_cache(maxsize=10_000)
def resampled_p(p: float, is_bound: bool, alpha: float) -> str:
    """Write out a p-value to two significant digits or more, and so that its side of `alpha` shows.

    `is_bound` says that no draw was as extreme as the data, so that the true value may be any smaller one.
    """
    if not 0 < p < 1:
        return f"{p:g}"
    digits = max(3, 1 - math.floor(math.log10(p)))
    if is_bound:
        return f"≤ {math.ceil(round(p * 10**digits, 4)) / 10**digits:.{digits}f}".rstrip("0")
    return figure(p, 6 if round(p, digits) == alpha else digits)
