"""`evaluate --by-difficulty`: the four dimensions, on a test set that was not mined."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hardset.rating.rate import RateOptions, dimension_ratings
from hardset.rating.slices import difficulty_slices
from hardset.stats.arrays import Indices
from hardset.text.languages import Pair


def slice_by_difficulty(
    texts: Sequence[str], pair: Pair, lexicon_path: Path | None, spacy_model: Path | None, cache: bool
) -> tuple[dict[str, Indices], list[str]]:
    """The slices, and notes on any dimension that is missing."""
    options = RateOptions(lexicon=lexicon_path, spacy_model=spacy_model, cache=cache)
    ratings = dimension_ratings(texts, pair, options, count_here=True)
    for name, evidence in ratings.evidence.items():
        ratings.scores[name][[one is None for one in evidence]] = np.nan
    slices = difficulty_slices(ratings.scores)
    empty = [f"No line qualifies for the slice '{name}'." for name, members in slices.items() if not len(members)]
    return slices, empty + ratings.notes
