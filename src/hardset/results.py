"""An evaluation's figures, which are a report's only input, and the folder that stores them."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple, get_args

from hardset.outputs import json_document, new_folder
from hardset.tables import tsv

FORMAT_VERSION = 1
MEAN_OF_SYSTEMS = "(mean)"


class Score(NamedTuple):
    system: str
    metric: str
    category: str
    score: float
    low: float
    high: float
    rank: int | None
    cluster: int | None
    """Systems in different clusters differ significantly. Neither this nor a rank is given for a diagnostic."""
    items: int
    n: int


class Comparison(NamedTuple):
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
    metric: str
    category: str
    items: int
    clusters: int
    test: str
    detectable: float
    spread: float
    spread_low: float
    spread_high: float


class Gap(NamedTuple):
    system: str
    metric: str
    category: str
    gap: float
    """The category minus the control."""
    low: float
    high: float
    p: float


class Variation(NamedTuple):
    system: str
    metric: str
    category: str
    n: int
    mean: float
    std: float
    variance_sources: float
    variance_samples: float


class Ranking(NamedTuple):
    system: str
    metric: str
    category: str
    sample: str
    """best, mean, worst, random or greedy."""
    n: int
    score: float
    rank: int


class Stability(NamedTuple):
    metric: str
    category: str
    n: int
    kendall_tau: float
    same_ranking: float


class Planning(NamedTuple):
    metric: str
    category: str
    a: str
    b: str
    flip_chance: float
    difference: float
    variance_sources: float
    variance_samples: float
    sources_needed: int | None
    samples_needed: int | None


class Flag(NamedTuple):
    system: str
    category: str
    flag: str
    rate: float


class Segment(NamedTuple):
    system: str
    metric: str
    id: str
    score: float


@dataclass
class Evaluation:
    """Each list of rows is stored as a TSV file of its name."""

    about: dict[str, Any]
    scores: list[Score] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    categories: list[Category] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    variation: list[Variation] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    stability: list[Stability] = field(default_factory=list)
    planning: list[Planning] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)


def write_results(evaluation: Evaluation, folder: Path, overwrite: bool = False) -> None:
    """Every table is written, if only as a header, so that overwriting leaves no stale one behind."""
    with new_folder(folder, overwrite) as draft:
        for table in fields(evaluation)[1:]:
            columns = get_args(table.type)[0]._fields
            (draft / f"{table.name}.tsv").write_bytes(tsv(columns, getattr(evaluation, table.name)))
        (draft / "results.json").write_bytes(json_document({"format_version": FORMAT_VERSION, **evaluation.about}))
