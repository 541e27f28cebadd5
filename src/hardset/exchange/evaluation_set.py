"""What systems are evaluated on: sources with their references, categories and documents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Literal

import numpy as np

from hardset.difficulty.registry import DimensionDescription, describe_dimensions
from hardset.errors import HardsetError, readable
from hardset.exchange.forms import Data, are_paths, read_input
from hardset.exchange.labels import category_spellings, read_labels
from hardset.exchange.sources import Sources
from hardset.exchange.suites import open_suite, sources_of
from hardset.exchange.testsets import read_references, read_sources, usable_references
from hardset.progress import log
from hardset.records import ALL, CONTROL, PARTNER
from hardset.stats.arrays import Indices
from hardset.storage.hashes import digest
from hardset.suite.storage import Suite
from hardset.text.identification import in_script, sample_of
from hardset.text.languages import Language, Pair, get_pair


@dataclass(frozen=True)
class EvaluationSet:
    """A test set, whether it came from a suite, a file or memory."""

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
    suite: Suite | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """What results call the test set. It is no path, since results get shared."""
        return readable(Path(self.sources.name).resolve().name)

    @property
    def has_paired_control(self) -> bool:
        """Whether the control was drawn from the hard items' articles, and those are the clusters."""
        items = self.suite.items if self.suite is not None and self.grouped_by == "article" else []
        return any(PARTNER in item.evidence for item in items)

    def members_among(self, sources: Indices) -> dict[str, Indices]:
        """For each category that has any, the places of its items within `sources`."""
        within = np.full(len(self.sources), -1)
        within[sources] = np.arange(len(sources))
        found = {name: np.unique(within[places]) for name, places in self.categories.items()}
        return {name: members[members >= 0] for name, members in found.items() if (members >= 0).any()}

    def dimensions(self) -> dict[str, DimensionDescription]:
        """Describe the built-in dimensions, and those of a user's that the suite was built with."""
        manifest = self.suite.manifest if self.suite is not None else None
        return describe_dimensions(manifest.categories if manifest else None)


def load_evaluation_set(
    given: Suite | Data,
    pair: str | None = None,
    references: Data = (),
    categories: Data = None,
    documents: Data = None,
    encoding: str = "utf-8",
) -> EvaluationSet:
    """Read a suite or plain sources. `categories` and `documents` take the place of the sources' own columns."""
    suite, languages = None, get_pair(pair) if pair else None
    if isinstance(given, Suite) or (isinstance(given, str | os.PathLike) and Path(given).is_dir()):
        suite, languages = open_suite(given, pair)
        sources, groups = sources_of(suite), [item.title or item.page_id for item in suite.items]
        members = _suite_categories(suite, sources)
    else:
        sources = read_sources(given, encoding, languages).without_canary()
        languages = languages or sources.pair
        members = _members([[label] for label in sources.categories if categories is None], sources, {})
        groups = [name.strip() for name in sources.documents] or [""] * len(sources)
    texts, streams = sources.references, _streams(references, len(sources))
    if streams and suite is not None and any(texts):
        log.info("Using --reference in place of the suite's own references.")
        texts = []
    for stream in streams:
        added = read_references(read_input(stream, encoding, "the references"), sources, languages)
        texts = [[*old, *new] for old, new in zip_longest(texts, added, fillvalue=())]
    if categories is not None:
        members |= _members(read_labels(categories, "category", sources, encoding), sources, members)
    if documents is not None:
        groups = [" ".join(labels) for labels in read_labels(documents, "document", sources, encoding)]
    everything = np.setdiff1d(np.arange(len(sources)), members.get(CONTROL, []))
    numbers: dict[str | int, int] = {}
    return EvaluationSet(
        sources,
        list(map(usable_references, texts)) or [[] for _ in sources.ids],
        languages,
        {ALL: everything} | {name: np.array(places) for name, places in members.items()},
        np.array([numbers.setdefault(group or place, len(numbers)) for place, group in enumerate(groups)]),
        digest(sources.ids, sources.texts, list(filter(any, zip_longest(*texts, fillvalue="")))),
        None if not any(groups) else "article" if suite is not None and documents is None else "document",
        suite,
    )


def _streams(references: Data, sources: int) -> list[Data]:
    """Several files are several sets of references. So are several lists as long as the sources, as in sacrebleu."""
    if not isinstance(references, list | tuple):
        return [] if references is None else [references]
    are_whole = all(isinstance(entry, list | tuple) and len(entry) == sources for entry in references)
    return list(references) if are_whole or are_paths(references) else [references]


def _suite_categories(suite: Suite, sources: Sources) -> dict[str, list[int]]:
    # `all` means every item, and a suite that uses the word as a label cannot be changed.
    labels = [[f"{ALL} (label)" if item.category.lower() == ALL else item.category, item.half] for item in suite.items]
    members = _members(labels, sources, {})
    for name, dimension in describe_dimensions().items():
        # Items written by hand may not say which half of a dimension they are in.
        if dimension.halves and name in members and members.keys().isdisjoint(dimension.halves):
            middle = median(len(sources.texts[place]) for place in members[name])
            low = [place for place in members[name] if len(sources.texts[place]) <= middle]
            members |= dict(zip(dimension.halves, (low, sorted({*members[name]} - {*low})), strict=True))
    return members


def _members(labels: list[list[str]], sources: Sources, taken: dict[str, list[int]]) -> dict[str, list[int]]:
    """The places of each category's items, from each source's labels."""
    spellings = category_spellings(label for row in labels for label in row)
    reserved = {name.casefold() for name in (ALL, *taken)}
    members: dict[str, list[int]] = {}
    for place, row in enumerate(labels):
        for name in filter(None, dict.fromkeys(map(spellings.__getitem__, row))):
            if name.casefold() in reserved:
                raise HardsetError(
                    f"{sources.name}, item {sources.ids[place]}: the category '{name}' is taken. Rename it."
                )
            members.setdefault(name, []).append(place)
    return members


def require_language(language: Language, texts: Sequence[str], named: str, role: str) -> None:
    """Refuse the texts `named` unless they are in the script of `language`, which is the pair's `role`."""
    if not in_script(language, sample_of(texts), share=0.2):
        raise HardsetError(f"{named}: not written in {language.name}, {role}. Check --pair.")
