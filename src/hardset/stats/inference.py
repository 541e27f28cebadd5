"""Intervals and paired tests for all systems, metrics and categories at once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hardset.stats.arrays import ALPHA, Floats, Indices, ScoreFunction, blocks, gradient

MIN_DRAWS = 10_000
MIN_EFFECTIVE_CLUSTERS = 200
"""With fewer, the plain bootstrap rejects too often and its intervals are too narrow."""
STUDENTISED_DRAWS = 2_000
_QUANTILES = (ALPHA / 2, 1 - ALPHA / 2)


@dataclass(frozen=True)
class UnitTotals:
    """These are the statistics of one metric on one category, for each unit of resampling."""

    totals: Floats
    """Statistics summed within each cluster: clusters × systems × statistics."""
    clusters: Indices
    """Which of the test set's clusters those are."""
    sizes: Indices
    score: ScoreFunction

    @property
    def effective_clusters(self) -> float:
        """How many equal clusters would be as informative as these."""
        return float(self.sizes.sum() ** 2 / (self.sizes**2).sum())


@dataclass(frozen=True)
class Inference:
    """This holds each system's score and interval, and each pair's test."""

    scores: Floats
    low: Floats
    high: Floats
    p: Floats
    """For the pairs in the order of `np.triu_indices(systems, 1)`, like `error`."""
    error: Floats
    """The standard error of each pair's difference."""
    test: Literal["bootstrap", "randomisation"]


def default_draws(systems: int, other_family: int = 0) -> int:
    """Return enough draws that the smallest p-value is a fifth of what Holm's correction asks, in either family."""
    return max(MIN_DRAWS, math.ceil(5 * max(math.comb(systems, 2), other_family) / ALPHA))


def unit_totals(rows: Floats, clusters: Indices, score: ScoreFunction) -> UnitTotals:
    """Sum `rows`, which is sources × systems × statistics, within the `clusters` that the sources belong to."""
    order = np.argsort(clusters, kind="stable")
    names, starts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    totals = rows[order] if len(names) == len(clusters) else np.add.reduceat(rows[order], starts)
    return UnitTotals(np.asfortranarray(totals), names, sizes, score)  # else `_weighted` would copy them for each block


def infer(tables: Sequence[UnitTotals], draws: int, seed: int) -> list[Inference]:
    """Bootstrap the tables that have many units, on shared draws, and test the others by randomisation."""
    cluster_count = 1 + max(int(units.clusters[-1]) for units in tables)
    generator = np.random.default_rng([seed, 0])
    large = {place: units for place, units in enumerate(tables) if units.effective_clusters >= MIN_EFFECTIVE_CLUSTERS}
    replicates: dict[int, list[Floats]] = {place: [] for place in large}
    by_category: dict[bytes, list[int]] = defaultdict(list)
    for place, units in large.items():
        by_category[units.clusters.tobytes()].append(place)
    for size in blocks(draws, cluster_count) if large else ():
        weights = resample(generator, size, cluster_count)
        for places in by_category.values():
            clusters = large[places[0]].clusters
            own = weights if len(clusters) == cluster_count else weights.take(clusters, axis=1)
            for place in places:
                replicates[place].append(large[place].score(_weighted(own, large[place].totals)))
    return [
        _bootstrapped(units, np.concatenate(replicates.pop(place)))
        if place in large
        else _randomised(units, draws, seed)
        for place, units in enumerate(tables)
    ]


def centred_p(replicates: Floats, observed: Floats) -> Floats:
    """Return p = (1 + count(|d* − d| ≥ |d|)) / (B + 1), along the first axis."""
    extreme = (np.abs(replicates - observed) >= np.abs(observed) * (1 - 1e-9)).sum(axis=0)
    return (1 + extreme) / (len(replicates) + 1)


def resample(generator: np.random.Generator, draws: int, clusters: int) -> Floats:
    """Return how often each cluster comes up in each draw."""
    picks = generator.integers(clusters, size=(draws, clusters), dtype=np.uint32)
    if clusters < MIN_EFFECTIVE_CLUSTERS:  # rows so short that a call for each would be most of the work
        cells = picks + np.arange(0, picks.size, clusters)[:, None]
        return np.bincount(cells.ravel(), minlength=picks.size).reshape(picks.shape).astype(np.float64)
    weights = np.empty((draws, clusters))
    for row, picked in zip(weights, picks, strict=True):
        row[:] = np.bincount(picked, minlength=clusters)
    return weights


