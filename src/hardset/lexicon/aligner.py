"""A streaming word aligner: IBM model 2 with fast_align's diagonal prior (Dyer et al., 2013).

Both directions are trained at once and count a link only as far as they agree (Liang et al., 2006).
One table of counts then serves both. It is hashed without keys, so its size is ours to choose.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.kernels import kernel

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

ITERATIONS = 5
MAX_WORDS = 200
"""Longer sides are counted but not aligned: the cost is quadratic, and they are rarely one sentence."""
MAX_TABLE_BITS = 27
TENSION = 4.0
NULL_PRIOR = 0.08
SMOOTHING = 5.0
LINK_THRESHOLD = 0.4


class Chunk(NamedTuple):
    """Sentence pairs as word ids. Sentence k runs from `starts[k]` to `starts[k + 1]`."""

    source: Ints
    source_starts: Ints
    target: Ints
    target_starts: Ints


class _Counts(NamedTuple):
    links: Floats
    source_totals: NDArray[np.float64]
    target_totals: NDArray[np.float64]


def align(
    chunks: Callable[[], Iterable[Chunk]],
    source_counts: NDArray[np.int64],
    target_counts: NDArray[np.int64],
    cells: int,
) -> Iterator[tuple[Ints, Ints]]:
    """Read the chunks ITERATIONS + 1 times, and yield each chunk's links as source and target word ids."""
    size = 1 << min(MAX_TABLE_BITS, max(16, cells.bit_length()))
    nulls = tuple(NULL_PRIOR * counts / max(1, counts.sum()) for counts in (source_counts, target_counts))

    def empty() -> _Counts:
        return _Counts(np.zeros(size, np.float32), np.zeros(len(source_counts)), np.zeros(len(target_counts)))

    model = empty()
    for iteration in range(ITERATIONS):
        expected = empty()
        for chunk in chunks():
            _expect(chunk, model, nulls, iteration == 0, expected)
        model = expected
    for chunk in chunks():
        yield _link(chunk, model, nulls)


@kernel
def _posteriors(
    source: Ints,
    target: Ints,
    model: _Counts,
    nulls: tuple[NDArray[np.float64], ...],
    uniform: bool,
    slots: NDArray[np.int64],
    forward: NDArray[np.float64],
    backward: NDArray[np.float64],
) -> None:
    """Fill in, for every cell, the chance that the target word picks the source word, and the reverse."""
    rows, columns = len(source), len(target)
    mask = np.uint64(len(model.links) - 1)
    for i in range(rows):  # a loop of its own, so that the cache misses overlap
        for j in range(columns):
            mixed = (np.uint64(source[i]) << np.uint64(32) | np.uint64(target[j])) * np.uint64(0x9E3779B97F4A7C15)
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
            slots[i, j] = mixed >> np.uint64(32) & mask
            forward[i, j] = model.links[slots[i, j]]
    row_growth = np.exp(TENSION * (np.arange(rows) + 0.5) / rows)
    column_growth = np.exp(TENSION * (np.arange(columns) + 0.5) / columns)
    column_prior, column_sum = np.zeros(columns), np.zeros(columns)
    target_totals = model.target_totals[target]
    for i in range(rows):
        source_total = model.source_totals[source[i]]
        row_prior = row_sum = 0.0
        for j in range(columns):
            prior = min(row_growth[i], column_growth[j]) / max(row_growth[i], column_growth[j])
            # The bound undoes a collision with a frequent pair.
            count = 1.0 if uniform else min(forward[i, j], source_total, target_totals[j])
            forward[i, j] = prior * count / (source_total + SMOOTHING)
            backward[i, j] = prior * count / (target_totals[j] + SMOOTHING)
            column_prior[j] += prior
            column_sum[j] += forward[i, j]
            row_prior += prior
            row_sum += backward[i, j]
        backward[i, :columns] /= row_sum + row_prior * nulls[0][source[i]]
    column_sum += column_prior * nulls[1][target]
    for i in range(rows):
        for j in range(columns):
            forward[i, j] /= column_sum[j]


@kernel
def _sides(chunk: Chunk, index: int) -> tuple[Ints, Ints]:
    source = chunk.source[chunk.source_starts[index] : chunk.source_starts[index + 1]]
    target = chunk.target[chunk.target_starts[index] : chunk.target_starts[index + 1]]
    if max(len(source), len(target)) > MAX_WORDS or not len(source) or not len(target):
        return source[:0], target[:0]
    return source, target


@kernel
def _expect(chunk: Chunk, model: _Counts, nulls: tuple[NDArray[np.float64], ...], uniform: bool, into: _Counts) -> None:
    slots = np.empty((MAX_WORDS, MAX_WORDS), np.int64)
    forward, backward = np.empty(slots.shape), np.empty(slots.shape)
    for index in range(len(chunk.source_starts) - 1):
        source, target = _sides(chunk, index)
        _posteriors(source, target, model, nulls, uniform, slots, forward, backward)
        for i in range(len(source)):
            for j in range(len(target)):
                agreed = forward[i, j] if uniform else forward[i, j] * backward[i, j]
                into.links[slots[i, j]] += agreed
                into.source_totals[source[i]] += agreed
                into.target_totals[target[j]] += agreed


@kernel
def _link(chunk: Chunk, model: _Counts, nulls: tuple[NDArray[np.float64], ...]) -> tuple[Ints, Ints]:
    slots = np.empty((MAX_WORDS, MAX_WORDS), np.int64)
    forward, backward = np.empty(slots.shape), np.empty(slots.shape)
    # Each word hands out a posterior mass of at most 1, which bounds the number of links.
    links = np.empty((2, int((len(chunk.source) + len(chunk.target)) / (2 * LINK_THRESHOLD)) + 1), np.int32)
    found = 0
    for index in range(len(chunk.source_starts) - 1):
        source, target = _sides(chunk, index)
        _posteriors(source, target, model, nulls, False, slots, forward, backward)
        for i in range(len(source)):
            for j in range(len(target)):
                if forward[i, j] + backward[i, j] > 2 * LINK_THRESHOLD:
                    links[0, found], links[1, found] = source[i], target[j]
                    found += 1
    return links[0, :found], links[1, :found]
