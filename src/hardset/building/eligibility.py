"""Which sentences a category may take, and in what order. A dimension says which; the estimator gives the order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardset.building.pool import ScoreColumns
from hardset.difficulty.dimension import Dimension
from hardset.stats.arrays import Indices
from hardset.stats.strata import Tiers, Values, hardest_first, length_strata, tiers


class Eligibility:
    """Sorts sentences, which are in the seeded random order, into length strata and tiers."""

    def __init__(self, figures: NDArray[Any], sample: Indices, strata: int, core: float) -> None:
        """The `sample` stands for the corpus. The other sentences were kept for being hard."""
        self.predicted, self.sample, self._core = figures["predicted"], sample, core
        self.has_estimator = not np.isnan(self.predicted[0])
        self.strata = length_strata(figures["length"], strata, sample)

    def likeliest(self, among: Indices, count: int) -> Indices:
        """Return the hardest by the estimator, as many from each stratum."""
        groups = self._by_stratum(among)
        return np.concatenate([hardest_first(self.predicted, group)[: -(-count // len(groups))] for group in groups])

    def sample_by_stratum(self) -> list[Indices]:
        """Return the sample of each stratum, in random order."""
        return self._by_stratum(self.sample)

    def for_dimension(self, dimension: Dimension, scores: ScoreColumns, sample: Indices | None = None) -> list[Tiers]:
        """Return the tiers of each stratum or, if the dimension has halves, of each half."""
        values, evident = scores.values, np.flatnonzero(scores.evident)
        sample, eligible = self.sample if sample is None else sample, dimension.settings.eligible
        if not dimension.halves:
            merits = np.where(scores.kinds > 0, np.inf, values)  # any kind but the plain one is reason enough
            plain = sample[scores.kinds[sample] == 0]
            groups = zip(self._by_stratum(evident), self._by_stratum(plain), strict=True)
            return [tiers(merits, self._priority(values), *group, self._core, eligible) for group in groups]
        halves = []
        for end, share in zip((-values, values), dimension.cores_of_halves(self._core), strict=True):
            core, rest = tiers(end, self._priority(end), evident, sample, share, max(share, eligible))
            # The rest is only a reserve, so the most extreme of it comes first.
            halves.append(Tiers(core, hardest_first(end, np.sort(rest))))
        return halves

    def _by_stratum(self, among: Indices) -> list[Indices]:
        return [among[self.strata[among] == stratum] for stratum in range(self.strata.max() + 1)]

    def _priority(self, scores: Values) -> Values:
        return self.predicted if self.has_estimator else scores
