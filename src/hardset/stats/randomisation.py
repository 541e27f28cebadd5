"""The paired randomisation test, in which whole units swap between the two systems of each pair.

`totals` is always units × systems × statistics, and the pairs come in the order of `np.triu_indices(systems, 1)`.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from hardset.stats.arrays import Floats, Indices, Mask, ScoreFunction, blocks, chunks, is_extreme, weighted
from hardset.stats.draws import Draws

TILTED_SWAPS = 1_000
TILTS = 3
LEAST_TILT = 2.8
"""In standard errors. It suits the largest p-values that come from the tail."""
TILT_ROUNDS = 6
SCREENING_SWAPS = 50
SCREENING_SHARE = 0.01
"""A pair is far apart if a few tilted swaps give it a p-value under this share of the least one."""


class _Pairs(NamedTuple):
    """These are some pairs, each with the higher score first, so that the order of the systems does not matter."""

    higher: Indices
    lower: Indices
    differences: Floats

    def only(self, places: Indices | Mask) -> "_Pairs":
        return _Pairs(self.higher[places], self.lower[places], self.differences[places])


def randomised_p(totals: Floats, score: ScoreFunction, differences: Floats, draws: Draws, seed: int) -> Floats:
    """Return each pair's p-value. Under the null hypothesis it is at most t with a chance of at most t.

    Few units give every swap there is. Otherwise there are up to three steps, each a valid test in itself:

    1. A few tilted swaps settle the pairs that are far apart. Its chance of error is added to every other p-value.
    2. Plain swaps are drawn until enough are extreme, which gives the p-value of Besag and Clifford (1991).
    3. A pair with hardly any extreme swaps gets many tilted ones. Their p-value is capped at the threshold that sent
       the pair there, so that a rejection below it needs this step, and above it the second step alone decides.
    """
    units, systems, statistics = totals.shape
    width, (left, right) = max(units, systems * statistics), np.triu_indices(systems, 1)
    pairs = _Pairs(np.where(differences > 0, left, right), np.where(differences > 0, right, left), differences)
    if (every := 2 ** (units - 1)) <= draws.swaps:  # swapping the other units instead only changes the sign
        return _count_extremes(totals, score, pairs, _every_swap(units, width), every + 1)[0] / every
    (least, most), rarest = draws.tail(draws.swaps), 0.5 ** (units - 1)
    close, risk = np.ones(len(left), bool), SCREENING_SHARE * least
    if is_screened := most > 0 and rarest < risk:
        tilts, generator = -ndtri([risk / 2]), np.random.default_rng([seed, 8])
        close = _tilted_p(totals, score, pairs, tilts, SCREENING_SWAPS, generator) > risk
    pairs, sizes = pairs.only(close), blocks(draws.swaps, width, draws.enough)
    swaps = _random_swaps(units, draws.swaps, sizes, np.random.default_rng([seed, 1]))
    extremes, used = _count_extremes(totals, score, pairs, swaps, draws.enough)
    found = np.where(extremes == draws.enough, extremes / used, (1 + extremes) / (1 + used))
    if (rare := found <= most).any():
        tilts, generator = np.linspace(LEAST_TILT, -ndtri(least / 2), TILTS), np.random.default_rng([seed, 6])
        found[rare] = np.clip(_tilted_p(totals, score, pairs.only(rare), tilts, TILTED_SWAPS, generator), rarest, most)
    p = np.zeros(len(left))
    p[close] = found + risk * is_screened
    return np.clip(p, least, 1)


def _every_swap(units: int, width: int) -> Iterator[Floats]:
    every = 2 ** (units - 1)
    for numbers in np.split(np.arange(every), np.cumsum(blocks(every, width))[:-1]):
        yield (numbers[:, None] >> np.arange(units) & 1).astype(np.float64)


def _random_swaps(units: int, count: int, sizes: list[int], generator: np.random.Generator) -> Iterator[Floats]:
    """All are drawn at once, so that they are the same whatever the sizes of the blocks."""
    packed = generator.integers(256, size=(count, -(-units // 8)), dtype=np.uint8)
    for block in np.split(packed, np.cumsum(sizes)[:-1]):
        yield np.unpackbits(block, 1, units).astype(np.float64)


def _count_extremes(
    totals: Floats, score: ScoreFunction, pairs: _Pairs, swaps: Iterable[Floats], enough: int
) -> tuple[Indices, Indices]:
    """For each pair, the swaps that are as extreme as the data, up to `enough`, and the swaps that it took."""
    whole, least = totals.sum(axis=0), _least_total(totals)
    extremes, used = np.zeros((2, len(pairs.differences)), np.intp)
    for block in swaps:
        if not len(active := np.flatnonzero(extremes < enough)):
            break
        given = weighted(block, totals)
        given, kept = given.T, np.maximum(whole - given, least).T  # statistics × systems × swaps
        for part in chunks(active, len(block)):
            first, second, differences = pairs.only(part)
            swapped = score((kept.take(first, 1) + given.take(second, 1)).T)
            swapped = swapped - score((kept.take(second, 1) + given.take(first, 1)).T)
            running = extremes[part] + is_extreme(swapped, differences).cumsum(axis=0)
            used[part] += np.minimum(len(block), (running < enough).sum(axis=0) + 1)
            extremes[part] = np.minimum(running[-1], enough)
    return extremes, used


def _tilted_p(
    totals: Floats, score: ScoreFunction, pairs: _Pairs, tilts: Floats, swaps: int, generator: np.random.Generator
) -> Floats:
    """Draw swaps that lean towards a difference of `tilts` standard errors, and weigh each by how much it was favoured.

    The data count as one more draw, which makes the p-value valid (Harrison, 2012) as long as the leaning does not
    depend on which system had which output. A poor leaning can thus cost power, and nothing else.
    """
    by_system, least = np.ascontiguousarray(totals.transpose(1, 2, 0)), _least_total(totals)
    whole, counts = by_system.sum(axis=2, keepdims=True), generator.multinomial(swaps, [1 / len(tilts)] * len(tilts))
    noises = [generator.logistic(size=(len(totals), count)) / 2 for count in counts]
    p = []
    for part in chunks(np.arange(len(pairs.differences)), max(swaps, noises[0].size // 50)):
        first, second, differences = pairs.only(part)
        gaps = by_system[first] - by_system[second]  # pairs × statistics × units
        leads = _leads(score, (whole[first] + whole[second])[..., 0] / 2, gaps, tilts.mean())
        strengths = _strengths(leads, tilts)
        # With a last row for the leads, one product moves the statistics and says how each swap was favoured.
        rows = np.concatenate([gaps, leads[:, None]], axis=1)
        leanings = (strengths[..., None] * leads)[..., None]
        moved = np.concatenate([rows @ (noise > own) for noise, own in zip(noises, leanings, strict=True)], axis=2)
        swapped = score(np.maximum(whole[first] - moved[:, :-1], least).transpose(2, 0, 1))
        swapped = swapped - score(np.maximum(whole[second] + moved[:, :-1], least).transpose(2, 0, 1))
        sums = leads.sum(axis=1) - 2 * np.vstack([np.zeros(len(part)), moved[:, -1].T])
        counted: Mask = np.vstack([np.ones(len(part), bool), is_extreme(swapped, differences)])
        p.append((counted / _favour(leads, sums, strengths)).mean(axis=0))
    return np.concatenate(p)


def _leads(score: ScoreFunction, middle: Floats, gaps: Floats, reach: float) -> Floats:
    """Pairs × units: about what each unit adds to the difference of the scores, in standard errors.

    The slopes are secants over `reach` standard errors, since a tangent misleads near BLEU's brevity penalty.
    """
    steps = np.minimum(reach * np.linalg.norm(gaps, axis=2), np.abs(gaps).sum(axis=2)) / 2
    moves = steps[..., None] * np.eye(steps.shape[1])
    rises = score(middle[:, None] + moves) - score(middle[:, None] - moves)
    slopes = np.divide(rises, steps, out=np.zeros_like(steps), where=(steps > 0) & np.isfinite(rises))
    leads = np.einsum("ps,psu->pu", slopes, gaps)
    return leads / np.maximum(np.linalg.norm(leads, axis=1, keepdims=True), 1e-300)


def _strengths(leads: Floats, tilts: Floats) -> Floats:
    """Tilts × pairs: how strongly to favour the leads, so as to reach swaps as rare as so many standard errors.

    That is the tilt itself for many small leads, and more where a few units make up most of the error.
    """
    strengths = np.repeat(tilts[:, None], len(leads), axis=1)
    for _ in range(TILT_ROUNDS):
        leanings = strengths[..., None] * leads
        divergence = (leanings * np.tanh(leanings) - _log_cosh(leanings)).sum(axis=2)
        strengths *= tilts[:, None] / np.sqrt(2 * np.maximum(divergence, 0.1))
    return strengths


def _favour(leads: Floats, sums: Floats, strengths: Floats) -> Floats:
    """How many times likelier than by chance the swaps are whose signed `leads` have these `sums`, or the opposite."""
    scales = _log_cosh(strengths[..., None] * leads).sum(axis=2)
    return np.exp(np.clip(_log_cosh(strengths[:, None] * sums) - scales[:, None], -500, 500)).mean(axis=0)


def _log_cosh(values: Floats) -> Floats:
    sizes = np.abs(values)
    return sizes + np.log((1 + np.exp(-2 * sizes)) / 2)


def _least_total(totals: Floats) -> float:
    """Rounding must not make a sum of counts negative."""
    return 0 if (totals >= 0).all() else -np.inf
