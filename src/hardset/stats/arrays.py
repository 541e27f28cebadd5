"""The types of this package, and the arithmetic that its tests share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
ScoreFunction = Callable[[Floats], Floats]
"""From summed statistics, along the last axis, to a score."""

ALPHA = 0.05
BLOCK_CELLS = 2_000_000
"""Draws are made and used in blocks of about this many numbers, so memory does not grow with their count."""
CACHED_ROWS = 8_000
"""So many rows of statistics stay in the processor's cache while they are scored."""


class Estimate(NamedTuple):
    """An estimate is a value with its interval."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """Return the estimate with its interval cut to the values that are possible."""
        return Estimate(self.value, *np.clip([self.low, self.high], least, most).tolist())


def blocks(draws: int, width: int, most: int = BLOCK_CELLS) -> list[int]:
    """Return the number of draws in each block, which is at `most` that many."""
    size = min(most, max(16, BLOCK_CELLS // max(1, width)))
    return [min(size, draws - start) for start in range(0, draws, size)]


def chunks(places: Indices, rows: int) -> Iterator[Indices]:
    """Yield a few systems or pairs at a time, each of which has so many rows of statistics."""
    size = max(1, CACHED_ROWS // rows)
    return (places[start : start + size] for start in range(0, len(places), size))


def weighted(weights: Floats, totals: Floats) -> Floats:
    """Sum units × systems × statistics with each draw's weights, so that each statistic is contiguous for a score."""
    units, systems, statistics = totals.shape
    product = totals.transpose(2, 1, 0).reshape(-1, units) @ weights.T
    return product.reshape(statistics, systems, -1).T


def is_extreme(drawn: Floats, observed: Floats) -> Mask:
    """Tell which drawn differences are as large as the observed ones, but for rounding."""
    return np.abs(drawn) >= np.abs(observed) * (1 - 1e-9)


def cancelled(rows: Floats, axis: int) -> Floats:
    """Return how much of the rows' size their sum hides. It is 0 for counts, and wherever all have the same sign."""
    return np.asarray(2 * np.minimum(np.maximum(rows, 0).sum(axis), np.maximum(-rows, 0).sum(axis)))


def gradient(score: ScoreFunction, totals: Floats, hidden: Floats) -> Floats:
    """Take finite differences, so that any metric has a gradient.

    A step suits the size of the total's parts, of which `hidden` is what has `cancelled`. Signed scores thus have a
    slope even where they add up to zero, while a count of zero has no part that could vary.
    """
    result, level, moved = np.zeros(totals.shape), score(totals), totals.copy(order="K")
    for column in range(totals.shape[-1]):
        moved[..., column] *= 1 + 1e-7
        moved[..., column] += 1e-7 * np.copysign(hidden[..., column], totals[..., column])
        step = moved[..., column] - totals[..., column]
        np.divide(score(moved) - level, step, out=result[..., column], where=step != 0)
        moved[..., column] = totals[..., column]
    return result
