"""Makes an estimator of fitted weights, with the length term, the intercept and a record of its training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from builders.estimators.data import RatingSet
from hardset.difficulty.estimators import Estimator, EstimatorDescription, length_term, short_fingerprints
from hardset.stats.arrays import Floats
from hardset.text.languages import get_language

LENGTH_SLOPE = 0.75


def described(
    about: dict[str, Any],
    weights: Floats,
    sets: Sequence[RatingSet],
    served: Sequence[str],
    typical: Sequence[tuple[Floats, Floats]],
) -> Estimator:
    """The intercept puts ordinary sentences at 0. `typical` has their contents' ratings and their lengths."""
    usual = np.mean([np.mean(contents + LENGTH_SLOPE * length_term(lengths)) for contents, lengths in typical])
    description = EstimatorDescription(
        **about, length_slope=LENGTH_SLOPE, intercept=-round(float(usual), 4), trained_on=[own.name for own in sets]
    )
    # It learns from every set, but only the sources of the languages that it serves can turn up again.
    seen = short_fingerprints([text for own in sets if own.language.code in served for text in own.texts])
    return Estimator(get_language(served[0]), description, weights, seen)
