"""An evaluation's figures and texts, which are a report's only input."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, get_args, get_origin

from isal import igzip
from pydantic import Field

from hardset.descriptions import Description, StoredDescription
from hardset.errors import HardsetError
from hardset.records import data_frame
from hardset.wording import counted

MEAN_OF_SYSTEMS = "(mean)"
PASS, CRITICAL, TERM_SUCCESS = "pass", "critical", "term-success"
"""The metrics that are rates of checks, in percent."""
UNSCORED_BY = "unscored_by_"
"""With a metric's name, this is the flag of the outputs that it could not score."""
BLOCK_BYTES = 500_000


class AboutSuite(Description):
    """This identifies the suite that served as the test set."""

    name: str
    version: str
    content_hash: str
    seed: int | None


class AboutTestSet(Description):
    """This identifies the test set. `sha256` covers its sources and references."""

    name: str
    items: int
    sha256: str
    suite: AboutSuite | None = None
    foci: dict[str, str] = Field(default_factory=dict)
    """This says what the foci of a category are called, such as `rare words`."""
    descriptions: dict[str, str] = Field(default_factory=dict)
    """For each category of a mined suite, and each slice by difficulty, this ends the sentence "An item ..."."""
    constructions: dict[str, str] = Field(default_factory=dict)
    """This describes each construction of the grammar items."""
    overlapping: int | None = None
    """This counts the items that are in several categories, apart from a dimension and its half."""


class AboutSystem(Description):
    """This gives the settings with which a system was sampled, which only a run records."""

    run: dict[str, Any] | None = None


class ModelLabels(Description):
    """This counts the verdicts of some checks that a model gave, and those of its verdicts that people audited."""

    model: str
    labelled: int
    verdicts: int
    """This counts the verdicts of all graders."""
    audited: int
    agreed: int


class AboutMetric(Description):
    """This says how a metric was computed, on how many items, and how to read it."""

    signature: str
    higher_is_better: bool
    diagnostic: bool
    items: int
    segment_name: str | None = None
    model_labels: list[ModelLabels] = Field(default_factory=list)
    """Only a pass rate has any."""


class AboutStatistics(Description):
    """This gives the settings of the tests, and what was done about missing outputs."""

    draws: int
    """No p-value is under 1 / (draws + 1)."""
    seed: int
    alpha: float
    missing: str
    resamples: int | None = None
    """Where small p-values come from the tail, these are the plain draws of the bootstrap and of randomisation."""
    swaps: int | None = None


class About(StoredDescription):
    """This says how an evaluation was made. It is stored as `results.json`."""

    KIND = "results"

    hardset: str
    testset: AboutTestSet
    inputs: str | None = None
    """A hash of everything that decides the scores."""
    systems: dict[str, AboutSystem] = Field(default_factory=dict)
    pair: str
    metrics: dict[str, AboutMetric]
    statistics: AboutStatistics
    unicode: str | None = None
    notes: list[str]


class Score(NamedTuple):
    """A score is one system's result on one metric and category, with its 95% interval."""

    system: str
    metric: str
    category: str
    score: float
    low: float
    high: float
    rank: int | None
    cluster: int | None
    """Systems in different clusters differ significantly, and so may two in one. A diagnostic has no ranks at all."""
    items: int
    n: int
    rank_low: int | None = None
    """One more than the number of systems that are significantly better."""
    rank_high: int | None = None
    """The number of systems, less those that are significantly worse."""
    undecided: float = 0.0
    """The points that ungraded outputs leave open: `score` is the lower bound, and their sum is the upper."""


class Comparison(NamedTuple):
    """A comparison is the test of one pair of systems."""

    metric: str
    category: str
    a: str
    b: str
    delta: float
    """a minus b."""
    p: float
    p_adjusted: float
    detectable: float
    test: str


