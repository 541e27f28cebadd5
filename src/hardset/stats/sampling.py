"""ExpectoSample: what the samples of each source say about a system."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.stats.arrays import BLOCK_CELLS, Floats, Indices, ScoreFunction, cancelled, gradient

SINGLE_RUNS = 1_000
SUBSET_DRAWS = 200
SUBSET_SIZES = (1, 2, 3, 5, 10, 20, 50)


@dataclass(frozen=True)
class Samples:
    """These are one system's statistics under one metric: a row a sample, source after source."""

    rows: Floats
    counts: Indices
    greedy: Floats | None = None
    """A row a source."""

    @property
    def starts(self) -> Indices:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def hidden(self) -> Floats:
        """How much of each statistic cancels out in its sum."""
        return cancelled(self.rows, 0)

    def expected(self) -> Floats:
        """Each source's mean over its samples: equation 7."""
        return source_means(self.rows, self.counts)

    def expected_of_first(self, n: int) -> Floats:
        """Each source's mean over its first n samples, or over all if it has fewer."""
        numbers = np.arange(len(self.rows)) - np.repeat(self.starts, self.counts)
        return source_means(self.rows[numbers < n], np.minimum(self.counts, n))

    def first(self, n: int) -> Floats:
        """Sources × n × statistics. A source with fewer samples repeats them."""
        return self.rows[self.starts[:, None] + np.arange(n) % self.counts[:, None]]


def source_means(values: Floats, counts: Indices) -> Floats:
    """Average the values of each source, which has `counts` of them in a row."""
    if len(values) == len(counts):
        return values.astype(np.float64)
    sums: Floats = np.add.reduceat(values, np.cumsum(counts) - counts, dtype=np.float64)
    return (sums.T / counts).T


def source_variances(values: Floats, counts: Indices) -> Floats:
    """Return the unbiased variance within each source, which is NaN for a source with one sample."""
    squares = source_means((values - np.repeat(source_means(values, counts), counts)) ** 2, counts)
    return np.divide(squares * counts, counts - 1, out=np.full(len(counts), np.nan), where=counts > 1)


class VarianceComponents(NamedTuple):
    """This splits the variance of scores into that between sources and that between samples."""

    mean: float
    std: float
    """Within a source, averaged over sources."""
    variance_sources: float
    variance_samples: float


def variation(means: Floats, variances: Floats, counts: Indices) -> VarianceComponents:
    """Run a one-way analysis of variance, from each source's mean and variance."""
    if np.isnan(variances).all():
        return VarianceComponents(float(means.mean()), np.nan, np.nan, np.nan)
    within = float(np.nanmean(variances))
    between = max(0.0, means.var(ddof=1) - within * (1 / counts).mean()) if len(means) > 1 else np.nan
    return VarianceComponents(float(means.mean()), float(np.nanmean(np.sqrt(variances))), float(between), within)


def variance_from_sampling(samples: Samples, expected: Floats, members: Indices, score: ScoreFunction) -> float:
    """Return the variance within a source on the scale of the system's score, also where that is no mean."""
    if samples.counts[members].max() < 2:
        return 0.0
    slopes = gradient(score, expected[members].sum(axis=0), samples.hidden) * len(members)
    return float(np.nanmean(source_variances(samples.rows @ slopes, samples.counts)[members]))


def chosen_rows(samples: Samples, merit: Floats, n: int, seed: Sequence[int]) -> dict[str, Floats]:
    """Return each source's statistics if one sample were kept. Best and worst look at exactly n samples."""
    starts = samples.starts
    chosen = {"random": samples.rows[starts + np.random.default_rng(seed).integers(samples.counts)]}
    if samples.counts.max() > 1:
        first = starts[:, None] + np.arange(n) % samples.counts[:, None]
        for name, pick in (("best", merit[first].argmax(axis=1)), ("worst", merit[first].argmin(axis=1))):
            chosen[name] = samples.rows[first[np.arange(len(first)), pick]]
    return chosen | ({} if samples.greedy is None else {"greedy": samples.greedy})


def smaller_runs(
    systems: Sequence[Samples], groups: Sequence[Indices], score: ScoreFunction, n: int, seed: int
) -> dict[int, Floats]:
    """Score simulated runs with fewer than n samples. Each size gets groups × draws × systems."""
    generator = np.random.default_rng([seed, 3])
    sources = len(systems[0].counts)
    # Shuffled once, a window of m neighbours is a random subset, drawn apart for each system.
    shuffled = []
    for samples in systems:
        width = n if samples.counts.max() > 1 else 1
        places = generator.permuted(np.tile(np.arange(width), (sources, 1)), axis=1)
        shuffled.append(np.broadcast_to(samples.starts[:, None] + places % samples.counts[:, None], (sources, n)))

    def totals(members: Indices, size: int, offsets: NDArray[np.int32]) -> Floats:
        """Source by source for all draws and systems at once, which keeps the sums in the processor's cache."""
        sums = np.zeros((len(offsets), len(systems) * systems[0].rows.shape[1]))
        for part in np.array_split(members, math.ceil(len(members) * n * sums.shape[1] / BLOCK_CELLS * 8)):
            rows = [samples.rows[places[part]] for samples, places in zip(systems, shuffled, strict=True)]
            for windows, picks in zip(_window_means(np.concatenate(rows, axis=2), size), offsets.T[part], strict=True):
                sums += windows.take(picks, axis=0)
        return sums.reshape(len(offsets), len(systems), -1)

    runs = {}
    for size in (size for size in SUBSET_SIZES if size < n):
        offsets = generator.integers(n, size=(SINGLE_RUNS if size == 1 else SUBSET_DRAWS, sources), dtype=np.int32)
        runs[size] = np.stack([score(totals(members, size, offsets)) for members in groups])
    return runs


def _window_means(rows: Floats, size: int) -> Floats:
    """For sources × n × statistics, the mean of each run of `size` samples, wrapping round."""
    width = rows.shape[1]
    sums = np.cumsum(rows[:, np.arange(-1, width + size - 1) % width], axis=1, dtype=np.float64)
    return (sums[:, size:] - sums[:, :width]) / size


def _pair_signs(scores: Floats) -> Floats:
    left, right = np.triu_indices(scores.shape[-1], 1)
    return np.sign(np.round(scores[..., left] - scores[..., right], 9))


def flip_chances(runs: Floats, expected: Floats) -> Floats:
    """Return, for each pair, the share of runs that order it against its expected scores."""
    return (_pair_signs(runs) * _pair_signs(expected) < 0).mean(axis=0)


def rank_agreement(runs: Floats, expected: Floats) -> tuple[float, float]:
    """Return the mean tau-b with the expected ranking (NaN if that is all ties), and how often it is the same."""
    signs, truth = _pair_signs(runs), _pair_signs(expected)
    scale = np.sqrt(np.abs(signs).sum(axis=1) * np.abs(truth).sum())
    tau = float((signs @ truth / np.maximum(scale, 1)).mean()) if truth.any() else np.nan
    return tau, float((signs == truth).all(axis=1).mean())
