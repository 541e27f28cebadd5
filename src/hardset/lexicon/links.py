"""Count links on disk, and turn them into each source word's entropy and likeliest translations."""

from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.lexicon.counting import Ints

Longs = NDArray[np.int64]

BUFFERED_LINKS = 2_000_000
PARTS = 64
"""Source words are dealt into this many parts, and only one part's links are in memory at a time."""
KEPT_TRANSLATIONS = 5


class Summary(NamedTuple):
    """Each source word's entropy and likeliest translations."""

    entropies: NDArray[np.float64]
    """For each source word; NaN if it has no link."""
    starts: Ints
    """Source word k has the `targets` and `probabilities` from `starts[k]` to `starts[k + 1]`, likeliest first."""
    targets: Longs
    probabilities: NDArray[np.float64]


class LinkCounts:
    """This counts links between word ids, and spills them to `spool`."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._buffer: list[Longs] = []
        self._buffered = 0
        self._offsets: list[list[int]] = [[] for _ in range(PARTS)]

    def add(self, sources: Ints, targets: Ints) -> None:
        self._buffer.append(sources.astype(np.int64) << 32 | targets)
        self._buffered += len(sources)
        if self._buffered >= BUFFERED_LINKS:
            self._spill()

    def _spill(self) -> None:
        counted = np.array(np.unique(np.concatenate([*self._buffer, np.zeros(0, np.int64)]), return_counts=True))
        self._buffer, self._buffered = [], 0
        parts = (counted[0] >> 32) % PARTS
        for part, offsets in enumerate(self._offsets):
            offsets.append(self._spool.tell())
            np.save(self._spool, counted[:, parts == part])

    def _part(self, offsets: list[int]) -> tuple[Longs, Longs, NDArray[np.float64]]:
        """Sources, targets and counts, by source and then by falling count."""
        pieces = []
        for offset in offsets:
            self._spool.seek(offset)
            pieces.append(np.load(self._spool))
        keys, counts = np.concatenate(pieces, axis=1)
        keys, places = np.unique(keys, return_inverse=True)
        totals = np.bincount(places, counts).astype(np.float64)
        order = np.lexsort((-totals, keys >> 32))
        return keys[order] >> 32, keys[order] & 0xFFFFFFFF, totals[order]

    def summary(self, source_words: int) -> Summary:
        self._spill()
        entropies, likeliest = np.full(source_words, np.nan), []
        for offsets in self._offsets:
            sources, targets, counts = self._part(offsets)
            distinct, first, owners = np.unique(sources, return_index=True, return_inverse=True)
            shares = counts / np.bincount(owners, counts)[owners]
            entropies[distinct] = np.bincount(owners, -shares * np.log(shares))
            kept = np.arange(len(sources)) - first[owners] < KEPT_TRANSLATIONS
            likeliest.append((sources[kept], targets[kept], shares[kept]))
        sources, targets, shares = map(np.concatenate, zip(*likeliest, strict=True))
        order = np.argsort(sources, kind="stable")
        starts = np.append(0, np.bincount(sources, minlength=source_words)).cumsum(dtype=np.int32)
        return Summary(entropies.round(3), starts, targets[order], shares[order].round(2))
