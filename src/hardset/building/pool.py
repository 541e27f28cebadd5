"""The sentences that selection chooses from. Their text stays on disk; only figures are held in memory."""

import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from hardset.records import Sentence

FIGURES = np.dtype(
    [
        *((name, "u8") for name in ("fingerprint", "lot")),
        *((name, "f4") for name in ("length", "word", "entropy", "predicted")),
        *((name, "?") for name in ("word_evident", "entropy_evident", "sampled")),
        ("bytes", "u4"),
    ]
)
"""A score is NaN where its dimension does not apply."""


class Candidates(NamedTuple):
    """What mining keeps of one shard."""

    records: bytes
    figures: NDArray[Any]
    tally: dict[str, Any]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], figures: NDArray[Any], tally: dict[str, Any]) -> Self:
        records = list(map(orjson.dumps, sentences))
        figures["bytes"] = list(map(len, records))
        return cls(b"".join(records), figures, tally)

    def packed(self) -> bytes:
        stream = io.BytesIO()
        np.save(stream, self.figures)
        return stream.getvalue() + orjson.dumps(self.tally) + b"\n" + self.records

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        stream = io.BytesIO(data)
        figures, tally = np.load(stream), orjson.loads(stream.readline())
        return cls(stream.read(), figures, tally)


def write_pool(path: Path, shards: Iterable[Candidates], tally: Callable[[], object]) -> None:
    """Records, figures, the tally, and where the figures start. `tally()` is called once the shards are read."""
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
        by_lot = np.lexsort([~figures["sampled"], figures["lot"]])
        first = by_lot[np.sort(np.unique(figures["fingerprint"][by_lot], return_index=True)[1])]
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
