"""The sentences that selection chooses from. Their text stays on disk; only figures are held in memory."""

import tempfile
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from hardset.records import Sentence

FIGURES = np.dtype(
    [("fingerprint", "u8"), ("lot", "u8"), ("length", "f4"), ("word", "f4"), ("entropy", "f4"), ("bytes", "i8")]
)
"""A score is NaN where its dimension does not apply."""


class MeasuredShard(NamedTuple):
    records: bytes
    figures: NDArray[np.void]


def measured_shard(sentences: Sequence[Sentence], columns: dict[str, Sequence[float]]) -> MeasuredShard:
    records = [orjson.dumps(sentence) for sentence in sentences]
    figures = np.zeros(len(records), FIGURES)
    for name, values in {**columns, "bytes": [len(record) for record in records]}.items():
        figures[name] = np.array(values, FIGURES[name])
    return MeasuredShard(b"".join(records), figures)


class Pool:
    """Fill it, then close it. From then on, a sentence's index is its place in the seeded random order."""

    def __init__(self) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._shards: list[NDArray[np.void]] = []
        self.figures = np.zeros(0, FIGURES)
        self.refused: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self.figures)

    def add(self, shard: MeasuredShard) -> None:
        self._spool.write(shard.records)
        self._shards.append(shard.figures)

    def close(self, excluded: NDArray[np.uint64]) -> None:
        """Drop repeats, and the sentences whose fingerprints are `excluded`."""
        figures, self._shards = np.concatenate(self._shards), []
        by_lot = np.argsort(figures["lot"], kind="stable")
        first = by_lot[np.sort(np.unique(figures["fingerprint"][by_lot], return_index=True)[1])]
        kept = first[~np.isin(figures["fingerprint"][first], excluded)]
        self.refused = {"duplicate": len(figures) - len(first), "in_parallel_data": len(first) - len(kept)}
        self._offsets = (np.cumsum(figures["bytes"]) - figures["bytes"])[kept]
        self.figures = figures[kept]

    def sentence(self, index: int) -> Sentence:
        self._spool.seek(int(self._offsets[index]))
        return Sentence(**orjson.loads(self._spool.read(int(self.figures["bytes"][index]))))
