"""Ids and counts for millions of words, at a third of the memory that a dict would take."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hardset.compute.kernels import kernel
from hardset.lexicon.counting import Hashes, Ints, Side


class Vocabulary:
    """Words get ids in the order of their first appearance, and are told apart by 64-bit hashes."""

    def __init__(self) -> None:
        self._size = 0
        self._hashes, self._counts, self._slots = np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(1, np.int32)
        self._words: list[pa.Array] = []

    def add(self, side: Side) -> Ints:
        """Count a batch, and return the id of each of its distinct words."""
        if (needed := self._size + len(side.words)) > len(self._hashes):
            more = (0, (1 << needed.bit_length()) - len(self._hashes))
            self._hashes, self._counts = np.pad(self._hashes, more), np.pad(self._counts, more)
            self._slots = np.zeros(2 * len(self._hashes), np.int32)
            _ids(self._hashes[: self._size], self._slots, self._hashes, 0)
        ids, size = _ids(side.hashes, self._slots, self._hashes, self._size)
        new = np.flatnonzero(ids >= self._size).tolist()
        self._words.append(pa.array([side.words[place] for place in new], pa.string()))
        self._counts[ids] += np.bincount(side.tokens, minlength=len(ids))
        self._size = size
        return ids

    @property
    def counts(self) -> NDArray[np.int64]:
        return self._counts[: self._size]

    def words(self) -> pa.Array:
        return pa.chunked_array(self._words, pa.string()).combine_chunks()


@kernel
def _ids(hashes: Hashes, slots: Ints, known: Hashes, size: int) -> tuple[Ints, int]:
    """`slots` is a hash table of ids plus one, and `known` has each id's hash. Also returns the new size."""
    ids, mask = np.empty(len(hashes), np.int32), np.uint64(len(slots) - 1)
    for at in range(len(hashes)):
        slot = hashes[at] & mask
        while slots[slot] and known[slots[slot] - 1] != hashes[at]:
            slot = slot + np.uint64(1) & mask
        if not slots[slot]:
            known[size] = hashes[at]
            size += 1
            slots[slot] = size
        ids[at] = slots[slot] - 1
    return ids, size
