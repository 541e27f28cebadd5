"""The aligner's inner loops. A cell is a source word and a target word of one sentence pair.

The table of counts has a fixed size, and a slot holds one pair of words. Where two pairs meet, the lighter wears
the heavier down and may take its place, so a table that is too small forgets the least likely pairs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.compute.kernels import kernel
from hardset.lexicon.counting import MAX_WORDS, Chunk, Ints
from hardset.lexicon.prefetch import prefetch

Floats = NDArray[np.float32]
Totals = NDArray[np.float64]

TENSION = 4.0
LINK_THRESHOLD = 0.4
LEAST_COUNT = 1e-3
"""Less is not worth a write. Every pair is given this much, so that a forgotten one can come back."""
WEAR = 0.5
_COUNT, _OWNER = range(2)
_WEIGHT, _NULL, _RISING, _FALLING, _PRIORS, _SHARE = range(6)


class AlignmentModel(NamedTuple):
    """What one iteration has learned, for the next to read."""

    table: Floats
    """A row a slot: a count, and as int32 the source word's id. The slot's place then tells the target word."""
    source_words: Floats
    """A row a word: the weight that turns its counts into probabilities, and its chance of translating nothing."""
    target_words: Floats
    untrained: bool


class Expected(NamedTuple):
    """The expected counts of a chunk's links."""

    sources: Ints
    targets: Ints
    counts: Floats
    source_totals: Floats
    """One for each word of the chunk."""
    target_totals: Floats


class _Sheet(NamedTuple):
    """Working space for one sentence pair."""

    cells: Floats
    rows: Floats
    columns: Floats
    growth: Floats
    """TextPair n has exp(TENSION * place) for each word of a sentence of n."""


