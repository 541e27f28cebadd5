"""The folder that stores an evaluation."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.results import BLOCK_BYTES, TABLES, About, Evaluation, Packed, with_rank_ranges
from hardset.storage.reading import open_bytes
from hardset.storage.tables import InputTable, read_table, tsv
from hardset.storage.writing import is_taken, json_document, new_folder
from hardset.wording import counted

ABOUT, PAGE = "results.json", "report.html"
_TEXTS = {"items": "items.jsonl.gz", "outputs": "outputs.jsonl.gz"}
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")


def write_results(evaluation: Evaluation, page: bytes, folder: Path, overwrite: bool = False) -> None:
    """Write the folder. Every table is there, if only as a header, so that overwriting leaves no stale one behind."""
    with new_folder(folder, overwrite) as draft:
        for name, row_type in TABLES.items():
            (draft / f"{name}.tsv").write_bytes(_table_bytes(row_type._fields, getattr(evaluation, name)))
        for name, file in _TEXTS.items():
            with (draft / file).open("wb") as stream:
                stream.writelines(block.gzip for block in getattr(evaluation, name).blocks)
        (draft / PAGE).write_bytes(page)
        (draft / ABOUT).write_bytes(json_document(evaluation.about.as_json()))


def _table_bytes(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    """Names and outcomes repeat in hundreds of thousands of rows, so each distinct value is formatted once."""
    values = list(set(chain.from_iterable(rows)))
    # The second column keeps an empty cell from being quoted, as it would be if it stood alone on its line.
    lines = tsv((), ((value, None) for value in values)).split(b"\n")[1:-1]
    cell = {value: line[:-1] for value, line in zip(values, lines, strict=True)}.__getitem__
    return tsv(columns, ()) + b"".join([b"\t".join(map(cell, row)) + b"\n" for row in rows])


def read_results(folder: Path, skip: Collection[str] = ()) -> Evaluation:
    """Read the folder, in which only the scores are required. `skip` names the parts that are not needed."""
    evaluation = Evaluation(_read_about(folder))
    for name, row_type in TABLES.items():
        path = folder / f"{name}.tsv"
        if name == "scores" or (name not in skip and path.exists()):
            setattr(evaluation, name, _read_rows(path, row_type))
    if not evaluation.scores:
        raise HardsetError(f"{folder / 'scores.tsv'}: no scores. Restore it, or evaluate again.")
    if unknown := {row.metric for row in evaluation.scores} - evaluation.about.metrics.keys():
        raise HardsetError(f"{folder / ABOUT}: does not describe the metric '{min(unknown)}'. Evaluate again.")
    _complete(evaluation)
    for name, file in _TEXTS.items():
        if name not in skip and is_taken(folder / file):  # scores made elsewhere may come without outputs
            setattr(evaluation, name, _read_texts(folder / file, evaluation.about.testset.items))
    return evaluation


def _complete(evaluation: Evaluation) -> None:
    """Derive the columns that a folder may lack: rank ranges and units."""
    if not any(row.rank_low for row in evaluation.scores):
        alpha = evaluation.about.statistics.alpha
        evaluation.scores = with_rank_ranges(evaluation.scores, evaluation.comparisons, alpha)
    group = "article" if evaluation.about.testset.suite else "document"
    evaluation.categories = [
        row._replace(unit=row.unit or (group if row.clusters < row.items else "source"))
        for row in evaluation.categories
    ]


def _read_about(folder: Path) -> About:
    path = folder / ABOUT
    if not path.is_file():
        raise HardsetError(f"{folder}: no {ABOUT} here. Name a folder that `hardset evaluate -o` wrote.")
    return About.parse(path.read_bytes(), path, "not a readable description of results. Restore it, or evaluate again.")


def _read_rows(path: Path, row_type: Any) -> list[Any]:
    table = read_table(path, row_type._fields[0])
    required = [name for name in row_type._fields if name not in row_type._field_defaults]
    if absent := [name for name in required if not table or name not in table.columns]:
        raise HardsetError(f"{path}: there is no column '{absent[0]}'. Restore the file, or evaluate again.")
    assert table

    def column(name: str, kind: object) -> list[object]:
        if name not in table.columns:
            return [row_type._field_defaults[name]] * len(table.rows)
        read = _reader(table, kind)
        return [read(line, cells[name]) for line, cells in table.rows]

    return list(map(row_type, *starmap(column, row_type.__annotations__.items())))


def _reader(table: InputTable, kind: object) -> Callable[[int, str], object]:
    def whole(line: int, cell: str) -> int | None:
        if not math.isnan(value := table.number(line, cell)):
            return int(value)
        if kind is int:
            raise HardsetError(f"{table.path}, line {line}: a count is missing. Restore the file, or evaluate again.")
        return None

    if kind is str:
        return lambda _, cell: _FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell
    if kind == int | str:
        return lambda _, cell: int(cell) if cell.isdecimal() else cell
    return table.number if kind is float else whole


def _read_texts(path: Path, expected: int) -> Packed:
    with open_bytes(path) as stream:
        # A block's worth of whole lines at a time, which is quicker than line by line.
        packed = Packed.of(iter(lambda: stream.read(BLOCK_BYTES - 1) + stream.readline(), b""))
    if len(packed) != expected:
        raise HardsetError(f"{path} has {len(packed)} of {counted(expected, 'item')}. Restore it, or evaluate again.")
    return packed
