"""What `adopt` takes besides tables, turned into a table: memories, and the test sets that WMT publishes."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.exchange.formats.wmt_folders import read_test_set
from hardset.exchange.forms import Data, InputFile, read_input
from hardset.exchange.named_test_sets import read_named_test_set
from hardset.exchange.sources import Sources
from hardset.exchange.testsets import read_memory
from hardset.exchange.wmt_test_sets import read_wmt_test_set
from hardset.storage.tables import printable
from hardset.text.languages import Pair
from hardset.wording import counted

GENERAL = "general"
"""What WMT calls the lines that are in no test suite."""
_SUITE_IN_ID = re.compile(r"(tsuite_[a-z]+-[a-z]+_)(?:(.+?)_\1|([^_]+)_)")
"""The documents of 2024 are named like `tsuite_en-is_ami_idioms_tsuite_en-is_ami_idioms_001`."""


def read_adoptable(given: Data, pair: Pair, suite: str | None, encoding: str) -> InputFile:
    """Return a table as it is, and anything else as records. `suite` names the part to take of a `txt-ts` folder."""
    if isinstance(given, str | os.PathLike) and Path(given).is_dir():
        return _from_folder(Path(given), pair, suite, encoding)
    found = read_named_test_set(given, pair) or read_input(given, encoding, "the table")
    if isinstance(found, InputFile):
        if found.form == "archive":
            return _from_folder(found.path, pair, suite, encoding)
        found = read_wmt_test_set(found, pair) or read_memory(found, pair) or found
    if suite is not None:
        raise HardsetError("--suite takes a test suite out of a txt-ts folder. Name that folder, or leave it out.")
    return found if isinstance(found, InputFile) else InputFile(Path(found.name), "memory", objects=_records(found))


def _from_folder(path: Path, pair: Pair, suite: str | None, encoding: str) -> InputFile:
    return InputFile(path, "memory", objects=_of_suite(_records(read_test_set(path, pair, encoding)), suite, path))


def _records(sources: Sources) -> list[dict[str, Any]]:
    """A line without an id of its own gets its number. WMT's files have blank lines, which are no items."""
    return [
        {
            "id": sources.ids[place] or str(place + 1),
            "source": text,
            "references": sources.references[place] if sources.references else [],
            "category": (sources.categories and sources.categories[place]) or GENERAL,
            "document": sources.documents[place] if sources.documents else "",
        }
        for place, text in enumerate(sources.texts)
        if text.strip()
    ]


def _of_suite(records: list[dict[str, Any]], wanted: str | None, folder: object) -> list[dict[str, Any]]:
    """A test suite's name is its category, and the general lines have their domains."""
    suites = []
    for record in records:
        found = _SUITE_IN_ID.match(record["document"])
        suites.append(found[2] or found[3] if found else GENERAL)
        record["category"] = suites[-1] if found else record["category"]
    if wanted is None:
        return records
    chosen = [
        record
        for record, suite in zip(records, suites, strict=True)
        if wanted.casefold() in (suite.casefold(), record["category"].casefold())
    ]
    if chosen:
        return chosen
    if not any(record["document"] for record in records):
        raise HardsetError(
            f"{folder}: has no documents/ to say which lines are whose, as in 2023. Adopt a table of the suite's "
            "sources, and import this folder into that."
        )
    names = ", ".join(f"{printable(name)} ({counted(count, 'line')})" for name, count in Counter(suites).items())
    raise HardsetError(f"{folder}: holds no suite '{printable(wanted)}' for this pair. Use one of {names}.")