@kernel
def _first_slot(source: int) -> np.uint64:
    """The target's id is added to this. Frequent words have low ids, so a word's busiest slots share cache lines."""
    mixed = (np.uint64(source) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(32)


@kernel
def _new_sheet() -> _Sheet:
    growth = np.empty((MAX_WORDS + 1, MAX_WORDS), np.float32)
    for words in range(1, MAX_WORDS + 1):
        for place in range(words):
            growth[words, place] = np.exp(TENSION * (place + 0.5) / words)
    rows, columns = np.empty((MAX_WORDS, _SHARE + 1), np.float32), np.empty((MAX_WORDS, _SHARE + 1), np.float32)
    return _Sheet(np.empty(MAX_WORDS * MAX_WORDS, np.float32), rows, columns, growth)


@kernel
def _describe(words: Ints, facts: Floats, growth: Floats, into: Floats) -> None:
    for at in range(len(words)):
        into[at, _WEIGHT], into[at, _NULL] = facts[words[at], _WEIGHT], facts[words[at], _NULL]
        into[at, _RISING] = growth[len(words), at]
        into[at, _FALLING] = np.float32(1) / into[at, _RISING]
        into[at, _PRIORS] = into[at, _SHARE] = 0


@kernel
def _weigh(model: AlignmentModel, chunk: Chunk, index: int, sheet: _Sheet) -> tuple[Ints, Ints]:
    """Fill the sheet for one sentence pair, and return its words.

    The chance that a target word picks a source word is then cell * row WEIGHT * column SHARE, and of the reverse,
    cell * column WEIGHT * row SHARE. Unsigned indices spare numba its check for negative ones.
    """
    source = chunk.source[chunk.source_starts[index] : chunk.source_starts[index + 1]]
    target = chunk.target[chunk.target_starts[index] : chunk.target_starts[index + 1]]
    cells, rows, columns, growth = sheet
    height, width = np.uint64(len(source)), np.uint64(len(target))
    table, owners, mask = model.table, model.table.view(np.int32), np.uint64(len(model.table) - 1)
    least = np.float32(1 if model.untrained else LEAST_COUNT)
    for i in range(height):  # a loop of its own, so that the cache misses overlap
        first = _first_slot(source[i])
        for j in range(width):
            prefetch(table, np.uint64(2) * (first + np.uint64(target[j]) & mask))
    bits = cells.view(np.int32)
    for i in range(height):
        word = source[i]
        first = _first_slot(word)
        for j in range(width):
            slot = first + np.uint64(target[j]) & mask
            # Another word's count becomes 0, by arithmetic: a branch here would often be guessed wrong.
            bits[i * width + j] = owners[slot, _COUNT] & (owners[slot, _OWNER] ^ word) - 1 >> 32
    _describe(source, model.source_words, growth, rows)
    _describe(target, model.target_words, growth, columns)
    for i in range(height):
        weight, rising, falling = rows[i, _WEIGHT], rows[i, _RISING], rows[i, _FALLING]
        priors = mass = np.float32(0)
        for j in range(width):
            prior = min(rising * columns[j, _FALLING], falling * columns[j, _RISING])
            cells[i * width + j] = cell = prior * (least + cells[i * width + j])
            columns[j, _PRIORS] += prior
            columns[j, _SHARE] += cell * weight
            priors += prior
            mass += cell * columns[j, _WEIGHT]
        rows[i, _SHARE] = np.float32(1) / (mass + priors * rows[i, _NULL])
    for j in range(width):
        columns[j, _SHARE] = np.float32(1) / (columns[j, _SHARE] + columns[j, _PRIORS] * columns[j, _NULL])
    return source, target


@kernel
def expected_counts(model: AlignmentModel, chunk: Chunk, room: int) -> Expected:
    """`room` is the chunk's number of cells. An untrained model has nothing to agree on, and counts one direction."""
    sheet = _new_sheet()
    cells, rows, columns, _ = sheet
    sources, targets, counts = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
    source_totals, target_totals = np.zeros(len(chunk.source), np.float32), np.zeros(len(chunk.target), np.float32)
    found = np.uint64(0)
    for index in range(len(chunk.source_starts) - 1):
        source, target = _weigh(model, chunk, index, sheet)
        width, column_totals = np.uint64(len(target)), target_totals[chunk.target_starts[index] :]
        for i in range(np.uint64(len(source))):
            word, weight, share, total = source[i], rows[i, _WEIGHT], rows[i, _SHARE], np.float32(0)
            for j in range(width):
                count = cells[i * width + j] * weight * columns[j, _SHARE]
                if not model.untrained:
                    count *= cells[i * width + j] * share * columns[j, _WEIGHT]
                sources[found], targets[found], counts[found] = word, target[j], count
                found += np.uint64(count >= np.float32(LEAST_COUNT))
                column_totals[j] += count
                total += count
            source_totals[chunk.source_starts[index] + np.int64(i)] = total
    return Expected(sources[:found], targets[:found], counts[:found], source_totals, target_totals)


@kernel
def add_counts(chunk: Chunk, expected: Expected, table: Floats, source_totals: Totals, target_totals: Totals) -> None:
    """Add a chunk's expected counts to the table and to the words' totals."""
    owners, mask = table.view(np.int32), np.uint64(len(table) - 1)
    for at in range(len(expected.counts)):
        ahead = min(at + 48, len(expected.counts) - 1)
        prefetch(
            table, np.uint64(2) * (_first_slot(expected.sources[ahead]) + np.uint64(expected.targets[ahead]) & mask)
        )
        source, count = expected.sources[at], expected.counts[at]
        slot = _first_slot(source) + np.uint64(expected.targets[at]) & mask
        held, owner = table[slot, _COUNT], owners[slot, _OWNER]
        contested = count if count > held else held - np.float32(WEAR) * count
        table[slot, _COUNT] = held + count if owner == source else contested
        owners[slot, _OWNER] = source if count > held else owner
    for at in range(len(chunk.source)):
        source_totals[chunk.source[at]] += expected.source_totals[at]
    for at in range(len(chunk.target)):
        target_totals[chunk.target[at]] += expected.target_totals[at]


@kernel
def likely_links(model: AlignmentModel, chunk: Chunk) -> tuple[Ints, Ints]:
    """Return the source and target ids of the links that pass LINK_THRESHOLD."""
    sheet = _new_sheet()
    cells, rows, columns, _ = sheet
    # Each word hands out a chance of at most 1, which bounds the number of links.
    links = np.empty((2, int((len(chunk.source) + len(chunk.target)) / (2 * LINK_THRESHOLD)) + 1), np.int32)
    found = 0
    for index in range(len(chunk.source_starts) - 1):
        source, target = _weigh(model, chunk, index, sheet)
        width = np.uint64(len(target))
        for i in range(np.uint64(len(source))):
            weight, share = rows[i, _WEIGHT], rows[i, _SHARE]
            for j in range(width):
                both = cells[i * width + j] * (weight * columns[j, _SHARE] + share * columns[j, _WEIGHT])
                if both > np.float32(2 * LINK_THRESHOLD):
                    links[0, found], links[1, found] = source[i], target[j]
                    found += 1
    return links[0, :found], links[1, :found]
