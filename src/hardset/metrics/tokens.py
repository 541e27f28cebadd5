"""Texts as arrays of token ids. A tokeniser sees each distinct piece of text once."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.kernels import kernel

Tokenise = Callable[[str], list[str]]
Pieces = Literal["words", "ideographs", "lines"]

MAX_CACHED_PIECES = 500_000
_IDEOGRAPH_OR_RUN = re.compile("[\u4e00-\u9fa5]|[^\u4e00-\u9fa5]+")
_IDEOGRAPH = "\u4e00"
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])


class Sequences(NamedTuple):
    ids: NDArray[np.int32]
    starts: NDArray[np.int64]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)


class _PieceCache(dict[str, bytes]):
    def __init__(self, tokenise: Tokenise, vocabulary: dict[str, bytes]) -> None:
        self._tokenise, self._vocabulary = tokenise, vocabulary

    def __missing__(self, piece: str) -> bytes:
        self[piece] = ids = b"".join(map(self._vocabulary.__getitem__, self._tokenise(piece)))
        return ids


class Encoder:
    """`pieces` says where `tokenise` never looks across: white space, an ideograph, or only the line's ends."""

    def __init__(self, tokenise: Tokenise, pieces: Pieces) -> None:
        self._tokenise = tokenise
        self._encode = {"words": self._by_words, "ideographs": self._by_ideographs, "lines": self._by_line}[pieces]
        self._forget()

    def _forget(self) -> None:
        numbers, tokenise = count(), self._tokenise
        self._vocabulary: dict[str, bytes] = defaultdict(lambda: next(numbers).to_bytes(4, "little"))
        self._alone, self._first, self._inner, self._last = (
            _PieceCache(function, self._vocabulary)
            for function in (
                tokenise,
                lambda piece: tokenise(piece + _IDEOGRAPH)[:-1],
                lambda piece: tokenise(_IDEOGRAPH + piece + _IDEOGRAPH)[1:-1],
                lambda piece: tokenise(_IDEOGRAPH + piece)[1:],
            )
        )

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> tuple[Sequences, Sequences]:
        """Ids agree within one call."""
        if sum(map(len, (self._vocabulary, self._alone, self._first, self._inner, self._last))) > MAX_CACHED_PIECES:
            self._forget()
        return self._sequences(hypotheses), self._sequences(references)

    def _sequences(self, texts: Sequence[str]) -> Sequences:
        encoded = list(map(self._encode, texts))
        return Sequences(np.frombuffer(bytearray().join(encoded), np.int32), np.cumsum([0, *map(len, encoded)]) // 4)

    def _by_line(self, text: str) -> bytes:
        return b"".join(map(self._vocabulary.__getitem__, self._tokenise(text.rstrip())))

    def _by_words(self, text: str) -> bytes:
        if "\n" in text:  # some tokenisers join a word that is hyphenated across lines
            return self._by_line(text)
        return b"".join(map(self._alone.__getitem__, text.split()))

    def _by_ideographs(self, text: str) -> bytes:
        pieces = _IDEOGRAPH_OR_RUN.findall(text.rstrip())
        if len(pieces) < 2:
            return self._by_line(text)
        return self._first[pieces[0]] + b"".join(map(self._inner.__getitem__, pieces[1:-1])) + self._last[pieces[-1]]


def characters(texts: Sequence[str]) -> Sequences:
    """Code points, without white space."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    return Sequences(*_without_spaces(codes, np.cumsum([0, *map(len, texts)]), _IS_SPACE))


@kernel
def _without_spaces(
    codes: NDArray[np.int32], starts: NDArray[np.int64], is_space: NDArray[np.bool_]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    kept, kept_starts = np.empty(len(codes), np.int32), np.empty(len(starts), np.int64)
    size = kept_starts[0] = 0
    for text in range(len(starts) - 1):
        for code in codes[starts[text] : starts[text + 1]]:
            kept[size] = code
            size += code >= len(is_space) or not is_space[code]
        kept_starts[text + 1] = size
    return kept[:size], kept_starts
