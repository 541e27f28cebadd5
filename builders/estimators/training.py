"""Fit `encoder` to the ratings, and `light` to the ratings and to what `encoder` says of Wikipedia."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from builders.estimators.data import RatingSet, Unlabelled
from hardset.compute.encoder import LABSE
from hardset.difficulty.estimators import Estimator, EstimatorDescription, length_term, short_fingerprints
from hardset.difficulty.fitting import Examples, at_equal_length, length_basis, ridge, spreads
from hardset.difficulty.light import BUCKETS, LightFeatures, word_buckets
from hardset.difficulty.word_batch import WordBatch
from hardset.stats.hardness import ranked_hardness, standardised
from hardset.text.languages import get_language

Mask = NDArray[np.bool_]
Kept = Callable[[RatingSet], Mask]
"""Which of a set's sources may be trained on."""


@dataclass(frozen=True)
class Settings:
    """Chosen by cross-validation."""

    encoder_penalty: float = 4500
    light_penalty: float = 0.015
    set_weights: tuple[tuple[str, float], ...] = (("mlqe-train.en-zh", 1), ("mlqe-train.en-de", 0.15), ("", 0.2))
    """By the start of a set's name."""
    damage_weight: float = 3000
    """Of the demand that each kind of damage adds nothing on average."""
    human_weight: float = 0.1
    """Of a person's rating in `light`, where one by `encoder` counts 1."""
    word_weight: float = 0.02
    length_slope: float = 0.5

    def weight(self, rating_set: RatingSet) -> float:
        return next(weight for start, weight in self.set_weights if rating_set.name.startswith(start))


class Trainer:
    def __init__(self, sets: Sequence[RatingSet], unlabelled: Mapping[str, Unlabelled], settings: Settings) -> None:
        self.sets, self.unlabelled, self.settings = sets, unlabelled, settings
        self._light_of_set = {
            rating_set.name: LightFeatures(rating_set.language).features(rating_set.rated.texts) for rating_set in sets
        }
        self._fingerprints = {rating_set.name: short_fingerprints(rating_set.rated.texts) for rating_set in sets}
        self._light = {code: _light_rows(code, text) for code, text in unlabelled.items()}

    def estimators(self, kept: Kept, codes: Sequence[str]) -> dict[str, Estimator]:
        """`encoder`, and a `light` under each language's code."""
        teacher = self.encoder(kept)
        return {"encoder": teacher} | {code: self.light(code, teacher, kept) for code in codes}

    def without(self, texts: Sequence[str], family: str = "") -> Kept:
        """Sibling sets rate the same sentences, so a text is held out of them all."""
        held_out = short_fingerprints(texts)
        return lambda rating_set: (
            ~np.isin(self._fingerprints[rating_set.name], held_out) & (rating_set.family != family)
        )

    def encoder(self, kept: Kept) -> Estimator:
        settings = self.settings
        examples = [
            _human(rating_set, rating_set.states, kept(rating_set), settings.weight(rating_set))
            for rating_set in self.sets
            if kept(rating_set).any()
        ]
        examples += [self._indifference(text, text.damage_change) for text in self.unlabelled.values()]
        variances = spreads(np.concatenate([rating_set.states for rating_set in self.sets]))
        weights = ridge(examples, settings.encoder_penalty * variances)
        about = {"kind": "encoder", "encoder": {key: asdict(LABSE)[key] for key in ("model", "revision", "layer")}}
        english = self.unlabelled["en"]
        return self._estimator("en", about, weights, english.states.sentences @ weights, kept)

    def light(self, code: str, teacher: Estimator, kept: Kept) -> Estimator:
        settings = self.settings
        text, (sentences, lengths, words, change) = self.unlabelled[code], self._light[code]
        taught = text.states.sentences @ teacher.weights
        of_words = text.states.word_states @ teacher.weights - taught.mean()
        examples = [
            Examples(sentences, taught, lengths),
            Examples(words, of_words, None, settings.word_weight * np.minimum(text.states.counts, 3)),
            self._indifference(text, change),
        ]
        for rating_set in (
            rating_set for rating_set in self.sets if rating_set.language.code == code and kept(rating_set).any()
        ):
            features, mask = self._light_of_set[rating_set.name], kept(rating_set)
            examples.append(
                Examples(features[mask], rating_set.states[mask] @ teacher.weights, rating_set.lengths[mask])
            )
            examples.append(_human(rating_set, features, mask, settings.human_weight * settings.weight(rating_set)))
        weights = ridge(examples, settings.light_penalty)
        about = {"kind": "light", "languages": [code]}
        return self._estimator(code, about, weights, sentences @ weights, kept)

    def _indifference(self, text: Unlabelled, change: Any) -> Examples:
        members = (text.damage_kinds == np.unique(text.damage_kinds)[:, None])[:, ::2].astype(np.float32)
        means = sparse.csr_array(members / members.sum(axis=1, keepdims=True)) @ change[::2]
        return Examples(means, np.zeros(len(members)), None, self.settings.damage_weight)

    def damage_shift(self, estimator: Estimator, code: str) -> float:
        """How much damage raises the content's rating, on the half of the damaged texts that training leaves out."""
        text = self.unlabelled[code]
        change = self._light[code][3] if estimator.about.kind == "light" else text.damage_change
        return float(np.mean(change[1::2] @ estimator.weights))

    def predict(self, estimator: Estimator, rating_set: RatingSet) -> NDArray[np.float64]:
        features = self._light_of_set[rating_set.name] if estimator.about.kind == "light" else rating_set.states
        return estimator.with_length(features @ estimator.weights, rating_set.lengths)

    def _estimator(self, code: str, about: dict[str, Any], weights: Any, typical: Any, kept: Kept) -> Estimator:
        """Its intercept puts the unlabelled sentences, whose contents rate as `typical`, at 0."""
        settings = self.settings
        used = [rating_set for rating_set in self.sets if kept(rating_set).any()]
        about = {"languages": sorted({rating_set.language.code for rating_set in used})} | about
        about["length_slope"] = settings.length_slope
        about["intercept"] = -round(
            float(np.mean(typical + settings.length_slope * length_term(self._light[code][1]))), 4
        )
        about["trained_on"] = [rating_set.name for rating_set in used]
        # `light` learns from every set through its teacher, but only its own language's can turn up again.
        own = (rating_set for rating_set in used if rating_set.language.code in about["languages"])
        seen = np.concatenate([self._fingerprints[rating_set.name][kept(rating_set)] for rating_set in own])
        return Estimator(get_language(code), EstimatorDescription(**about), weights, seen)


def _human(rating_set: RatingSet, features: Any, kept: Mask, weight: float) -> Examples:
    """Every set gets the same spread at equal length, so that MQM's growth with length teaches nothing."""
    hardness = at_equal_length(ranked_hardness(rating_set.rated.scores[kept]), length_basis(rating_set.lengths[kept]))
    return Examples(features[kept], standardised(hardness), rating_set.lengths[kept], weight)


def _light_rows(code: str, text: Unlabelled) -> tuple[Any, Any, Any, Any]:
    """The sentences' features and lengths, each word's features, and what the damage changes."""
    light = LightFeatures(get_language(code))
    sentences, buckets = light.features(text.texts), word_buckets(light.language, text.states.words)
    starts = np.arange(0, buckets.size + 1, buckets.shape[1])
    words = sparse.csr_array((np.ones(buckets.size, np.float32), buckets.ravel(), starts), (len(buckets), BUCKETS))
    change = light.features(text.damaged) - sentences[: len(text.damaged)]
    return sentences, WordBatch(light.language, text.texts).lengths, words, change
