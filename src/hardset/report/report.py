"""`hardset report`: render stored results, or a suite, without scoring anything."""

from collections.abc import Sequence
from pathlib import Path

from hardset.errors import HardsetError, require_extra
from hardset.options import checking
from hardset.report.document import Report
from hardset.report.formats import REPORT_FORMATS
from hardset.report.listing import listing_of
from hardset.report.notebook import Results
from hardset.report.outline import outline
from hardset.report.storage import ABOUT, PAGE, read_results, write_results
from hardset.report.view import View
from hardset.report.webpage import GENERATOR, Webpage
from hardset.results import Evaluation
from hardset.storage.paths import StrPath, as_path, optional_path
from hardset.storage.remote import check_earlier_output
from hardset.storage.writing import check_writable, holds, new_folder, write_files
from hardset.suite.storage import ITEMS, Suite, read_suite


def store_results(evaluation: Evaluation, folder: Path, overwrite: bool) -> None:
    """Write an evaluation's tables, texts and page to `folder`."""
    write_results(evaluation, Webpage().render(_document(evaluation)).encode(errors="replace"), folder, overwrite)


def load_results(results: StrPath | Evaluation) -> Evaluation:
    """Return what `evaluate` returned, read from the folder `results` that it wrote. An `Evaluation` is passed on."""
    return results if isinstance(results, Evaluation) else Results(**vars(read_results(as_path(results))))


@checking("format", "metrics", "categories")
def make_report(
    results: StrPath | Evaluation | Suite,
    output: StrPath | None = None,
    *,
    format: str | None = None,
    metrics: str | Sequence[str] = (),
    categories: str | Sequence[str] = (),
    figures: StrPath | None = None,
    overwrite: bool = False,
) -> Path | str:
    """Render results or a suite, without scoring anything.

    Args:
        results: An `Evaluation`, a `Suite`, or the folder of either.
        output: The file to write. A page goes by default to `report.html` in the results' folder, or for a suite,
            which never changes, to the current folder.
        format: `html`, `markdown` or `latex`. By default, the name of `output` tells it.
        metrics: The metrics to show, by default all of them.
        categories: The categories to show. By default a page has each, and other formats and figures have `all`.
        figures: A folder for each chart and heat map as SVG and PDF. This needs the extra [figures].
        overwrite: Whether files with other content may be replaced.

    Returns:
        The file that was written, or the text itself for Markdown and LaTeX without an `output`.
    """
    output, figures = optional_path(output), optional_path(figures)
    renderer = REPORT_FORMATS[format or _format_of(output)]()
    if figures:
        require_extra("matplotlib", "figures", "Writing figures")
    if renderer.interactive and not output and isinstance(results, Evaluation):
        raise HardsetError("A page of results that are in memory needs an `output`, such as 'report.html'.")
    for place in (output, figures):
        if place and not place.exists():
            check_writable(place)
    whole, home = _open(results, renderer.interactive, [categories] if isinstance(categories, str) else categories)
    metrics = _chosen("metric", metrics, whole.metrics) or whole.metrics
    categories = _chosen("category", categories, whole.categories)
    printed = whole.only(metrics, categories or whole.categories[:1])
    text = renderer.render(whole.only(metrics, categories or whole.categories) if renderer.interactive else printed)
    content = text.encode(errors="replace")
    if figures:
        from hardset.report.figures import draw_figures

        if output:  # the figures take longest
            check_earlier_output(output, overwrite, lambda path: holds(path, [content]))
        with new_folder(figures, overwrite) as draft:
            draw_figures(printed, draft)
    if not (output or renderer.interactive):
        return text
    # The page in a results folder is made from that folder alone, so replacing it loses nothing.
    write_files({output or home: content}, overwrite or (not output and _is_own_page(home)))
    return output or home


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else Path(PAGE).suffix
    if name := next((name for name, kind in REPORT_FORMATS.items() if suffix in kind.suffixes), None):
        return name
    suffixes = " or ".join(kind.suffixes[0] for kind in REPORT_FORMATS.values())
    raise HardsetError(f"{output}: the name does not tell the format. End it in {suffixes}, or pass --format.")


def _document(evaluation: Evaluation, categories: Sequence[str] = ()) -> Report:
    view = View(evaluation, categories)
    return outline(view)._replace(listing=listing_of(view))


def _open(results: StrPath | Evaluation | Suite, with_items: bool, categories: Sequence[str]) -> tuple[Report, Path]:
    """Return the document, and where its page goes by default."""
    if isinstance(results, Evaluation):
        return _document(results, categories), Path(PAGE)
    if isinstance(results, Suite):
        from hardset.report.suite_outline import suite_outline

        if not results.items:
            raise HardsetError(f"{results.path}: the suite has no items. Build it again.")
        version = f"-{results.manifest.version}" if results.manifest else ""
        return suite_outline(results), Path(Path(f"{results.name}{version}.html").name)
    folder = as_path(results, "results, a suite, or the folder of either")
    if not (folder / ABOUT).exists() and (folder / ITEMS).exists():
        return _open(read_suite(folder), with_items, categories)
    evaluation = read_results(folder, skip=["segments", "checks", *(() if with_items else ("items", "outputs"))])
    try:
        return _document(evaluation, categories), folder / PAGE
    except (LookupError, TypeError, ValueError) as error:
        raise HardsetError(
            f"{folder}: its files do not agree with each other ({error}). Restore them, or evaluate again."
        ) from None


def _chosen(kind: str, asked: str | Sequence[str], known: Sequence[str]) -> list[str]:
    names = [asked] if isinstance(asked, str) else asked
    spellings = {name.lower(): name for name in known} | {name: name for name in known}
    if unknown := [name for name in names if name not in spellings and name.lower() not in spellings]:
        raise HardsetError(f"There is no {kind} '{unknown[0]}' here. There is: {', '.join(known) or 'none'}.")
    return list(dict.fromkeys(spellings.get(name) or spellings[name.lower()] for name in names))


def _is_own_page(path: Path) -> bool:
    if not path.is_file() or not path.with_name(ABOUT).exists():
        return False
    with path.open("rb") as stream:
        return GENERATOR.encode() in stream.read(500)
