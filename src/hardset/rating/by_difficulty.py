"""`evaluate --by-difficulty`: slices of a test set that was not mined. Unlike categories, they may overlap."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hardset.difficulty.registry import DIMENSIONS
from hardset.difficulty.wordwise import WordwiseDimension
from hardset.lexicon.table import Lexicon
from hardset.rating.measuring import RateOptions, dimension_ratings
from hardset.records import Measurement
from hardset.stats.arrays import Floats, Indices
from hardset.stats.strata import hardest_first, length_strata
from hardset.storage.paths import StrPath
from hardset.text.languages import Language, Pair
from hardset.text.words import length

SLICE_SHARE = 0.2
STRATA = 10
MIN_STRATUM = 20


class DifficultySlices(NamedTuple):
    """The hardest lines by each dimension, and what was found in them."""

    members: dict[str, Indices]
    measurements: dict[int, Measurement]
    """By the place of each sliced line whose focus is a word. In several slices, the earliest turn's counts."""
    notes: list[str]


def slice_by_difficulty(
    texts: Sequence[str], pair: Pair, lexicon: StrPath | Lexicon | None, spacy_model: StrPath | None, cache: bool
) -> DifficultySlices:
    """Measure the texts by each built-in dimension, and slice them."""
    options = RateOptions(lexicon=lexicon, spacy_model=spacy_model, cache=cache)
    ratings = dimension_ratings(texts, pair, options, count_here=True)
    for name, evidence in ratings.evidence.items():
        ratings.scores[name][[found is None for found in evidence]] = np.nan
    slices = difficulty_slices(ratings.scores, strata_of(texts, pair.source))
    wordwise = [name for name in ratings.evidence if issubclass(DIMENSIONS[name], WordwiseDimension)]
    measurements = {
        at: found for name in wordwise for at in slices[name].tolist() if (found := ratings.evidence[name][at])
    }
    empty = [f"No line qualifies for the slice '{name}'." for name, members in slices.items() if not len(members)]
    return DifficultySlices(slices, measurements, empty + ratings.notes)


def strata_of(texts: Sequence[str], language: Language) -> Indices:
    """Put texts into as many length strata as their number bears."""
    lengths = np.array([length(language, text) for text in texts], float)
    return length_strata(lengths, max(1, min(STRATA, len(texts) // MIN_STRATUM)))


def difficulty_slices(scores: Mapping[str, Floats], strata: Indices) -> dict[str, Indices]:
    """Take the hardest fifth of each length stratum or, if a dimension has halves, the tenth at each end."""
    slices: dict[str, Indices] = {}
    for name in filter(scores.__contains__, DIMENSIONS):
        if halves := DIMENSIONS[name].halves:
            order, count = np.argsort(scores[name], kind="stable"), max(1, round(SLICE_SHARE / 2 * len(strata)))
            low, high = np.sort(order[:count]), np.sort(order[-count:])
            slices |= {name: np.union1d(low, high), **dict(zip(halves, (low, high), strict=True))}
        else:
            limits = enumerate(np.ceil(SLICE_SHARE * np.bincount(strata)).astype(int))
            hardest = [hardest_first(scores[name], np.flatnonzero(strata == at))[:limit] for at, limit in limits]
            slices[name] = np.sort(np.concatenate(hardest))
    return slices
