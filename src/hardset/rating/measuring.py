"""Measure given texts by each dimension, and find the lexicon that some dimensions read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import InstanceOf

from hardset.compute.cache import remembered_digest
from hardset.compute.engines import batched
from hardset.difficulty.constructions import constructions_of
from hardset.difficulty.dimension import Dimension, UnavailableError
from hardset.difficulty.parsing import PARSED_AT_ONCE, CachedParser, open_parser
from hardset.difficulty.registry import DIMENSIONS, dimension_class
from hardset.difficulty.word_batch import BATCH_SENTENCES, WordBatch
from hardset.errors import HardsetError
from hardset.lexicon.making import shipped_lexicon
from hardset.lexicon.table import Lexicon, check_lexicon_pair, read_lexicon, shipped_table
from hardset.options import Count, Options
from hardset.rating.own_categories import all_dimensions
from hardset.records import Measurement
from hardset.registry import is_class_path
from hardset.stats.arrays import Floats
from hardset.storage.hashes import digest, file_digest
from hardset.storage.paths import StrPath, optional_path
from hardset.storage.tables import tsv
from hardset.suite.recipe import RecipeLike, load_recipe
from hardset.text.languages import Language, Pair, require_splittable
from hardset.wording import counted

MAX_PARSED_CHARACTERS = 2_000


@dataclass(frozen=True)
class RateOptions(Options):
    """The less common options of `rate`, which are named as on the command line."""

    recipe: RecipeLike = "default"
    """Its dimensions' settings count."""
    dimensions: Sequence[str | type[Dimension]] | None = None
    """Names, `module:Name` or classes; by default, all that the recipe knows. Parsing is nearly all of the time."""
    lexicon: StrPath | InstanceOf[Lexicon] | None = None
    parser: Literal["spacy", "none"] | None = None
    """With `none`, here or in the recipe, the dimensions that need a parser are left out."""
    spacy_model: StrPath | None = None
    workers: Count | None = None
    encoding: str = "utf-8"
    cache: bool = True


@dataclass(repr=False)
class Ratings:
    """How hard each source is. Higher is harder, and NaN is no score. Iteration gives a dict for each source."""

    sources: list[str]
    dimensions: list[type[Dimension]]
    """Each has its columns, even if it was not measured."""
    scores: dict[str, Floats] = field(default_factory=dict)
    """By dimension, and `predicted`."""
    evidence: dict[str, list[Measurement | None]] = field(default_factory=dict)
    """By dimension. A measurement that is not sure enough to make an item is None."""
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        columns = self._columns()
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def __repr__(self) -> str:
        return f"<Ratings of {counted(len(self), 'source')}: {', '.join(self.scores)}>"

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each source."""
        import pandas as pd

        return pd.DataFrame(self._columns())

    def tsv(self) -> bytes:
        """Return the table that `hardset rate` writes."""
        columns = self._columns()
        return tsv(list(columns), zip(*columns.values(), strict=True))

    def _columns(self) -> dict[str, Sequence[Any]]:
        nothing = [None] * len(self)
        columns: dict[str, Sequence[Any]] = {"line": range(1, len(self) + 1)}
        for name in (*(dimension.name for dimension in self.dimensions), "predicted"):
            columns[name] = self.scores[name].tolist() if name in self.scores else nothing
        for name in (dimension.name for dimension in self.dimensions if not dimension.is_baseline):
            columns[f"{name}_evidence"] = [found and found.summary for found in self.evidence.get(name, nothing)]
        return columns | {"source": self.sources}


def chosen_lexicon(pair: Pair, given: StrPath | Lexicon | None) -> tuple[Lexicon | None, dict[str, Any]]:
    """Return the user's lexicon or the shipped one, and what a manifest says of it."""
    if isinstance(given, Lexicon):
        check_lexicon_pair(given.about, pair, "The lexicon given")
        lexicon, sha256 = given, digest([[word, *entry] for word, entry in given.entries.items()])
    elif given:
        lexicon, sha256 = read_lexicon(Path(given), pair), remembered_digest(Path(given))
    elif shipped := shipped_lexicon(pair):
        lexicon, sha256 = shipped, file_digest(shipped_table(pair))
    else:
        return None, {}
    return lexicon, {"shipped": not given, "sha256": sha256, **lexicon.about.model_dump()}


def dimension_ratings(texts: Sequence[str], pair: Pair, options: RateOptions, count_here: bool) -> Ratings:
    """Rate by each dimension. With `count_here`, one that has no shipped counts that fit may count in `texts`."""
    named = options.dimensions or ()
    classes = [dimension_class(given) for given in named if not isinstance(given, str) or is_class_path(given)]
    recipe = load_recipe(options.recipe, {"dimensions": [kind for kind in classes if kind not in DIMENSIONS.values()]})
    tables = all_dimensions(recipe, pair)
    known = {kind.name.casefold(): kind for kind in tables}
    names = {given.casefold() for given in named if isinstance(given, str) and not is_class_path(given)}
    if unknown := names - known.keys():
        raise HardsetError(
            f"There is no dimension '{min(unknown)}'. Choose from {', '.join(known)}, or name yours as module:Name."
        )
    wanted = tables if options.dimensions is None else {*classes, *map(known.__getitem__, names)}
    language, ratings = require_splittable(pair.source), Ratings(list(texts), list(tables))
    parser = options.parser or recipe.parsing.parser
    if options.parser == "none" and options.spacy_model:
        raise HardsetError("--parser none needs no model. Leave out --spacy-model.")
    lexicon, _ = chosen_lexicon(pair, options.lexicon)
    batches = [WordBatch(language, batch) for batch in batched(texts, BATCH_SENTENCES)]
    # The plainest come first, and those that take longest come last.
    for kind in sorted(tables, key=lambda kind: (kind.needs_parser, not kind.is_baseline, -kind.turn)):
        if kind not in wanted and not kind.is_baseline:
            continue
        try:
            dimension = kind(tables[kind], pair, lexicon)
            if kind.needs_parser:
                _require_parser(language, parser, options.spacy_model)
                rated = _rate_parsed(dimension, texts, options, count_here)
            else:
                rated = list(map(dimension.rate, batches))
        except UnavailableError as error:
            ratings.notes.append(f"There is no {kind.name}: {error.reason}")
            continue
        ratings.scores[kind.name] = np.concatenate([np.zeros(0), *(values for values, _ in rated)])
        if not kind.is_baseline:
            ratings.evidence[kind.name] = [
                found if found and dimension.is_evident(found) else None for _, batch in rated for found in batch
            ]
    return ratings


def _require_parser(language: Language, parser: str, spacy_model: StrPath | None) -> None:
    """A model is fetched only for a language whose grammar hardset can describe."""
    if parser == "none":
        raise UnavailableError("it needs a parser.")
    if not (spacy_model or constructions_of(language).by_name):
        raise UnavailableError(f"it needs a parser for {language.name}. Name one with --spacy-model.")


def _rate_parsed(
    dimension: Dimension, texts: Sequence[str], options: RateOptions, count_here: bool
) -> list[tuple[Floats, list[Measurement | None]]]:
    openings = [text[:MAX_PARSED_CHARACTERS].rstrip() for text in texts]
    spacy = open_parser(dimension.language, "spacy", optional_path(options.spacy_model), "")
    with CachedParser(spacy, len(texts), "local", options.workers, options.cache) as parser:
        dimension.use_parser(parser, parser.name, parser.in_batches(openings) if count_here else None)
        return [dimension.rate(WordBatch(dimension.language, batch)) for batch in batched(openings, PARSED_AT_ONCE)]
