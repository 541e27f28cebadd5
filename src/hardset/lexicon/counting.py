"""Sentence pairs as word ids. A worker numbers the words of its batch; the driver maps those numbers to its own."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.storage.hashes import fingerprint, seeded_rank
from hardset.text.chinese import lookup_form
from hardset.text.languages import Language, Pair
from hardset.text.words import words

Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
TextPair = tuple[str, str]

BATCH_CHARACTERS = 400_000
MAX_WORDS = 200
"""Longer sides are counted but not aligned: the cost is quadratic, and they are rarely one sentence."""


class Chunk(NamedTuple):
    """Sentence pairs as word ids. Sentence k runs from `starts[k]` to `starts[k + 1]`."""

    source: Ints
    source_starts: Ints
    target: Ints
    target_starts: Ints

    def cells(self) -> int:
        return int(np.diff(self.source_starts).astype(np.int64) @ np.diff(self.target_starts))


class Side(NamedTuple):
    """The sources or the targets of a batch, as numbered words."""

    words: list[str]
    """A batch's distinct words. `tokens` are places in this list."""
    hashes: Hashes
    tokens: Ints
    lengths: Ints


class Counted(NamedTuple):
    """A batch of sentence pairs, as a worker returns it."""

    source: Side
    target: Side
    fingerprints: Hashes


def by_characters(rows: Iterable[TextPair]) -> Iterator[list[TextPair]]:
    """Yield batches of like size, however long the lines are."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row[0]) + len(row[1])
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def numbered(sentences: Sequence[Sequence[str]]) -> Side:
    """Number the words in the order of their first appearance."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int32)
    hashes = np.fromiter((seeded_rank(word, 0) for word in numbers), np.uint64)
    return Side(list(numbers), hashes, tokens, np.fromiter(map(len, sentences), np.int32))


def fingerprints_of(language: Language, rows: Sequence[TextPair]) -> Hashes:
    """Return the fingerprint of each pair's source."""
    return np.fromiter((fingerprint(lookup_form(language, source)) for source, _ in rows), np.uint64)


def count_rows(pair: Pair, rows: Sequence[TextPair]) -> Counted:
    """Split a batch of sentence pairs into numbered words."""
    rows = [(unicodedata.normalize("NFC", source), unicodedata.normalize("NFC", target)) for source, target in rows]
    source, target = (numbered([words(language, row[side]) for row in rows]) for side, language in enumerate(pair))
    return Counted(source, target, fingerprints_of(pair.source, rows))


def alignable(counted: Counted, source_ids: Ints, target_ids: Ints) -> Chunk:
    """Return the pairs that the aligner takes. The ids are those of each side's distinct words."""
    lengths = np.array([counted.source.lengths, counted.target.lengths])
    kept = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_WORDS)
    arrays = []
    for side, ids in ((counted.source, source_ids), (counted.target, target_ids)):
        starts = np.append(0, side.lengths[kept]).cumsum(dtype=np.int32)
        arrays += [ids[side.tokens[np.repeat(kept, side.lengths)]], starts]
    return Chunk(*arrays)
