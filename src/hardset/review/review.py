"""`hardset review`: people check a suite's candidates, on a page or in a workbook."""

import getpass
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hardset.errors import HardsetError
from hardset.progress import log
from hardset.review.board import Board, ReviewStatus
from hardset.review.decisions import decide, reviewer_name
from hardset.review.desk import Desk
from hardset.review.finishing import finish
from hardset.review.importing import import_files
from hardset.review.server import ReviewServer
from hardset.review.sheets import write_sheet
from hardset.storage.paths import StrPath, as_paths, optional_path
from hardset.suite.storage import ITEMS, MANIFEST, Suite, check_destination, read_manifest, read_suite
from hardset.text.languages import get_pair


def _outside_suites(path: Path) -> Path:
    folder = path.resolve()
    for home in (folder, *folder.parents):
        if (home / MANIFEST).is_file() and (home / ITEMS).is_file():
            raise HardsetError(f"{path} lies inside the suite {home}, which never changes. Name a place outside it.")
    return path


def _reviewed_pair(pair: str) -> str:
    """Reviewers judge sources, so en-pt and en-pt-BR share their decisions. The Chinese scripts keep their own."""
    return "-".join(side.without_region.code if side.base == "zh" else side.base for side in get_pair(pair))


def _open(suite: StrPath, decisions: StrPath | None) -> tuple[Suite, Board]:
    """Decisions lie beside the suite, where its other versions and rebuilds find them too."""
    pair = _reviewed_pair(read_manifest(Path(suite))["pair"])
    found = read_suite(Path(suite))
    folder = _outside_suites(Path(decisions or found.path.resolve().parent / "reviews" / pair))
    return found, Board(found.items, found.spares, pair, folder.absolute())


def _reviewer(given: str | None) -> str:
    if given is None:
        with suppress(KeyError, OSError, HardsetError):  # a container may have no user's name
            return reviewer_name(getpass.getuser())
        return "reviewer"
    return reviewer_name(given)


def review_server(
    suite: StrPath,
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    port: int | None = None,
    output: StrPath | None = None,
) -> ReviewServer:
    """The page's server, already listening at its `url`. Call `serve_forever()` on it."""
    found, board = _open(suite, decisions)
    destination = _destination(output)
    desk = Desk(board, _reviewer(reviewer))
    about = {
        "suite": f"{found.manifest['name']} {found.manifest['version']}",
        "content_hash": found.manifest["content_hash"],
        "language": get_pair(found.manifest["pair"]).source.code,
        "reviewer": desk.reviewer,
        "folder": str(board.folder),
    }
    return ReviewServer(desk, about, lambda only: finish(found, board, destination, only)[1], port)


def _destination(output: StrPath | None) -> Path | None:
    if destination := optional_path(output):
        check_destination(destination)
        _outside_suites(destination.resolve().parent)
    return destination


def review_status(suite: StrPath, *, decisions: StrPath | None = None) -> ReviewStatus:
    """The counters with all reviewers merged, their agreement, and the candidates that they dispute."""
    return _open(suite, decisions)[1].status()


def record_review(
    suite: StrPath, verdicts: Mapping[str, str], *, reviewer: str | None = None, decisions: StrPath | None = None
) -> None:
    """Decide candidates by id, as the page's keys do: `accept`, `skip`, or the reason for rejecting."""
    board, name, made = _open(suite, decisions)[1], _reviewer(reviewer), []
    for item_id, verdict in verdicts.items():
        if item_id not in board.numbers:
            raise HardsetError(f"{suite} has no item '{item_id}'. Use the ids of its items and spares.")
        try:
            made.append(decide(board.pair, name, board.candidates[board.numbers[item_id]], verdict))
        except HardsetError as error:
            raise HardsetError(f"{suite}, item {item_id}: {error}") from None
    board.record(name, made)


def export_review(
    suite: StrPath,
    workbook: StrPath,
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    overwrite: bool = False,
) -> int:
    """Write the workbook in which `reviewer` works offline. Tells how many of its rows are to do."""
    if Path(workbook).suffix.lower() != ".xlsx":
        raise HardsetError(f"{workbook}: a workbook's name ends in .xlsx. Rename it.")
    return write_sheet(_outside_suites(Path(workbook)), _open(suite, decisions)[1], _reviewer(reviewer), overwrite)


def import_review(
    suite: StrPath,
    files: StrPath | Sequence[StrPath],
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    overwrite: bool = False,
) -> dict[str, int]:
    """Take in workbooks and other machines' decision files. Tells how many decisions were new, by reviewer.

    They count for the reviewer that each file names, unless `reviewer` is given.
    """
    return import_files(_open(suite, decisions)[1], as_paths(files), reviewer, overwrite)


def finish_review(
    suite: StrPath, *, output: StrPath | None = None, decisions: StrPath | None = None, accepted_only: bool = False
) -> Suite:
    """The suite's next version, with spares in place of rejected items. Undecided ones stay, unless `accepted_only`."""
    finished, notes = finish(*_open(suite, decisions), _destination(output), accepted_only)
    for note in notes:
        log.info(note)
    return finished
