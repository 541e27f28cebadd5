"""BLEU and chrF for a few lines, counted without our kernels, which would take longer to load."""

from collections.abc import Mapping
from copy import copy
from itertools import accumulate, chain
from typing import Any

from hardset.evaluation.coverage import Translations
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.metrics.base import Metric

MAX_CHARACTERS = 150_000
"""Of outputs and references together."""


def is_small(systems: Mapping[str, Translations], test_set: EvaluationSet) -> bool:
    rows = chain(test_set.references, *(one.samples for one in systems.values()))
    return all(size <= MAX_CHARACTERS for size in accumulate(sum(map(len, row)) + 20 for row in rows))


def without_kernels(metric: Metric) -> Metric:
    """The same metric with the same statistics. One that has no other way to count comes back as it is."""
    if not hasattr(metric, "compiled") or not type(metric).__module__.startswith("hardset."):
        return metric
    plain: Any = copy(metric)
    plain.compiled = False
    return plain
