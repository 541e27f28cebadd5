"""Intervals and paired tests for all systems, metrics and categories at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import pdtrc

from hardset.stats.arrays import (
    ALPHA,
    Floats,
    Indices,
    ScoreFunction,
    blocks,
    cancelled,
    chunks,
    gradient,
    is_extreme,
    weighted,
)
from hardset.stats.draws import Draws
from hardset.stats.randomisation import randomised_p
from hardset.stats.saddlepoint import PROBES, bootstrap_tails

MIN_EFFECTIVE_CLUSTERS = 200
"""With fewer, the plain bootstrap rejects too often and its intervals are too narrow."""
STUDENTISED_DRAWS = 2_000
MOST_REPEATING_UNITS = 7
"""So few units have fewer distinct resamples than there are studentised draws."""
_IMPLAUSIBLE = 1e-3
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


def unit_totals(rows: Floats, clusters: Indices, score: ScoreFunction) -> UnitTotals:
    """Sum `rows`, which is sources × systems × statistics, within the `clusters` that the sources belong to."""
    order = np.argsort(clusters, kind="stable")
    names, starts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    totals = rows[order] if len(names) == len(clusters) else np.add.reduceat(rows[order], starts)
    return UnitTotals(np.asfortranarray(totals), names, sizes, score)  # else `weighted` would copy them for each block


def infer(tables: Sequence[UnitTotals], draws: int, seed: int, least: int = 0) -> list[Inference]:
    """Bootstrap the tables that have many units, on shared draws, and test the others by randomisation.

    No p-value is under 1 / (`draws` + 1), and every pair gets the `least` number of plain draws.
    """
    shares = [Draws.of(units.totals.shape[1], draws, least) for units in tables]
    cluster_count = 1 + max(int(units.clusters[-1]) for units in tables)
    generator = np.random.default_rng([seed, 0])
    large = {place: units for place, units in enumerate(tables) if units.effective_clusters >= MIN_EFFECTIVE_CLUSTERS}
    replicates: dict[int, list[Floats]] = {place: [] for place in large}
    by_category: dict[bytes, list[int]] = defaultdict(list)
    for place, units in large.items():
        by_category[units.clusters.tobytes()].append(place)
    for size in blocks(shares[0].resamples, cluster_count) if large else ():
        weights = resample(generator, size, cluster_count)
        for places in by_category.values():
            clusters = large[places[0]].clusters
            own = weights if len(clusters) == cluster_count else weights.take(clusters, axis=1)
            for place in places:
                replicates[place].append(large[place].score(weighted(own, large[place].totals)))
    return [
        _bootstrapped(units, np.concatenate(replicates.pop(place)), shares[place], seed)
        if place in large
        else _randomised(units, shares[place], seed)
        for place, units in enumerate(tables)
    ]


def centred_p(replicates: Floats, observed: Floats) -> Floats:
    """Return p = (1 + count(|d* − d| ≥ |d|)) / (B + 1), along the first axis."""
    extreme = is_extreme(replicates - observed, observed).sum(axis=0)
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


def _observed(units: UnitTotals) -> tuple[Floats, Floats]:
    """The scores, and each pair's difference."""
    scores = units.score(units.totals.sum(axis=0))
    left, right = np.triu_indices(len(scores), 1)
    differences = scores[left] - scores[right]
    differences[np.abs(differences) <= 1e-12 * np.abs(scores[left])] = 0  # equal but for rounding
    return scores, differences


