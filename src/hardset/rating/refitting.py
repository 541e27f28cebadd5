"""Fit an estimator to a user's scores, starting from what it knows."""

from dataclasses import replace

import numpy as np

from hardset.difficulty.estimators import Estimator, EstimatorDescription, length_term, short_fingerprints
from hardset.difficulty.fitting import Examples, ridge, spreads
from hardset.difficulty.light import WORD_BUCKETS
from hardset.difficulty.word_batch import WordBatch
from hardset.rating.rated_sources import RatedSources
from hardset.stats.arrays import Floats
from hardset.stats.hardness import ranked_hardness
from hardset.text.languages import Language

FOLDS = 5
PENALTIES = {"light": 1.0, "encoder": 3_000.0}
"""Chosen by cross-validation on WMT22's QE task. The encoder's is a multiple of each feature's variance."""


def refit(start: Estimator | None, language: Language, rated: RatedSources) -> tuple[Estimator, Floats]:
    """Return the estimator, and a rating of each source by a fit that did not see its document."""
    blank = EstimatorDescription(kind="light", languages=[language.base], intercept=0, length_slope=0)
    start = start or Estimator(language, blank, np.zeros(2 * WORD_BUCKETS), np.zeros(0, np.uint32))
    features, lengths = start.reader.features(rated.texts), WordBatch(language, rated.texts).lengths
    targets, kind = ranked_hardness(rated.scores), start.about.kind
    penalty = PENALTIES[kind] * (spreads(features) if kind == "encoder" else 1)

    def fitted(kept: np.ndarray) -> Estimator:
        weights = ridge([Examples(features[kept], targets[kept], lengths[kept])], penalty, start.weights)
        design = np.column_stack([np.ones(kept.sum()), length_term(lengths[kept])])
        intercept, slope = np.linalg.lstsq(design, targets[kept] - features[kept] @ weights)[0].round(4).tolist()
        about = start.about.model_copy(update={"intercept": intercept, "length_slope": slope})
        return replace(start, about=about, weights=weights)

    groups = np.unique(rated.groups, return_inverse=True)[1]
    folds = np.random.default_rng(1).permutation(groups.max() + 1)[groups] % FOLDS
    held_out = np.zeros(len(targets))
    for fold in np.unique(folds):
        inside = folds == fold
        estimator = fitted(~inside)
        held_out[inside] = estimator.with_length(features[inside] @ estimator.weights, lengths[inside])
    whole = fitted(folds >= 0)
    earlier = start.about.trained_on
    whole.about.trained_on = [*filter(None, [earlier] if isinstance(earlier, str) else earlier), rated.name]
    whole.about.languages = sorted({*start.about.languages, language.base})
    return replace(whole, seen=np.append(start.seen, short_fingerprints(rated.texts))), held_out
