"""The types of this package, and a score's gradient."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
ScoreFunction = Callable[[Floats], Floats]
"""From summed statistics, along the last axis, to a score."""

ALPHA = 0.05
BLOCK_CELLS = 2_000_000
"""Draws are made and used in blocks of about this many numbers, so memory does not grow with their count."""


class Estimate(NamedTuple):
    """An estimate is a value with its interval."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """Return the estimate with its interval cut to the values that are possible."""
        return Estimate(self.value, *np.clip([self.low, self.high], least, most).tolist())


def blocks(draws: int, width: int) -> list[int]:
    """Return the number of draws in each block."""
    size = max(16, BLOCK_CELLS // max(1, width))
    return [min(size, draws - start) for start in range(0, draws, size)]


def gradient(score: ScoreFunction, totals: Floats) -> Floats:
    """Take finite differences, so that any metric has a gradient. A total of zero has no part that could vary."""
    result, level, moved = np.zeros(totals.shape), score(totals), totals.copy(order="K")
    for column in range(totals.shape[-1]):
        moved[..., column] *= 1 + 1e-7
        step = moved[..., column] - totals[..., column]
        np.divide(score(moved) - level, step, out=result[..., column], where=step != 0)
        moved[..., column] = totals[..., column]
    return result