def _bootstrapped(units: UnitTotals, replicates: Floats, draws: Draws, seed: int) -> Inference:
    scores, differences = _observed(units)
    (left, right), replicates = np.triu_indices(len(scores), 1), np.asfortranarray(replicates)
    low, high = np.quantile(replicates, _QUANTILES, axis=0)
    p, error = np.empty(len(left)), np.empty(len(left))
    for system in range(len(scores) - 1):
        pairs, resampled = left == system, replicates[:, [system]] - replicates[:, system + 1 :]
        p[pairs], error[pairs] = centred_p(resampled, differences[pairs]), resampled.std(axis=0)
    least, most = draws.tail(len(replicates))
    if (rare := p <= most).any():
        probes = resample(np.random.default_rng([seed, 7]), PROBES, len(units.clusters))
        tails = bootstrap_tails(units.totals, units.score, probes, np.column_stack([left, right])[rare], least)
        # A metric of a user's may be too far from smooth for that, which the plain draws can show.
        extremes = np.round(p[rare] * (len(replicates) + 1) - 1)
        is_plausible = pdtrc(np.maximum(extremes - 1, 0), tails * len(replicates)) >= _IMPLAUSIBLE * (extremes > 0)
        p[rare] = np.where(is_plausible, np.clip(tails, least, most), p[rare])
    return Inference(scores, low, high, p, error, "bootstrap")


def _randomised(units: UnitTotals, draws: Draws, seed: int) -> Inference:
    scores, differences = _observed(units)
    left, right = np.triu_indices(len(scores), 1)
    p = randomised_p(units.totals, units.score, differences, draws, seed) if len(left) else differences
    if len(units.clusters) < 2:
        unknown = np.full(len(scores), np.nan)
        return Inference(scores, unknown, unknown, p, np.full(len(p), np.nan), "randomisation")
    # What leaving out each cluster does to the score: the jackknife, which does not flatter large clusters.
    shifts = units.score(units.totals.sum(axis=0) - units.totals) - scores
    error = np.sqrt(((shifts[:, left] - shifts[:, right]) ** 2).sum(axis=0) * (1 - 1 / len(shifts)))
    margin = _studentised_margin(units, scores, seed)
    return Inference(scores, scores - margin, scores + margin, p, error, "randomisation")


def _studentised_margin(units: UnitTotals, scores: Floats, seed: int) -> Floats:
    """Half the width of the symmetric bootstrap-t interval, with standard errors by the delta method."""
    clusters, by_system = len(units.clusters), np.ascontiguousarray(units.totals.transpose(1, 2, 0))
    pivots, error, hidden = [], np.empty(len(scores)), cancelled(units.totals, 0)
    for drawn, repeats in _studentised_draws(clusters, seed):
        weights = np.vstack([np.ones(clusters), drawn])  # the data come first
        resampled, errors = np.empty((2, len(weights), len(scores)))
        for systems in chunks(np.arange(len(scores)), len(weights)):
            totals = weighted(weights, units.totals[:, systems])
            influence = gradient(units.score, totals, hidden[systems]).transpose(1, 0, 2) @ by_system[systems]
            influence -= np.einsum("dc,sdc->sd", weights, influence)[..., None] / clusters
            errors[:, systems] = np.sqrt(np.einsum("dc,sdc,sdc->ds", weights, influence, influence))
            resampled[:, systems] = units.score(totals)
        error = errors[0]
        # A draw of one cluster over and over has no spread; the floor keeps its pivot finite.
        pivot = np.abs(resampled[1:] - scores) / np.maximum(errors[1:], 0.05 * error + 1e-300)
        pivots.append(pivot.repeat(repeats, axis=0))
    return np.where(error > 0, np.quantile(np.concatenate(pivots), 1 - ALPHA, axis=0), 0) * error


def _studentised_draws(clusters: int, seed: int) -> Iterator[tuple[Floats, Indices | int]]:
    """Blocks of resamples, each with the number of times that it was drawn."""
    generator = np.random.default_rng([seed, 2])
    for size in blocks(STUDENTISED_DRAWS, clusters):
        weights = resample(generator, size, clusters)
        if clusters > MOST_REPEATING_UNITS:
            yield weights, 1
        else:
            codes = weights @ (clusters + 1) ** np.arange(clusters)
            _, firsts, repeats = np.unique(codes, return_index=True, return_counts=True)
            yield weights[firsts], repeats
