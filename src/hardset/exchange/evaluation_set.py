"""What an evaluation runs on: sources, references, categories and clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Literal

import numpy as np

from hardset.checks.misalignment import misalignment_notes
from hardset.checks.references import require_translations
from hardset.errors import HardsetError
from hardset.exchange.labels import category_spellings, read_labels
from hardset.exchange.sources import Sources
from hardset.exchange.testsets import read_references, read_sources, usable_references
from hardset.progress import log
from hardset.records import ALL, CONTROL, Item
from hardset.stats.arrays import Indices
from hardset.storage.hashes import digest
from hardset.text.identification import in_script, likeliest_language, sample_of
from hardset.text.languages import UNKNOWN, Language, Pair, get_pair


@dataclass
class EvaluationSet:
    sources: Sources
    references: list[list[str]]
    """For each source; empty where it has none."""
    pair: Pair | None
    categories: dict[str, Indices]
    clusters: Indices
    """Sources from one article or document share a number, and are resampled together."""
    identity: str
    grouped_by: Literal["article", "document"] | None = None
    """Where the clusters come from. None means that no labels were given, and each source has its own number."""

    def members_among(self, sources: Indices) -> dict[str, Indices]:
        """For each category that has any, the places of its items within `sources`."""
        found = {name: np.flatnonzero(np.isin(sources, places)) for name, places in self.categories.items()}
        return {name: members for name, members in found.items() if len(members)}


def load_evaluation_set(
    path: Path,
    pair: str | None,
    references: Sequence[Path],
    categories: Path | None,
    documents: Path | None,
    encoding: str,
) -> EvaluationSet:
    """Read a suite or a file of sources. `categories` and `documents` take the place of a file's own columns."""
    languages = get_pair(pair) if pair else None
    if path.is_dir():
        from hardset.exchange.suites import open_suite, sources_of

        suite, languages = open_suite(path, pair)
        sources = sources_of(suite)
        if references and any(sources.references):
            log.info("Using --reference in place of the suite's own references.")
            sources.references = []
        # `all` means every item, and a suite that uses the word as a label cannot be changed.
        labels = [
            [f"{ALL} (label)" if item.category.lower() == ALL else item.category, item.half] for item in suite.items
        ]
        members = _with_halves(_members(path, labels, sources, {}), suite.items)
        groups = [item.title or item.page_id for item in suite.items]
    else:
        sources = read_sources(path, encoding, languages).without_canary()
        members = {} if categories else _members(path, [[label] for label in sources.categories], sources, {})
        groups = [name.strip() for name in sources.documents] or [""] * len(sources)
    texts = sources.references or [[] for _ in sources.ids]
    for reference in references:
        texts = [
            [*old, *new] for old, new in zip(texts, _references(reference, sources, encoding, languages), strict=True)
        ]
    if categories:
        members |= _members(categories, read_labels(categories, "category", sources, encoding), sources, members)
    if documents:
        groups = [" ".join(labels) for labels in read_labels(documents, "document", sources, encoding)]
    everything = np.setdiff1d(np.arange(len(sources)), members.get(CONTROL, []))
    numbers: dict[str | int, int] = {}
    return EvaluationSet(
        sources,
        list(map(usable_references, texts)),
        languages,
        {ALL: everything} | {name: np.array(places) for name, places in members.items()},
        np.array([numbers.setdefault(group or place, len(numbers)) for place, group in enumerate(groups)]),
        digest(sources.ids, sources.texts, list(filter(any, zip_longest(*texts, fillvalue="")))),
        None if not any(groups) else "article" if path.is_dir() and not documents else "document",
    )


def _references(path: Path, sources: Sources, encoding: str, pair: Pair | None) -> list[list[str]]:
    references = read_references(path, sources, encoding, pair)
    require_translations(str(path), sources.texts, list(map(usable_references, references)), pair)
    for note in misalignment_notes(str(path), sources.texts, [row[0] if row else None for row in references]):
        log.warning(note)
    return references


def _with_halves(members: dict[str, list[int]], items: Sequence[Item]) -> dict[str, list[int]]:
    """Items written by hand may not say which half of `length` they are in."""
    if "length" not in members or "short" in members or "long" in members:
        return members
    middle = median(len(items[place].source) for place in members["length"])
    short = [place for place in members["length"] if len(items[place].source) <= middle]
    return members | {"short": short, "long": sorted(set(members["length"]) - set(short))}


def _members(
    path: Path, labels: list[list[str]], sources: Sources, taken: dict[str, list[int]]
) -> dict[str, list[int]]:
    """The places of each category's items, from the labels that `path` gives each source."""
    spellings = category_spellings(label for row in labels for label in row)
    reserved = {name.casefold() for name in (ALL, *taken)}
    members: dict[str, list[int]] = {}
    for place, row in enumerate(labels):
        for name in filter(None, dict.fromkeys(map(spellings.__getitem__, row))):
            if name.casefold() in reserved:
                raise HardsetError(f"{path}: the category '{name}' of item {sources.ids[place]} is taken. Rename it.")
            members.setdefault(name, []).append(place)
    return members


def languages_of(test_set: EvaluationSet, translations: Sequence[str], named: str) -> tuple[Pair, bool]:
    """The pair, and whether it had to be guessed. A wrong target would silently pick the wrong tokeniser."""
    if not test_set.pair:
        source, target = (likeliest_language(texts) for texts in (test_set.sources.texts, translations))
        if translations and not target:
            raise HardsetError(f"The language of {named} is not clear. Name it with --pair, such as --pair en-zh.")
        return Pair(source or UNKNOWN, target or UNKNOWN), True
    if any(test_set.references):  # outputs in the wrong language are a result, not a mistake
        require_language(test_set.pair.target, translations, named, f"the target of {test_set.pair}")
    return test_set.pair, False


def require_language(language: Language, texts: Sequence[str], named: str, role: str) -> None:
    if not in_script(language, sample_of(texts), share=0.2):
        raise HardsetError(f"{named}: not written in {language.name}, {role}. Check --pair.")
