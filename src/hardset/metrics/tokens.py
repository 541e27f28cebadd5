"""Texts as arrays of token ids. A tokeniser sees each distinct piece of text once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from hardset.metrics.pieces import AFTER_IDEOGRAPH, BEFORE_IDEOGRAPH, Boundary, Sequences, code_points, numbered_pieces

Tokenise = Callable[[str], list[str]]

MAX_REMEMBERED = 500_000
_IDEOGRAPH = "\u4e00"


class TokenEncoder:
    """This turns texts into token ids. `cut` says where `tokenise` never looks across."""

    def __init__(self, tokenise: Tokenise, cut: Boundary) -> None:
        self._tokenise, self._cut = tokenise, cut
        self._forget()

    def _forget(self) -> None:
        numbers = count()
        self._vocabulary: dict[str, bytes] = defaultdict(lambda: next(numbers).to_bytes(4, "little"))
        self._known: list[dict[str, bytes]] = [{} for _ in range(AFTER_IDEOGRAPH + BEFORE_IDEOGRAPH + 1)]

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> tuple[Sequences, Sequences]:
        """Ids agree within one call."""
        if len(self._vocabulary) + sum(map(len, self._known)) > MAX_REMEMBERED:
            self._forget()
        texts = list(map(str.rstrip, (*hypotheses, *references)))
        pieces, spans = numbered_pieces(code_points(texts), self._cut)
        joined, known = "".join(texts), self._known
        encoded = [
            known[flanks].get(piece := joined[start:end]) or self._learn(piece, flanks)
            for start, end, flanks in zip(*spans.T.tolist(), strict=True)
        ]
        # Put each piece's tokens in the piece's place.
        ids, sizes = np.frombuffer(b"".join(encoded), np.int32), np.fromiter(map(len, encoded), np.int64) // 4
        ends = np.concatenate([[0], np.cumsum(sizes[pieces.ids])])
        offsets = np.repeat(np.cumsum(sizes)[pieces.ids] - ends[1:], sizes[pieces.ids])
        return Sequences(ids[offsets + np.arange(ends[-1])], ends[pieces.starts]).split(len(hypotheses))

    def _learn(self, piece: str, flanks: int) -> bytes:
        """A stand-in for each neighbour gives the tokeniser the context that it would have had."""
        after, before = bool(flanks & AFTER_IDEOGRAPH), bool(flanks & BEFORE_IDEOGRAPH)
        tokens = self._tokenise(_IDEOGRAPH * after + piece + _IDEOGRAPH * before)
        ids = b"".join(map(self._vocabulary.__getitem__, tokens[after : len(tokens) - before]))
        self._known[flanks][piece] = ids
        return ids
