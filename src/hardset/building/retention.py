"""What a shard keeps: its share of a random sample, and of each category's best candidates."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.building.eligibility import Measured
from hardset.suite.recipe import Recipe

SLACK = 1.5
"""Shards of equal size differ in how much prose they hold."""
STRATA = 10
KEPT_AN_ITEM = 5
SAMPLED_A_KEPT = 3


class Allowance(NamedTuple):
    """For the whole corpus. It does not follow the size or the quotas, so changing those mines nothing again."""

    candidates: int
    sample: int
    parsed_sample: int
    shortlist: int
    """For the parser, by the estimator."""

    def share(self, part: float) -> "Allowance":
        """Rounded up to a power of two, so that a shard's result outlives a small change in the corpus."""
        rounded = 2.0 ** math.ceil(math.log2(max(part, 1e-9) * SLACK))
        return Allowance(*(math.ceil(count * rounded) for count in self))


def allowance(recipe: Recipe, has_estimator: bool) -> Allowance:
    doublings = math.ceil(math.log2(KEPT_AN_ITEM * recipe.size * (1 + recipe.spares) / recipe.keep))
    candidates, budget = recipe.keep * 2 ** max(0, doublings), recipe.grammar.budget if recipe.grammar.enabled else 0
    if budget == "all":
        return Allowance(candidates, 2**60, 2**60, 0)
    shortlist = budget // 2 if has_estimator else 0
    return Allowance(candidates, max(SAMPLED_A_KEPT * candidates, budget), budget - shortlist, shortlist)


def retained(figures: NDArray[Any], allowed: Allowance, recipe: Recipe) -> NDArray[np.intp]:
    """`figures` are in the seeded random order, so the first `allowed.sample` of the result are the sample."""
    everything = np.arange(len(figures))
    if len(figures) <= allowed.sample:
        return everything
    measured = Measured.of(figures, everything, STRATA)
    kept = [everything[: allowed.sample], measured.likeliest(everything, allowed.shortlist)]
    for name in ("length", "word", "entropy"):
        lanes = measured.lanes(name, recipe) if getattr(recipe, name).enabled else []
        for core, rest in lanes:
            count = math.ceil(allowed.candidates / len(lanes))
            kept += [core[:count], rest[: max(count // 2, count - len(core))]]
    return np.unique(np.concatenate(kept))
