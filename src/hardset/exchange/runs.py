"""A run on disk: its settings, and samples that are appended as they finish."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import Timeout

from hardset.compute.cache import lock_for
from hardset.errors import HardsetError
from hardset.exchange.sources import Sources
from hardset.storage.hashes import digest, json_bytes
from hardset.storage.reading import decode_lines, open_bytes, parse_records
from hardset.storage.writing import is_taken, json_document, json_line, new_folder, replacing, write_lines

FORMAT_VERSION = 1
SAMPLES, ABOUT = "samples.jsonl", "run.json"
GREEDY = "greedy"
MODEL_HASH = "model_hash"


def model_hash(name: object) -> str:
    """A server gives no revision, so this tells apart two of its models whose paths end alike."""
    return digest(name)[:16]


def read_about(folder: Path) -> dict[str, Any] | None:
    """None for a folder that only holds samples."""
    path = folder / ABOUT
    if not path.is_file():
        return None
    try:
        about: dict[str, Any] = orjson.loads(path.read_bytes())
        if (version := about["format_version"]) > FORMAT_VERSION:
            raise HardsetError(f"{path}: run format {version} is newer than this hardset reads. Upgrade hardset.")
        _ = about["settings"]["sources"], int(about["n"])
    except (ValueError, KeyError, TypeError):
        raise HardsetError(f"{path}: not a readable description of a run. Restore it.") from None
    return about


def read_samples(folder: Path) -> list[tuple[int, dict[str, Any]]]:
    """A run's records with their line numbers. The half line that a kill can leave is passed over."""
    path = folder / SAMPLES
    with open_bytes(path) as stream:
        whole, _, last = stream.read().rpartition(b"\n")
    content = whole + b"\n" + last * last.rstrip().endswith(b"}")
    return list(parse_records(path, decode_lines(io.BytesIO(content), path)))


def check_run_folder(folder: Path) -> None:
    """This refuses a place that holds anything but a run."""
    if folder.is_file() or (read_about(folder) is None and is_taken(folder)):
        raise HardsetError(f"{folder} exists, and is no run. Name another folder.")


class Run:
    def __init__(self, folder: Path, about: dict[str, Any]) -> None:
        self._path, self._about = folder / SAMPLES, about
        self._drop_half_line()
        self.records = [record for _, record in read_samples(folder)]

    @property
    def n(self) -> int:
        """The run is evaluated on the samples that are numbered below this."""
        return self._about["n"]

    def append(self, records: Iterable[dict[str, Any]]) -> None:
        start = len(self.records)
        self.records += records
        try:
            with self._path.open("ab") as stream:
                stream.write("".join(json_line(record) + "\n" for record in self.records[start:]).encode())
                stream.flush()
                os.fsync(stream.fileno())
        except BaseException:
            self._drop_half_line()
            raise

    def _drop_half_line(self) -> None:
        """A kill or a full disk can leave one."""
        with self._path.open("a+b") as stream:
            stream.seek(0)
            stream.truncate(sum(len(line) for line in stream if line.endswith(b"\n")))

    def settle(self, n: int, sources: Sources) -> None:
        """This makes `n` the run's count if all its samples are there, unless a larger count is complete too."""
        drawn = {(record["id"], record["sample"]) for record in self.records}

        def is_complete(count: int) -> bool:
            return all((name, sample) in drawn for name in sources.ids for sample in range(count))

        if n != self.n and is_complete(n) and (n > self.n or not is_complete(self.n)):
            self._about["n"] = n
            with replacing(self._path.with_name(ABOUT)) as draft:
                draft.write_bytes(json_document(self._about))

    def sort(self, sources: Sources) -> None:
        """Into the test set's order, so that the file does not show how the work was batched."""

        def order(record: dict[str, Any]) -> tuple[int, int]:
            sample = -1 if record["sample"] == GREEDY else record["sample"]
            return sources.place("id", record["id"], str(self._path)) or 0, sample

        self.records.sort(key=order)
        write_lines(self._path, map(json_line, self.records), overwrite=True)


@contextmanager
def open_run(folder: Path, settings: dict[str, Any], n: int, details: dict[str, Any]) -> Iterator[Run]:
    """A run goes on only under the `settings` that it began with. `details` may change.

    The first `n` that was asked for stands until `Run.settle` finds another complete.
    """
    try:
        lock = lock_for(folder).acquire(timeout=0)
    except Timeout:
        raise HardsetError(f"{folder}: another hardset is writing this run. Wait for it, or name another.") from None
    with lock:
        check_run_folder(folder)
        earlier = read_about(folder)
        # Settings bind a run only once it has a sample, so that a mistyped model costs nothing.
        begun = earlier if earlier and is_taken(folder / SAMPLES) else None
        settings = orjson.loads(json_bytes(settings))
        if begun:
            _require_same(folder, begun["settings"], settings)
        about = {
            "format_version": FORMAT_VERSION,
            "n": begun["n"] if begun else n,
            "settings": settings,
            **details,
        }
        with replacing(folder / ABOUT) if earlier else new_folder(folder) as draft:
            (draft if earlier else draft / ABOUT).write_bytes(json_document(about))
        yield Run(folder, about)


def _require_same(folder: Path, begun: dict[str, Any], settings: dict[str, Any]) -> None:
    if MODEL_HASH in settings:
        # A run without the hash holds the model's whole name.
        begun = {MODEL_HASH: model_hash(begun.get("model"))} | begun | {"model": settings["model"]}
    changed = ["model" if name == MODEL_HASH else name for name in settings if begun.get(name) != settings[name]]
    if changed:
        remedy = f"Use those, such as --pair {begun.get('pair')}" if "pair" in changed else "Use those"
        raise HardsetError(
            f"{folder / ABOUT}: the run began with other settings ({', '.join(changed)}). "
            f"{remedy}, or name a new folder."
        )
