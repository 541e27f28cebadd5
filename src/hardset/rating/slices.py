"""Slice an existing test set by difficulty. Unlike a suite's categories, slices may overlap."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from hardset.records import DIMENSIONS
from hardset.stats.strata import Indices, hardest_first, length_strata

SLICE_SHARE = 0.2
STRATA = 10
MIN_STRATUM = 20


def difficulty_slices(scores: Mapping[str, NDArray[np.floating]]) -> dict[str, Indices]:
    """The hardest fifth of each length stratum; for length, the shortest and the longest tenth."""
    lengths = scores["length"]
    strata = length_strata(lengths, max(1, min(STRATA, len(lengths) // MIN_STRATUM)))
    by_length, half = np.argsort(lengths, kind="stable"), max(1, round(SLICE_SHARE / 2 * len(lengths)))
    slices: dict[str, Indices] = {}
    for name in filter(scores.__contains__, DIMENSIONS):
        if name == "length":
            short, long = by_length[:half], by_length[-half:]
            slices |= {"length": np.union1d(short, long), "short": np.sort(short), "long": np.sort(long)}
        else:
            limits = np.ceil(SLICE_SHARE * np.bincount(strata)).astype(int)
            ranked = [hardest_first(scores[name], np.flatnonzero(strata == at)) for at in range(len(limits))]
            slices[name] = np.sort(np.concatenate([one[:limit] for one, limit in zip(ranked, limits, strict=True)]))
    return slices
