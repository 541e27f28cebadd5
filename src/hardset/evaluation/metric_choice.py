"""Decide, before any work, which metrics run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from hardset.errors import HardsetError
from hardset.evaluation.coverage import Translations
from hardset.evaluation.options import EvaluateOptions
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.metrics import registry
from hardset.metrics.base import Metric
from hardset.progress import log
from hardset.text.languages import Language

Metrics = str | Metric | type[Metric] | Sequence[str | Metric | type[Metric]]
"""Names, each perhaps as `name=model` or `module:Name`, or metrics of the user's own."""


@dataclass(frozen=True)
class MetricChoice:
    """The metrics that were asked for and can run."""

    metrics: list[Metric]
    n: int
    """How many samples every sampled source has. INNER is computed if that is over 1."""
    shows_inner: bool
    notes: list[str]


def choose_metrics(
    given: Metrics | None,
    loaded: Collection[str],
    test_set: EvaluationSet,
    target: Language,
    systems: Mapping[str, Translations],
    options: EvaluateOptions,
) -> MetricChoice:
    """Open the metrics that are named. Naming a loaded one is allowed, and changes nothing."""
    asked: dict[str, Metric] = {}
    shows_inner = False
    entries = registry.DEFAULT if given is None else given.split(",") if isinstance(given, str) else given
    for entry in entries if isinstance(entries, Sequence) else [entries]:
        name, model = None, ""
        if isinstance(entry, str):
            if entry.strip().lower() in {"", *map(str.lower, loaded)}:
                continue
            written, _, model = entry.strip().partition("=")
            name = registry.canonical_name(written)
        if name == registry.INNER:
            shows_inner = True
            continue
        metric = registry.open_metric(name or entry, target, model, options.precision, options.cache)
        if metric.name in loaded or (model and metric.name in asked):
            raise HardsetError(f"Two metrics would both be called '{metric.name}'. Run one at a time.")
        asked[metric.name] = metric
    referenced = any(test_set.references)
    runnable = {
        name: metric for name, metric in asked.items() if systems and (referenced or not metric.needs_reference)
    }
    notes = []
    if (given is not None or not loaded) and (left_out := [name for name in asked if name not in runnable]):
        notes.append(f"Not run for want of {'references' if systems else 'outputs'}: {', '.join(left_out)}.")
        log.info(notes[0])
    n = min((len(row) for system in systems.values() for row in system.samples if len(row) > 1), default=1)
    if not (names := [*runnable, *loaded, *[registry.INNER] * (n > 1)]):
        raise HardsetError(
            f"No metric can run on {test_set.sources.name}: it has no references, and no system has several samples. "
            "Pass --reference FILE, --metrics comet-qe, or segment scores with --scores FILE."
        )
    if unknown := options.detect.keys() - names:
        raise HardsetError(f"--detect {min(unknown)}: no such metric here. Name one of {', '.join(names)}.")
    log.info("Metrics: %s.", ", ".join(names))
    return MetricChoice(list(runnable.values()), n, shows_inner, notes)
