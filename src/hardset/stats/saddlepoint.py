"""The far tail of the paired bootstrap, by the saddlepoint approximation (Davison and Hinkley, 1988).

A unit's influence is what it adds to a score, to first order. Weighting the units by exp(tilt × influence) gives the
likeliest resample that moves a difference by so much, and tells how rare such resamples are.
"""

import numpy as np
from scipy.special import ndtr

from hardset.stats.arrays import Floats, Indices, Mask, ScoreFunction, cancelled, chunks, gradient

PROBES = 500
PROBE_REACH = 2
"""Resamples are stretched by this factor, so that a few hundred of them reach as far as the tail lies."""
LEAST_BEND = 0.2
"""A score has a bend if its influences change by this share in a way that a smooth curve does not explain."""
BOUND_MARGIN = 100
"""A bound on the linear part of a difference must be so far under the least p-value to speak for the whole."""
_TILTS = np.geomspace(1, 100, 12)
"""In standard errors. They reach so far for the side on which one outlying unit makes up most of the error."""


def bootstrap_tails(totals: Floats, score: ScoreFunction, probes: Floats, pairs: Indices, least: float) -> Floats:
    """Return the chance that |d* − d| ≥ |d| for each of the `pairs` of systems, or 0 where it is far under `least`.

    `totals` is units × systems × statistics, and `probes` has the weights of the units in some resamples.
    """
    by_system = np.ascontiguousarray(totals.transpose(1, 2, 0))
    whole, hidden = by_system.sum(axis=2), cancelled(by_system, 2)
    influences, exists = _influences(by_system, hidden[:, None], score, probes)
    # A way into a pair's tail takes one branch of each system's score.
    owners, *branches = np.nonzero(exists[pairs[:, 0], :, None] & exists[pairs[:, 1], None, :])
    systems, influences = pairs[owners], influences.reshape(-1, len(totals))
    ours, theirs = 2 * systems.T + branches
    products, largest = influences @ influences.T, np.abs(influences).max(axis=1)
    variances = products[ours, ours] + products[theirs, theirs] - 2 * products[ours, theirs]
    distances = np.abs(np.subtract(*score(whole)[systems.T]))
    bernstein = distances**2 / (2 * variances + 2 / 3 * (largest[ours] + largest[theirs]) * distances + 1e-300)
    near = np.flatnonzero((bernstein < np.log(2 * BOUND_MARGIN / least)) & (variances > 1e-12 * distances**2))
    pulls, tails = np.tensordot(influences, by_system, (1, 2)), np.zeros((len(pairs), 2))
    moves = pulls[ours[near, None], systems[near]] - pulls[theirs[near, None], systems[near]]
    moves *= (distances[near] / variances[near])[:, None, None]
    for side, sign in enumerate((1, -1)):
        # The slopes that matter are those at the edge of the tail.
        slopes = sign * gradient(score, _moved(whole[systems[near]], sign * moves), hidden[systems[near]])
        for part in chunks(np.arange(len(near)), len(totals)):
            found = _tail(by_system[systems[near[part]]], score, slopes[part], sign)
            np.maximum.at(tails[:, side], owners[near[part]], found)  # a tail is about as likely as its likeliest way
    return tails.sum(axis=1)


def _influences(by_system: Floats, hidden: Floats, score: ScoreFunction, probes: Floats) -> tuple[Floats, Mask]:
    """Systems × branches × units, and which branches exist. The second lies beyond a bend in the score.

    BLEU bends where the brevity penalty ends: only from there on does a runaway output cost much.
    """
    whole = by_system.sum(axis=2)[:, None]
    slopes = gradient(score, whole, hidden)
    moves = _moved(whole, PROBE_REACH * (probes - 1) @ by_system.transpose(0, 2, 1)) - whole
    misfits = np.abs(score(whole + moves) - score(whole) - (moves * slopes).sum(axis=2))
    least_linear = np.take_along_axis(moves, misfits.argmax(axis=1)[:, None, None], axis=1)
    influences = gradient(score, _moved(whole, least_linear * np.array([[0], [1], [-1]])), hidden) @ by_system
    influences -= influences.mean(axis=2, keepdims=True)
    here, beyond, opposite = influences.transpose(1, 0, 2)
    bends = np.linalg.norm(beyond + opposite - 2 * here, axis=1) > LEAST_BEND * np.linalg.norm(here, axis=1)
    return influences[:, :2], np.column_stack([np.ones_like(bends), bends])


def _moved(totals: Floats, moves: Floats) -> Floats:
    """No count falls to zero, where a score may not be defined."""
    return np.where(totals > 0, np.maximum(totals + moves, totals / 10), totals + moves)


def _tail(pairs: Floats, score: ScoreFunction, slopes: Floats, sign: int) -> Floats:
    """One tail for each of the pairs × 2 × statistics × units, by the tilt that moves the scores themselves by |d|."""
    influences = np.subtract(*(slopes[:, :, None] @ pairs)[:, :, 0].transpose(1, 0, 2))
    influences -= influences.mean(axis=1, keepdims=True)
    weights, deviates = _tilted(influences / np.linalg.norm(influences, axis=1, keepdims=True))
    differences = np.subtract(*score(pairs.sum(axis=3)).T)
    tilted = np.subtract(*score(weights[:, None] @ pairs.transpose(0, 1, 3, 2)).transpose(1, 0, 2))
    reached, deviates = np.maximum.accumulate([sign * (tilted - differences[:, None]), deviates], axis=2)
    thresholds = np.abs(differences) - _steps(influences) / 2  # a rate moves in steps, and that at |d| counts in full
    return ndtr([-np.interp(*row) for row in zip(thresholds, reached, deviates, strict=True)])


def _tilted(influences: Floats) -> tuple[Floats, Floats]:
    """For each pair and tilt, the units' weights and Barndorff-Nielsen's normal deviate r*. Influences have norm 1."""
    units, weights = influences.shape[1], np.exp(_TILTS[:, None] * influences[:, None])
    scales = weights.mean(axis=2)
    weights /= scales[..., None]
    shifts, squares = (weights @ np.stack([influences, influences**2], axis=2)).transpose(2, 0, 1)
    roots = np.sqrt(2 * (_TILTS * shifts - units * np.log(scales)))
    walds = _TILTS * np.sqrt(np.maximum(squares - shifts**2 / units, 1e-300))
    return weights, roots + np.log(walds / roots) / roots


def _steps(influences: Floats) -> Floats:
    """The least distance between two units' influences, which is next to nothing unless they have few values."""
    gaps = np.diff(np.sort(influences))
    return gaps.min(axis=1, where=gaps > 1e-5 * gaps.max(axis=1, keepdims=True), initial=np.inf)
