"""Whether results can be stored in a folder, found out before any scoring."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import orjson

from hardset.errors import HardsetError
from hardset.report.storage import ABOUT
from hardset.results import TABLES
from hardset.storage.writing import check_outside_suites, check_writable, is_taken, taken_error


def check_results_folder(folder: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse a folder that could take no results, or in which they would replace one of the `inputs`."""
    check_outside_suites(folder)
    check_writable(folder)
    if folder.is_file():
        raise HardsetError(f"{folder} is a file, and results need a folder. Name another output.")
    written = {folder.resolve(), *((folder / f"{name}.tsv").resolve() for name in TABLES)}
    if clash := next((path for path in inputs if path.resolve() in written), None):
        raise HardsetError(f"{clash} is an input, and the results would go over it. Name another output.")
    if is_taken(folder) and not overwrite and not (folder / ABOUT).is_file():
        raise taken_error(folder)


def check_same_inputs(folder: Path, inputs_hash: str) -> None:
    """Refuse a folder that holds the results of other inputs or settings."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if orjson.loads((folder / ABOUT).read_bytes())["inputs"] == inputs_hash:
            return
    if is_taken(folder):
        raise taken_error(folder)
