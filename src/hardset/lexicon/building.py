"""From parallel data to a lexicon."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from hardset.errors import HardsetError
from hardset.files import iter_lines
from hardset.identity import fingerprint
from hardset.languages import Pair
from hardset.lexicon.aligner import ITERATIONS, Chunk, Ints, align
from hardset.lexicon.parallel import Bitext
from hardset.lexicon.table import Lexicon
from hardset.progress import progress_bar
from hardset.records import WordEntry
from hardset.scripts import lookup_form
from hardset.words import words

CHUNK_PAIRS = 20_000
KEPT_TRANSLATIONS = 5
_PHARAOH_LINK = re.compile(r"([0-9]+)-([0-9]+)")

Row = tuple[str, str]


class _Vocabulary:
    def __init__(self) -> None:
        self.ids: dict[str, int] = defaultdict(count().__next__)
        self.counts = np.zeros(0, np.int64)

    def encode(self, sentences: Sequence[Sequence[str]]) -> tuple[Ints, Ints]:
        ids = np.array([self.ids[word] for sentence in sentences for word in sentence], np.int32)
        counts = np.bincount(ids, minlength=len(self.ids))
        counts[: len(self.counts)] += self.counts
        self.counts = counts
        return ids, np.cumsum([0, *map(len, sentences)], dtype=np.int32)


class _Builder:
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.source, self.target = _Vocabulary(), _Vocabulary()
        self.fingerprints: list[NDArray[np.uint64]] = []
        self.links: Counter[int] = Counter()

    def note_sources(self, rows: Sequence[Row]) -> None:
        texts = (lookup_form(self.pair.source, source) for source, _ in rows)
        self.fingerprints.append(np.fromiter(map(fingerprint, texts), np.uint64))

    def add_links(self, sources: Ints, targets: Ints) -> None:
        keys, counts = np.unique(sources.astype(np.int64) << 32 | targets, return_counts=True)
        self.links.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))

    def align(self, rows: Iterator[Row], spool: IO[bytes]) -> None:
        """Word ids go to `spool`, which the aligner streams through once an iteration."""
        chunks = cells = 0
        with progress_bar("Counting", None, " pairs") as bar:
            while batch := list(islice(rows, CHUNK_PAIRS)):
                self.note_sources(batch)
                chunk = Chunk(
                    *self.source.encode([words(self.pair.source, source) for source, _ in batch]),
                    *self.target.encode([words(self.pair.target, target) for _, target in batch]),
                )
                for array in chunk:
                    np.save(spool, array)
                chunks += 1
                cells += int(np.diff(chunk.source_starts).astype(np.int64) @ np.diff(chunk.target_starts))
                bar.update(len(batch))
        with progress_bar("Aligning", chunks * (ITERATIONS + 1), " chunks") as bar:

            def replay() -> Iterator[Chunk]:
                spool.seek(0)
                for _ in range(chunks):
                    yield Chunk(*(np.load(spool) for _ in Chunk._fields))
                    bar.update()

            for links in align(replay, self.source.counts, self.target.counts, cells):
                self.add_links(*links)

    def take_alignments(self, bitext: Bitext, path: Path) -> None:
        """Pharaoh links count tokens between spaces, so those are the words here."""
        lines = enumerate(zip_longest(bitext.rows(), iter_lines(path, bitext.encoding)), 1)
        while batch := list(islice(lines, CHUNK_PAIRS)):
            rows, sources, targets = [], [], []
            linked: list[Row] = []
            for number, (row, line) in batch:
                if (row is None and line.strip()) or (line is None and any(row)):
                    raise HardsetError(
                        f"{path}, line {number}: it and {bitext} differ in length. Give one line a pair."
                    )
                if not row or not all(row):
                    continue
                left, right = (lookup_form(*side).lower().split() for side in zip(self.pair, row, strict=True))
                rows.append(row)
                sources.append(list(filter(_is_word, left)))
                targets.append(list(filter(_is_word, right)))
                linked += _linked_words(line, left, right, bitext.swapped, f"{path}, line {number}")
            self.note_sources(rows)
            self.source.encode(sources)
            self.target.encode(targets)
            self.add_links(
                np.array([self.source.ids[word] for word, _ in linked], np.int32),
                np.array([self.target.ids[word] for _, word in linked], np.int32),
            )

    def entries(self) -> dict[str, WordEntry]:
        keys, counts = np.fromiter(self.links, np.int64), np.fromiter(self.links.values(), np.int64)
        order = np.lexsort((keys, -counts, keys >> 32))
        owners, targets, counts = keys[order] >> 32, keys[order] & 0xFFFFFFFF, counts[order]
        size, target_words = len(self.source.ids), list(self.target.ids)
        probabilities = counts / np.bincount(owners, counts, size)[owners]
        entropies = np.bincount(owners, -probabilities * np.log(probabilities), size).round(3)
        starts = np.searchsorted(owners, np.arange(size + 1)).tolist()
        entries = {}
        for word, index in self.source.ids.items():
            likeliest = range(starts[index], starts[index + 1])[:KEPT_TRANSLATIONS]
            entries[word] = WordEntry(
                int(self.source.counts[index]),
                float(entropies[index]) if likeliest else None,
                [(target_words[targets[link]], round(float(probabilities[link]), 2)) for link in likeliest],
            )
        return dict(sorted(entries.items(), key=lambda entry: (-entry[1].occurrences, entry[0])))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _linked_words(line: str, left: list[str], right: list[str], swapped: bool, place: str) -> Iterable[Row]:
    for written in line.split():
        link = _PHARAOH_LINK.fullmatch(written)
        if not link:
            raise HardsetError(f"{place}: '{written}' is not a link. Write Pharaoh links such as 0-0 1-2.")
        i, j = (int(link[2]), int(link[1])) if swapped else (int(link[1]), int(link[2]))
        if i >= len(left) or j >= len(right):
            raise HardsetError(
                f"{place}: the link {written} points past the sentence. Give the tokenised text that was aligned."
            )
        if _is_word(left[i]) and _is_word(right[j]):
            yield left[i], right[j]


def build_lexicon(bitexts: Sequence[Bitext], pair: Pair, alignments: Sequence[Path] = ()) -> Lexicon:
    builder = _Builder(pair)
    if not alignments:
        with tempfile.TemporaryFile() as spool:
            builder.align((row for bitext in bitexts for row in bitext.rows() if all(map(str.strip, row))), spool)
    elif len(alignments) == len(bitexts):
        for bitext, path in zip(bitexts, alignments, strict=True):
            builder.take_alignments(bitext, path)
    else:
        raise HardsetError(f"Give one --alignments file for each of the {len(bitexts)} parallel corpora.")
    if not builder.source.ids:
        raise HardsetError(f"{bitexts[0]}: no line has both a source and a target. Check the file.")
    fingerprints = np.concatenate(builder.fingerprints)
    about = {"pair": str(pair), "pairs": len(fingerprints), "aligner": "user" if alignments else "hardset"}
    return Lexicon(about, builder.entries(), np.unique(fingerprints))
