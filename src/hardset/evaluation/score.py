"""Run the chosen metrics on the sources that each can cover."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored, from_segment_scores, score_systems
from hardset.evaluation.coverage import Mask, Translations
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.small_inputs import is_small, without_kernels
from hardset.evaluation.unicode_forms import require_settled_forms
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.metrics.base import Metric
from hardset.text.languages import Language


def computed_scores(
    metrics: Sequence[Metric],
    translations: Mapping[str, Translations],
    test_set: EvaluationSet,
    covered: Mask,
    options: EvaluateOptions,
    notes: list[str],
) -> list[Scored]:
    """Score with each metric, those that need a reference first."""
    if is_small(translations, test_set):
        metrics = list(map(without_kernels, metrics))
    referenced = np.array([bool(row) for row in test_set.references])
    if any(metric.needs_reference for metric in metrics) and not referenced.all():
        notes.append(f"{(~referenced).sum()} of {len(referenced)} items have no reference, and are not scored.")
    scored: dict[str, Scored] = {}
    # The quick metrics run first, since their scores can show that the texts need normalising.
    for is_neural, needs_reference in product((False, True), (True, False)):
        if group := [one for one in metrics if (one.counts_cuts, one.needs_reference) == (is_neural, needs_reference)]:
            sources = np.flatnonzero(covered & referenced if needs_reference else covered)
            if not len(sources):
                raise HardsetError("No item has a reference and an output from every system. Check their coverage.")
            found = score_systems(group, translations, test_set, sources, options.engine)
            if needs_reference and not is_neural and not options.unicode:
                require_settled_forms(found, translations, test_set)
            scored |= {one.metric.name: one for one in found}
    return [scored[metric.name] for metric in sorted(metrics, key=lambda metric: not metric.needs_reference)]


def inner_scores(translations: Mapping[str, Translations], covered: Mask, target: Language, n: int) -> Scored:
    """On the first n samples of each source, because INNER depends on n."""
    from hardset.metrics.inner import Inner

    metric = Inner(target, n)
    sampled = {name: one.samples for name, one in translations.items() if max(map(len, one.samples)) > 1}
    sources = np.flatnonzero(covered & np.all([[len(row) >= n for row in rows] for rows in sampled.values()], axis=0))
    values = {
        name: np.array([metric.of_samples(rows[place][:n]) for place in sources.tolist()])
        for name, rows in sampled.items()
    }
    return from_segment_scores(metric, sources, values)  # type: ignore[arg-type]
