"""`hardset review`: people check a suite's candidates, on a page or in a workbook."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hardset.errors import HardsetError
from hardset.options import checking
from hardset.progress import log
from hardset.review.comments import comment_text
from hardset.review.decisions import Decision, decide, entry_on
from hardset.review.finishing import finish
from hardset.review.importing import import_files
from hardset.review.reviewers import reviewer_name
from hardset.review.server import PageServer, Port
from hardset.review.session import ReviewRequest, Session
from hardset.review.sheets import write_sheet
from hardset.review.state import Review
from hardset.review.status import ReviewStatus
from hardset.storage.paths import StrPath, as_path, as_paths, optional_path
from hardset.storage.remote import check_output_file
from hardset.storage.writing import check_outside_suites
from hardset.suite.storage import Suite, as_suite, check_next_version, require_manifest
from hardset.text.languages import get_pair


def _open(given: StrPath | Suite, decisions: StrPath | None) -> tuple[Suite, Review]:
    """Decisions lie beside the suite, where its other versions and rebuilds find them too."""
    suite = as_suite(given)
    # Reviewers judge sources, so en-pt and en-pt-BR share their decisions. The Chinese scripts keep their own.
    sides = get_pair(require_manifest(suite).pair)
    pair = "-".join(side.without_region.code if side.base == "zh" else side.base for side in sides)
    folder = as_path(decisions or suite.path.resolve().parent / "reviews" / pair)
    check_outside_suites(folder)
    return suite, Review(suite, pair, folder.absolute())


def checked_destination(suite: Suite, output: StrPath | None) -> Path | None:
    """Return where the suite's finished version is to go, and refuse a place that could not take it."""
    check_next_version(suite, destination := optional_path(output))
    return destination


@checking("port")
def review_server(
    suite: StrPath | Suite,
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    port: Port | None = None,
    output: StrPath | None = None,
) -> PageServer:
    """Open the page on which `reviewer`, by default the user's login, checks a `Suite` or a suite's folder.

    `decisions` is the folder of the reviewers' files, by default `reviews/PAIR` beside the suite, and `output` is
    where the finished suite goes. The server that is returned listens at its `url`, on `port` if one is given. Call
    its `serve_forever()`.
    """
    suite, review = _open(suite, decisions)
    manifest, destination = require_manifest(suite), checked_destination(suite, output)
    session = Session(review, reviewer_name(reviewer))
    about = {
        "suite": f"{manifest.name} {manifest.version}",
        "content_hash": manifest.content_hash,
        "language": review.language.code,
        "reviewer": session.reviewer,
        "folder": str(review.folder),
    }
    routes = session.routes(lambda accepted_only: finish(suite, review, destination, accepted_only)[1])
    return PageServer(Path(__file__).with_name("page"), ReviewRequest, routes, about, port)


def review_status(suite: StrPath | Suite, *, decisions: StrPath | None = None) -> ReviewStatus:
    """Return the counters with all reviewers merged, their agreement, and the candidates that they dispute.

    `suite` is a `Suite` or its folder, and `decisions` is the folder of the reviewers' files, if not the usual one.
    """
    return _open(suite, decisions)[1].status()


@checking("verdicts", "corrections", "comments")
def record_review(
    suite: StrPath | Suite,
    verdicts: Mapping[str, str],
    *,
    corrections: Mapping[str, str] | None = None,
    comments: Mapping[str, str] | None = None,
    ruling: bool = False,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
) -> None:
    """Decide candidates of a `Suite` or a suite's folder, as the page's keys do. If one is refused, none is saved.

    `verdicts` maps ids to `accept`, `skip`, or the reason for rejecting. With `ruling` they settle disputes, and are no
    votes. `corrections` maps ids to whole corrected sentences, and `comments` to comments. All are saved in the
    folder `decisions` under the name `reviewer`, both with the defaults of `review_server`.
    """
    (suite, review), name, made = _open(suite, decisions), reviewer_name(reviewer), []
    pair, items = review.pair, review.candidates
    makers: list[tuple[Mapping[str, str], Callable[[int, str], Decision]]] = [
        (verdicts, lambda number, text: decide(pair, name, items[number], text, ruling)),
        (corrections or {}, lambda number, text: review.correction(name, number, text)),
        (comments or {}, lambda number, text: entry_on(pair, name, items[number], comment=comment_text(text))),
    ]
    for given, make in makers:
        for item_id, text in given.items():
            if item_id not in review.numbers:
                raise HardsetError(f"{suite.path} has no item '{item_id}'. Use the ids of its items and spares.")
            try:
                made.append(make(review.numbers[item_id], text))
            except HardsetError as error:
                raise HardsetError(f"{suite.path}, item {item_id}: {error}") from None
    review.record(name, made)


def export_review(
    suite: StrPath | Suite,
    workbook: StrPath,
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    overwrite: bool = False,
) -> int:
    """Write the XLSX `workbook` in which `reviewer` works offline, and return how many of its rows are to do.

    `suite`, `reviewer` and `decisions` are as for `review_server`. A file with other content needs `overwrite`.
    """
    if (path := as_path(workbook)).suffix.lower() != ".xlsx":
        raise HardsetError(f"{workbook}: a workbook's name ends in .xlsx. Rename it.")
    check_output_file(path)
    return write_sheet(path, _open(suite, decisions)[1], reviewer_name(reviewer), overwrite)


def import_review(
    suite: StrPath | Suite,
    files: StrPath | Sequence[StrPath],
    *,
    reviewer: str | None = None,
    decisions: StrPath | None = None,
    overwrite: bool = False,
) -> dict[str, int]:
    """Take in `files`, which are workbooks or decision files, and return how many decisions were new, by reviewer.

    They count for the reviewer that each file names, unless `reviewer` is given, and replace that reviewer's earlier
    decisions only with `overwrite`. `suite` and `decisions` are as for `review_server`.
    """
    return import_files(_open(suite, decisions)[1], as_paths(files), reviewer, overwrite)


def finish_review(
    suite: StrPath | Suite,
    *,
    output: StrPath | None = None,
    decisions: StrPath | None = None,
    accepted_only: bool = False,
) -> Suite:
    """Write and return the suite's next version, with spares in place of rejected items.

    It goes to `output`, or else beside the suite. Undecided items stay, unless `accepted_only` is set. `suite` and
    `decisions` are as for `review_server`.
    """
    destination = checked_destination(suite := as_suite(suite), output)
    finished, notes = finish(*_open(suite, decisions), destination, accepted_only)
    for note in notes:
        log.info(note)
    return finished
