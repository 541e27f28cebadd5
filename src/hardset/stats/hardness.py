"""How well a rating of difficulty finds the sources whose translations score badly.

Each statistic takes a row of weights for each bootstrap draw; a row of ones gives the estimate itself.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from hardset.compute.kernels import kernel
from hardset.stats.arrays import ALPHA, Estimate, Floats, Indices, blocks
from hardset.stats.inference import resample

HARDEST = 0.1
DRAWS = 1000


class Hardness(NamedTuple):
    """These statistics say how well one rating finds the hard sources."""

    dec: Estimate
    """Kendall's tau-b between the rating and the scores, averaged over systems. Positive where it is right."""
    drop: Estimate
    """How far the hardest tenth's mean score lies below the mean of all, in standard deviations."""
    drop_at_equal_length: Estimate
    """The same for the hardest tenth of each length stratum."""
    pairs: Estimate
    """The pairs of systems that a paired t-test tells apart on the hardest tenth."""


def standardised(values: Floats) -> Floats:
    """Give each column a mean of 0 and a standard deviation of 1."""
    spread = np.nanstd(values, axis=0)
    return (values - np.nanmean(values, axis=0)) / np.where(spread > 0, spread, 1)


def source_quality(scores: Floats) -> Floats:
    """Return each source's mean over systems, in standard deviations, so that every system counts alike."""
    return standardised(np.nanmean(standardised(scores), axis=1))


def ranked_hardness(scores: Floats) -> Floats:
    """Return a target for fitting, from normal scores of each system's ranks, which a few disasters cannot steer."""
    normal = np.full(scores.shape, np.nan)
    for system, column in enumerate(scores.T):
        known = np.sort(column[given := ~np.isnan(column)])
        places = np.searchsorted(known, column[given]) + np.searchsorted(known, column[given], "right")
        normal[given, system] = special.ndtri(places / (2 * len(known)))
    return -standardised(np.nanmean(normal, axis=1))


def hardness(ratings: Floats, scores: Floats, strata: Indices, groups: Indices, seed: int = 1) -> Hardness:
    """Judge ratings by `scores`, sources × systems. An unrated source is the easiest, and `groups` are resampled."""
    generator = np.random.default_rng(seed)
    ratings, quality = np.nan_to_num(ratings, nan=-np.inf), source_quality(scores)
    order = np.lexsort([generator.random(len(ratings)), -ratings])
    by_stratum = [order[strata[order] == stratum] for stratum in np.unique(strata)]
    ranks = [np.unique(column, return_inverse=True)[1] for column in (-ratings, *scores.T)]

    def statistics(weights: Floats) -> Floats:
        tenth = _hardest(weights, [order])
        taus = [
            _tau_b(order[given[order]], ranks[0], own, weights)
            for given, own in zip(~np.isnan(scores.T), ranks[1:], strict=True)
        ]
        drops = [_drop(weights, chosen, quality) for chosen in (tenth, _hardest(weights, by_stratum))]
        return np.column_stack([np.mean(taus, axis=0), *drops, separated_pairs(tenth, scores)])

    [observed] = statistics(np.ones((1, len(ratings))))
    sizes = blocks(DRAWS, len(ratings))
    draws = (resample(generator, size, groups.max() + 1).take(groups, axis=1) for size in sizes)
    drawn = np.concatenate(list(map(statistics, draws)))
    # A source drawn twice looks like more evidence than it is, so the counts are centred on the observed one.
    drawn[:, 3] = np.maximum(0, drawn[:, 3] - drawn[:, 3].mean() + observed[3])
    low, high = np.quantile(drawn, [ALPHA / 2, 1 - ALPHA / 2], axis=0).tolist()
    return Hardness(*map(Estimate, observed.tolist(), low, high))


def pairs_in_random_tenths(scores: Floats, seed: int = 1) -> Estimate:
    """Return the mean count of separated pairs, and the range that holds 95% of the random tenths."""
    generator, everything = np.random.default_rng(seed), np.arange(len(scores))
    tenth = _hardest(np.ones((1, len(scores))), [everything])
    draws = (generator.permuted(tenth.repeat(size, axis=0), axis=1) for size in blocks(DRAWS, len(scores)))
    counts = np.concatenate([separated_pairs(chosen, scores) for chosen in draws])
    return Estimate(float(counts.mean()), *np.quantile(counts, [ALPHA / 2, 1 - ALPHA / 2]).tolist())


def _hardest(weights: Floats, rankings: list[Indices]) -> Floats:
    """The weights of the first tenth of each ranking. The source at the edge counts in part."""
    chosen = np.zeros(weights.shape)
    for ranking in rankings:
        _take_first(weights, ranking, HARDEST, chosen)
    return chosen


@kernel
def _take_first(weights: Floats, ranking: Indices, share: float, chosen: Floats) -> None:
    for draw in range(len(weights)):
        room = 0.0
        for source in ranking:
            room += weights[draw, source]
        room *= share
        for source in ranking:
            if room <= 0:
                break
            chosen[draw, source] = min(room, weights[draw, source])
            room -= weights[draw, source]


def _drop(weights: Floats, chosen: Floats, quality: Floats) -> Floats:
    mean, square = (weights @ values / weights.sum(axis=1) for values in (quality, quality**2))
    return (mean - chosen @ quality / chosen.sum(axis=1)) / np.sqrt(np.maximum(square - mean**2, 1e-12))


def separated_pairs(chosen: Floats, scores: Floats) -> Floats:
    """Count, for each row of weights, the pairs of systems that a paired t-test tells apart."""
    counts = np.zeros(len(chosen))
    for system in range(scores.shape[1] - 1):
        differences = scores[:, [system]] - scores[:, system + 1 :]
        both, differences = ~np.isnan(differences), np.nan_to_num(differences)
        sizes = np.maximum(chosen @ both, 2)
        means = chosen @ differences / sizes
        errors = np.sqrt(np.maximum(chosen @ differences**2 / sizes - means**2, 0) / (sizes - 1))
        counts += (special.stdtr(sizes - 1, -np.abs(means) / np.maximum(errors, 1e-300)) < ALPHA / 2).sum(axis=1)
    return counts


@kernel
def _tau_b(order: Indices, first: Indices, second: Indices, weights: Floats) -> Floats:
    """Between two arrays of ranks, for each row of weights. `order` sorts `first`."""
    taus, size = np.zeros(len(weights)), second.max() + 1
    for draw in range(len(weights)):
        # A Fenwick tree of the weight that lies in earlier ties of `first`, by its rank in `second`.
        tree, at_rank = np.zeros(size + 1), np.zeros(size)
        balance = earlier = untied = 0.0
        start = 0
        while start < len(order):
            end = start
            while end < len(order) and first[order[end]] == first[order[start]]:
                weight, rank, below = weights[draw, order[end]], second[order[end]], 0.0
                node = rank
                while node and weight:
                    below += tree[node]
                    node -= node & -node
                balance += weight * (2 * below + at_rank[rank] - earlier)
                untied += weight * earlier
                end += 1
            for source in order[start:end]:
                weight, node = weights[draw, source], second[source] + 1
                earlier += weight
                at_rank[node - 1] += weight
                while node <= size and weight:
                    tree[node] += weight
                    node += node & -node
            start = end
        scale = np.sqrt(untied * (earlier**2 - (at_rank**2).sum()) / 2)
        taus[draw] = balance / scale if scale else 0.0
    return taus
