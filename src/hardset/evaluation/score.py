"""The second stage: run the metrics on the sources that each can cover, and flag faulty outputs."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored, from_segment_scores, score_systems
from hardset.evaluation.checking import Checked, check_outputs, counted, sample_flags
from hardset.evaluation.load import Inputs
from hardset.evaluation.loaded_scores import require_agreement
from hardset.evaluation.unicode_forms import require_settled_forms
from hardset.evaluation.unscored import without_unscored
from hardset.exchange.system_outputs import SampleFlags
from hardset.metrics.inner import Inner
from hardset.metrics.rates import CheckRate, PassRate
from hardset.wording import by_number


@dataclass(frozen=True)
class Scores:
    """Every sample's statistics and flags."""

    measured: list[Scored]
    shown: list[Scored]
    """The same, but without INNER unless it was asked for or is all that there is."""
    checked: Checked
    flags: dict[str, SampleFlags]
    notes: list[str]


def score(inputs: Inputs) -> Scores:
    """Score every sample of every system."""
    checked = check_outputs(inputs)
    rates = [counted(metric, inputs, checked) for metric in inputs.choice.metrics if isinstance(metric, CheckRate)]
    settled = [without_unscored(scored, inputs.options) for scored in _computed(inputs)]
    computed = [scored for scored, _ in settled]
    require_agreement(computed, inputs.loaded, inputs.options)
    # The pass rate is a suite's headline, and the other rates follow the metrics of quality.
    scored = sorted(computed + inputs.loaded + rates, key=lambda each: not isinstance(each.metric, PassRate))
    measured = scored + ([_inner(inputs)] if inputs.choice.n > 1 else [])
    shown = scored if scored and not inputs.choice.shows_inner else measured
    if not all(len(each.sources) for each in shown):
        raise HardsetError("No item has everything that a metric needs from every system. Check their coverage.")
    bare = sum(not row for row in inputs.test_set.references) * any(metric.needs_reference for metric in inputs.metrics)
    lack = by_number(bare, "has no reference, and is", "have no reference, and are")
    notes = [f"{bare} of {len(inputs.covered)} items {lack} not scored."] if bare else []
    notes += [note for _, own in settled for note in own]
    return Scores(measured, shown, checked, sample_flags(inputs, checked), notes)


def _computed(inputs: Inputs) -> list[Scored]:
    """Those that need a reference come first."""
    metrics, test_set = (
        [metric for metric in inputs.choice.metrics if not isinstance(metric, CheckRate)],
        inputs.test_set,
    )
    referenced = np.array([bool(row) for row in test_set.references])
    found: dict[str, Scored] = {}
    # The quick metrics run first, since their scores can show that the texts need normalising.
    for kind in product((False, True), (True, False)):
        runs_a_model, needs_reference = kind
        if group := [metric for metric in metrics if (metric.runs_a_model, metric.needs_reference) == kind]:
            sources = np.flatnonzero(inputs.covered & referenced if needs_reference else inputs.covered)
            if not len(sources):
                raise HardsetError("No item has a reference and an output from every system. Check their coverage.")
            scored = score_systems(group, inputs.systems, test_set, sources, inputs.options.engine)
            if needs_reference and not runs_a_model and not inputs.options.unicode:
                require_settled_forms(scored, inputs.systems, test_set)
            found |= {each.metric.name: each for each in scored}
    return [found[metric.name] for metric in sorted(metrics, key=lambda metric: not metric.needs_reference)]


def _inner(inputs: Inputs) -> Scored:
    """INNER depends on n, so it takes the first n samples of each source."""
    n, metric = inputs.choice.n, Inner(inputs.pair.target, inputs.choice.n)
    sampled = {name: system.samples for name, system in inputs.systems.items() if max(map(len, system.samples)) > 1}
    enough = np.all([[len(row) >= n for row in rows] for rows in sampled.values()], axis=0)
    sources = np.flatnonzero(inputs.covered & enough)
    values = {name: [metric.of_samples(rows[at][:n]) for at in sources.tolist()] for name, rows in sampled.items()}
    return from_segment_scores(metric, sources, values)
