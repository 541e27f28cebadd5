"""What a test set can detect, and what it would take to detect more."""

import math
from statistics import NormalDist
from typing import NamedTuple

from hardset.stats.arrays import ALPHA

POWER = 0.8
DETECTABLE_ERRORS = NormalDist().inv_cdf(1 - ALPHA / 2) + NormalDist().inv_cdf(POWER)
"""A difference of this many standard errors is found with that power, before any correction."""


class Plan(NamedTuple):
    variance_sources: float
    variance_samples: float
    sources_needed: int | None
    """At the present numbers of samples."""
    samples_needed: int | None
    """At the present number of sources; None if no number of samples is enough."""


def plan(error: float, sources: int, within: tuple[float, float], n: tuple[float, float], difference: float) -> Plan:
    """Split a pair's standard error by `within`, each system's variance between the samples of one source."""
    from_samples = within[0] / n[0] + within[1] / n[1]
    between = max(0.0, sources * error**2 - from_samples)
    if not difference or math.isnan(error):
        return Plan(math.nan if math.isnan(error) else between, sum(within), None, None)
    allowed = (difference / DETECTABLE_ERRORS) ** 2
    room = sources * allowed - between
    samples_needed = max(1, math.ceil(sum(within) / room)) if room > 0 else None
    return Plan(between, sum(within), max(2, math.ceil((between + from_samples) / allowed)), samples_needed)
