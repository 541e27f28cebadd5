"""What a shard keeps: its share of a random sample, and of each category's best candidates with their companions."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.building.eligibility import Eligibility
from hardset.building.pool import scores_in
from hardset.building.spread import with_spread_head
from hardset.difficulty.dimension import Dimension
from hardset.stats.arrays import Indices

SLACK = 1.5
"""Shards of equal size differ in how much prose they hold."""
STRATA = 10
FIRST_TESTED = 3
"""Constructions are first looked for in so many sentences for each candidate that mining may keep."""


class MiningBudget(NamedTuple):
    """How many sentences mining keeps. It does not follow the quotas, so changing those mines nothing again."""

    candidates: int
    sample: int
    parsed_sample: int
    shortlist: int
    """For the parser, by the estimator."""

    def share(self, part: float) -> "MiningBudget":
        """Round a shard's part up to a power of two, so that its result outlives a small change in the corpus."""
        rounded = 2.0 ** math.ceil(math.log2(max(part, 1e-9) * SLACK))
        return MiningBudget(*(math.ceil(count * rounded) for count in self))


def worth_testing(figures: NDArray[Any], budget: MiningBudget, core: float) -> Iterator[Indices]:
    """Yield the sentences in which to look for work for the parser: the hardest, and then ever more of the others."""
    everything, count = np.arange(len(figures)), FIRST_TESTED * budget.candidates
    untested = everything
    while len(untested) > count:
        eligibility = Eligibility(figures, everything, STRATA, core)
        part = eligibility.likeliest(untested, count) if eligibility.has_estimator else untested[:count]
        yield part
        untested = np.setdiff1d(untested, part)
        count = len(figures) - len(untested)
    yield untested


def retained(figures: NDArray[Any], budget: MiningBudget, dimensions: Iterable[Dimension], core: float) -> Indices:
    """Return the places to keep. `figures` are in the seeded random order, so the result starts with the sample."""
    everything = np.arange(len(figures))
    if len(figures) <= budget.sample:
        return everything
    eligibility = Eligibility(figures, everything, STRATA, core)
    kept = [everything[: budget.sample], eligibility.likeliest(everything, budget.shortlist)]
    for dimension in dimensions:
        scores = scores_in(figures, dimension.name)
        groups = eligibility.for_dimension(dimension, scores)
        count = math.ceil(budget.candidates / len(groups))
        for core_tier, rest in groups:
            kept += [with_spread_head(core_tier, scores.kinds, count)[:count]]
            kept += [rest[: max(count // 2, count - len(core_tier))]]
    return np.unique(np.concatenate(kept))


def companions(figures: NDArray[Any], candidates: Indices) -> Indices:
    """Find for each candidate the sentence of its article that is nearest in length. The control comes from these."""
    order = np.lexsort([figures["length"], figures["article"]])
    articles, lengths = figures["article"][order], figures["length"][order]
    steps = np.where((articles[1:] == articles[:-1]) & (articles[1:] > 0), np.diff(lengths), np.inf)
    places = np.argsort(order)[candidates]
    down, up = np.append(np.inf, steps)[places], np.append(steps, np.inf)[places]
    return order[np.where(down < up, places - 1, places + 1)[np.minimum(down, up) < np.inf]]
