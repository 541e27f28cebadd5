"""A category's candidates in one stratum, or in one half of its scale, and the order in which they come up."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from hardset.stats.strata import Tiers, Values, hardest_first


class Queued(NamedTuple):
    """A candidate that waits for its turn."""

    reranked: bool
    rating: float
    place: int
    """In the pool."""


@dataclass
class Queue:
    """Hands out the candidates of a stratum or a half, mostly from the core."""

    tiers: Tiers
    quota: int
    outside_core: float
    half: str = ""
    taken: list[int] = field(default_factory=lambda: [0, 0])
    """From the core, and from the rest."""
    _waiting: list[deque[Queued]] = field(default_factory=list)

    def heads(self, factor: float) -> Tiers:
        """Return the start of each tier: `factor` times what the quota will take from it."""
        wanted = math.ceil(factor * self.quota)
        from_rest = max(math.ceil(self.outside_core * wanted), wanted - len(self.tiers.core))
        return Tiers(self.tiers.core[:wanted], self.tiers.rest[:from_rest])

    def open(self, predicted: Values, reranked: Sequence[Values] | None) -> None:
        """`reranked` has new ratings for the start of each tier, which is put in their order. A NaN keeps its turn."""
        for tier, ratings in zip(self.tiers, reranked or [np.zeros(0)] * 2, strict=True):
            waiting = list(map(Queued, repeat(False), predicted[tier].tolist(), tier.tolist()))
            turns = np.flatnonzero(~np.isnan(ratings))
            for turn, earlier in zip(turns, hardest_first(ratings, turns), strict=True):
                waiting[turn] = Queued(True, float(ratings[earlier]), int(tier[earlier]))
            self._waiting.append(deque(waiting))

    def next(self) -> tuple[int, Queued] | None:
        """Return a tier and its candidate. The rest gets its turn only while it stays within its share."""
        core, rest = self._waiting
        has_room = self.taken[1] + 1 <= self.outside_core * (sum(self.taken) + 1)
        if rest and (not core or (has_room and rest[0][:2] > core[0][:2])):
            return 1, rest.popleft()
        return (0, core.popleft()) if core else None
