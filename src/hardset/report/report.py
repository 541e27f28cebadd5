"""`hardset report`: render stored results, or a suite, without scoring anything."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from hardset.errors import HardsetError
from hardset.report.document import Document
from hardset.report.latex import to_latex
from hardset.report.listing import listing_of, suite_listing
from hardset.report.markdown import to_markdown
from hardset.report.notebook import Results
from hardset.report.outline import outline
from hardset.report.storage import ABOUT, PAGE, read_results, write_results
from hardset.report.view import View
from hardset.report.webpage import GENERATOR, Listing, to_page
from hardset.results import Evaluation
from hardset.storage.paths import StrPath
from hardset.storage.writing import is_taken, new_folder, replacing, taken_error

Format = Literal["html", "markdown", "latex"]
_SUFFIXES: dict[str, Format] = {".html": "html", ".htm": "html", ".md": "markdown", ".tex": "latex"}


def store_results(evaluation: Evaluation, folder: Path, overwrite: bool) -> None:
    """With their page."""
    view = View(evaluation)
    write_results(evaluation, to_page(outline(view), listing_of(view)), folder, overwrite)


def load_results(results: StrPath) -> Evaluation:
    """What `evaluate` returned, read from the folder that it wrote."""
    return Results(**vars(read_results(Path(results))))


def make_report(
    results: StrPath | Evaluation,
    output: StrPath | None = None,
    *,
    format: Format | None = None,
    metrics: Sequence[str] = (),
    categories: Sequence[str] = (),
    figures: StrPath | None = None,
    overwrite: bool = False,
) -> Path | str:
    """Render results or a suite, and return the file written. `figures` is a folder for SVG and PDF files.

    Without `output`, Markdown and LaTeX are returned as text, and a page goes to `report.html` in the results' folder
    (a suite is never changed, so its page goes to the current one). A page has every metric and category unless
    some are named; the other formats and the figures have the category `all`.
    """
    format = format or _format_of(output)
    if format not in _SUFFIXES.values():
        raise HardsetError(f"There is no format '{format}'. Use html, markdown or latex.")
    if format == "html" and not output and isinstance(results, Evaluation):
        raise HardsetError("A page of results that are in memory needs an `output`, such as 'report.html'.")
    whole, listing, home = _open(results, with_items=format == "html")
    metrics = _chosen("metric", metrics, whole.metrics) or whole.metrics
    categories = _chosen("category", categories, whole.categories)
    printed = whole.only(metrics, categories or whole.categories[:1])
    if figures:
        from hardset.report.figures import draw_figures

        with new_folder(Path(figures), overwrite) as draft:
            draw_figures(printed, draft)
    if format == "html":
        page = to_page(whole.only(metrics, categories or whole.categories), listing)
        # The page in a results folder is made from that folder alone, so replacing it loses nothing.
        return _write(Path(output or home), page, overwrite or (not output and _is_own_page(home)))
    text = (to_markdown if format == "markdown" else to_latex)(printed)
    return _write(Path(output), text.encode(errors="replace"), overwrite) if output else text


def _format_of(output: StrPath | None) -> Format:
    if not output:
        return "html"
    if format := _SUFFIXES.get(Path(output).suffix.lower()):
        return format
    raise HardsetError(f"{output}: the name does not tell the format. End it in .html, .md or .tex, or pass --format.")


def _open(results: StrPath | Evaluation, with_items: bool) -> tuple[Document, Listing, Path]:
    """The document, its items, and where its page goes by default."""
    if isinstance(results, Evaluation):
        view = View(results)
        return outline(view), listing_of(view), Path(PAGE)
    folder = Path(results)
    if not (folder / ABOUT).exists() and (folder / "items.jsonl").exists():
        return _open_suite(folder)
    evaluation = read_results(folder, skip=["segments"] if with_items else ["segments", "items", "outputs"])
    try:
        view = View(evaluation)
        return outline(view), listing_of(view), folder / PAGE
    except (LookupError, TypeError, ValueError) as error:
        raise HardsetError(
            f"{folder}: its files do not agree with each other ({error}). Restore them, or evaluate again."
        ) from None


def _open_suite(folder: Path) -> tuple[Document, Listing, Path]:
    from hardset.report.suite_outline import suite_outline
    from hardset.suite.storage import read_suite

    suite = read_suite(folder)
    if not suite.items:
        raise HardsetError(f"{folder}: the suite has no items. Build it again.")
    name = [suite.manifest["name"], suite.manifest["version"]] if suite.manifest else [folder.resolve().name]
    listing = suite_listing(suite.items, suite.manifest.get("pair", "und-und"))
    home = Path(Path(f"{'-'.join(name)}.html").name)
    return suite_outline(" ".join(name), suite.manifest, suite.items), listing, home


def _chosen(kind: str, asked: Sequence[str], known: Sequence[str]) -> list[str]:
    names = [asked] if isinstance(asked, str) else asked
    spellings = {name.lower(): name for name in known} | {name: name for name in known}
    if unknown := [name for name in names if name not in spellings and name.lower() not in spellings]:
        raise HardsetError(f"There is no {kind} '{unknown[0]}' here. There is: {', '.join(known) or 'none'}.")
    return list(dict.fromkeys(spellings.get(name) or spellings[name.lower()] for name in names))


def _is_own_page(path: Path) -> bool:
    if not path.is_file() or not path.with_name(ABOUT).exists():
        return False
    with path.open("rb") as stream:
        return GENERATOR in stream.read(500)


def _write(path: Path, content: bytes, overwrite: bool) -> Path:
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return path
    if path.is_file() and is_taken(path) and not overwrite:
        raise taken_error(path)
    with replacing(path) as draft:
        draft.write_bytes(content)
    return path
