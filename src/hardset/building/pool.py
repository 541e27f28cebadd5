"""The sentences that selection chooses from. Their text stays on disk; only figures are held in memory."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from hardset.difficulty.dimension import BatchScores
from hardset.records import Sentence


def figures_type(dimensions: Iterable[str]) -> np.dtype[Any]:
    """Lay out what is held in memory of each sentence. Its `rank` is its place in the seeded random order."""
    fields = [("fingerprint", "u8"), ("rank", "u8"), ("length", "f4"), ("predicted", "f4"), ("sampled", "?")]
    for name in dimensions:
        fields += [(f"{name} score", "f4"), (f"{name} evident", "?")]
    return np.dtype([*fields, ("bytes", "u4")])


def scores_in(figures: NDArray[Any], dimension: str) -> BatchScores:
    """Return a view of one dimension's columns."""
    return BatchScores(figures[f"{dimension} score"], figures[f"{dimension} evident"])


class MinedShard(NamedTuple):
    """What mining keeps of one shard."""

    records: bytes
    figures: NDArray[Any]
    tally: dict[str, Any]

    def packed(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self.figures)
        return stream.getvalue() + orjson.dumps(self.tally) + b"\n" + self.records

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        stream = io.BytesIO(data)
        figures, tally = np.load(stream), orjson.loads(stream.readline())
        return cls(stream.read(), figures, tally)


def write_pool(path: Path, shards: Iterable[MinedShard], tally: Callable[[], object]) -> None:
    """Write the records, the figures, the tally and where the figures start. `tally()` is called after the shards."""
    figures = []
    with path.open("wb") as stream:
        for shard in shards:
            stream.write(shard.records)
            figures.append(shard.figures)
        start = stream.tell()
        np.save(stream, np.concatenate(figures))
        stream.write(orjson.dumps(tally()) + b"\n" + start.to_bytes(8))


class Pool:
    """A sentence's index is its place in the seeded random order."""

    def __init__(self, path: Path, excluded: NDArray[np.uint64]) -> None:
        """Drops repeats, and the sentences whose fingerprints are `excluded`."""
        self._file = path.open("rb")
        self._file.seek(-8, io.SEEK_END)
        self._file.seek(int.from_bytes(self._file.read()))
        figures = np.load(self._file)
        self.tally: dict[str, Any] = orjson.loads(self._file.readline())
        by_rank = np.lexsort([~figures["sampled"], figures["rank"]])
        first = by_rank[np.sort(np.unique(figures["fingerprint"][by_rank], return_index=True)[1])]
        kept = first[~np.isin(figures["fingerprint"][first], excluded)]
        self.refused = {"duplicate": len(figures) - len(first), "in_parallel_data": len(first) - len(kept)}
        self._offsets = (np.cumsum(figures["bytes"]) - figures["bytes"])[kept]
        self.figures: NDArray[Any] = figures[kept]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self.figures)

    def sentence(self, index: int) -> Sentence:
        self._file.seek(int(self._offsets[index]))
        return Sentence(**orjson.loads(self._file.read(int(self.figures["bytes"][index]))))

    def texts(self, indices: NDArray[np.intp]) -> list[str]:
        return [self.sentence(index).text for index in indices.tolist()]
