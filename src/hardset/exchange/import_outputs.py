"""`hardset import`: systems' outputs, from what WMT returns to a file a system."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hardset.checks.misalignment import Misalignment, find_misalignment
from hardset.checks.references import is_written_in
from hardset.errors import HardsetError
from hardset.exchange.delivery import ImportRequest
from hardset.exchange.forms import Data
from hardset.exchange.joining import Joined
from hardset.exchange.readers import inputs_of, read_joined
from hardset.exchange.suites import file_names, is_given, open_suite
from hardset.exchange.testsets import read_sources
from hardset.options import Options, checking
from hardset.progress import log
from hardset.records import Item
from hardset.storage.paths import StrPath, as_path
from hardset.storage.tables import printable
from hardset.storage.writing import check_outside_suites, check_writable, json_line, lines_bytes, write_files
from hardset.suite.storage import Suite
from hardset.text.languages import Pair
from hardset.wording import counted


@dataclass(frozen=True)
class ImportOptions(Options):
    """The options of `import_outputs` and `import_references`. The last three are for references alone."""

    pair: str | None = None
    """For outputs in another target language than the suite's."""
    sources: Data = None
    """The lines that plain text files were translated from, in any order."""
    ignore_unknown: bool = False
    """Pass over rows and files that are not the suite's."""
    encoding: str = "utf-8"
    overwrite: bool = False
    systems: Data = ()
    """Outputs that references should not be copies of."""
    replace: bool = False
    """A delivered reference replaces the item's earlier ones."""
    keep_flagged: bool = False
    """Store the references that would be held back."""

    def request(self, suite: Suite, pair: Pair | None, references: bool) -> ImportRequest:
        """Return what the readers are to look for."""
        sources = read_sources(self.sources, self.encoding, pair).without_canary() if is_given(self.sources) else None
        return ImportRequest(suite.items, pair, references, self.encoding, sources)


class SystemCoverage(NamedTuple):
    """How much of the suite a system translated."""

    system: str
    translated: int
    missing: int
    empty: int
    """Among the translated."""
    path: Path | None
    """None for a system that translated none of the items."""


@checking("options")
def import_outputs(
    suite: StrPath | Suite, files: Data, output: StrPath, *, options: ImportOptions | None = None
) -> list[SystemCoverage]:
    """Join systems' translations to a suite, and write each system to `output/SYSTEM.jsonl`, which `evaluate` reads.

    Args:
        suite: A suite or its folder.
        files: One or more files or folders, such as those that WMT returns, or a dict of systems by name. A system
            is a file, a list of strings in the suite's order, a dict by id, or a DataFrame with `target` and with
            `id` or `source`. One that comes without a name is called `translations`.
        output: The folder to write to.
        options: The target language, the sources that plain text follows, and what to do with unknown rows.

    Returns:
        For each system, how many items it `translated`, how many are `missing` or `empty`, and its file's `path`.
    """
    options = options or ImportOptions()
    if is_given(options.systems) or options.replace or options.keep_flagged:
        raise HardsetError("--system, --replace and --keep-flagged are for references. Add --references.")
    found, pair = open_suite(suite, options.pair)
    check_outside_suites(folder := as_path(output))
    if not folder.is_dir():
        check_writable(folder / "SYSTEM.jsonl")
    request = options.request(found, pair, references=False)
    inputs = inputs_of(files, request)
    systems: dict[str, list[str | None]] = {}
    for joined in read_joined(inputs, request, options.ignore_unknown):
        for name, problem, misalignment in misalignments(joined, found.items):
            if misalignment.shift:  # the poorest systems' lengths follow nothing
                log.warning("%s: %s. Check that system's file.", printable(name), problem)
        _collect(joined, systems, len(found.items))
    # In WMT24's files, a system that skipped the test suites has empty lines for them.
    systems = {name: texts if any(texts) else [None] * len(texts) for name, texts in systems.items()}
    if not any(map(any, systems.values())):
        raise HardsetError(
            f"{inputs[0][1].path}: has the suite's sources, but no system's translations of them. "
            "Name the file that came back; for references, add --references."
        )
    paths = {system: folder / name for system, name in file_names(systems, ".jsonl").items()}
    coverage, content = [], {}
    for name, texts in sorted(systems.items()):
        there = [text for text in texts if text is not None]
        if pair and there and not is_written_in(pair.target, there):
            log.warning("%s does not seem to be in %s.", printable(name), pair.target.name)
        if there:
            records = ({"id": item.id, "samples": [text]} for item, text in zip(found.items, texts, strict=True))
            content[paths[name]] = lines_bytes(map(json_line, records))
        empty = sum(not text.strip() for text in there)
        coverage.append(
            SystemCoverage(name, len(there), len(texts) - len(there), empty, paths[name] if there else None)
        )
    write_files(content, options.overwrite)
    return coverage


def misalignments(joined: Joined, items: Sequence[Item]) -> Iterator[tuple[str, str, Misalignment]]:
    """Yield each column that seems out of step, and a sentence on where. A file joined by order alone is refused."""
    places, rows = list(joined.rows), list(joined.rows.values())
    sources = [items[place].source for place in places]
    for name in dict.fromkeys(name for row in rows for name in row.texts):
        if found := find_misalignment(sources, [row.texts.get(name) for row in rows]):
            problem = f"{joined.where(places[found.first])} to {rows[found.last].place}: {found}"
            if joined.delivery.by_order:
                raise HardsetError(
                    f"{problem}. Give a line for each item in the order of items.jsonl, or name the file that was "
                    "translated with --sources."
                )
            yield name, problem, found


def _collect(joined: Joined, systems: dict[str, list[str | None]], size: int) -> None:
    """A system may come in parts."""
    if joined.foreign:
        log.info(
            "%s: passed over %s not the suite's.",
            joined.delivery.path,
            counted(joined.foreign, "row that is", "rows that are"),
        )
    for place, row in joined.rows.items():
        for name, text in row.texts.items():
            if name not in systems:
                systems[name] = [None] * size
            if text is not None and systems[name][place] not in (None, text):
                raise HardsetError(
                    f"{joined.where(place)}: '{printable(name)}' has another translation of this item in an earlier "
                    "file. Rename one file, or name one direction with --pair."
                )
            if text is not None:
                systems[name][place] = text
