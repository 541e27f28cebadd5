"""Ridge regression in which length cannot pass for skill."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from hardset.stats.arrays import Floats, Indices


class Examples(NamedTuple):
    """One set of texts to fit, with their targets."""

    features: Any
    """Dense or sparse, with a row a text."""
    targets: Floats
    lengths: Floats | None
    """If given, the mean and whatever length explains are taken out of both features and targets."""
    weight: float | Floats = 1.0


def length_basis(lengths: Floats) -> Floats:
    """Return orthonormal columns that span the quadratics in log length."""
    vectors, sizes, _ = np.linalg.svd(np.vander(np.log1p(lengths), 3), full_matrices=False)
    return vectors[:, sizes > 1e-9 * sizes[0]]


def at_equal_length(values: Floats, basis: Floats) -> Floats:
    """Take out of `values` what length explains."""
    return values - basis @ (basis.T @ values)


def spreads(states: Any) -> Floats:
    """Scale each dense feature's penalty. The floor keeps rounding in a constant one from being fitted."""
    variances = np.var(states, axis=0)
    return np.maximum(variances, np.median(variances))


def ridge(sets: Sequence[Examples], penalty: float | Floats, prior: Floats | None = None) -> Floats:
    """Fit the weights, which are drawn towards `prior`."""
    weights = np.zeros(sets[0].features.shape[1]) if prior is None else prior.astype(float)
    used: slice | Indices = slice(None)
    if sparse.issparse(sets[0].features):  # few of the millions of buckets occur, and only those can change
        used = np.unique(np.concatenate([part.features.indices for part in sets]))
        sets = [part._replace(features=part.features[:, used]) for part in sets]
    weights[used] += _change(sets, penalty, weights[used])
    return weights


def _change(sets: Sequence[Examples], penalty: float | Floats, prior: Floats) -> Floats:
    size = len(prior)
    bases = [np.zeros((len(part.targets), 0)) if part.lengths is None else length_basis(part.lengths) for part in sets]

    def pulled(misses: Sequence[Floats]) -> Floats:
        total = np.zeros(size)
        for part, basis, miss in zip(sets, bases, misses, strict=True):
            total += part.features.T @ (part.weight * at_equal_length(miss, basis)).astype(np.float32)
        return total

    def predicted(weights: Floats) -> list[Floats]:
        return [part.features @ weights.astype(np.float32) for part in sets]

    curvature = penalty + sum((part.features**2).T @ np.broadcast_to(part.weight, len(part.targets)) for part in sets)
    change, _ = cg(
        LinearOperator((size, size), lambda weights: pulled(predicted(weights)) + penalty * weights, dtype=float),
        pulled([part.targets - known for part, known in zip(sets, predicted(prior), strict=True)]),
        M=LinearOperator((size, size), lambda gradient: gradient / curvature, dtype=float),
        rtol=3e-4,
        maxiter=400,
    )
    return change