class Category(NamedTuple):
    """This says how well a category can tell systems apart."""

    metric: str
    category: str
    items: int
    clusters: int
    test: str
    detectable: float
    spread: float
    spread_low: float
    spread_high: float
    unit: str = ""
    """What `clusters` counts, and the tests resample: source, block, document or article."""


class Gap(NamedTuple):
    """A gap says how much harder than the control a category is for a system."""

    system: str
    metric: str
    category: str
    gap: float
    """The category minus the control."""
    low: float
    high: float
    p: float
    articles: int = 0
    """The gap was taken within so many articles, which hold both groups. With 0, it is that of the groups' means."""


class ConstructionScore(NamedTuple):
    """This gives a system's score on the grammar items of one construction."""

    system: str
    metric: str
    construction: str
    items: int
    score: float
    undecided: float


class Variation(NamedTuple):
    """This says how much a system's samples differ within and between sources."""

    system: str
    metric: str
    category: str
    n: int
    mean: float
    std: float
    variance_sources: float
    variance_samples: float


class Ranking(NamedTuple):
    """This gives a system's score and rank if each source kept only one sample."""

    system: str
    metric: str
    category: str
    sample: str
    """best, mean, worst, random or greedy."""
    n: int
    score: float
    rank: int
    """This is among all systems. One that lacks such a sample takes part with its mean."""


class SampleSize(NamedTuple):
    """This gives a system's score and rank by the first `n` samples of each source, or by all if it has fewer."""

    system: str
    metric: str
    category: str
    n: int
    score: float
    rank: int


class Stability(NamedTuple):
    """This says how well runs with `n` samples agree with the full ranking."""

    metric: str
    category: str
    n: int
    kendall_tau: float
    same_ranking: float


class Planning(NamedTuple):
    """This says how many sources or samples would tell two systems apart."""

    metric: str
    category: str
    a: str
    b: str
    flip_chance: float
    difference: float
    """The difference to detect: the one that the user asked for, or else the pair's own."""
    variance_sources: float
    variance_samples: float
    sources_needed: int | None
    samples_needed: int | None


class Flag(NamedTuple):
    """This gives the share of a system's outputs that have a flag."""

    system: str
    category: str
    flag: str
    rate: float


class CheckOutcome(NamedTuple):
    """This says what one check found in one output."""

    system: str
    id: str
    sample: int | str
    """The sample's number, or `greedy`."""
    check: str
    """`focus`, or a rule's name."""
    outcome: str
    """pass, fail or undecided."""
    detail: str


class Segment(NamedTuple):
    """This gives a system's mean score on one item."""

    system: str
    metric: str
    id: str
    score: float


class Regression(NamedTuple):
    """A regression row is the test of a system against the baseline."""

    system: str
    baseline: str
    metric: str
    category: str
    delta: float
    """The system minus the baseline."""
    p: float
    p_adjusted: float
    """Holm's correction over this whole table."""
    outcome: str
    """worse, better or tied."""


def signature_parts(signature: str) -> dict[str, str]:
    """Return the fields of a metric's signature, such as `model:x|rev:y`, by name."""
    return dict(part.partition(":")[::2] for part in signature.split("|"))


def with_rank_ranges(scores: list[Score], comparisons: Iterable[Comparison], alpha: float) -> list[Score]:
    """Return the scores with the `rank_low` and `rank_high` that their comparisons give them."""
    ranks = {(row.metric, row.category, row.system): row.rank for row in scores}
    systems = Counter((row.metric, row.category) for row in scores)
    wins: Counter[tuple[str, str, str]] = Counter()
    losses: Counter[tuple[str, str, str]] = Counter()
    for row in comparisons:
        if row.p_adjusted < alpha:
            pair = [(row.metric, row.category, system) for system in (row.a, row.b)]
            better, worse = sorted(pair, key=lambda key: ranks.get(key) or 0)
            wins[better] += 1
            losses[worse] += 1

    def with_range(row: Score) -> Score:
        key = row.metric, row.category, row.system
        return row._replace(rank_low=1 + losses[key], rank_high=systems[key[:2]] - wins[key])

    return [with_range(row) if row.rank else row for row in scores]


