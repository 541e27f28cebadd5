"""Holm's correction, ranks, and WMT's clusters of systems."""

import numpy as np

from hardset.stats.arrays import ALPHA, Floats, Indices


def holm(p: Floats) -> Floats:
    """Adjust p-values by Holm's step-down method."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted


def ranks(merit: Floats) -> Indices:
    """Rank from 1 for the highest. Equals share a rank."""
    return 1 + (merit[None, :] > merit[:, None] + 1e-12 * np.abs(merit[:, None])).sum(axis=1)


def rank_clusters(merit: Floats, p_adjusted: Floats) -> Indices:
    """As at WMT: a new cluster starts where every system above is significantly better than every one below."""
    apart = np.zeros((len(merit), len(merit)), bool)
    apart[np.triu_indices(len(merit), 1)] = p_adjusted < ALPHA
    order = np.argsort(-merit, kind="stable")
    apart = (apart | apart.T)[np.ix_(order, order)]
    clusters = np.empty(len(merit), np.intp)
    clusters[order] = np.cumsum([apart[:cut, cut:].all() for cut in range(len(merit))])
    return clusters
