"""The costly raters that put a shortlist in order: the encoder, a user's model, or a panel of systems."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Protocol

import numpy as np

from hardset.compute.cache import cache_folder, is_intact, lock_for, seal
from hardset.compute.code import class_digest, code_digest
from hardset.compute.engines import open_engine
from hardset.compute.models import locate, served_name
from hardset.compute.sentence_cache import SentenceCache
from hardset.difficulty.estimators import open_estimator
from hardset.errors import HardsetError, require_extra
from hardset.metrics.base import Batch
from hardset.metrics.neural.base import NeuralMetric
from hardset.metrics.registry import open_metric
from hardset.stats.arrays import Floats
from hardset.storage.hashes import digest
from hardset.storage.reading import iter_records
from hardset.storage.writing import json_line, write_lines
from hardset.suite.recipe import PanelRules, Recipe
from hardset.systems.registry import BACKENDS
from hardset.systems.translate import TranslateOptions, translate
from hardset.text.languages import Pair

BLOCK_SENTENCES = 256


class Rater(Protocol):
    """Rates a shortlist."""

    models: list[dict[str, str]]
    """As a manifest lists them."""

    def __call__(self, groups: Sequence[Sequence[str]]) -> list[float]:
        """Return the ratings of all groups, end to end. Higher is harder."""


def _as_list(rate: Callable[[Sequence[str]], Floats], texts: list[str]) -> list[float]:
    return rate(texts).tolist()


@dataclass
class _Model:
    rate: Callable[[Sequence[str]], Floats]
    models: list[dict[str, str]]
    engine: str
    cache: bool

    def __call__(self, groups: Sequence[Sequence[str]]) -> list[float]:
        key = code_digest(type(self.rate).__module__), self.models
        running = open_engine(self.engine, partial(_as_list, self.rate), gpu=True)
        with SentenceCache("Rating", key, running, float, BLOCK_SENTENCES, self.cache) as rating:
            return [value for group in rating.fetch(groups) for value in group]


class _Panel:
    """Each system translates greedily. The rating is minus the mean score of the translations."""

    def __init__(self, rules: PanelRules, pair: Pair, cache: bool) -> None:
        name, _, model = rules.metric.partition("=")
        self._rules, self._pair, self._cache = rules, pair, cache
        self._metric = metric = open_metric(name, pair.target, model, cache=cache)
        if metric.needs_reference:
            raise HardsetError(f"The panel's metric, {rules.metric}, needs references. Name one such as cometkiwi.")
        self._backend = BACKENDS.load(rules.backend)
        judge = (metric.name, class_digest(type(metric))[:40])
        if isinstance(metric, NeuralMetric):
            judge = (metric.model.name, metric.model.revision)
        located = (
            _name_and_revision(system) if self._backend.locates_model else (served_name(system), "served")
            for system in rules.systems
        )
        self.models = [{"role": "panel system", "name": name, "revision": revision} for name, revision in located] + [
            {"role": "panel metric", "name": judge[0], "revision": judge[1]}
        ]

    def __call__(self, groups: Sequence[Sequence[str]]) -> list[float]:
        texts = [text for group in groups for text in group]
        sources = list(dict.fromkeys(texts))
        outputs = [self._translations(system, sources) for system in self._rules.systems]
        hypotheses = [text for row in zip(*outputs, strict=True) for text in row]
        batch = Batch(sources, [[] for _ in sources], hypotheses, np.arange(len(sources) + 1) * len(outputs))
        scores = self._metric.segment_score(batch.statistics(self._metric)).reshape(len(sources), -1)
        hardness = dict(zip(sources, map(fmean, scores * (-1 if self._metric.higher_is_better else 1)), strict=True))
        return [hardness[text] for text in texts]

    def _translations(self, system: str, sources: list[str]) -> list[str]:
        rules = self._rules
        code = code_digest(translate.__module__), class_digest(self._backend)
        key = digest(code, self.models, system, rules.backend, rules.url, str(self._pair), sources)
        with _panel_folder(key, self._cache) as folder:
            write_lines(folder / "shortlist.jsonl", (json_line({"source": source}) for source in sources))
            run = translate(
                folder / "shortlist.jsonl",
                backend=rules.backend,
                model=system,
                output=folder / "run",
                pair=str(self._pair),
                url=rules.url or None,
                n=1,
                options=TranslateOptions(temperature=0),
            )
            made = {record["id"]: record["text"] for _, record in iter_records(run.path / "samples.jsonl")}
        return [made[str(line)] for line in range(1, len(sources) + 1)]


def _name_and_revision(system: str) -> tuple[str, str]:
    model = locate(system)
    return model.name, model.revision


@contextmanager
def _panel_folder(key: str, cache: bool) -> Iterator[Path]:
    """It is sealed after a failure too, so that the next build goes on from the finished translations."""
    if not cache:
        with tempfile.TemporaryDirectory() as name:
            yield Path(name)
        return
    folder = cache_folder("panels") / key
    with lock_for(folder):
        if not is_intact(folder):
            shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        try:
            yield folder
        finally:
            seal(folder)


def open_raters(recipe: Recipe, pair: Pair, engine: str, cache: bool) -> list[Rater]:
    """Fetch and check every model, so that a missing one fails before the mining."""
    raters: list[Rater] = []
    if recipe.selection.rerank:
        if not (estimator := open_estimator(recipe.selection.rerank, pair.source)):
            raise HardsetError(f"hardset ships no light estimator for {pair.source.name}. Re-rank with encoder.")
        estimator.fetch()
        raters.append(_Model(estimator, estimator.models(), engine, cache))
    if recipe.selection.rater:
        require_extra("transformers", "neural", "A rater")
        from hardset.metrics.neural.source_raters import SourceRater

        rater = SourceRater(recipe.selection.rater)
        named = {"role": "rater", "name": rater.model.name, "revision": rater.model.revision}
        raters.append(_Model(rater, [named], engine, cache))
    if recipe.panel.systems:
        raters.append(_Panel(recipe.panel, pair, cache))
    return raters


def joint_ratings(raters: Sequence[Rater], groups: Sequence[Sequence[str]]) -> list[Floats]:
    """One rater keeps its own scale. Several count alike, each in its standard deviations."""
    ratings = np.array([rater(groups) for rater in raters])
    if len(raters) > 1 and ratings.size:
        ratings = (ratings - ratings.mean(axis=1, keepdims=True)) / (ratings.std(axis=1, keepdims=True) + 1e-12)
    return np.split(ratings.mean(axis=0), np.cumsum(list(map(len, groups)))[:-1])