def ranked_among_all(rankings: Iterable[Ranking], sign: int) -> list[Ranking]:
    """Rank the rows of one metric and category among all systems, so that the kinds of sample compare.

    A system with one output has it as every kind. `sign` is 1 if a higher score is better, and otherwise -1.
    """
    kinds: dict[str, dict[str, Ranking]] = {}
    for row in rankings:
        kinds.setdefault(row.sample, {})[row.system] = row
    ranked = []
    for kind, own in kinds.items():
        field_of_systems = kinds["mean"] | own
        merits = [sign * row.score for row in field_of_systems.values()]
        for row in field_of_systems.values():
            if row.system in own or row.n == 1:
                to_beat = sign * row.score + 1e-9 * abs(row.score)  # a stored score has ten digits
                ranked.append(row._replace(sample=kind, rank=1 + sum(merit > to_beat for merit in merits)))
    return ranked


class PackedBlock(NamedTuple):
    """A block is some lines, compressed together."""

    lines: int
    gzip: bytes


@dataclass
class Packed:
    """This holds JSON lines in blocks, which join to a gzip file. A page unpacks only those that it shows."""

    blocks: list[PackedBlock] = field(default_factory=list)

    @classmethod
    def of(cls, lines: Iterable[bytes]) -> "Packed":
        """Pack lines, each of which ends in a line feed."""
        packed, waiting = cls(), bytearray()
        for line in lines:
            waiting += line
            if len(waiting) >= BLOCK_BYTES:
                packed._add(waiting)
        if waiting:
            packed._add(waiting)
        return packed

    def _add(self, waiting: bytearray) -> None:
        self.blocks.append(PackedBlock(waiting.count(b"\n"), igzip.compress(waiting, compresslevel=2, mtime=0)))
        waiting.clear()

    def __iter__(self) -> Iterator[bytes]:
        for block in self.blocks:
            yield from io.BytesIO(igzip.decompress(block.gzip))

    def __len__(self) -> int:
        return sum(block.lines for block in self.blocks)

    @property
    def size(self) -> int:
        return sum(len(block.gzip) for block in self.blocks)


@dataclass(repr=False)
class Evaluation:
    """An evaluation holds the results that `evaluate` and `load_results` return, and that `make_report` renders.

    `about` says how they were made. Each list of rows is stored as a TSV file of its name.
    """

    about: About
    scores: list[Score] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    categories: list[Category] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    constructions: list[ConstructionScore] = field(default_factory=list)
    variation: list[Variation] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    sample_sizes: list[SampleSize] = field(default_factory=list)
    stability: list[Stability] = field(default_factory=list)
    planning: list[Planning] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    checks: list[CheckOutcome] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    regressions: list[Regression] = field(default_factory=list)
    items: Packed = field(default_factory=Packed)
    """A line an item: its source, references, evidence, and each system's mean scores."""
    outputs: Packed = field(default_factory=Packed)
    """A line an item: every sample, with its scores, the outcome and span of its focus, and its flags. A flag is
    `[system, sample, name]`, and may end with the detail of the rule that failed. `errors` has, for each metric that
    marks them, a list of `[system, sample, start, end, severity]`."""

    def to_frame(self, table: str = "scores") -> Any:
        """Return the table of that name as a pandas DataFrame. This needs the extra [pandas]."""
        if not isinstance(table, str) or table not in TABLES:
            raise HardsetError(f"There is no table '{table}'. Use one of {', '.join(TABLES)}.")
        return data_frame(getattr(self, table), TABLES[table]._fields)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}: {counted(len(rows), 'row')}" for name in TABLES if (rows := getattr(self, name)))
        return f"<Evaluation of {self.about.testset.name}; {sizes}>"


TABLES: dict[str, Any] = {
    part.name: get_args(part.type)[0] for part in fields(Evaluation) if get_origin(part.type) is list
}
"""Each table's type of row."""
