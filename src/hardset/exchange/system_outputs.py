"""Systems' translations: line-aligned text, a table, JSONL with samples, or a run."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.exchange.delivery import translation
from hardset.exchange.forms import Data, read_input
from hardset.exchange.headings import KEYS
from hardset.exchange.runs import ABOUT, GREEDY, SAMPLES, RunDescription, RunSettings, read_about, read_samples
from hardset.exchange.sources import JoinedRow, Sources
from hardset.exchange.testsets import translations_table
from hardset.storage.hashes import digest, item_id
from hardset.storage.reading import uncompressed_name
from hardset.storage.tables import InputTable
from hardset.text.languages import Pair

_TEXT_COLUMNS = ("hypothesis", "samples", "text", "target", "reference")

SampleFlags = dict[tuple[int, int], list[str]]
"""By the place of the source and of the sample; only for samples that have any."""


@dataclass
class Outputs:
    """One system's translations, in the order of the sources."""

    samples: list[list[str | None]]
    """For each source. None is a missing sample, and "" an empty translation."""
    greedy: list[str | None]
    flags: SampleFlags | None = None
    """None unless the file records them."""
    run: RunSettings | None = None
    """The settings of the run that made them, if one did."""


def files_in(system: Data) -> list[Data]:
    """A folder that is no run stands for its files, as `import` writes them. Anything else stands for itself."""
    is_folder = isinstance(system, str | os.PathLike) and os.access(system, os.F_OK) and Path(system).is_dir()
    if not is_folder or Path(system, SAMPLES).exists() or Path(system, ABOUT).exists():
        return [system]
    if not (files := sorted(Path(system).glob("[!.]*"))):
        raise HardsetError(f"{system}: this folder is empty. Name a run, or files of outputs.")
    return list(files)


def system_name(path: Path) -> str:
    """What a system is called unless the user names it: its file's stem, or its run's folder."""
    if path.is_dir():
        return path.resolve().name
    return path.resolve().parent.name if path.name == SAMPLES else uncompressed_name(path).stem


def split_by_system(given: Data) -> Data:
    """A DataFrame becomes a dict of systems: by its column `system`, or else a system for each column of texts."""
    if not hasattr(given, "columns"):
        return given
    if "system" in given.columns:
        return {name: rows.drop(columns="system") for name, rows in given.groupby("system", sort=False)}
    keys = [name for name in given.columns if name in (*KEYS, "source")]
    others = (name for name in given.columns if name not in (*keys, "reference", "category", "document"))
    return {name: given[keys].assign(hypothesis=given[name]) for name in others}


def read_outputs(
    given: Data, sources: Sources, encoding: str = "utf-8", pair: Pair | None = None, name: str = "the system"
) -> Outputs:
    """Read a system's translations from a run, a file or data in memory, and join them to the sources."""
    if isinstance(given, str | os.PathLike) and ((path := Path(given)).is_dir() or path.name == SAMPLES):
        folder = path if path.is_dir() else path.parent
        if not (folder / SAMPLES).is_file():
            raise HardsetError(f"{folder}: a folder without {SAMPLES} is no run. For its files, write {folder}/*.")
        if about := read_about(folder):
            return _read_run(folder, about, sources)
        given, encoding = folder / SAMPLES, "utf-8"
    table = translations_table(read_input(given, encoding, name), sources, _TEXT_COLUMNS, pair)
    if "sample" in table.columns and not table.first_of(*KEYS):
        raise HardsetError(f"{table.path}: its samples do not say which item they translate. Add the column `id`.")
    return _collect(table, sources.join(table, strictly=True), sources)


def _read_run(folder: Path, about: RunDescription, sources: Sources) -> Outputs:
    """Samples from `n` on belong to an extension of the run that is not finished yet."""
    records = read_samples(folder)
    places = _run_places(about.settings.sources, [str(record.get("id")) for _, record in records], sources)
    if places is None:
        raise HardsetError(
            f"{folder} is a run on other sources than {sources.name}. Name the test set that it translated."
        )
    rows = (
        JoinedRow(place, line, record)
        for line, record in records
        if (place := places.get(str(record.get("id")))) is not None
        and not (isinstance(record.get("sample"), int) and record["sample"] >= about.n)
    )
    outputs = _collect(InputTable(folder / SAMPLES, ["id", "sample", "text"], records), rows, sources, about.n)
    outputs.run = about.settings
    return outputs


def _run_places(translated: str, run_ids: list[str], sources: Sources) -> dict[str, int] | None:
    """Each item's place by its id in a run, or None unless the hash `translated` shows the sources to be ours."""
    own = {name: place for place, name in enumerate(sources.ids)}
    if translated in (sources.identity, (sources.with_canary or sources).identity, *sources.ancestors):
        return own
    if translated == (numbered := sources.numbered()).identity:
        return {name: place for place, name in enumerate(numbered.ids[-len(sources) :])}
    names = list(dict.fromkeys(run_ids))
    if not all(name in own for name in names):
        return None
    # The run may be of some of the items, or have them in another order. A built suite's ids vouch for themselves.
    texts = [sources.texts[own[name]] for name in names]
    return own if translated == digest(names, texts) or names == list(map(item_id, texts)) else None


def _collect(table: InputTable, rows: Iterable[JoinedRow], sources: Sources, n: int = 0) -> Outputs:
    found: list[dict[int | str, str | None]] = [{} for _ in sources.ids]
    flags: dict[tuple[int, int | str], list[str]] = {}
    column, has_flags = table.first_of(*(name for name in _TEXT_COLUMNS if name != "samples")), False
    for place, line, row in rows:
        texts = _texts(table, line, row, column)
        if not found[place].keys().isdisjoint(texts):
            raise HardsetError(
                f"{table.path}, {table.place(line)}: item {sources.ids[place]} already has this sample. "
                "Remove one of the two."
            )
        found[place] |= texts
        if isinstance(row.get("flags"), list) and len(texts) == 1:
            has_flags = True
            if row["flags"]:
                flags[place, next(iter(texts))] = list(map(str, row["flags"]))
    greedy = [texts.pop(GREEDY, None) for texts in found]
    # Numbered samples are drawn alike for every item, so one that is absent has failed.
    numbers = sorted({number for texts in found for number in texts}.union(range(n))) * ("sample" in table.columns)
    samples = [[texts.get(number) for number in numbers or texts] or [None] for texts in found]
    ranks = {number: rank for rank, number in enumerate(numbers or [0])}
    by_place = {(place, ranks[number]): own for (place, number), own in flags.items() if number in ranks}
    return Outputs(samples, greedy, by_place if has_flags else None)


def _texts(table: InputTable, line: int, row: dict[str, Any], column: str | None) -> dict[int | str, str | None]:
    """A row's translations by sample number."""
    sample = row.get("sample", 0)
    if isinstance(listed := row.get("samples", row.get(column or "")), list):
        texts = dict(enumerate(listed)) | {GREEDY: row.get(GREEDY)}
    elif column in row and "samples" not in row and (sample == GREEDY or str(sample).isdecimal()):
        texts = {sample if sample == GREEDY else int(sample): row[column]}
    else:
        raise HardsetError(
            f"{table.path}, {table.place(line)}: no translations. Give a `samples` list, or `id`, `sample` and `text`."
        )
    if not all(text is None or isinstance(text, str) for text in texts.values()):
        raise HardsetError(f"{table.path}, line {line}: a translation must be a string, or null if it is missing.")
    return texts if "sample" in row or isinstance(listed, list) else {0: translation(texts[0])}
