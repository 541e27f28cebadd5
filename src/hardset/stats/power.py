"""What a test set can detect, and what it would take to detect more."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from scipy.special import chdtri, stdtrit

from hardset.stats.arrays import ALPHA

POWER = 0.8
ERROR_CONFIDENCE = 0.8
"""A standard error from few units is often too small, so power is reckoned from this upper confidence limit of it."""
LOST_FREEDOM = 3
"""Student's t loses one. Real scores have heavy tails, and swapping a handful of units gives only coarse p-values."""
MOST_SOURCES = 10**15


class Units(NamedTuple):
    """This counts what a test has to resample."""

    number: float
    effective: float
    """How many equal units would be as informative."""


def can_reject(units: float, tests: int = 1) -> bool:
    """Tell whether any outcome is significant among so many tests. Swapping k units gives no p under 2 / 2**k."""
    return units > 1 + math.log2(max(1, tests) / ALPHA)


def detectable_errors(measured: Units, tested: Units | None = None) -> float:
    """Return the difference, in standard errors, that a single test finds with the promised power.

    The standard error comes from the `measured` units, and the test runs on as many unless `tested` says otherwise.
    The result falls towards 2.8 with many units, and is NaN with so few that no difference can be significant.
    """
    tested = tested or measured
    if not can_reject(math.floor(tested.number)):
        return math.nan
    known, freedom = max(1, measured.effective - LOST_FREEDOM), max(1, tested.effective - LOST_FREEDOM)
    allowance = math.sqrt(known / chdtri(known, ERROR_CONFIDENCE))
    return float(allowance * (stdtrit(freedom, 1 - ALPHA / 2) + stdtrit(freedom, POWER)))


class Plan(NamedTuple):
    """A plan splits a pair's variance, and says how many sources or samples would detect a difference."""

    variance_sources: float
    variance_samples: float
    sources_needed: int | None
    """At the present numbers of samples."""
    samples_needed: int | None
    """At the present number of sources; None if no number of samples is enough."""


def plan(
    error: float,
    sources: int,
    within: tuple[float, float],
    n: tuple[float, float],
    difference: float,
    units_of: Callable[[int], Units],
) -> Plan:
    """Work out what it takes to detect `difference`, from a pair's standard error on some sources.

    `within` has each system's variance between the samples of one source, and `n` their numbers. `units_of` gives the
    units that a number of such sources would form.
    """
    from_samples = within[0] / n[0] + within[1] / n[1]
    between = max(0.0, sources * error**2 - from_samples)
    if not difference or math.isnan(error):
        return Plan(math.nan if math.isnan(error) else between, sum(within), None, None)
    measured = units_of(sources)

    def allowed_variance(count: int) -> float:
        return count * (difference / detectable_errors(measured, units_of(count))) ** 2

    needed = bisect_left(
        range(MOST_SOURCES), True, 1, key=lambda count: allowed_variance(count) >= between + from_samples
    )
    room = allowed_variance(sources) - between
    samples_needed = max(1, math.ceil(sum(within) / room)) if room > 0 else None
    return Plan(between, sum(within), needed if needed < MOST_SOURCES else None, samples_needed)
