"""Which sentences a category may take, and in what order. A dimension says which; the estimator gives the order."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardset.records import CONTROL
from hardset.stats.strata import Indices, Tiers, Values, hardest_first, length_strata, tiers
from hardset.suite.recipe import Recipe


@dataclass
class Measured:
    """Figures for some sentences, in the seeded random order."""

    scores: dict[str, Values]
    """By dimension; NaN where there is none."""
    evident: dict[str, NDArray[np.bool_]]
    """Where a dimension has evidence to show, without which a sentence cannot be its item."""
    predicted: Values
    """All NaN without an estimator."""
    sample: Indices
    """Those that stand for the corpus. The others were kept for being hard."""
    strata: Indices = field(init=False)
    strata_count: int = 10

    def __post_init__(self) -> None:
        self.strata = length_strata(self.scores["length"], self.strata_count, self.sample)

    @classmethod
    def of(cls, figures: NDArray[Any], sample: Indices, strata_count: int) -> "Measured":
        scores = {name: figures[name] for name in ("length", "word", "entropy")}
        evident = {name: figures[f"{name}_evident"] for name in ("word", "entropy")}
        return cls(scores, evident, figures["predicted"], sample, strata_count)

    def by_stratum(self, among: Indices) -> list[Indices]:
        return [among[self.strata[among] == stratum] for stratum in range(self.strata.max() + 1)]

    def likeliest(self, among: Indices, count: int) -> Indices:
        """The hardest by the estimator, as many from each stratum."""
        groups = self.by_stratum(among)
        return np.concatenate([hardest_first(self.predicted, group)[: -(-count // len(groups))] for group in groups])

    def lanes(self, name: str, recipe: Recipe, sample: Indices | None = None) -> list[Tiers]:
        """One for each stratum; for `length`, the short and the long half."""
        sample = self.sample if sample is None else sample
        if name == CONTROL:
            return [Tiers(group, group[:0]) for group in self.by_stratum(sample)]
        scores, core, eligible = self.scores[name], recipe.selection.core, getattr(recipe, name).eligible
        if name == "length":
            everything = np.arange(len(scores))
            ends = (
                tiers(end, self._priority(end), everything, sample, core / 2, eligible) for end in (-scores, scores)
            )
            # The rest is only a reserve, so the most extreme of it comes first.
            return [
                Tiers(end.core, hardest_first(sign * scores, np.sort(end.rest)))
                for sign, end in zip((-1, 1), ends, strict=True)
            ]
        groups = zip(self.by_stratum(np.flatnonzero(self.evident[name])), self.by_stratum(sample), strict=True)
        return [tiers(scores, self._priority(scores), among, typical, core, eligible) for among, typical in groups]

    def _priority(self, scores: Values) -> Values:
        return scores if np.isnan(self.predicted[0]) else self.predicted
