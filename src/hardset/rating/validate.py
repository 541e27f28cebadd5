"""`hardset validate`: do the dimensions and estimators find the sources that were translated badly?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hardset.difficulty.estimators import open_estimator, write_estimator
from hardset.errors import HardsetError, readable
from hardset.exchange.evaluation_set import load_evaluation_set, require_language
from hardset.progress import log
from hardset.rating.rate import RateOptions, dimension_ratings, predictions, untrained_notes, write_table
from hardset.rating.rated_sources import Rated, rated_sources, read_rated
from hardset.rating.refitting import refit
from hardset.stats.arrays import Floats
from hardset.stats.hardness import Estimate, Hardness, hardness, pairs_in_random_tenths
from hardset.stats.strata import length_strata
from hardset.storage.paths import StrPath, as_names
from hardset.storage.remote import check_output_file, publishing
from hardset.storage.tables import tsv
from hardset.text.languages import get_pair

MIN_SOURCES = 50
SOURCES_A_STRATUM = 20
STRATA = 10


@dataclass(frozen=True)
class ValidateOptions(RateOptions):
    scores: StrPath | None = None
    """A table of segment scores. Then the sources are a test set, and not a table."""
    column: str | None = None
    lower_is_better: bool = False
    refit: StrPath | None = None
    """Where to write the last estimator, fitted again to these scores."""
    overwrite: bool = False


@dataclass
class Validation:
    sources: int
    systems: int
    measures: dict[str, Hardness]
    """By dimension and estimator. `refit` is cross-validated."""
    random_pairs: Estimate
    notes: list[str] = field(default_factory=list)

    def tsv(self) -> bytes:
        names = [*Hardness._fields, "random_pairs"]
        columns = ["measure", *(name + part for name in names for part in ("", "_low", "_high"))]
        rows = ([name, *np.ravel([*one, self.random_pairs]).round(4).tolist()] for name, one in self.measures.items())
        return tsv(columns, rows)


def validate(
    sources: StrPath,
    pair: str,
    output: StrPath | None = None,
    *,
    estimators: StrPath | Sequence[StrPath] = ("light",),
    options: ValidateOptions | None = None,
) -> Validation:
    """`sources` is a table with `source`, a score, and perhaps `system` and `document`."""
    options, languages = options or ValidateOptions(), get_pair(pair)
    inputs = [sources, options.scores, options.lexicon, options.recipe]
    if output:
        check_output_file(output, [*inputs, *as_names(estimators), options.refit])
    if options.refit:
        check_output_file(options.refit, inputs)
    rated = _read(Path(sources), pair, options)
    require_language(languages.source, rated.texts, str(sources), f"the source of {languages}")
    names = as_names(estimators)
    opened = {name: open_estimator(name, languages.source) for name in names}
    ratings = dimension_ratings(rated.texts, languages, options, count_here=True)
    scores, notes = ratings.scores, ratings.notes
    for name, estimator in opened.items():
        if not estimator:
            notes.append(f"hardset ships no light estimator for {languages.source.name}. --refit makes one.")
            continue
        scores[readable(estimator.name)] = predictions(estimator, rated.texts)
        notes += untrained_notes(estimator)
        if seen := int(estimator.has_seen(rated.texts).sum()):
            notes.append(f"{name} was trained on {seen:,} of these sources, so its figures are too good.")
    if options.refit:
        fitted, scores["refit"] = refit(opened[names[-1]] if names else None, languages.source, rated)
        with publishing(options.refit, options.overwrite) as draft:
            write_estimator(fitted, draft)
    found = compare(scores, rated, notes)
    for note in notes:
        log.warning(note)
    if output:
        write_table(output, found.tsv(), options.overwrite)
    return found


def compare(ratings: dict[str, Floats], rated: Rated, notes: list[str]) -> Validation:
    """`ratings` has `length` among its measures."""
    strata = length_strata(ratings["length"], max(1, min(STRATA, len(rated.texts) // SOURCES_A_STRATUM)))
    groups = np.unique(rated.groups, return_inverse=True)[1]
    measures = {name: hardness(values, rated.scores, strata, groups) for name, values in ratings.items()}
    return Validation(len(rated.texts), rated.scores.shape[1], measures, pairs_in_random_tenths(rated.scores), notes)


def _read(path: Path, pair: str, options: ValidateOptions) -> Rated:
    if options.scores:
        sources = load_evaluation_set(path, pair, (), None, None, options.encoding).sources
        rated = rated_sources(sources, Path(options.scores), options.encoding)
    else:
        rated = read_rated(path, options.column, options.encoding)
    if len(rated.texts) < MIN_SOURCES:
        raise HardsetError(f"{path}: only {len(rated.texts)} sources have a score. Give {MIN_SOURCES} or more.")
    if np.nanmin(rated.scores) == np.nanmax(rated.scores):
        raise HardsetError(f"{options.scores or path}: all scores are the same. Check the column.")
    if len(set(rated.groups)) < MIN_SOURCES / 5:
        log.warning("With only %s documents, intervals treat the sources as independent.", len(set(rated.groups)))
        rated.groups = rated.texts
    rated.name = readable(rated.name)
    rated.scores *= -1 if options.lower_is_better else 1
    return rated
