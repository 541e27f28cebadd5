"""The costly raters that put a shortlist in order: the encoder, a user's model, or a panel of systems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import orjson

from hardset.building.panel import Panel
from hardset.compute.cache import cache_folder, recall, remember
from hardset.compute.code import code_digest
from hardset.compute.engines import batched, open_engine
from hardset.difficulty.estimators import open_estimator
from hardset.errors import HardsetError, require_extra
from hardset.progress import progress_bar
from hardset.records import Item
from hardset.stats.arrays import Floats
from hardset.storage.hashes import digest
from hardset.suite.recipe import Recipe
from hardset.text.languages import Pair

BLOCK_SENTENCES = 256


class Rater(Protocol):
    """Rates a shortlist."""

    models: list[dict[str, str]]
    """As a manifest lists them."""

    def __call__(self, groups: Sequence[Sequence[Item]]) -> list[float]:
        """Return the ratings of all groups, end to end. Higher is harder, and NaN is no rating."""


def _as_list(rate: Callable[[Sequence[str]], Floats], texts: list[str]) -> list[float]:
    return rate(texts).tolist()


@dataclass
class _Model:
    rate: Callable[[Sequence[str]], Floats]
    models: list[dict[str, str]]
    engine: str
    cache: bool

    def __call__(self, groups: Sequence[Sequence[Item]]) -> list[float]:
        key = code_digest(type(self.rate).__module__), self.models
        # Arithmetic depends on the batch, so the cache holds whole blocks. No block spans two groups, so that a group
        # that grows finds its old blocks.
        blocks = [block for group in groups for block in batched((item.source for item in group), BLOCK_SENTENCES)]
        paths = [cache_folder("rating") / digest(key, block) for block in blocks]
        entries = {path: data for path in paths if self.cache and (data := recall(path))}
        new = {path: block for path, block in zip(paths, blocks, strict=True) if path not in entries}
        with (
            open_engine(self.engine, partial(_as_list, self.rate), gpu=True) as running,
            progress_bar("Rating", sum(map(len, new.values())), " sentences") as bar,
        ):
            for path, ratings in zip(new, running.map(new.values()), strict=True):
                entries[path] = orjson.dumps(ratings)
                remember(path, entries[path])
                bar.update(len(ratings))
        return [rating for path in paths for rating in orjson.loads(entries[path])]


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
        raters.append(Panel(recipe.panel, pair, cache))
    return raters


def joint_ratings(raters: Sequence[Rater], groups: Sequence[Sequence[Item]]) -> list[Floats]:
    """One rater keeps its own scale. Several count alike, each in its standard deviations."""
    ratings = np.ma.masked_invalid([rater(groups) for rater in raters])
    if len(raters) > 1 and ratings.size:
        ratings = (ratings - ratings.mean(axis=1, keepdims=True)) / (ratings.std(axis=1, keepdims=True) + 1e-12)
    return np.split(ratings.mean(axis=0).filled(np.nan), np.cumsum(list(map(len, groups)))[:-1])
