"""Regression testing: each system against a baseline, in every metric and category, as one family of tests."""

from collections.abc import Sequence

import numpy as np

from hardset.errors import HardsetError
from hardset.metrics.base import Metric
from hardset.report.cautions import MOST_LISTED
from hardset.report.document import some
from hardset.results import Evaluation, Regression
from hardset.stats.arrays import ALPHA
from hardset.stats.power import can_reject
from hardset.stats.ranks import holm


def check_baseline(baseline: str, systems: Sequence[str], metrics: Sequence[Metric]) -> None:
    """A gate that could never close must not seem to be open."""
    if baseline not in systems:
        raise HardsetError(f"--baseline {baseline}: no such system. Name one of {', '.join(systems)}.")
    if len(systems) < 2:
        raise HardsetError(f"--baseline {baseline}: it is the only system. Name another to compare with it.")
    if all(metric.diagnostic for metric in metrics):
        raise HardsetError(
            "--baseline needs a metric that ranks systems, and only diagnostics can run. "
            "Pass --reference FILE, --metrics comet-qe, or --scores FILE."
        )


def regressions(baseline: str, evaluation: Evaluation) -> list[Regression]:
    """The comparisons with the baseline, under one Holm correction."""
    tests, rows = [row for row in evaluation.comparisons if baseline in (row.a, row.b)], []
    for row, adjusted in zip(tests, holm(np.array([row.p for row in tests])).tolist(), strict=True):
        system, delta = (row.a, row.delta) if row.b == baseline else (row.b, -row.delta)
        better = (delta > 0) == evaluation.about.metrics[row.metric].higher_is_better
        outcome = "tied" if adjusted >= ALPHA else "better" if better else "worse"
        rows.append(Regression(system, baseline, row.metric, row.category, delta, row.p, adjusted, outcome))
    return rows


def blind_spot_notes(evaluation: Evaluation) -> list[str]:
    """A sentence on the categories that have too few units for any loss to be significant."""
    tests = len(evaluation.regressions)
    blind = dict.fromkeys(
        row.category for row in evaluation.categories if tests and not can_reject(row.clusters, tests)
    )
    return [f"Too small to show any loss against the baseline: {some(list(blind), MOST_LISTED)}."] if blind else []
