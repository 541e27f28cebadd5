"""TER's greedy search for shifts, within the limits that tercom and sacrebleu set.

Edit distances from the start and to the end are both kept. A shift changes only the rows between its old
and new place, so only those are computed again.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.compute.kernels import kernel
from hardset.metrics.base import Indices
from hardset.metrics.pieces import Sequences

Ints = NDArray[np.int32]

BEAM = 25
MAX_SHIFT_LENGTH = 10
MAX_SHIFT_DISTANCE = 50
MAX_CANDIDATES = 1000
_FAR = 1 << 29


class _Band(NamedTuple):
    """Row i has the columns `low[i]` to `high[i]`, and its column j lies at `base[i] + j` of a flat array.

    Each row is padded with _FAR as far as its neighbours look, so that no loop checks bounds.
    """

    low: Indices
    high: Indices
    base: Indices
    size: int


@kernel
def _band(rows: int, columns: int) -> _Band:
    slope = columns / rows
    beam = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    low, high, base = np.empty(rows + 1, np.int64), np.empty(rows + 1, np.int64), np.empty(rows + 1, np.int64)
    for i in range(rows + 1):
        low[i], high[i] = max(0, math.floor(i * slope) - beam), min(columns + 1, math.floor(i * slope) + beam)
    high[rows] = columns + 1
    high[0] = high[1]
    size = 0
    for i in range(rows + 1):
        left, right = low[max(0, i - 1)] - 1, high[min(rows, i + 1)] + 1
        base[i] = size - left
        size += right - left
    return _Band(low, high, base, size)


@kernel
def _forward(words: Ints, padded: Ints, band: _Band, start: int, stop: int, known: Ints, into: Ints) -> None:
    """Fill the rows after `start`, up to `stop`, from row `start` of `known`."""
    for i in range(start + 1, stop + 1):
        low, high, word = band.low[i], band.high[i], words[i - 1]
        above = (known if i == start + 1 else into)[band.base[i - 1] + low - 1 : band.base[i - 1] + high]
        row, reference = into[band.base[i] + low : band.base[i] + high], padded[low:high]
        cost = _FAR
        for j in range(len(row)):
            cost = min(cost + 1, min(above[j] + (word != reference[j]), above[j + 1] + 1))
            row[j] = cost


@kernel
def _backward(words: Ints, padded: Ints, band: _Band, into: Ints) -> None:
    rows = len(words)
    for j in range(band.low[rows], band.high[rows]):
        into[band.base[rows] + j] = band.high[rows] - 1 - j
    for i in range(rows - 1, -1, -1):
        cost, below = _FAR, band.base[i + 1]
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            cost = min(cost + 1, min(into[below + j + 1] + (words[i] != padded[j + 1]), into[below + j] + 1))
            into[band.base[i] + j] = cost


@kernel
def _trace(words: Ints, padded: Ints, band: _Band, costs: Ints, aligned: Ints, wrong: Ints, missed: Ints) -> None:
    """Follow the cheapest path back, preferring a pair of words, then an extra word, then a missing one."""
    i, j = len(words), len(padded) - 2
    while i or j:
        here = costs[band.base[i] + j]
        if i and j and here == costs[band.base[i - 1] + j - 1] + (words[i - 1] != padded[j]):
            wrong[i - 1] = missed[j - 1] = words[i - 1] != padded[j]
            aligned[j - 1] = i - 1
            i, j = i - 1, j - 1
        elif i and here == costs[band.base[i - 1] + j] + 1:
            wrong[i - 1] = 1
            i -= 1
        else:
            aligned[j - 1], missed[j - 1] = i - 1, 1
            j -= 1


@kernel
def _shift(words: Ints, start: int, length: int, target: int, into: Ints) -> tuple[int, int]:
    """Write the part of `words` that moving a phrase before `target` changes, and return that part's bounds."""
    place = target - length if target > start + length else min(target, len(words) - length)
    for k in range(place, start):
        into[k + length] = words[k]
    for k in range(start, place):
        into[k] = words[k + length]
    for k in range(length):
        into[place + k] = words[start + k]
    return min(start, place), max(start, place) + length


@kernel
def _edits(hypothesis: Ints, reference: Ints) -> int:
    rows, columns = len(hypothesis), len(reference)
    if not rows or not columns:
        return rows + columns
    band, words, moved = _band(rows, columns), hypothesis.copy(), hypothesis.copy()
    padded = np.full(columns + 2, -1, np.int32)
    for j in range(columns):
        padded[j + 1] = reference[j]
    ahead, behind = np.full(band.size, _FAR, np.int32), np.full(band.size, _FAR, np.int32)
    trial = np.full(band.size, _FAR, np.int32)
    for j in range(band.high[0]):
        ahead[band.base[0] + j] = j
    aligned, missed, wrong = np.empty(columns, np.int32), np.empty(columns, np.int32), np.empty(rows, np.int32)
    shifts = candidates = changed_from = 0

    while True:
        _forward(words, padded, band, changed_from, rows, ahead, ahead)
        _backward(words, padded, band, behind)
        _trace(words, padded, band, ahead, aligned, wrong, missed)
        distance = int(ahead[band.base[rows] + columns])
        best = (0, 0, 0, 0)  # the largest gain, then the longest phrase, the earliest start, the earliest target
        for start in range(rows):
            for match in range(max(0, start - MAX_SHIFT_DISTANCE), min(columns, start + MAX_SHIFT_DISTANCE + 1)):
                length = any_wrong = any_missed = 0
                limit = min(MAX_SHIFT_LENGTH, rows - start, columns - match)
                while length < limit and words[start + length] == reference[match + length]:
                    any_wrong |= wrong[start + length]
                    any_missed |= missed[match + length]
                    length += 1
                    if not any_wrong or not any_missed or start <= aligned[match] < start + length:
                        continue
                    previous = -1
                    for j in range(match - 1, match + length):
                        target = aligned[j] + 1 if j >= 0 else 0
                        if target == previous:
                            continue
                        previous = target
                        candidates += 1
                        low, high = _shift(words, start, length, target, moved)
                        _forward(moved, padded, band, low, high, ahead, trial)
                        shortest = _FAR
                        for at in range(band.base[high] + band.low[high], band.base[high] + band.high[high]):
                            shortest = min(shortest, trial[at] + behind[at])
                        if (distance - shortest, length, -start, -target) > best:
                            best = (distance - shortest, length, -start, -target)
                    if candidates >= MAX_CANDIDATES:
                        return shifts + distance
        if best[0] <= 0:
            return shifts + distance
        shifts += 1
        changed_from, changed_to = _shift(words, -best[2], best[1], -best[3], moved)
        for k in range(changed_from, changed_to):
            words[k] = moved[k]


@kernel
def fewest_edits(hypotheses: Sequences, references: Sequences, first: Indices, stop: Indices) -> Indices:
    """For hypothesis i, the fewest edits that give one of the references `first[i]` to `stop[i]`."""
    edits = np.full(len(first), _FAR, np.int64)
    for i in range(len(first)):
        words = hypotheses.ids[hypotheses.starts[i] : hypotheses.starts[i + 1]]
        for k in range(first[i], stop[i]):
            edits[i] = min(edits[i], _edits(words, references.ids[references.starts[k] : references.starts[k + 1]]))
    return edits
