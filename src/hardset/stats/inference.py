"""Intervals and paired tests for all systems, metrics and categories at once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hardset.stats.arrays import ALPHA, Floats, Indices, Score, blocks, gradient

MIN_DRAWS = 10_000
MIN_EFFECTIVE_CLUSTERS = 200
"""With fewer, the plain bootstrap rejects too often and its intervals are too narrow."""
STUDENTISED_DRAWS = 2_000
_QUANTILES = (ALPHA / 2, 1 - ALPHA / 2)


@dataclass(frozen=True)
class UnitTotals:
    """One metric on one category."""

    totals: Floats
    """Statistics summed within each cluster: clusters × systems × statistics."""
    clusters: Indices
    """Which of the test set's clusters those are."""
    sizes: Indices
    score: Score

    @property
    def effective_clusters(self) -> float:
        """How many equal clusters would be as informative as these."""
        return float(self.sizes.sum() ** 2 / (self.sizes**2).sum())


@dataclass(frozen=True)
class Inference:
    scores: Floats
    low: Floats
    high: Floats
    p: Floats
    """For the pairs in the order of `np.triu_indices(systems, 1)`, like `error`."""
    error: Floats
    """The standard error of each pair's difference."""
    test: Literal["bootstrap", "randomisation"]


def default_draws(systems: int, other_family: int = 0) -> int:
    """Enough that the smallest p-value is a fifth of what Holm's correction asks of it, in either family of tests."""
    return max(MIN_DRAWS, math.ceil(5 * max(math.comb(systems, 2), other_family) / ALPHA))


def question(rows: Floats, clusters: Indices, score: Score) -> UnitTotals:
    """`rows` is sources × systems × statistics, and `clusters` gives each source's cluster."""
    order = np.argsort(clusters, kind="stable")
    names, starts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    totals = rows[order] if len(names) == len(clusters) else np.add.reduceat(rows[order], starts)
    return UnitTotals(np.asfortranarray(totals), names, sizes, score)  # else `_weighted` would copy them for each block


def infer(questions: Sequence[UnitTotals], draws: int, seed: int) -> list[Inference]:
    cluster_count = 1 + max(int(one.clusters[-1]) for one in questions)
    generator = np.random.default_rng([seed, 0])
    large = {place: one for place, one in enumerate(questions) if one.effective_clusters >= MIN_EFFECTIVE_CLUSTERS}
    replicates: dict[int, list[Floats]] = {place: [] for place in large}
    by_category: dict[bytes, list[int]] = defaultdict(list)
    for place, one in large.items():
        by_category[one.clusters.tobytes()].append(place)
    for size in blocks(draws, cluster_count) if large else ():
        weights = resample(generator, size, cluster_count)
        for places in by_category.values():
            clusters = large[places[0]].clusters
            own = weights if len(clusters) == cluster_count else weights.take(clusters, axis=1)
            for place in places:
                replicates[place].append(large[place].score(_weighted(own, large[place].totals)))
    return [
        _bootstrapped(one, np.concatenate(replicates.pop(place))) if place in large else _randomised(one, draws, seed)
        for place, one in enumerate(questions)
    ]


def centred_p(replicates: Floats, observed: Floats) -> Floats:
    """p = (1 + count(|d* − d| ≥ |d|)) / (B + 1), along the first axis."""
    extreme = (np.abs(replicates - observed) >= np.abs(observed) * (1 - 1e-9)).sum(axis=0)
    p: Floats = (1 + extreme) / (len(replicates) + 1)
    return p


def resample(generator: np.random.Generator, draws: int, clusters: int) -> Floats:
    """How often each cluster comes up in each draw."""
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


def _observed(one: UnitTotals) -> tuple[Floats, Floats]:
    """The scores, and each pair's difference."""
    scores = one.score(one.totals.sum(axis=0))
    left, right = np.triu_indices(len(scores), 1)
    differences = scores[left] - scores[right]
    differences[np.abs(differences) <= 1e-12 * np.abs(scores[left])] = 0  # equal but for rounding
    return scores, differences


