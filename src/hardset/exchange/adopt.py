"""`hardset adopt`: a suite from sources that exist already, as plain text or a table."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from hardset import __version__
from hardset.checks.listed import listed_check
from hardset.checks.references import is_written_in, require_translations
from hardset.difficulty.registry import CATEGORIES, dimensions_of_halves
from hardset.errors import HardsetError, readable
from hardset.exchange.adoptable import read_adoptable
from hardset.exchange.delivery import one_line, only_name
from hardset.exchange.forms import Data, InputFile
from hardset.exchange.headerless import sources_table
from hardset.exchange.headings import KNOWN, reference_columns, references_in, standard_names
from hardset.exchange.labels import category_spellings
from hardset.exchange.sources import CANARY
from hardset.exchange.testsets import usable_references
from hardset.options import checking
from hardset.progress import log
from hardset.records import ALL, Item, WordEntry
from hardset.storage.hashes import describe_files, digest, item_id
from hardset.storage.paths import StrPath, as_path, optional_path
from hardset.storage.tables import InputTable, printable
from hardset.suite.card import licence_text
from hardset.suite.manifest import Manifest
from hardset.suite.storage import Suite, check_destination, item_of, store_suite
from hardset.text.languages import Pair, get_pair
from hardset.text.words import length, length_unit

UNLABELLED = "general"


@checking("pair", "name", "licence", "suite", "encoding")
def adopt(
    table: Data,
    *,
    pair: str,
    output: StrPath | None = None,
    name: str | None = None,
    licence: str = "",
    suite: str | None = None,
    root: StrPath = "suites",
    encoding: str = "utf-8",
) -> Suite:
    """Store existing sentences as a suite, in their order.

    Args:
        table: A TSV, CSV, XLSX or JSONL file, a DataFrame or a list of dicts, with `source` and perhaps `category`,
            `id`, `reference`, `focus`, `reason`, `accept` and `reject`. A text file with a source a line, a list of
            strings or a `Suite` serves too, and so do a TMX or XLIFF file, WMT's JSONL, a `txt-ts` folder, and a
            name such as `wmt23:zh-en`.
        pair: The source and target language, such as `en-zh`.
        output: The suite's folder. By default it is the next version under `root`.
        name: The suite's name. By default it is that of the file, with the pair.
        licence: The terms, and whom to credit. A `Suite` keeps its own unless you state others.
        suite: The one test suite to take out of a `txt-ts` folder, such as `ami_idioms`.
        root: The folder that holds suites by name and version.
        encoding: The encoding of a text file.

    Returns:
        The stored suite.
    """
    languages, destination, is_path = get_pair(pair), optional_path(output), isinstance(table, str | os.PathLike)
    if name is not None and (Path(name).name != name or name.startswith(".") or not name):
        raise HardsetError(f"--name {printable(name)}: a name is also a folder's. Use letters, digits and dashes.")
    check_destination(destination)
    if isinstance(table, Suite):
        licence, table = licence or licence_text(table.manifest, table.items), list(map(asdict, table))
    file = read_adoptable(table, languages, suite, encoding)
    path, items = file.path, list(_items(file, languages))
    if not items:
        raise HardsetError(f"{path}: no rows with a source. Give one source a row.")
    sources = [item.source for item in items]
    if not is_written_in(languages.source, sources):
        raise HardsetError(f"{path}: the sources are not in {languages.source.name}. Check --pair and the headings.")
    require_translations(str(path), sources, [item.references for item in items], languages)
    items = [replace(item, length=length(languages.source, item.source)) for item in items]
    repeats = len(items) - len({item.source for item in items})
    stem = readable(suite or only_name(path)).replace(":", "-") if is_path else "adopted"
    about = {
        "name": name or (stem if stem.endswith(str(languages)) else f"{stem}-{languages}"),
        "pair": str(languages),
        "hardset": __version__,
        "inputs": {"table": describe_files([path] if is_path and path.is_file() else [])},
        "licence": licence,
        "length_unit": length_unit(languages.source),
        "categories": {label: {"items": count} for label, count in Counter(item.category for item in items).items()},
        "notes": [f"Items that repeat an earlier item's source: {repeats}."] if repeats else [],
    }
    stored, written = store_suite(Manifest.model_validate(about), items, [], destination, as_path(root))
    if not written:
        log.info("%s already holds this content, so nothing was written.", stored.path)
    return stored


def _items(file: InputFile, pair: Pair) -> Iterator[Item]:
    path, has_records = file.path, file.form in ("jsonl", "memory")
    table = file.table(["source"], pair) or _headerless(file, pair)
    label_column, columns = table.first_of("category", "label"), reference_columns(table)
    rows = [(line, row) for line, row in table.rows if not table.text(line, row, "source").startswith(CANARY)]
    spellings = category_spellings(table.text(line, row, label_column) for line, row in rows)
    seen: Counter[str] = Counter()
    ids: dict[str, str] = {}
    halves = dimensions_of_halves()
    for line, row in rows:
        place = table.place(line)
        for column in filter(table.columns.__contains__, ("id", "source", label_column or "")):
            if column and not table.text(line, row, column).strip():
                raise HardsetError(f"{path}, {place}: the {column} is blank. Fill it in, or remove the row.")
        # Only JSONL and Python can say that a line break is meant.
        tidied = str if has_records else one_line
        source, label = tidied(table.text(line, row, "source")), spellings[table.text(line, row, label_column)]
        label = label.lower() if label.lower() in (ALL, *CATEGORIES, *halves) else label or UNLABELLED
        if label == ALL:
            raise HardsetError(f"{path}, {place}: the category '{ALL}' means every item. Rename it.")
        name = table.text(line, row, "id") or (
            "h" + digest(source, seen[source])[:15] if seen[source] else item_id(source)
        )
        seen[source] += 1
        if (earlier := ids.setdefault(name, place)) != place:
            raise HardsetError(f"{path}, {place}: the id '{printable(name)}' is also in {earlier}. Give each its own.")
        references = map(tidied, usable_references(references_in(table, line, row, columns)))
        record = (row if has_records else {"url": row.get("url")}) | {
            "id": name,
            "source": source,
            "title": row.get("title") or row.get("document"),
            "references": list(dict.fromkeys(references)),
        }
        category = {"category": halves[label], "half": label} if label in halves else {"category": label}
        yield _with_check(item_of(record | category, f"{path}, {place}"), table, line, row, pair)


def _headerless(file: InputFile, pair: Pair) -> InputTable:
    """Read plain text as `evaluate` does. No count of outputs would show here that a heading was taken for a source."""
    table = sources_table(file)
    for line, row in table.rows[:1]:
        if KNOWN.intersection(standard_names([(first := table.text(line, row, "source").strip()).lower()], pair)):
            raise HardsetError(
                f"{file.path}, {table.place(line)}: '{first}' may be a heading or a source. Remove the line, or save "
                "the file as .csv or .tsv with the heading `source`."
            )
    return table


def _with_check(item: Item, table: InputTable, line: int, row: dict[str, Any], pair: Pair) -> Item:
    """With the row's `focus` and `reason`, and its lists `accept` and `reject`."""
    where = f"{table.path}, {table.place(line)}"
    if focus := table.text(line, row, "focus").strip():
        times, start = item.source.count(focus), item.source.find(focus)
        found = [(start, start + len(focus))] * (times == 1)
        if times > 1 and pair.source.spaced:  # the focus "pitch" is no less clear for a "pitcher" beside it
            found = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(focus)}(?!\w)", item.source)]
        if len(found) != 1:
            raise HardsetError(
                f"{where}: the focus '{printable(focus)}' occurs {times} times in the source, and must occur "
                "once. Copy it as it is written, with enough of its neighbours to tell which one is meant."
            )
        summary = ": ".join(filter(None, (focus, table.text(line, row, "reason").strip())))
        item = replace(item, evidence=item.evidence | {"summary": summary, "spans": found})
    accept, reject = (
        [form for cell in references_in(table, line, row, [name]) for form in cell.split("|") if form.strip()]
        for name in ("accept", "reject")
    )
    if not accept and not reject:
        return item
    try:
        check = listed_check(item, accept, reject, pair, lexicon=_lexicon_entries(pair))
    except HardsetError as error:
        raise HardsetError(f"{where}: {error}") from None
    return replace(item, checks=item.checks | {pair.target.code: check})


def _lexicon_entries(pair: Pair) -> Mapping[str, WordEntry] | None:
    """A shipped lexicon shows which listed forms can also translate another word of the source."""
    from hardset.lexicon.making import shipped_lexicon

    return lexicon.entries if (lexicon := shipped_lexicon(pair)) else None
