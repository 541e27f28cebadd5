"""The last stage: write the tables and their report. Whether that can succeed is found out before any scoring."""

from contextlib import suppress
from pathlib import Path

from hardset.errors import HardsetError
from hardset.evaluation.load import Inputs
from hardset.report.report import store_results
from hardset.report.storage import ABOUT
from hardset.results import TABLES, About, Evaluation
from hardset.storage.paths import StrPath
from hardset.storage.writing import check_outside_suites, check_writable, is_taken, taken_error


def check_destination(output: StrPath, inputs: Inputs) -> None:
    """Refuse a folder that can take no results, or in which they would replace an input or other results."""
    folder = Path(output)
    check_outside_suites(folder)
    check_writable(folder)
    if folder.is_file():
        raise HardsetError(f"{folder} is a file, and results need a folder. Name another output.")
    written = {folder.resolve(), *((folder / f"{name}.tsv").resolve() for name in TABLES)}
    if clash := next((path for path in inputs.files if path.resolve() in written), None):
        raise HardsetError(f"{clash} is an input, and the results would go over it. Name another output.")
    with suppress(OSError, HardsetError):  # the same results again change nothing
        if About.parse((folder / ABOUT).read_bytes(), folder, "damaged").inputs == inputs.identity:
            return
    if is_taken(folder) and not inputs.options.overwrite:
        raise taken_error(folder)


def store(evaluation: Evaluation, output: StrPath, overwrite: bool) -> None:
    """Write every table and the report to the folder `output`, all at once or not at all."""
    store_results(evaluation, Path(output), overwrite)
