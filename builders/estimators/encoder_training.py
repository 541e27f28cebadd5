"""Fits `encoder` to the ratings: once for each language that has many, and once for all other languages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np

from builders.estimators.damage import indifference
from builders.estimators.data import Corpus, RatingSet
from builders.estimators.describing import described
from builders.estimators.teacher import mean_states
from hardset.compute.encoder import LABSE
from hardset.difficulty.estimators import Estimator
from hardset.difficulty.fitting import ridge, spreads

OWN_WEIGHTS = ("en", "zh", "ro", "et", "ru")
"""These languages have thousands of rated sources."""
PENALTY = 5000
OTHER_LANGUAGE = 0.1
"""What a rating of a source in another language counts."""
DAMAGED_IN, DAMAGED = ("en", "zh"), 2000
"""Every other one of a corpus's first sentences is damaged for training, and the rest check the result."""
DAMAGE_WEIGHT = 3000


def fit_encoder(code: str | None, sets: Sequence[RatingSet], corpora: Mapping[str, Corpus]) -> Estimator:
    """Fit the weights for one language of `OWN_WEIGHTS`, or with None, those for every other language."""
    examples = [own.examples(own.states, 1 if code in (None, own.language.code) else OTHER_LANGUAGE) for own in sets]
    examples += [
        indifference(corpora[own].texts[:DAMAGED:2], corpora[own].language, mean_states, DAMAGE_WEIGHT)
        for own in DAMAGED_IN
    ]
    weights = ridge(examples, PENALTY * spreads(np.concatenate([own.states for own in sets])))
    served = [code] if code else sorted({*corpora, *(own.language.code for own in sets)} - {*OWN_WEIGHTS})
    about = {
        "kind": "encoder",
        "encoder": {key: asdict(LABSE)[key] for key in ("model", "revision", "layer")},
        "languages": sorted({own.language.code for own in sets}),
    }
    typical = [corpora[own] for own in served if own in corpora] or [own for own in sets if own.language.code in served]
    return described(about, weights, sets, served, [(own.states @ weights, own.lengths) for own in typical])
