"""Parallel data: TSV or CSV files, files aligned by line, memories, or the records of a data set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from hardset.corpus.hub import HubDataset
from hardset.corpus.marks import HOLE
from hardset.corpus.memories import Memory, open_memory
from hardset.errors import HardsetError
from hardset.lexicon.layout import Layout, find_layout, language_columns, role_columns
from hardset.progress import log
from hardset.storage.delimited import split_line
from hardset.storage.hashes import describe_files, digest
from hardset.storage.paths import as_names
from hardset.storage.reading import iter_lines
from hardset.text.identification import in_language
from hardset.text.languages import Pair
from hardset.wording import by_number

PROBE_LINES = 500
PROBE_CHARACTERS = 2_000
MAX_ODD_SHARE = 0.05


@dataclass(frozen=True)
class Bitext:
    """Parallel sentences in files."""

    files: tuple[Path, ...]
    """One table, or a source file and a target file."""
    encoding: str = "utf-8"
    swapped: bool = False
    layout: Layout | None = None

    def __str__(self) -> str:
        return " and ".join(map(str, self.files))

    def rows(self) -> Iterator[tuple[str, str]]:
        """One row a line, so that alignments keep their place; a row that cannot be used is two blanks."""
        rows = self._table_rows(self.layout) if self.layout else self._aligned_rows()
        return ((right, left) for left, right in rows) if self.swapped else rows

    def _table_rows(self, layout: Layout) -> Iterator[tuple[str, str]]:
        odd, first_odd, number = 0, 0, 0
        for number, line in enumerate(iter_lines(self.files[0], self.encoding), 1):
            if number > layout.top:
                cells = split_line(line, layout.separator)
                if len(cells) == layout.columns:
                    row = cells[layout.left], cells[layout.right]
                    if row[0].strip() and row[1].strip():
                        yield row
                        continue
                if any(map(str.strip, cells)):
                    odd, first_odd = odd + 1, first_odd or number
            yield "", ""
        problem = f"{self}, line {first_odd}: not {layout.columns} columns with a source and a target"
        if odd > max(1, MAX_ODD_SHARE * number):
            raise HardsetError(f"{problem} ({odd} such lines). Write source TAB target on every line.")
        if odd:
            log.warning("%s%s left out.", problem, by_number(odd, ". It is", f" ({odd} such lines). They are"))

    def _aligned_rows(self) -> Iterator[tuple[str, str]]:
        lines = zip_longest(*(iter_lines(file, self.encoding) for file in self.files))
        for left, right in lines:
            if (left is None or right is None) and (left or right or "").strip():
                sizes = ((file, sum(1 for _ in iter_lines(file, self.encoding))) for file in self.files)
                counts = (f"{file} has {size} {by_number(size, 'line', 'lines')}" for file, size in sizes)
                raise HardsetError(f"{', but '.join(counts)}. Aligned files need one line for each pair.")
            yield left or "", right or ""


@dataclass(frozen=True)
class Records:
    """A text under each language's code: in the column `translation`, as WMT's data sets have it, or in columns."""

    name: str
    records: Callable[[], Iterable[dict[str, Any]]]
    pair: Pair
    encoding: str = "utf-8"
    swapped: bool = False

    def __str__(self) -> str:
        return self.name

    def rows(self) -> Iterator[tuple[str, str]]:
        keys: list[str] = []
        for number, record in enumerate(self.records(), 1):
            texts = nested if isinstance(nested := record.get("translation"), dict) else record
            keys = keys or self._keys(list(texts))
            source, target = texts.get(keys[0]) or "", texts.get(keys[1]) or ""
            if not isinstance(source, str) or not isinstance(target, str):
                raise HardsetError(f"{self}, row {number}: {' and '.join(keys)} must each be one text. Use other data.")
            yield source, target

    def _keys(self, names: list[str]) -> list[str]:
        if not (places := language_columns(names, self.pair, self.name) or role_columns(names)):
            raise HardsetError(
                f"{self}: has no texts for {self.pair}, only {', '.join(names)}. Check --pair and the configuration."
            )
        return [names[place] for place in places]


@dataclass(frozen=True)
class MemoryPairs:
    """The translated segments of a TMX or XLIFF file, which says itself which side is which."""

    memory: Memory
    pair: Pair
    encoding: str = "utf-8"
    swapped: bool = False

    def __str__(self) -> str:
        return str(self.memory)

    def rows(self) -> Iterator[tuple[str, str]]:
        is_empty = True
        for source, translations in self.memory.translations(self.pair):
            for target in translations:
                is_empty = False
                yield source.replace(HOLE, ""), target
        if is_empty:
            raise HardsetError(f"{self}: {self.memory.lacks(f'translations for {self.pair}')}.")


Parallel = Bitext | Records | MemoryPairs
ParallelInput = Any
"""One or more paths or `hf:` names, a list of (source, target) pairs, or a pandas DataFrame."""


class ParallelData(NamedTuple):
    """Opened corpora, and the name and hash that pin each of their inputs."""

    bitexts: list[Parallel]
    inputs: list[dict[str, str]]


def names_in(given: ParallelInput) -> list[str] | None:
    """Return the files and data sets that are named, or None for data in memory."""
    is_pairs = isinstance(given, list | tuple) and any(isinstance(row, list | tuple) for row in given)
    return None if is_pairs or hasattr(given, "columns") else as_names(given)


def open_parallel(given: ParallelInput, pair: Pair, swap: bool = False, encoding: str = "utf-8") -> ParallelData:
    """Open parallel data, and check that it is in the languages of `pair`."""
    if (all_names := names_in(given)) is None:
        records = _in_memory(given, pair, swap)
        _check_languages(records, pair)
        return ParallelData([records], [{"name": records.name, "sha256": digest(list(records.rows()))}])
    if not all_names:
        raise HardsetError("A lexicon needs parallel data. Name a file, or hf:OWNER/NAME/CONFIG.")
    data = ParallelData([], [])
    for streamed, names in groupby(all_names, lambda name: name.startswith("hf:")):
        if streamed:
            for dataset in (HubDataset(name, None) for name in names):
                data.bitexts.append(Records(dataset.name, dataset.rows, pair))
                data.inputs.append(dataset.pinned())
        else:
            files = list(map(Path, names))
            data.inputs.extend(describe_files(files))
            data.bitexts.extend(open_bitexts(files, pair, swap, encoding))
    return data


def _in_memory(given: ParallelInput, pair: Pair, swap: bool) -> Records:
    if hasattr(given, "columns"):
        records = given.rename(columns=str).astype(object).where(given.notna().to_numpy(), None).to_dict("records")
        return Records("the data", lambda: records, pair)
    for number, row in enumerate(given, 1):
        if not isinstance(row, list | tuple) or len(row) != 2:
            raise HardsetError(f"the data, row {number}: not a pair. Give (source, target) in every row.")
    roles = ("target", "source") if swap else ("source", "target")
    return Records("the data", lambda: (dict(zip(roles, row, strict=True)) for row in given), pair, swapped=swap)


def open_bitexts(paths: Sequence[Path], pair: Pair, swap: bool = False, encoding: str = "utf-8") -> list[Parallel]:
    """Tables and memories stand alone; other files go in twos, source first."""
    bitexts: list[Parallel] = []
    waiting = None
    for path in paths:
        if memory := open_memory(path):
            bitexts.append(MemoryPairs(memory, pair))
            continue
        head = [line[: 50 * PROBE_CHARACTERS] for line in islice(iter_lines(path, encoding), PROBE_LINES)]
        if not any(map(str.strip, head)):
            raise HardsetError(f"{path}: the file is empty. Give parallel sentences, source TAB target.")
        layout = find_layout(path, head, pair)
        if layout and waiting:
            break
        if layout:
            swapped = layout.target_first if layout.target_first is not None else swap
            bitexts.append(Bitext((path,), encoding, swapped, layout))
        elif waiting:
            bitexts.append(Bitext((waiting, path), encoding, swap))
            waiting = None
        else:
            waiting = path
    if waiting:
        raise HardsetError(
            f"{waiting}: no tab between source and target. Give a TSV or .csv file, or two aligned files, source first."
        )
    for bitext in bitexts:
        _check_languages(bitext, pair)
    return bitexts


def _check_languages(bitext: Parallel, pair: Pair) -> None:
    rows = [[text[:PROBE_CHARACTERS] for text in row] for row in islice(bitext.rows(), PROBE_LINES) if all(row)]

    def fit(column: int, side: int) -> float:
        return sum(in_language(pair[side], row[column]) for row in rows) / max(1, len(rows))

    if fit(1, 0) + fit(0, 1) > fit(0, 0) + fit(1, 1) + 0.5:
        remedy = "Leave out --swap" if bitext.swapped else "Pass --swap"
        if isinstance(bitext, Bitext) and bitext.layout and bitext.layout.target_first is not None:
            remedy = "Mend the headings"
        if isinstance(bitext, MemoryPairs):
            remedy = "Mend the file's language codes"
        raise HardsetError(f"{bitext}: the columns look swapped for {pair}, which needs source first. {remedy}.")
    for side, role in enumerate(("source", "target")):
        if rows and fit(side, side) < 0.5:
            raise HardsetError(f"{bitext}: the {role} side is not in {pair[side].name}. Check the file and --pair.")
