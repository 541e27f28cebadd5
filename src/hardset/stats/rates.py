"""Intervals and tests for rates in percent. A unit's totals are 100 × successes, trials and 100 × undecided."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from hardset.stats.arrays import ALPHA, Floats
from hardset.stats.inference import Inference, UnitTotals, infer

PRIOR_EVENTS = 0.1
"""The weight of the assumption that units fail as wholes. In simulations, this much keeps coverage near 95%."""


def for_rate(found: Inference, units: UnitTotals, draws: int, seed: int, least: int = 0) -> Inference:
    """Correct what resampling found for a rate, which may lie at an end of its range or be partly undecided.

    A pair must differ whether the undecided outputs all fail or all pass, and its bounds must not overlap.
    """
    upper, p = units.totals.copy(order="F"), found.p
    if upper[..., 2:].any():
        upper[..., 0] += upper[..., 2]
        [best] = infer([replace(units, totals=upper)], draws, seed, least)
        first, second = np.triu_indices(len(found.scores), 1)
        is_settled = (found.scores[first] > best.scores[second]) | (found.scores[second] > best.scores[first])
        p = np.where(is_settled, np.maximum(p, best.p), 1)
    # Two systems that never differ show no variance, which says nothing of what could be detected.
    error = np.where(found.error > 1e-9, found.error, np.nan)
    return replace(found, low=wilson(units.totals, units)[0], high=wilson(upper, units)[1], p=p, error=error)


def wilson(totals: Floats, units: UnitTotals) -> tuple[Floats, Floats]:
    """Each system's Wilson interval, for as many independent trials as would give the variance between its units.

    Resampling cannot give one where few units fail: 0 of 45 would have no width, and 2 of 45 nearly the whole range.
    """
    successes, trials, count = totals[..., 0] / 100, totals[..., 1], len(totals)
    rate = successes.sum(axis=0) / trials.sum(axis=0)
    variance = (((successes - rate * trials) / trials.sum(axis=0)) ** 2).sum(axis=0)
    # `inflation` is 1 where a unit passes or fails as a whole. A few events cannot show that it is less.
    clusters, events = units.effective_clusters, np.minimum(rate, 1 - rate) * units.effective_clusters
    inflation = np.divide(clusters * variance, rate * (1 - rate), out=np.ones(len(rate)), where=variance > 1e-18)
    n = clusters * (events + PRIOR_EVENTS) / (events * inflation + PRIOR_EVENTS)
    # Few units tell their variance only roughly, unless each is a single source.
    z = stdtrit(max(1, clusters - 1) if count < units.sizes.sum() else np.inf, 1 - ALPHA / 2)
    centre, margin = rate + z**2 / (2 * n), z * np.sqrt(np.abs(rate * (1 - rate)) / n + z**2 / (4 * n**2))
    return 100 * (centre - margin) / (1 + z**2 / n), 100 * (centre + margin) / (1 + z**2 / n)
