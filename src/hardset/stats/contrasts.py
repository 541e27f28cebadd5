"""What the shared draws say across systems and across categories."""

from typing import NamedTuple

import numpy as np

from hardset.stats.arrays import ALPHA, Floats
from hardset.stats.inference import Answer, centred_p


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def _complete(replicates: Floats) -> Floats:
    return replicates[~np.isnan(replicates).any(axis=1)]


def spread(answer: Answer) -> Estimate:
    """The standard deviation of the systems' scores."""
    value = float(answer.scores.std(ddof=1))
    resampled = _complete(answer.replicates).std(axis=1, ddof=1)
    # Resampling adds noise to every score, which inflates their spread; the interval is moved back by as much.
    low, high = np.quantile(resampled, (ALPHA / 2, 1 - ALPHA / 2)) - (np.median(resampled) - value)
    return Estimate(value, max(0.0, float(low)), float(high))


def gaps(category: Answer, control: Answer) -> list[tuple[Estimate, float]]:
    """Category minus control, with its p-value: for each system, and last for the mean of all systems."""

    def with_mean(values: Floats) -> Floats:
        return np.concatenate([values, values.mean(axis=-1, keepdims=True)], axis=-1)

    observed = with_mean(category.scores - control.scores)
    resampled = with_mean(_complete(category.replicates - control.replicates))
    low, high = np.quantile(resampled, (ALPHA / 2, 1 - ALPHA / 2), axis=0)
    columns = np.column_stack([observed, low, high, centred_p(resampled, observed)])
    return [(Estimate(*row[:3]), row[3]) for row in columns.tolist()]
