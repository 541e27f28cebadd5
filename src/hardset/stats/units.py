"""What to resample where nothing says which sources share a document."""

import math

import numpy as np
from numpy.typing import ArrayLike

from hardset.stats.arrays import Floats, Indices

MIN_BLOCKS = 20
"""Fewer leave too few swaps for Holm's correction, and more cut too many documents in two."""
LAGS = 4
"""How many of the following sources count as a source's neighbours."""
CHANCE_ERRORS = 3
"""The correlation of shuffled lines exceeds this many standard errors a few times in a thousand."""


def block_count(sources: ArrayLike) -> Indices:
    """Return how many blocks a run of sources is cut into. Both their number and their length grow with it."""
    return np.minimum(sources, np.maximum(MIN_BLOCKS, np.sqrt(np.divide(sources, 5)).astype(np.intp)))


def block_starts(sources: int) -> Indices:
    """Return, for each of some consecutive sources, the place of the first source of its block."""
    numbers = np.arange(sources) * block_count(sources) // sources
    return np.searchsorted(numbers, numbers)


def needs_blocks(scores: Floats, categories: Indices | None = None) -> bool:
    """Tell whether neighbouring sources resemble each other, given their scores as sources × systems.

    The systems' mean shows documents best, since they differ in difficulty. It also stays the same when systems swap
    outputs, so looking at it does not bias the test. Each system's distance from the mean shows the rest: stretches
    that suit one system and not another.

    `categories` numbers each source's category. A file sorted by a few categories has independent lines all the same,
    so what they explain does not count. Many categories may well be documents under another name.
    """
    if block_count(len(scores)) == len(scores):
        return False
    if categories is None or len(np.unique(categories)) >= MIN_BLOCKS:
        categories = np.zeros(len(scores), np.intp)
    mean = scores.mean(axis=1, keepdims=True)
    limit = CHANCE_ERRORS / math.sqrt(LAGS * len(scores))
    return max(_serial_correlation(series, categories) for series in (mean, scores - mean)) > limit


def _serial_correlation(series: Floats, categories: Indices) -> float:
    """The rank correlation between neighbours, averaged over columns. Ranks keep one runaway output from hiding it."""
    ranks = np.column_stack([np.searchsorted(np.sort(column), column) for column in series.T])
    centred = ranks.astype(np.float64)
    for category in np.unique(categories):
        centred[categories == category] -= ranks[categories == category].mean(axis=0)
    products = sum((centred[lag:] * centred[:-lag]).sum() for lag in range(1, LAGS + 1))
    return float(products / LAGS / ((centred**2).sum() or 1))
