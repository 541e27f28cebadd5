"""How many draws the tests of all pairs get, and which pairs need a closer look at their tail."""

import math
from typing import NamedTuple

from hardset.stats.arrays import ALPHA

MIN_DRAWS = 10_000
MOST_PLAIN_DRAWS = 10_500
"""This is what Holm's correction asks for 15 systems. Smaller p-values are found in the tail, not by more draws."""
SHARED_SWAPS = math.comb(15, 2) * MOST_PLAIN_DRAWS
"""Every pair scores every swap anew, so many pairs share this number among them, down to `MIN_SWAPS` each."""
MIN_SWAPS = 2_000
STOPPING_SHARE = 2 * ALPHA
"""A pair stops once so large a share of its swaps is extreme. It is over `ALPHA`, so stopping changes no verdict."""
FEW_EXTREMES = 40
"""Fewer extreme draws than this give only a rough p-value."""


def default_draws(systems: int, other_family: int = 0) -> int:
    """Return enough draws that the smallest p-value is a fifth of what Holm's correction asks, in either family."""
    return max(MIN_DRAWS, math.ceil(5 * max(math.comb(systems, 2), other_family) / ALPHA))


class Draws(NamedTuple):
    """These are the numbers of draws for some systems."""

    resolution: int
    """The smallest p-value is that of so many draws, none of which is as extreme as the data."""
    resamples: int
    """Of the bootstrap."""
    swaps: int
    """The most that a pair gets in a randomisation test."""
    enough: int
    """A pair gets no more swaps after so many extreme ones."""

    @classmethod
    def of(cls, systems: int, resolution: int, least: int = 0) -> "Draws":
        """Share out the draws among the pairs of so many systems. Every pair gets the `least` number in any case."""
        share = max(MIN_SWAPS, SHARED_SWAPS // max(1, math.comb(systems, 2)))
        resamples = min(resolution, MOST_PLAIN_DRAWS)
        counts = resolution, resamples, min(resamples, share), math.ceil(STOPPING_SHARE * share)
        return cls(*(max(least, count) for count in counts))

    def tail(self, plain: int) -> tuple[float, float]:
        """Return the least and the greatest p-value that come from the tail and not from so many `plain` draws.

        The greatest is 0 where the plain draws reach the whole resolution.
        """
        return 1 / (self.resolution + 1), FEW_EXTREMES / (plain + 1) * (plain < self.resolution)
