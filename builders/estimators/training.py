"""Trains all the estimators on a choice of ratings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from builders.estimators.data import Corpus, RatingSet
from builders.estimators.encoder_training import OWN_WEIGHTS, fit_encoder
from builders.estimators.light_training import Student, fit_lights
from hardset.difficulty.estimators import Estimator


class Trained(NamedTuple):
    """The estimators by language. Under None is the `encoder` for every language without one of its own."""

    encoders: dict[str | None, Estimator]
    lights: dict[str, Estimator]

    def encoder(self, code: str) -> Estimator:
        return self.encoders.get(code, self.encoders[None])


class Trainer:
    """Counts the corpora's words once, however often it trains."""

    def __init__(self, corpora: Mapping[str, Corpus]) -> None:
        self.corpora = corpora
        self._students = {code: Student(corpus) for code, corpus in corpora.items()}

    def train(self, sets: Sequence[RatingSet], languages: Sequence[str] = ()) -> Trained:
        """Fit every `encoder`, and a `light` for these languages, or else for each that has a corpus."""
        trained = Trained({code: fit_encoder(code, sets, self.corpora) for code in (None, *OWN_WEIGHTS)}, {})
        students = {code: self._students[code] for code in languages or self._students}
        return trained._replace(lights=fit_lights(students, {code: trained.encoder(code) for code in students}, sets))
