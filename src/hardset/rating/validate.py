"""`hardset validate`: do the dimensions and estimators find the sources that were translated badly?"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import InstanceOf

from hardset.difficulty.estimators import Estimator, open_estimator, write_estimator
from hardset.errors import HardsetError, readable
from hardset.exchange.evaluation_set import load_evaluation_set, require_language
from hardset.exchange.forms import Data
from hardset.options import checking
from hardset.progress import log
from hardset.rating.by_difficulty import strata_of
from hardset.rating.measuring import RateOptions, dimension_ratings
from hardset.rating.rate import name_of, paths_among, predictions, write_table
from hardset.rating.rated_sources import RatedSources, rated_sources, read_rated
from hardset.rating.refitting import refit
from hardset.stats.arrays import Estimate, Floats
from hardset.stats.hardness import Hardness, hardness, pairs_in_random_tenths
from hardset.storage.paths import StrPath
from hardset.storage.reading import iter_lines
from hardset.storage.remote import check_earlier_output, check_output_file, publishing
from hardset.storage.tables import tsv
from hardset.suite.storage import Suite
from hardset.text.languages import Language, get_pair
from hardset.wording import counted

MIN_SOURCES = 50


@dataclass(frozen=True)
class ValidateOptions(RateOptions):
    """The options of `validate`, which has those of `rate` too."""

    scores: Data = None
    """A table of segment scores. Then the sources are a test set, and not a table."""
    column: str | None = None
    lower_is_better: bool = False
    refit: StrPath | None = None
    """Where to write the last estimator, fitted again to these scores."""
    overwrite: bool = False


@dataclass
class Validation:
    """How well each measure found the sources that were translated badly."""

    sources: int
    systems: int
    measures: dict[str, Hardness]
    """By dimension and estimator. `refit` is cross-validated."""
    random_pairs: Estimate
    notes: list[str] = field(default_factory=list)
    estimator: Estimator | None = None
    """The one that was refitted, if any."""

    def tsv(self) -> bytes:
        """Return the table that `hardset validate` writes."""
        names = [*Hardness._fields, "random_pairs"]
        columns = ["measure", *(name + part for name in names for part in ("", "_low", "_high"))]
        rows = ([name, *np.ravel([*row, self.random_pairs]).round(4).tolist()] for name, row in self.measures.items())
        return tsv(columns, rows)


@checking("pair", "output", "options")
def validate(
    sources: Suite | Data,
    pair: str,
    output: StrPath | None = None,
    *,
    estimators: StrPath | Estimator | Sequence[StrPath | Estimator] = ("light",),
    options: InstanceOf[ValidateOptions] | None = None,
) -> Validation:
    """Measure how well each dimension and estimator finds the sources that were translated badly.

    Args:
        sources: A table or DataFrame with `source`, a score, and perhaps `system` and `document`. With
            `options.scores`, it is a test set instead: a file, a suite or a list of sentences.
        pair: The source and target language, such as `en-zh`.
        output: Where to write the figures as TSV, if anywhere.
        estimators: One or several, each as `rate` takes it.
        options: Where the scores are, whether to refit, and the options of `rate`.

    Returns:
        The figures of each dimension and estimator, with their intervals.
    """
    options, languages = options or ValidateOptions(), get_pair(pair)
    given: list[Any] = list(estimators) if isinstance(estimators, list | tuple) else [estimators]
    inputs = [sources, options.scores, options.lexicon, options.recipe]
    if output:
        check_output_file(output, paths_among([*inputs, *given, options.refit]))
    if options.refit:
        check_output_file(options.refit, paths_among(inputs))
    rated = _read(sources, pair, options)
    require_language(languages.source, rated.texts, name_of(sources), f"the source of {languages}")
    opened = [open_estimator(estimator, languages.source) for estimator in given]
    _check_earlier_outputs(output, options, rated, opened, languages.source)
    ratings = dimension_ratings(rated.texts, languages, options, count_here=True)
    scores, notes, refitted = ratings.scores, ratings.notes, None
    for estimator in opened:
        if not estimator:
            notes.append(f"hardset ships no light estimator for {languages.source.name}. --refit makes one.")
            continue
        scores[readable(estimator.name)] = predictions(estimator, rated.texts, notes)
        if seen := int(estimator.has_seen(rated.texts).sum()):
            notes.append(f"{estimator.name} was trained on {seen:,} of these sources, so its figures are too good.")
    if options.refit:
        fitted, scores["refit"] = refit(opened[-1] if opened else None, languages.source, rated)
        with publishing(options.refit, options.overwrite) as draft:
            write_estimator(fitted, draft)
            stored = open_estimator(draft, languages.source)
        refitted = stored and replace(stored, name=Path(options.refit).name)
    found = replace(compare(scores, rated, languages.source), notes=notes, estimator=refitted)
    for note in notes:
        log.warning(note)
    if output:
        write_table(output, found.tsv(), options.overwrite)
    return found


def _check_earlier_outputs(
    output: StrPath | None,
    options: ValidateOptions,
    rated: RatedSources,
    estimators: list[Estimator | None],
    language: Language,
) -> None:
    """Refuse a table that lacks one of these estimators, and an estimator that was fitted to other sources."""
    names = {"measure", *(readable(own.name) for own in estimators if own), *["refit"] * bool(options.refit)}

    def has_measures(path: Path) -> bool:
        return names <= {line.partition("\t")[0].removeprefix("'") for line in iter_lines(path)}

    def knows_sources(path: Path) -> bool:
        return bool((stored := open_estimator(path, language)) and stored.has_seen(rated.texts).any())

    for file, could_be_result in ((output, has_measures), (options.refit, knows_sources)):
        if file:
            check_earlier_output(file, options.overwrite, could_be_result)


def compare(ratings: dict[str, Floats], rated: RatedSources, language: Language) -> Validation:
    """Set each measure's ratings against the scores that the translations got."""
    strata = strata_of(rated.texts, language)
    groups = np.unique(rated.groups, return_inverse=True)[1]
    measures = {name: hardness(values, rated.scores, strata, groups) for name, values in ratings.items()}
    return Validation(len(rated.texts), rated.scores.shape[1], measures, pairs_in_random_tenths(rated.scores))


def _read(given: Suite | Data, pair: str, options: ValidateOptions) -> RatedSources:
    path = name_of(given if options.scores is None else options.scores)
    if options.scores is not None:
        sources = load_evaluation_set(given, pair, encoding=options.encoding).sources
        rated = rated_sources(Path(path).name, sources, options.scores, options.encoding)
    elif isinstance(given, Suite):
        raise HardsetError("A suite has no scores. Give them as `scores` in the options.")
    else:
        rated = read_rated(given, options.column, options.encoding)
    if len(rated.texts) < MIN_SOURCES:
        scored = counted(len(rated.texts), "source has", "sources have")
        raise HardsetError(f"{path}: only {scored} a score. Give {MIN_SOURCES} or more.")
    if np.nanmin(rated.scores) == np.nanmax(rated.scores):
        raise HardsetError(f"{path}: all scores are the same. Check the column.")
    if len(set(rated.groups)) < MIN_SOURCES / 5:
        documents = counted(len(set(rated.groups)), "document")
        log.warning("With only %s, intervals treat the sources as independent.", documents)
        rated.groups = rated.texts
    rated.name = readable(rated.name)
    rated.scores *= -1 if options.lower_is_better else 1
    return rated
