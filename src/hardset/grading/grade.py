"""`hardset grade`: people or a model say which renderings of each item's focus are right."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hardset.errors import HardsetError, require_extra
from hardset.evaluation.provenance import own_judge_notes
from hardset.exchange.forms import Data
from hardset.exchange.glossaries import read_glossary
from hardset.exchange.suites import is_given, open_suite, sources_of
from hardset.grading.finishing import finish
from hardset.grading.importing import import_verdicts
from hardset.grading.labels import ask_judge
from hardset.grading.outputs import PooledOutputs, pool_outputs
from hardset.grading.questions import open_encoder, prepare_questions
from hardset.grading.session import GradingRequest, GradingSession
from hardset.grading.sheets import is_unfilled_export, write_sheet
from hardset.grading.state import Gradebook, GradingStatus
from hardset.judging.access import JudgeAccess, JudgeBackend
from hardset.judging.judge import Judge
from hardset.options import checking
from hardset.progress import log
from hardset.records import Item
from hardset.review.review import checked_destination
from hardset.review.reviewers import reviewer_name
from hardset.review.server import PageServer, Port
from hardset.storage.paths import StrPath, as_name, as_path
from hardset.storage.remote import check_earlier_output, check_output_file
from hardset.storage.writing import check_outside_suites
from hardset.suite.meanings import item_explainer
from hardset.suite.storage import Suite, as_suite, require_manifest


def table_path(file: StrPath, overwrite: bool) -> Path:
    """Return the path of an export, and refuse one that cannot take a table of renderings."""
    if (path := as_path(file)).suffix.lower() not in (".tsv", ".xlsx"):
        raise HardsetError(f"{path}: the name of an export ends in .tsv or .xlsx. Rename it.")
    check_output_file(path)
    check_earlier_output(path, overwrite, is_unfilled_export)
    return path


class Grading:
    """A suite with the located renderings of some systems, as `grade` returns it.

    It stores nothing of its own: verdicts are in the graders' journals, and checks in the version that it finishes.
    """

    def __init__(self, suite: Suite, book: Gradebook, outputs: PooledOutputs, encoding: str) -> None:
        self._suite, self._book, self._outputs, self._encoding = suite, book, outputs, encoding

    def status(self) -> GradingStatus:
        """Return the counters with all graders merged, their agreement, and the renderings that they dispute."""
        return self._book.status()

    @checking("model", "url", "backend", "api_key_env")
    def judge(
        self, model: str, *, url: str | None = None, backend: JudgeBackend | None = None, api_key_env: str | None = None
    ) -> int:
        """Let a language model decide the renderings that no person, reference or glossary has decided.

        Its verdicts are saved under its name, and replace those of an earlier model. Any person's verdict overrides
        them, and the page offers a random 50 for audit.

        Args:
            model: The name that the server knows it by, or else its name on the hub or its folder.
            url: The address of a server that speaks OpenAI's protocol.
            backend: What runs the model. The default is `openai` with a `url`, and otherwise `transformers`.
            api_key_env: The variable that holds the server's key.

        Returns:
            How many verdicts were new.
        """
        judge, book = Judge(model, JudgeAccess(url, backend, api_key_env)), self._book
        own_judge_notes([judge.name], self._outputs.runs)
        book.record_labels([])  # a folder that cannot be written should show before any request is paid for
        book.record_labels(judgements := ask_judge(judge, book.questions, book.merged(), book.pair))
        return len(judgements)

    def export(
        self, file: StrPath, *, reviewer: str | None = None, overwrite: bool = False, audit: bool = False
    ) -> int:
        """Write a row for each distinct rendering, in which `verdict` is to be filled in.

        Args:
            file: A name that ends in `.tsv` or `.xlsx`.
            reviewer: Whose earlier verdicts are filled in. The default is the user's login.
            overwrite: Whether to replace a file with other content.
            audit: Whether to write only the random sample of a model's verdicts, with those verdicts left out.

        Returns:
            How many rows have no verdict yet.
        """
        return write_sheet(table_path(file, overwrite), self._book, reviewer_name(reviewer), overwrite, audit)

    def import_verdicts(self, given: Data, *, reviewer: str | None = None, overwrite: bool = False) -> dict[str, int]:
        """Save verdicts in the graders' journals. If one is refused, none is saved.

        Args:
            given: One or more files, each a filled-in export or a journal; or a DataFrame or a list of dicts with
                `id`, `rendering` and `verdict`.
            reviewer: Whose verdicts they are. The default is whom a workbook or journal names, or else the login.
            overwrite: Whether a verdict may replace one of the same grader's that the file did not show.

        Returns:
            How many verdicts were new, for each grader.
        """
        are_files = isinstance(given, list | tuple) and not any(isinstance(entry, Mapping) for entry in given)
        inputs = list(map(as_path, given)) if are_files else [given]
        return import_verdicts(self._book, inputs, reviewer, overwrite, self._encoding)

    def finish(self, output: StrPath | None = None) -> Suite:
        """Write and return the suite's next version, whose checks hold the merged verdicts.

        It goes to `output`, or else beside the suite. The log says how many outputs remain undecided.
        """
        finished, notes = self.finish_with_notes(output)
        for note in notes:
            log.info(note)
        return finished

    def finish_with_notes(self, output: StrPath | None = None) -> tuple[Suite, list[str]]:
        """Do as `finish` does, but return the lines that it would log."""
        destination = checked_destination(self._suite, output)
        return finish(self._suite, self._book, destination, self._outputs.evaluate_arguments)

    @checking("port")
    def server(
        self, *, reviewer: str | None = None, port: Port | None = None, output: StrPath | None = None
    ) -> PageServer:
        """Open the grading page.

        Args:
            reviewer: Who grades. The default is the user's login.
            port: Where to listen. The default is 8642, or any port that is free.
            output: Where the version goes that is finished from the page.

        Returns:
            A server that listens at its `url`. Call its `serve_forever()`.
        """
        manifest, book = require_manifest(self._suite), self._book
        destination = checked_destination(self._suite, output)
        session = GradingSession(book, reviewer_name(reviewer), item_explainer(manifest, self._suite.items))
        about = {
            "suite": f"{manifest.name} {manifest.version}",
            "content_hash": manifest.content_hash,
            "languages": [side.code for side in book.pair],
            "reviewer": session.reviewer,
            "folder": str(book.journals.folder),
        }
        routes = session.routes(lambda: self.finish_with_notes(destination)[1])
        return PageServer(Path(__file__).with_name("page"), GradingRequest, routes, about, port)


@checking("pair", "categories", "encoding")
def grade(
    suite: StrPath | Suite,
    systems: Data,
    *,
    pair: str | None = None,
    categories: str | Sequence[str] = (),
    glossary: Data = None,
    decisions: StrPath | None = None,
    encoder: StrPath | None = None,
    encoding: str = "utf-8",
) -> Grading:
    """Find what the systems wrote for each item's focus, so that each distinct rendering can be graded once.

    Args:
        suite: A suite or its folder. Outputs that its checks already decide are not asked about.
        systems: Runs, files, `name=path` or folders of files; or a dict of systems, each in a form that `evaluate`
            takes. Missing outputs are passed over.
        pair: The direction, such as `en-de`, if the target language is neither the suite's nor a run's.
        categories: Grade only the items of these.
        glossary: A file or a dict of terms. Those for an item's focus are accepted at the start.
        decisions: The folder of the graders' journals. The default is `gradings/PAIR` beside the suite.
        encoder: The folder or hub name of a multilingual encoder, in place of LaBSE.
        encoding: That of the text files.

    Returns:
        A `Grading`, which serves the page, asks a judge, exports and imports tables, and finishes the next version.
    """
    for module in ("torch", "transformers"):
        require_extra(module, "neural", "Grading")
    suite = as_suite(suite)
    places = _places_to_grade(suite, [categories] if isinstance(categories, str) else categories)
    pooled = pool_outputs(open_suite(suite, pair)[0], systems, pair, encoding)
    languages = pooled.pair
    items = open_suite(suite, str(languages))[0].items  # without another language's references
    folder = as_path(decisions or suite.path.resolve().parent / "gradings" / str(languages)).absolute()
    check_outside_suites(folder)

    terms = read_glossary(glossary, languages, encoding, sources_of(suite)) if is_given(glossary) else None
    model = open_encoder(None if encoder is None else as_name(encoder))
    questions = prepare_questions(
        [items[place] for place in places], [pooled.texts[place] for place in places], languages, terms, model
    )
    return Grading(suite, Gradebook(questions, languages, folder), pooled, encoding)


def _places_to_grade(suite: Suite, categories: Sequence[str]) -> list[int]:
    def labels(item: Item) -> set[str]:
        return {item.category, item.half} - {""}

    require_manifest(suite)
    focused = {place: item for place, item in enumerate(suite.items) if item.focus}
    if not focused:
        raise HardsetError(
            f"{suite.path}: no item has a focus to grade. Build the suite, or adopt a table with the column `focus`."
        )
    known = {label for item in focused.values() for label in labels(item)}
    if unknown := [name for name in categories if name not in known]:
        raise HardsetError(
            f"{suite.path}: no item with a focus is in the category '{unknown[0]}'. Name any of: "
            f"{', '.join(sorted(known))}."
        )
    return [place for place, item in focused.items() if not categories or labels(item) & {*categories}]
