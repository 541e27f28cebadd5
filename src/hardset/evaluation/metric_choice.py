"""Decide, before any work, which metrics run, and load the scores that were made elsewhere."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored, from_segment_scores
from hardset.evaluation.coverage import Mask, settle_scores
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.score_signs import is_higher_better
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.exchange.score_tables import UNNAMED, SegmentScores, read_scores
from hardset.metrics import registry
from hardset.metrics.base import ExternalMetric, Metric
from hardset.progress import log
from hardset.storage.hashes import digest, file_digest
from hardset.text.languages import Language

Metrics = str | Sequence[str | Metric]
"""Names, each perhaps as `name=model`, or metrics of the user's own."""

SIMILARITIES = ("labse", "xnli", "laser", "sonar", "blaser")
"""Loaded under these names, scores are diagnostics, as in the ExpectoSample paper."""


@dataclass
class Choice:
    metrics: list[Metric]
    shows_inner: bool


def choose_metrics(
    given: Metrics | None,
    loaded: Collection[str],
    test_set: EvaluationSet,
    target: Language,
    has_outputs: bool,
    options: EvaluateOptions,
    notes: list[str],
) -> Choice:
    """Naming a loaded metric is allowed, and changes nothing."""
    asked: dict[str, Metric] = {}
    shows_inner = False
    for entry in registry.DEFAULT if given is None else given.split(",") if isinstance(given, str) else given:
        if isinstance(entry, Metric):
            asked[entry.name] = entry
        elif entry.strip().lower() not in {"", *map(str.lower, loaded)}:
            written, _, model = entry.strip().partition("=")
            name = registry.canonical_name(written)
            if name in loaded or (model and name in asked):
                raise HardsetError(f"Two metrics would both be called '{name}'. Run one at a time.")
            if name == registry.INNER:
                shows_inner = True
            else:
                asked[name] = registry.open_metric(name, target, model, options.precision, options.cache)
    referenced = any(test_set.references)
    runnable = [metric for metric in asked.values() if has_outputs and (referenced or not metric.needs_reference)]
    if (given is not None or not loaded) and (left_out := [name for name, one in asked.items() if one not in runnable]):
        notes.append(f"Not run for want of {'references' if has_outputs else 'outputs'}: {', '.join(left_out)}.")
        log.info(notes[-1])
    return Choice(runnable, shows_inner)


def load_scores(
    files: Mapping[str, Path],
    systems: list[str],
    test_set: EvaluationSet,
    covered: Mask,
    options: EvaluateOptions,
    notes: list[str],
) -> list[Scored]:
    """Without `systems`, those of the first table are taken."""
    loaded = []
    for name, path in files.items():
        table = read_scores(path, test_set.sources, options.encoding)
        systems = systems or [system or name for system in table.samples]
        labels = _labels(table.samples, systems, path)
        scores = {system: table.samples[label] for system, label in labels.items()}
        values = np.array([value for rows in scores.values() for row in rows for value in row])
        higher = is_higher_better(name, path, values[~np.isnan(values)], options)
        sources = np.flatnonzero(
            covered & settle_scores(name, scores, higher, test_set.sources, options.missing, notes)
        )
        content = file_digest(path) if path.is_file() else digest(scores)
        metric = ExternalMetric(name, f"loaded:{content[:12]}", higher, name.lower().startswith(SIMILARITIES))
        kept = {system: [rows[place] for place in sources.tolist()] for system, rows in scores.items()}
        greedy = {
            system: np.array(table.greedy[label])[sources] for system, label in labels.items() if label in table.greedy
        }
        for system in [system for system, column in greedy.items() if np.isnan(column).any()]:
            notes.append(f"{system} has a greedy {name} score for only some items, so it is not ranked by them.")
            del greedy[system]
        loaded.append(from_segment_scores(metric, sources, kept, greedy))
    return loaded


def _labels(table: SegmentScores, systems: list[str], path: Path) -> dict[str, str]:
    """What the table calls each system."""
    if UNNAMED in table and len(systems) == 1:
        return {systems[0]: UNNAMED}
    if absent := [system for system in systems if system not in table]:
        raise HardsetError(
            f"{path}: no scores for the system '{absent[0]}'; its `system` column has {', '.join(table) or 'nothing'}. "
            "Add them, or give the system that name with NAME=FILE."
        )
    return {system: system for system in systems}
