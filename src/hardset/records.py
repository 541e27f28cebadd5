"""The data that passes between stages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from hardset.errors import require_extra

if TYPE_CHECKING:
    from hardset.text.languages import Language

CONTROL = "control"
ALL = "all"
CONSTRUCTION = "construction"
"""The key under which a grammar item's evidence has the name of its construction."""
PARTNER = "paired_with"
"""The key under which a control item's evidence has the id of the hard item whose article and length it shares."""
ORIGINS = ("reference", "glossary", "table")
"""These decide renderings without any grader."""
BY_MODEL = "model:"
"""In `Check.decided_by` this stands before a model's name. No reviewer's name has a colon."""

Span = tuple[int, int]
Link = tuple[int, int, str]
"""Where a link's text starts and ends in its sentence, and the title of the article that it leads to."""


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
    links: Sequence[Link] = ()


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
    kind: str = ""
    """The kind of case that it is, such as a construction's name. Selection spreads a category over its kinds."""


Occurrence = tuple[str, dict[str, Span]]
"""A construction's name, and where each of its named parts stands in the sentence."""


class Parse(NamedTuple):
    """What selection needs to know from a parser."""

    pattern: str
    """The level-3 pattern; empty if the parser could not handle the sentence."""
    flaw: str
    """Why this is not one complete clause; empty if it is."""
    names: list[Span]
    cuts: list[int]
    """Where the parser's tokens start, in a script without spaces."""
    constructions: Sequence[Occurrence] = ()


class WordEntry(NamedTuple):
    """What a lexicon knows of one source word."""

    occurrences: int
    entropy: float | None
    """In nats; None for a word that was never aligned."""
    translations: list[tuple[str, float]]
    """The likeliest ones, with their probabilities."""


@dataclass(frozen=True, slots=True)
class Check:
    """What is known about the right and wrong renderings of an item's focus, in one target language.

    An output's key is `hardset.checks.focus.output_key`, so that a suite holds no system's text.
    """

    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    decided_by: dict[str, str] = field(default_factory=dict)
    """For each form and each key in `wholes`, this is a reviewer's name, `model:NAME`, or one of the `ORIGINS`."""
    unsure: tuple[str, ...] = ()
    """These renderings were seen and got no verdict. A listed form inside one of them does not decide."""
    elsewhere: dict[str, int] = field(default_factory=dict)
    """This says how many times in one output a form may stand for other words. It decides only if it occurs more."""
    phrases: tuple[str, ...] = ()
    """In these phrases a form of `elsewhere` has only ever stood for the focus, so there it decides."""
    wholes: dict[str, bool] = field(default_factory=dict)
    """This says, by their keys, whether the outputs that were judged as wholes are right."""
    located: dict[str, tuple[str, int]] = field(default_factory=dict)
    """This gives, by their keys, the rendering of graded outputs that matching would misread, and its offset or -1."""
    audits: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """This gives, by the keys of audited renderings, the model that had labelled each, and whether graders agreed."""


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
    checks: dict[str, Check] = field(default_factory=dict)
    """The verdicts on renderings of the focus, by the code of the target language."""

    @property
    def focus(self) -> Span | None:
        """The span of the source that makes the item hard, if it has one."""
        spans = self.evidence.get("spans")
        return (spans[0][0], spans[0][1]) if spans else None

    @property
    def focus_text(self) -> str:
        """The words of the focus, or nothing."""
        return self.source[slice(*self.focus or (0, 0))]

    @property
    def reason(self) -> str:
        """Why the item is hard, or nothing."""
        return str(self.evidence.get("summary") or "")

    def check_for(self, target: "Language") -> Check | None:
        """Return the check for a target language, or for the one variety that is closest to it."""
        code = target.closest_code(self.checks)
        return self.checks[code] if code else None


def model_named(decided_by: str) -> str:
    """Return the model that a value of `Check.decided_by` names, or nothing if it names none."""
    return decided_by.removeprefix(BY_MODEL) if decided_by.startswith(BY_MODEL) else ""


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
