"""From parallel data to a lexicon. Memory holds the vocabulary and the aligner's table; the rest waits on disk."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from hardset.compute.cache import cache_folder
from hardset.errors import HardsetError
from hardset.lexicon.aligner import ITERATIONS, align
from hardset.lexicon.counting import Chunk, Counted, Hashes, Ints, TextPair, alignable, by_characters, count_rows
from hardset.lexicon.links import LinkCounts
from hardset.lexicon.parallel import ParallelData
from hardset.lexicon.pharaoh import linked_batches
from hardset.lexicon.schema import LexiconDescription, write_table
from hardset.lexicon.vocabulary import Vocabulary
from hardset.progress import progress_bar
from hardset.text.languages import Pair
from hardset.wording import by_number

Spread = Callable[[Callable[[list[TextPair]], Counted], Iterable[list[TextPair]]], Iterable[Counted]]
"""Like `map`, perhaps on other processes."""


def _spool() -> IO[bytes]:
    """In the cache, because the system's temporary folder is often memory, or small. A kill leaves nothing."""
    return tempfile.TemporaryFile(dir=cache_folder("lexicons"))


class _Builder:
    def __init__(self, links: IO[bytes], fingerprints: IO[bytes]) -> None:
        self._fingerprints = fingerprints
        self.source, self.target, self.links = Vocabulary(), Vocabulary(), LinkCounts(links)
        self.pairs = 0

    def count(self, counted: Counted) -> tuple[Ints, Ints]:
        self._fingerprints.write(counted.fingerprints.tobytes())
        self.pairs += len(counted.fingerprints)
        return self.source.add(counted.source), self.target.add(counted.target)

    def align(self, batches: Iterable[Counted], threads: int) -> None:
        """Word ids go to a spool, which the aligner streams through once an iteration."""
        chunks = cells = 0
        with _spool() as spool:
            with progress_bar("Counting", None, " pairs") as bar:
                for counted in batches:
                    chunk = alignable(counted, *self.count(counted))
                    for array in chunk:
                        np.save(spool, array)
                    chunks, cells = chunks + 1, cells + chunk.cells()
                    bar.update(len(counted.fingerprints))
            with progress_bar("Aligning", chunks * (ITERATIONS + 1), " chunks") as bar:

                def replay() -> Iterator[Chunk]:
                    spool.seek(0)
                    for _ in range(chunks):
                        yield Chunk(*(np.load(spool) for _ in Chunk._fields))
                        bar.update(1)

                for links in align(replay, self.source.counts, self.target.counts, cells, threads):
                    self.links.add(*links)

    def words(self) -> pa.Table:
        entropies, starts, targets, probabilities = self.links.summary(len(self.source.counts))
        columns = {
            "word": self.source.words(),
            "count": self.source.counts,
            "entropy": pa.array(entropies.astype(np.float32), mask=np.isnan(entropies)),
            "translations": pa.ListArray.from_arrays(starts, self.target.words().take(targets)),
            "probabilities": pa.ListArray.from_arrays(starts, probabilities.astype(np.float32)),
        }
        return pa.table(columns).sort_by([("count", "descending"), ("word", "ascending")])

    def fingerprints(self) -> Hashes:
        self._fingerprints.seek(0)
        hashes = np.frombuffer(bytearray(8 * self.pairs), np.uint64)
        self._fingerprints.readinto(hashes)  # type: ignore[attr-defined]
        hashes.sort()  # in place, where np.unique would need several copies
        return hashes[np.append(True, hashes[1:] != hashes[:-1])]


def build_lexicon(
    data: ParallelData, pair: Pair, alignments: Sequence[Path], output: Path, spread: Spread = map, threads: int = 1
) -> None:
    """Write the lexicon to `output`, without a Python object for each word."""
    bitexts = data.bitexts
    if alignments and len(alignments) != len(bitexts):
        corpora = by_number(len(bitexts), "the parallel corpus", f"each of the {len(bitexts)} parallel corpora")
        raise HardsetError(f"Give one --alignments file for {corpora}.")
    folder = cache_folder("lexicons")
    try:
        with _spool() as links, _spool() as fingerprints:
            builder = _Builder(links, fingerprints)
            for bitext, path in zip(bitexts, alignments, strict=False):
                for counted, sources, targets in linked_batches(bitext, path, pair):
                    source_ids, target_ids = builder.count(counted)
                    builder.links.add(source_ids[sources], target_ids[targets])
            if not alignments:
                rows = (row for bitext in bitexts for row in bitext.rows() if row[0].strip() and row[1].strip())
                builder.align(spread(partial(count_rows, pair), by_characters(rows)), threads)
            if not len(builder.source.counts):
                raise HardsetError(f"{bitexts[0]}: no line has both a source and a target. Check the file.")
            words, hashes = builder.words(), builder.fingerprints()
    except OSError as error:
        raise HardsetError(
            f"{folder}: cannot hold the aligner's working files ({error.strerror or error}). Free about 300 bytes "
            "for each sentence pair, or set HARDSET_CACHE to a folder on a larger disk."
        ) from None
    aligner = "user" if alignments else "hardset"
    about = LexiconDescription(pair=str(pair), pairs=builder.pairs, aligner=aligner, inputs=data.inputs)
    write_table(words, hashes, about, output)
