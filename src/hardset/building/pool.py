"""The sentences that selection chooses from. Their text stays on disk; only figures are held in memory."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import orjson
from numpy.lib.format import write_array
from numpy.typing import NDArray

from hardset.building.topics import KEYWORDS
from hardset.difficulty.dimension import BatchScores, Dimension
from hardset.records import Sentence
from hardset.stats.arrays import Indices

_SCORE_COLUMNS = [("score", "f4"), ("evident", "?"), ("kind", "u4")]
_NPY_VERSION = (3, 0)
"""Only this version holds column names in any script, such as that of a category `成语`."""


def figures_type(dimensions: Iterable[Dimension]) -> np.dtype[Any]:
    """Lay out what is held in memory of each sentence.

    Its `rank` is its place in the seeded random order. It is `sampled` if that place put it in the sample, and a
    `companion` if it was kept for having the article and length of a candidate.
    """
    fields: list[Any] = [("fingerprint", "u8"), ("rank", "u8"), ("length", "f4"), ("predicted", "f4")]
    fields += [("sampled", "?"), ("companion", "?"), ("article", "u8"), ("keywords", "u4", KEYWORDS)]
    for dimension in dimensions:
        fields += [(f"{dimension.name} {column}", layout) for column, layout in _SCORE_COLUMNS]
    return np.dtype([*fields, ("bytes", "u4")])


class ScoreColumns(NamedTuple):
    """One dimension's figures, with each kind as its `kind_number`."""

    values: NDArray[np.floating]
    evident: NDArray[np.bool_]
    kinds: NDArray[np.uint32]

    @classmethod
    def blank(cls, size: int) -> Self:
        """Return columns for sentences that have not been measured."""
        return cls(np.full(size, np.nan), np.zeros(size, bool), np.zeros(size, np.uint32))

    def put(self, places: Indices | slice, scores: BatchScores, dimension: Dimension) -> None:
        """Store the scores of the sentences at these places."""
        self.values[places], self.evident[places] = scores.values, scores.evident
        if scores.kinds is not None:
            names = scores.kinds.tolist()
            numbers = {name: kind_number(name, dimension) for name in set(names)}
            self.kinds[places] = list(map(numbers.__getitem__, names))


def kind_number(name: str, dimension: Dimension) -> int:
    """Return the hash that stands for a kind, which is 0 for the dimension's plain kind."""
    return 0 if name == dimension.plain_kind else crc32(name.encode())


def scores_in(figures: NDArray[Any], dimension: str) -> ScoreColumns:
    """Return a view of the columns of a dimension that mining scores."""
    return ScoreColumns(*(figures[f"{dimension} {column}"] for column, _ in _SCORE_COLUMNS))


class MinedShard(NamedTuple):
    """What mining keeps of one shard."""

    records: bytes
    figures: NDArray[Any]
    counts: dict[str, Any]
    """The `tally` of pages and sentences, and the dimensions' `surveys`."""

    def packed(self) -> bytes:
        stream = io.BytesIO()
        write_array(stream, self.figures, _NPY_VERSION)
        return stream.getvalue() + orjson.dumps(self.counts) + b"\n" + self.records

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        stream = io.BytesIO(data)
        figures, counts = np.load(stream), orjson.loads(stream.readline())
        return cls(stream.read(), figures, counts)


def write_pool(path: Path, shards: Iterable[MinedShard], counts: Callable[[], object]) -> None:
    """Write the records, the figures, the counts and where the figures start. `counts()` is called last."""
    figures = []
    with path.open("wb") as stream:
        for shard in shards:
            stream.write(shard.records)
            figures.append(shard.figures)
        start = stream.tell()
        write_array(stream, np.concatenate(figures), _NPY_VERSION)
        stream.write(orjson.dumps(counts()) + b"\n" + start.to_bytes(8))


class Pool:
    """A sentence's index is its place in the seeded random order."""

    def __init__(self, path: Path, excluded: NDArray[np.uint64]) -> None:
        """Drops repeats, and the sentences whose fingerprints are `excluded`."""
        self._file = path.open("rb")
        self._file.seek(-8, io.SEEK_END)
        self._file.seek(int.from_bytes(self._file.read()))
        figures = np.load(self._file)
        self.counts: dict[str, Any] = orjson.loads(self._file.readline())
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

    def sentences(self, indices: Indices) -> list[Sentence]:
        return list(map(self.sentence, indices.tolist()))
