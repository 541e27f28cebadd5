"""Fill one category from its queues, in rounds, so that little is parsed that cannot be used."""

import math
from collections import Counter, deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from hardset.building.admission import PUT_OFF, Admission, Ledger
from hardset.building.pool import kind_number
from hardset.building.queues import Queue, Queued
from hardset.building.spread import kind_quota
from hardset.progress import Bar, progress_bar
from hardset.stats.arrays import Indices

DRAWN_A_ROUND = 256
"""So many candidates are parsed together. More would keep more workers busy, but more would be parsed in vain."""

Drawn = tuple[Queue, Queued]


@dataclass
class Category:
    """A category's candidates, and what has become of them."""

    name: str
    queues: list[Queue]
    kinds: NDArray[np.uint32]
    ledger: Ledger
    kind_share: float = 0
    refused: dict[int, str] = field(default_factory=dict)
    """Why each candidate was passed over, by its place."""

    @property
    def eligible(self) -> Indices:
        return np.unique(np.concatenate([tier for queue in self.queues for tier in queue.tiers]))


class Filling:
    """This picks the items, or the spares, of one category."""

    def __init__(self, category: Category, admission: Admission, size: int) -> None:
        self._category, self._admission, self._size = category, admission, size
        self._kind_quota = kind_quota(category.kinds[category.eligible], size, category.kind_share)
        self._kinds = Counter[int]()
        self.picked: list[Drawn] = []
        self.borrowed = 0
        """So many stand in for a stratum that ran dry."""
        self.beyond_topic_cap = 0

    def run(self) -> None:
        """Queues take turns at the caps. The cap on topics gives way only where the category would stay short."""
        queues, ledger = self._category.queues, self._category.ledger
        share = self._size / max(1, sum(queue.quota for queue in queues))
        turns = sorted(
            ((turn + 0.5) / queue.quota, at)
            for at, queue in enumerate(queues)
            for turn in range(math.ceil(queue.quota * share))
        )
        with progress_bar(f"Choosing {self._category.name}", self._size, " items") as bar:
            ledger.topics = self._admission.topic_cap(self._size)
            unfilled = self._take_turns([at for _, at in turns[: self._size]], bar)
            ledger.topics = None
            self.beyond_topic_cap = len(unfilled) - len(self._take_turns(unfilled, bar))

    def _take_turns(self, turns: list[int], bar: Bar) -> list[int]:
        """Take an item for each turn, from its queue or else the nearest stratum's. Return the turns without one."""
        queues = self._category.queues
        for queue in queues if turns else ():
            queue.recall()
        dry = self._take_in_rounds(turns, [[queue] for queue in queues], bar)
        unfilled = self._take_in_rounds(dry, [self._stand_ins(at) for at in range(len(queues))], bar)
        self.borrowed += len(dry) - len(unfilled)
        return unfilled

    def _stand_ins(self, at: int) -> list[Queue]:
        queues = self._category.queues
        nearest = sorted(range(len(queues)), key=lambda other: abs(other - at))
        return [] if queues[at].half else [queues[other] for other in nearest]

    def _take_in_rounds(self, turns: list[int], sources: list[list[Queue]], bar: Bar) -> list[int]:
        """A round draws a candidate for each of the next turns, and a turn whose candidate is refused comes again.

        A turn draws from the first of its `sources` that has anything left. Return the turns for which none had.
        """
        waiting, unfilled = deque(turns), []
        while waiting:
            drawn: list[tuple[int, Drawn]] = []
            while waiting and len(drawn) < DRAWN_A_ROUND:
                turn = waiting.popleft()
                if found := self._draw(sources[turn]):
                    drawn.append((turn, found))
                else:
                    unfilled.append(turn)
            reasons = self._admission.admit(self._category.ledger, [candidate.place for _, (_, candidate) in drawn])
            for (_, found), reason in zip(drawn, reasons, strict=True):
                self._settle(*found, reason)
            waiting.extendleft(reversed([turn for (turn, _), reason in zip(drawn, reasons, strict=True) if reason]))
            bar.update(reasons.count(""))
        return unfilled

    def _draw(self, queues: list[Queue]) -> Drawn | None:
        """The candidate counts towards its kind and tier while it waits to be admitted."""
        for queue in queues:
            while candidate := queue.next(self._excess):
                if not (reason := self._admission.refusal_by_figures(self._category.ledger, candidate.place)):
                    queue.taken[candidate.tier] += 1
                    self._kinds[candidate.kind] += 1
                    return queue, candidate
                self._pass_over(queue, candidate, reason)
        return None

    def _settle(self, queue: Queue, candidate: Queued, reason: str) -> None:
        self._kinds[candidate.kind] -= 1  # measuring may have shown another kind than mining presumed
        if reason:
            queue.taken[candidate.tier] -= 1
            self._pass_over(queue, candidate, reason)
            return
        dimension, (_, measurement) = self._category.ledger.dimension, self._category.ledger.examined[candidate.place]
        self._kinds[kind_number(measurement.kind, dimension) if measurement and dimension else 0] += 1
        self._category.refused.pop(candidate.place, None)
        self.picked.append((queue, candidate))

    def _pass_over(self, queue: Queue, candidate: Queued, reason: str) -> None:
        self._category.refused[candidate.place] = reason
        if reason in PUT_OFF:
            queue.put_off.append(candidate)

    def _excess(self, kind: int) -> int:
        return max(0, self._kinds[kind] + 1 - self._kind_quota)
