"""A category's candidates in one stratum, or in one half of its scale, and the order in which they come up."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.building.spread import with_spread_head
from hardset.stats.strata import Tiers, Values, hardest_first

CORE, REST = 0, 1


class Queued(NamedTuple):
    """A candidate that waits for its turn."""

    turn: int
    tier: int
    place: int
    """In the pool."""
    kind: int
    reranked: bool
    rating: float


@dataclass
class Queue:
    """Hands out the candidates of a stratum or a half, mostly from the core."""

    tiers: Tiers
    quota: int
    outside_core: float
    half: str = ""
    taken: list[int] = field(default_factory=lambda: [0, 0])
    """From the core, and from the rest."""
    put_off: list[Queued] = field(default_factory=list)
    """These were passed over for now, and come up again after `recall`."""
    _waiting: list[dict[int, deque[Queued]]] = field(default_factory=lambda: [{}, {}])
    """For each tier, a line for each kind."""

    def heads(self, factor: float, kinds: NDArray[np.uint32], kind_share: float) -> Tiers:
        """Bring to the front of each tier `factor` times what the quota will take from it, and return those."""
        wanted = math.ceil(factor * self.quota)
        from_rest = max(math.ceil(self.outside_core * wanted), wanted - len(self.tiers.core))
        self.tiers = Tiers(with_spread_head(self.tiers.core, kinds, wanted, kind_share), self.tiers.rest)
        return Tiers(self.tiers.core[:wanted], self.tiers.rest[:from_rest])

    def drop(self, places: Sequence[int]) -> None:
        """Remove candidates before the queue is opened."""
        self.tiers = Tiers(*(tier[~np.isin(tier, places)] for tier in self.tiers))

    def open(self, predicted: Values, kinds: NDArray[np.uint32], reranked: Sequence[Values] | None = None) -> None:
        """`reranked` has new ratings for the start of each tier, which is put in their order. A NaN keeps its turn."""
        for tier, (places, ratings) in enumerate(zip(self.tiers, reranked or [np.zeros(0)] * 2, strict=True)):
            order, values, is_new = np.arange(len(places)), predicted[places].astype(float), np.zeros(len(places), bool)
            turns = np.flatnonzero(~np.isnan(ratings))
            order[turns], values[turns], is_new[turns] = hardest_first(ratings, turns), ratings[turns], True
            columns = (column[order].tolist() for column in (places, kinds[places], is_new, values))
            self._line_up(Queued(turn, tier, *row) for turn, row in enumerate(zip(*columns, strict=True)))

    def recall(self) -> None:
        """Give the candidates that were put off their turns back."""
        if self.put_off:
            waiting = [candidate for lines in self._waiting for line in lines.values() for candidate in line]
            waiting, self.put_off, self._waiting = waiting + self.put_off, [], [{}, {}]
            self._line_up(sorted(waiting))

    def next(self, excess: Callable[[int], int] = lambda kind: 0) -> Queued | None:
        """Return the best candidate of the kinds with the least `excess` over their share.

        Between equals, the rest gets its turn only while it stays within its own share.
        """
        firsts = [
            min(((excess(kind), line[0]) for kind, line in lines.items()), default=None) for lines in self._waiting
        ]
        if not (found := firsts[CORE] or firsts[REST]):
            return None
        if (core := firsts[CORE]) and (rest := firsts[REST]):
            has_room = self.taken[REST] + 1 <= self.outside_core * (sum(self.taken) + 1)
            is_better = (rest[1].reranked, rest[1].rating) > (core[1].reranked, core[1].rating)
            found = rest if rest[0] < core[0] or (rest[0] == core[0] and has_room and is_better) else core
        candidate = found[1]
        lines = self._waiting[candidate.tier]
        lines[candidate.kind].popleft()
        if not lines[candidate.kind]:
            del lines[candidate.kind]
        return candidate

    def _line_up(self, candidates: Iterable[Queued]) -> None:
        for candidate in candidates:
            self._waiting[candidate.tier].setdefault(candidate.kind, deque()).append(candidate)
