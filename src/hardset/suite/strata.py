"""Length strata, and rankings within them."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def length_strata(lengths: NDArray[np.floating], count: int) -> Indices:
    """Each sentence's stratum, shortest first. They are about equally full; equal lengths stay together."""
    edges = np.quantile(lengths, np.arange(1, count) / count, method="lower")
    return np.unique(np.searchsorted(edges, lengths), return_inverse=True)[1]


def quotas(strata: Indices, size: int) -> list[int]:
    """Share `size` out among the strata as the pool is. Rounding the running total spreads the remainders."""
    running = np.round(np.cumsum(np.bincount(strata)) / len(strata) * size).astype(int)
    return [int(quota) for quota in np.diff(running, prepend=0)]


def hardest_first(scores: NDArray[np.floating], among: Indices, eligible: float) -> Indices:
    """The hardest share of the sentences that have a score, ties included. Ties keep their order."""
    scored = among[~np.isnan(scores[among])]
    ranked = scored[np.argsort(-scores[scored], kind="stable")]
    if not len(ranked):
        return ranked
    threshold = scores[ranked[max(0, round(eligible * len(ranked)) - 1)]]
    return ranked[scores[ranked] >= threshold]


def rankings(scores: NDArray[np.floating], strata: Indices, eligible: float) -> list[Indices]:
    return [hardest_first(scores, np.flatnonzero(strata == stratum), eligible) for stratum in range(strata.max() + 1)]
