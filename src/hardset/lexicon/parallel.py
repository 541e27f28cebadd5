"""Parallel data: TSV files, or files aligned by line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from hardset.errors import HardsetError
from hardset.files import iter_lines
from hardset.langid import in_language
from hardset.languages import Pair
from hardset.progress import log

PROBE_LINES = 500
MAX_ODD_SHARE = 0.05


@dataclass(frozen=True)
class Bitext:
    files: tuple[Path, ...]
    """One TSV file, or a source file and a target file."""
    encoding: str = "utf-8"
    swapped: bool = False
    columns: int = 2

    def __str__(self) -> str:
        return " and ".join(map(str, self.files))

    def rows(self) -> Iterator[tuple[str, str]]:
        """One row a line, so that alignments keep their place; a row that cannot be used is two blanks."""
        for left, right in self._tsv_rows() if len(self.files) == 1 else self._aligned_rows():
            yield (right, left) if self.swapped else (left, right)

    def _tsv_rows(self) -> Iterator[tuple[str, str]]:
        odd, first_odd, number = 0, 0, 0
        for number, line in enumerate(iter_lines(self.files[0], self.encoding), 1):
            cells = line.split("\t")
            if len(cells) == self.columns and cells[0].strip() and cells[1].strip():
                yield cells[0], cells[1]
                continue
            if line.strip():
                odd, first_odd = odd + 1, first_odd or number
            yield "", ""
        problem = f"{self}, line {first_odd}: not {self.columns} columns with a source and a target ({odd} such lines)"
        if odd > max(1, MAX_ODD_SHARE * number):
            raise HardsetError(f"{problem}. Write source TAB target on every line.")
        if odd:
            log.warning("%s. They are left out.", problem)

    def _aligned_rows(self) -> Iterator[tuple[str, str]]:
        lines = zip_longest(*(iter_lines(file, self.encoding) for file in self.files))
        for left, right in lines:
            if (left is None or right is None) and (left or right or "").strip():
                counts = (f"{file} has {sum(1 for _ in iter_lines(file, self.encoding))} lines" for file in self.files)
                raise HardsetError(f"{', but '.join(counts)}. Aligned files need one line for each pair.")
            yield left or "", right or ""


def open_bitexts(paths: Sequence[Path], pair: Pair, swap: bool = False, encoding: str = "utf-8") -> list[Bitext]:
    """Files with tabs stand alone; the others go in twos, source first."""
    bitexts, waiting = [], None
    for path in paths:
        head = [line for line in islice(iter_lines(path, encoding), PROBE_LINES) if line.strip()]
        if not head:
            raise HardsetError(f"{path}: the file is empty. Give parallel sentences, source TAB target.")
        columns = Counter(line.count("\t") + 1 for line in head).most_common(1)[0][0]
        if columns > 1 and waiting:
            break
        if columns > 1:
            bitexts.append(Bitext((path,), encoding, swap, columns))
        elif waiting:
            bitexts.append(Bitext((waiting, path), encoding, swap))
            waiting = None
        else:
            waiting = path
    if waiting:
        raise HardsetError(
            f"{waiting}: no tab between source and target. Give a TSV file, or two aligned files, source first."
        )
    for bitext in bitexts:
        _check_languages(bitext, pair)
    return bitexts


def _check_languages(bitext: Bitext, pair: Pair) -> None:
    rows = [row for row in islice(bitext.rows(), PROBE_LINES) if all(row)]

    def fit(column: int, side: int) -> float:
        return sum(in_language(pair[side], row[column]) for row in rows) / max(1, len(rows))

    if fit(1, 0) + fit(0, 1) > fit(0, 0) + fit(1, 1) + 0.5:
        remedy = "Leave out --swap" if bitext.swapped else "Pass --swap"
        raise HardsetError(f"{bitext}: the columns look swapped for {pair}, which needs source first. {remedy}.")
    for side, role in enumerate(("source", "target")):
        if rows and fit(side, side) < 0.5:
            raise HardsetError(f"{bitext}: the {role} side is not in {pair[side].name}. Check the file and --pair.")
