"""What a test set can detect, and what it would take to detect more."""

import math
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, stdtrit

from hardset.stats.arrays import ALPHA, Floats, Indices, Mask

POWER = 0.8
ERROR_CONFIDENCE = 0.8
"""A standard error from few units is often too small, so power is reckoned from this upper confidence limit of it."""
LOST_FREEDOM = 3
"""Student's t loses one. Real scores have heavy tails, and swapping a handful of units gives only coarse p-values."""
MOST_SOURCES = 10**15


class Units(NamedTuple):
    """This counts what a test has to resample, or what each of several tests has."""

    number: ArrayLike
    effective: ArrayLike
    """How many equal units would be as informative."""


def can_reject(units: ArrayLike, tests: int = 1) -> Mask:
    """Tell whether any outcome is significant among so many tests. Swapping k units gives no p under 2 / 2**k."""
    return np.greater(units, 1 + math.log2(max(1, tests) / ALPHA))


def detectable_errors(measured: Units, tested: Units | None = None) -> Floats:
    """Return the difference, in standard errors, that a single test finds with the promised power.

    The standard error comes from the `measured` units, and the test runs on as many unless `tested` says otherwise.
    The result falls towards 2.8 with many units, and is NaN with so few that no difference can be significant.
    """
    tested = tested or measured
    known, freedom = (np.maximum(1, np.subtract(own.effective, LOST_FREEDOM)) for own in (measured, tested))
    allowance = np.sqrt(known / chdtri(known, ERROR_CONFIDENCE))
    errors = allowance * (stdtrit(freedom, 1 - ALPHA / 2) + stdtrit(freedom, POWER))
    return np.where(can_reject(np.floor(tested.number)), errors, np.nan)


class Plan(NamedTuple):
    """A plan splits a pair's variance, and says how many sources or samples would detect a difference."""

    variance_sources: float
    variance_samples: float
    sources_needed: int | None
    """At the present numbers of samples."""
    samples_needed: int | None
    """At the present number of sources; None if no number of samples is enough."""


def plans(
    errors: Floats, sources: int, within: Floats, n: Floats, differences: Floats, units_of: Callable[[ArrayLike], Units]
) -> list[Plan]:
    """Work out what it takes to detect each pair's difference, from its standard error on some sources.

    `within` has each system's variance between the samples of one source, and `n` their numbers, both as pairs × 2.
    `units_of` gives the units that a number of such sources would form.
    """
    measured, from_samples, samples = units_of(sources), (within / n).sum(axis=1), within.sum(axis=1)
    between = np.maximum(0, sources * errors**2 - from_samples)
    needed = np.full(len(errors), MOST_SOURCES)
    known = (differences != 0) & ~np.isnan(errors)
    needed[known] = _sources_needed(
        (between + from_samples)[known] / np.maximum(differences[known] ** 2, 1e-200),  # a BLEU can be that tiny
        lambda counts: detectable_errors(measured, units_of(counts)),
    )
    room = sources * (differences / detectable_errors(measured)) ** 2 - between
    repeats = np.ceil(np.divide(samples, room, out=np.full(len(room), np.nan), where=room > 0))
    sources_needed = [count if count < MOST_SOURCES else None for count in needed.tolist()]
    samples_needed = [max(1, int(count)) if math.isfinite(count) else None for count in repeats.tolist()]
    return list(map(Plan, between.tolist(), samples.tolist(), sources_needed, samples_needed))


def _sources_needed(noise: Floats, errors_needed: Callable[[Indices], Floats]) -> Indices:
    """Bisect for the least counts that are at least `noise` × `errors_needed(count)`², which falls with the count."""
    low, high = np.ones(len(noise), np.intp), np.full(len(noise), MOST_SOURCES)
    for share in cycle((0.5, 0)):  # a count that is too low tells as much as one in the middle
        if not len(unsettled := np.flatnonzero(low < high)):
            break
        least, most = low[unsettled], high[unsettled]
        tried = np.clip((least * (most / least) ** share).astype(np.intp), least, most - 1)
        counts, places = np.unique(tried, return_inverse=True)
        asked = np.fmin(np.ceil(noise[unsettled] * errors_needed(counts)[places] ** 2), MOST_SOURCES).astype(np.intp)
        # The answer lies between a count and what that count asks for, which narrows the search from both sides.
        low[unsettled] = np.maximum(least, np.minimum(asked, tried + 1))
        high[unsettled] = np.minimum(most, np.maximum(asked, tried))
    return low