def _weighted(weights: Floats, totals: Floats) -> Floats:
    """Draws × systems × statistics, laid out so that each statistic is contiguous, as scores read them."""
    clusters, systems, statistics = totals.shape
    product = totals.transpose(2, 1, 0).reshape(-1, clusters) @ weights.T
    return product.reshape(statistics, systems, -1).T


def _observed(units: UnitTotals) -> tuple[Floats, Floats]:
    """The scores, and each pair's difference."""
    scores = units.score(units.totals.sum(axis=0))
    left, right = np.triu_indices(len(scores), 1)
    differences = scores[left] - scores[right]
    differences[np.abs(differences) <= 1e-12 * np.abs(scores[left])] = 0  # equal but for rounding
    return scores, differences


def _bootstrapped(units: UnitTotals, replicates: Floats) -> Inference:
    scores, differences = _observed(units)
    left = np.triu_indices(len(scores), 1)[0]
    low, high = np.quantile(replicates, _QUANTILES, axis=0)
    p, error = np.empty(len(left)), np.empty(len(left))
    for system in range(len(scores) - 1):
        pairs, resampled = left == system, replicates[:, [system]] - replicates[:, system + 1 :]
        p[pairs], error[pairs] = centred_p(resampled, differences[pairs]), resampled.std(axis=0)
    return Inference(scores, low, high, p, error, "bootstrap")


def _randomised(units: UnitTotals, draws: int, seed: int) -> Inference:
    scores, differences = _observed(units)
    left, right = np.triu_indices(len(scores), 1)
    p = _randomised_p(units, differences, draws, np.random.default_rng([seed, 1])) if len(left) else differences
    if len(units.clusters) < 2:
        unknown = np.full(len(scores), np.nan)
        return Inference(scores, unknown, unknown, p, np.full(len(p), np.nan), "randomisation")
    # What leaving out each cluster does to the score: the jackknife, which does not flatter large clusters.
    shifts = units.score(units.totals.sum(axis=0) - units.totals) - scores
    error = np.sqrt(((shifts[:, left] - shifts[:, right]) ** 2).sum(axis=0) * (1 - 1 / len(shifts)))
    margin = _studentised_margin(units, scores, np.random.default_rng([seed, 2]))
    return Inference(scores, scores - margin, scores + margin, p, error, "randomisation")


def _randomised_p(units: UnitTotals, differences: Floats, draws: int, generator: np.random.Generator) -> Floats:
    """Swap whole clusters between the two systems of each pair."""
    clusters, systems, statistics = units.totals.shape
    left, whole = np.triu_indices(systems, 1)[0], units.totals.sum(axis=0)
    extreme = np.zeros(len(left))
    for size in blocks(draws, 8 * max(clusters, systems * statistics)):
        swaps = np.unpackbits(generator.integers(256, size=(size, -(-clusters // 8)), dtype=np.uint8), 1, clusters)
        given = _weighted(swaps.astype(np.float64), units.totals)
        kept = np.maximum(whole - given, 0) if (units.totals >= 0).all() else whole - given
        for system in range(systems - 1):
            own, others = slice(system, system + 1), slice(system + 1, None)
            swapped = units.score(kept[:, own] + given[:, others]) - units.score(kept[:, others] + given[:, own])
            extreme[left == system] += (np.abs(swapped) >= np.abs(differences[left == system]) * (1 - 1e-9)).sum(axis=0)
    return (1 + extreme) / (draws + 1)


def _studentised_margin(units: UnitTotals, scores: Floats, generator: np.random.Generator) -> Floats:
    """Half the width of the symmetric bootstrap-t interval, with standard errors by the delta method."""

    def errors(weights: Floats) -> tuple[Floats, Floats]:
        totals = _weighted(weights, units.totals)
        slopes, variances = gradient(units.score, totals), np.empty(totals.shape[:2])
        for system in range(totals.shape[1]):
            influence = slopes[:, system] @ units.totals[:, system].T
            influence -= np.einsum("dc,dc->d", weights, influence)[:, None] / clusters
            variances[:, system] = np.einsum("dc,dc,dc->d", weights, influence, influence)
        return units.score(totals), np.sqrt(variances)

    clusters = len(units.clusters)
    _, [error] = errors(np.ones((1, clusters)))
    pivots = []
    for size in blocks(STUDENTISED_DRAWS, clusters):
        resampled, resampled_error = errors(resample(generator, size, clusters))
        # A draw of one cluster over and over has no spread; the floor keeps its pivot finite.
        pivots.append(np.abs(resampled - scores) / np.maximum(resampled_error, 0.05 * error + 1e-300))
    return np.where(error > 0, np.quantile(np.concatenate(pivots), 1 - ALPHA, axis=0), 0) * error