def _bootstrapped(one: UnitTotals, replicates: Floats) -> Inference:
    scores, differences = _observed(one)
    left = np.triu_indices(len(scores), 1)[0]
    low, high = np.quantile(replicates, _QUANTILES, axis=0)
    p, error = np.empty(len(left)), np.empty(len(left))
    for system in range(len(scores) - 1):
        pairs, resampled = left == system, replicates[:, [system]] - replicates[:, system + 1 :]
        p[pairs], error[pairs] = centred_p(resampled, differences[pairs]), resampled.std(axis=0)
    return Inference(scores, low, high, p, error, "bootstrap")


def _randomised(one: UnitTotals, draws: int, seed: int) -> Inference:
    scores, differences = _observed(one)
    left, right = np.triu_indices(len(scores), 1)
    p = _randomised_p(one, differences, draws, np.random.default_rng([seed, 1])) if len(left) else differences
    if len(one.clusters) < 2:
        unknown = np.full(len(scores), np.nan)
        return Inference(scores, unknown, unknown, p, np.full(len(p), np.nan), "randomisation")
    # What leaving out each cluster does to the score: the jackknife, which does not flatter large clusters.
    shifts = one.score(one.totals.sum(axis=0) - one.totals) - scores
    error = np.sqrt(((shifts[:, left] - shifts[:, right]) ** 2).sum(axis=0) * (1 - 1 / len(shifts)))
    margin = _studentised_margin(one, scores, np.random.default_rng([seed, 2]))
    return Inference(scores, scores - margin, scores + margin, p, error, "randomisation")


def _randomised_p(one: UnitTotals, differences: Floats, draws: int, generator: np.random.Generator) -> Floats:
    """Swap whole clusters between the two systems of each pair."""
    clusters, systems, statistics = one.totals.shape
    left, whole = np.triu_indices(systems, 1)[0], one.totals.sum(axis=0)
    extreme = np.zeros(len(left))
    for size in blocks(draws, 8 * max(clusters, systems * statistics)):
        swaps = np.unpackbits(generator.integers(256, size=(size, -(-clusters // 8)), dtype=np.uint8), 1, clusters)
        given = _weighted(swaps.astype(np.float64), one.totals)
        kept = np.maximum(whole - given, 0) if (one.totals >= 0).all() else whole - given
        for system in range(systems - 1):
            own, others = slice(system, system + 1), slice(system + 1, None)
            swapped = one.score(kept[:, own] + given[:, others]) - one.score(kept[:, others] + given[:, own])
            extreme[left == system] += (np.abs(swapped) >= np.abs(differences[left == system]) * (1 - 1e-9)).sum(axis=0)
    return (1 + extreme) / (draws + 1)


def _studentised_margin(one: UnitTotals, scores: Floats, generator: np.random.Generator) -> Floats:
    """Half the width of the symmetric bootstrap-t interval, with standard errors by the delta method."""

    def errors(weights: Floats) -> tuple[Floats, Floats]:
        totals = _weighted(weights, one.totals)
        slopes, variances = gradient(one.score, totals), np.empty(totals.shape[:2])
        for system in range(totals.shape[1]):
            influence = slopes[:, system] @ one.totals[:, system].T
            influence -= np.einsum("dc,dc->d", weights, influence)[:, None] / clusters
            variances[:, system] = np.einsum("dc,dc,dc->d", weights, influence, influence)
        return one.score(totals), np.sqrt(variances)

    clusters = len(one.clusters)
    _, [error] = errors(np.ones((1, clusters)))
    pivots = []
    for size in blocks(STUDENTISED_DRAWS, clusters):
        resampled, resampled_error = errors(resample(generator, size, clusters))
        # A draw of one cluster over and over has no spread; the floor keeps its pivot finite.
        pivots.append(np.abs(resampled - scores) / np.maximum(resampled_error, 0.05 * error + 1e-300))
    margin: Floats = np.where(error > 0, np.quantile(np.concatenate(pivots), 1 - ALPHA, axis=0), 0) * error
    return margin
