"""Keeps a category varied: spread over its kinds, and with no topic taking over."""

import math

import numpy as np
from numpy.typing import NDArray

from hardset.building.topics import TopicList, Topics
from hardset.stats.arrays import Indices

KIND_SLACK = 1.25
"""A kind may take this many times an even share before the others go first, which leaves the estimator some choice."""


def kind_quota(kinds: NDArray[np.uint32], size: int, share: float = 0) -> int:
    """Return how many of `size` items one kind may take while others wait, given the kinds of the candidates.

    It is at least `share` of them.
    """
    return math.ceil(size * max(share, KIND_SLACK / max(1, len(np.unique(kinds)))))


def with_spread_head(ranked: Indices, kinds: NDArray[np.uint32], size: int, share: float = 0) -> Indices:
    """Move to the front the best `size` candidates that are spread over their kinds. Both parts keep their order."""
    own, quota = kinds[ranked], kind_quota(kinds[ranked], size, share)
    by_kind = np.argsort(own, stable=True)
    excess = np.empty(len(ranked), np.intp)
    excess[by_kind] = np.maximum(0, np.arange(len(own)) - np.searchsorted(own[by_kind], own[by_kind]) + 1 - quota)
    order = np.argsort(excess, stable=True)
    return ranked[np.concatenate([np.sort(order[:size]), np.sort(order[size:])])]


class TopicCap:
    """Sees to it that at most so many items of a category, itself included, are on the topic of any one."""

    def __init__(self, topics: Topics, most: float) -> None:
        self._topics, self._most = topics, max(1, most)
        self._taken, self._counts = TopicList(), np.zeros(0, np.intp)

    def allows(self, place: int) -> bool:
        shared = self._taken.sharing(self._topics.of(place))
        return bool(max(np.count_nonzero(shared), self._counts[shared].max(initial=0)) + 1 <= self._most)

    def add(self, place: int) -> None:
        shared = self._taken.sharing(topic := self._topics.of(place))
        self._counts = np.append(self._counts + shared, np.count_nonzero(shared) + 1)
        self._taken.append(topic)
