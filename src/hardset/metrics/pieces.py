"""Cut texts into pieces and number the distinct ones, without making a Python string of each."""

import string
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.compute.kernels import kernel

Codes = NDArray[np.int32]
Offsets = NDArray[np.int64]


class Boundary(IntEnum):
    """These are the places where a text can be cut into pieces."""

    LINES = 0
    WORDS = 1
    """At white space other than a line feed, which some tokenisers look across."""
    IDEOGRAPHS = 2
    """Each ideograph is a piece, and so is each run between them."""
    CHRF_WORDS = 3
    """At white space, and one punctuation mark comes off a word: its last character, or else its first."""


class Sequences(NamedTuple):
    """Text i is `ids[starts[i] : starts[i + 1]]`."""

    ids: Codes
    starts: Offsets

    @property
    def lengths(self) -> Offsets:
        return np.diff(self.starts)

    def split(self, count: int) -> tuple["Sequences", "Sequences"]:
        return Sequences(self.ids, self.starts[: count + 1]), Sequences(self.ids, self.starts[count:])


AFTER_IDEOGRAPH, BEFORE_IDEOGRAPH = 1, 2
_SPACE, _LINE_FEED, _PUNCTUATION, _IDEOGRAPH = 1, 2, 3, 4
_KINDS = np.zeros(0xA000, np.uint8)
_KINDS[[code for code in range(0x3001) if chr(code).isspace()]] = _SPACE
_KINDS[ord("\n")] = _LINE_FEED
_KINDS[list(map(ord, string.punctuation))] = _PUNCTUATION
_KINDS[0x4E00:0x9FA6] = _IDEOGRAPH


def code_points(texts: Sequence[str]) -> Sequences:
    """Return the texts as their Unicode code points."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    return Sequences(codes, np.cumsum(np.fromiter(map(len, ("", *texts)), np.int64)))


def without_spaces(texts: Sequences) -> Sequences:
    """Return the texts without their white space."""
    return Sequences(*_without_spaces(*texts, _KINDS))


def numbered_pieces(texts: Sequences, cut: Boundary) -> tuple[Sequences, Offsets]:
    """Return each text as piece numbers, and each number's start, end and flanking ideographs."""
    spans, starts = _cut(*texts, _KINDS, int(cut))
    numbers, first = _number(texts.ids, spans)
    return Sequences(numbers, starts), spans[first]


@kernel
def _without_spaces(codes: Codes, starts: Offsets, kinds: NDArray[np.uint8]) -> tuple[Codes, Offsets]:
    kept, kept_starts = np.empty(len(codes), np.int32), np.empty(len(starts), np.int64)
    size = kept_starts[0] = 0
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1]):
            kind = kinds[min(codes[at], len(kinds) - 1)]
            kept[size] = codes[at]
            size += (kind != _SPACE) & (kind != _LINE_FEED)
        kept_starts[text + 1] = size
    return kept[:size], kept_starts


@kernel
def _cut(codes: Codes, starts: Offsets, kinds: NDArray[np.uint8], cut: int) -> tuple[Offsets, Offsets]:
    spans, bounds = np.empty((len(codes), 3), np.int64), np.empty(len(starts), np.int64)
    count = bounds[0] = 0
    last = len(kinds) - 1
    # The kinds of character that end a piece; no character is of kind 9.
    ending = _IDEOGRAPH if cut == Boundary.IDEOGRAPHS.value else 9 if cut == Boundary.LINES.value else _SPACE
    other = _LINE_FEED if cut == Boundary.CHRF_WORDS.value else ending
    for text in range(len(starts) - 1):
        start, stop = starts[text], starts[text + 1]
        while start < stop:
            end = start
            while end < stop and kinds[min(codes[end], last)] != ending and kinds[min(codes[end], last)] != other:
                end += 1
            flanks = 0
            if cut == Boundary.IDEOGRAPHS.value:
                if end > start:
                    flanks = AFTER_IDEOGRAPH * (start > starts[text]) + BEFORE_IDEOGRAPH * (end < stop)
                end = max(end, start + 1)
            elif cut == Boundary.CHRF_WORDS.value and end - start > 1:
                trailing = kinds[min(codes[end - 1], last)] == _PUNCTUATION
                if trailing or kinds[min(codes[start], last)] == _PUNCTUATION:
                    middle = end - 1 if trailing else start + 1
                    spans[count, 0], spans[count, 1], spans[count, 2] = start, middle, 0
                    count, start = count + 1, middle
            if end > start:
                spans[count, 0], spans[count, 1], spans[count, 2] = start, end, flanks
                count += 1
            start = max(end, start + 1)
        bounds[text + 1] = count
    return spans[:count], bounds


@kernel
def _number(codes: Codes, spans: Offsets) -> tuple[Codes, Offsets]:
    """Equal pieces get equal numbers. Also gives the first piece with each number."""
    size = 2
    while size < 2 * len(spans):
        size *= 2
    table, numbers, first = np.zeros(size, np.int32), np.empty(len(spans), np.int32), np.empty(len(spans), np.int64)
    count = 0
    for piece in range(len(spans)):
        start, length, flanks = spans[piece, 0], spans[piece, 1] - spans[piece, 0], spans[piece, 2]
        mixed = np.uint64(flanks + 1)
        for at in range(start, start + length):
            mixed = (mixed + np.uint64(codes[at])) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(mixed >> np.uint64(32)) & (size - 1)
        while table[slot]:
            seen = first[table[slot] - 1]
            same = spans[seen, 1] - spans[seen, 0] == length and spans[seen, 2] == flanks
            for offset in range(length if same else 0):
                same &= codes[spans[seen, 0] + offset] == codes[start + offset]
            if same:
                break
            slot = (slot + 1) & (size - 1)
        if not table[slot]:
            first[count] = piece
            count += 1
            table[slot] = count
        numbers[piece] = table[slot] - 1
    return numbers, first[:count]
