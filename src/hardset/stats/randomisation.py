"""The paired randomisation test, in which whole units swap between the two systems of each pair.

`totals` is always units × systems × statistics, and the pairs come in the order of `np.triu_indices(systems, 1)`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import ndtri

from hardset.stats.arrays import Floats, Indices, Mask, ScoreFunction, blocks, chunks, is_extreme, weighted
from hardset.stats.draws import Draws

TILTED_SWAPS = 1_000
TILTS = 3
LEAST_TILT = 2.8
"""In standard errors. It suits the largest p-values that come from the tail."""
TILT_ROUNDS = 6


def randomised_p(totals: Floats, score: ScoreFunction, differences: Floats, draws: Draws, seed: int) -> Floats:
    """Return each pair's p-value. Under the null hypothesis it is at most t with a chance of at most t.

    Few units give every swap there is. Otherwise the swaps are drawn, and a pair stops after enough extreme ones, with
    the p-value of Besag and Clifford (1991). A pair with hardly any gets a second test, by importance sampling, whose
    result is capped at the threshold that sent it there. Below that threshold a rejection therefore needs the second
    test, and above it the first alone decides, so that the two together are as valid as each.
    """
    units, systems, statistics = totals.shape
    width = max(units, systems * statistics)
    if (every := 2 ** (units - 1)) <= draws.swaps:  # swapping the other units instead only changes the sign
        extremes, _ = _count_extremes(totals, score, differences, _every_swap(units, width), every + 1)
        return extremes / every
    sizes = blocks(draws.swaps, width, draws.enough)
    swaps = _random_swaps(units, draws.swaps, sizes, np.random.default_rng([seed, 1]))
    extremes, used = _count_extremes(totals, score, differences, swaps, draws.enough)
    p = np.where(extremes == draws.enough, extremes / used, (1 + extremes) / (1 + used))
    least, most = draws.tail(draws.swaps)
    if len(rare := np.flatnonzero(p <= most)):
        tilts = np.linspace(LEAST_TILT, -ndtri(least / 2), TILTS)
        found = _tilted_p(totals, score, differences, rare, tilts, np.random.default_rng([seed, 6]))
        p[rare] = np.minimum(most, np.maximum(found, max(least, 0.5 ** (units - 1))))
    return p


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
    totals: Floats, score: ScoreFunction, differences: Floats, swaps: Iterable[Floats], enough: int
) -> tuple[Indices, Indices]:
    """For each pair, the swaps that are as extreme as the data, up to `enough`, and the swaps that it took."""
    (left, right), whole = np.triu_indices(totals.shape[1], 1), totals.sum(axis=0)
    extremes, used, least = np.zeros_like(left), np.zeros_like(left), _least_total(totals)
    for block in swaps:
        if not len(active := np.flatnonzero(extremes < enough)):
            break
        given = weighted(block, totals)
        given, kept = given.T, np.maximum(whole - given, least).T  # statistics × systems × swaps
        for pairs in chunks(active, len(block)):
            first, second = left[pairs], right[pairs]
            swapped = score((kept.take(first, 1) + given.take(second, 1)).T)
            swapped = swapped - score((kept.take(second, 1) + given.take(first, 1)).T)
            running = extremes[pairs] + is_extreme(swapped, differences[pairs]).cumsum(axis=0)
            used[pairs] += np.minimum(len(block), (running < enough).sum(axis=0) + 1)
            extremes[pairs] = np.minimum(running[-1], enough)
    return extremes, used


def _tilted_p(
    totals: Floats,
    score: ScoreFunction,
    differences: Floats,
    pairs: Indices,
    tilts: Floats,
    generator: np.random.Generator,
) -> Floats:
    """Draw swaps that lean towards a difference of `tilts` standard errors, and weigh each by how much it was favoured.

    The data count as one more draw, which makes the p-value valid (Harrison, 2012) as long as the leaning does not
    depend on which system had which output. A poor leaning can thus cost power, and nothing else.
    """
    by_system, least = np.ascontiguousarray(totals.transpose(1, 2, 0)), _least_total(totals)
    whole, (left, right) = by_system.sum(axis=2, keepdims=True), np.triu_indices(len(by_system), 1)
    # The higher score comes first, so that the order of the systems does not matter.
    higher, lower = np.where(differences > 0, (left, right), (right, left))
    counts = generator.multinomial(TILTED_SWAPS, [1 / len(tilts)] * len(tilts))
    noises = [generator.logistic(size=(len(totals), count)) / 2 for count in counts]
    p = []
    for chunk in chunks(pairs, max(TILTED_SWAPS, 5 * len(totals))):
        first, second = higher[chunk], lower[chunk]
        gaps = by_system[first] - by_system[second]  # pairs × statistics × units
        leads = _leads(score, (whole[first] + whole[second])[..., 0] / 2, gaps, tilts.mean())
        strengths = _strengths(leads, tilts)
        # With a last row for the leads, one product moves the statistics and says how each swap was favoured.
        rows = np.concatenate([gaps, leads[:, None]], axis=1)
        leanings = (strengths[..., None] * leads)[..., None]
        moved = np.concatenate([rows @ (noise > own) for noise, own in zip(noises, leanings, strict=True)], axis=2)
        swapped = score(np.maximum(whole[first] - moved[:, :-1], least).transpose(2, 0, 1))
        swapped = swapped - score(np.maximum(whole[second] + moved[:, :-1], least).transpose(2, 0, 1))
        sums = leads.sum(axis=1) - 2 * np.vstack([np.zeros(len(chunk)), moved[:, -1].T])
        counted: Mask = np.vstack([np.ones(len(chunk), bool), is_extreme(swapped, differences[chunk])])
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
