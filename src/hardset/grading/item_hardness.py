"""Say how hard each item was for some systems, by the best evidence that there is for it."""

import math
from dataclasses import replace
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from hardset.checks.focus import FocusMatcher
from hardset.evaluation.batches import Scored
from hardset.evaluation.load import Inputs
from hardset.evaluation.score import score
from hardset.grading.disagreement import focus_disagreement
from hardset.records import CONTROL, Item
from hardset.results import PASS
from hardset.stats.arrays import Floats

Basis = Literal["checks", "disagreement", "metric", "predicted", "chance"]

FAILURE = {"pass": 0.0, "undecided": 0.5, "fail": 1.0}
"""An undecided output lies midway between its bounds."""
FAILURES_A_DISAGREEMENT = 0.6
"""This slope, fitted on the tuning half of benchmarks/subset.py, puts disagreement on the scale of the checks."""


class ItemHardness(NamedTuple):
    """What speaks for keeping an item. A higher `value` is harder."""

    basis: Basis
    value: float

    @property
    def scale(self) -> str:
        """Values compare only within one scale."""
        return "failures" if self.basis in ("checks", "disagreement") else self.basis


def rate_items(items: list[Item], inputs: Inputs) -> tuple[dict[int, ItemHardness], list[Scored]]:
    """Rate each item that the systems cover, by its place, and also return the metrics that had a say.

    The control is not rated. Each kind of evidence is computed only for the items that no better kind has rated.
    """
    waiting = [place for place in np.flatnonzero(inputs.covered).tolist() if items[place].category != CONTROL]
    outputs = {at: [text for system in inputs.systems.values() for text in system.samples[at]] for at in waiting}
    rated: dict[int, ItemHardness] = {}

    def settle(basis: Basis, values: Floats | list[float]) -> None:
        known = ((at, value) for at, value in zip(waiting, values, strict=True) if not math.isnan(value))
        rated.update((at, ItemHardness(basis, round(float(value), 9))) for at, value in known)  # so that ties are ties
        waiting[:] = [at for at in waiting if at not in rated]

    settle("checks", [_failures(items[at], at, inputs) for at in waiting])
    unchecked = [items[at] for at in waiting], [outputs[at] for at in waiting]
    settle("disagreement", FAILURES_A_DISAGREEMENT * focus_disagreement(*unchecked, inputs.pair, inputs.options.cache))
    metrics = _scored(waiting, inputs)
    settle("metric", _joint_hardness(metrics, waiting))
    settle("predicted", [math.nan if (value := items[at].predicted) is None else value for at in waiting])
    settle("chance", [0.0] * len(waiting))
    return rated, metrics


def _failures(item: Item, place: int, inputs: Inputs) -> float:
    """Each system weighs the same, however many samples it has."""
    if not (inputs.systems and (check := item.check_for(inputs.pair.target))):
        return math.nan
    matcher = FocusMatcher(check, inputs.pair.target)
    return fmean(
        fmean(FAILURE[matcher(text).outcome] for text in system.samples[place]) for system in inputs.systems.values()
    )


def _scored(places: list[int], inputs: Inputs) -> list[Scored]:
    """Run the metrics on these items alone, since a neural one is costly."""
    references, choice = inputs.test_set.references, inputs.choice
    referenced = any(references[place] for place in places)
    # These items have no check, so they have no pass rate.
    runnable = [
        metric for metric in choice.metrics if metric.name != PASS and (referenced or not metric.needs_reference)
    ]
    if not places or not (runnable or inputs.loaded or choice.shows_inner):
        return []
    covered = np.isin(np.arange(len(references)), places)
    shown = score(replace(inputs, covered=covered, choice=replace(choice, metrics=runnable))).shown
    return [scored for scored in shown if covered[scored.sources].any()]


def _joint_hardness(metrics: list[Scored], places: list[int]) -> list[float]:
    """Several metrics count alike, each in its standard deviations."""
    ratings: dict[int, list[float]] = {place: [] for place in places}
    for scored in metrics:
        own = np.isin(scored.sources, places)
        hardness = -scored.merit(scored.source_means[own]).mean(axis=1)
        standard = (hardness - hardness.mean()) / (hardness.std() or 1)
        for place, value in zip(scored.sources[own].tolist(), standard.tolist(), strict=True):
            ratings[place].append(value)
    return [fmean(values) if values else math.nan for values in ratings.values()]
