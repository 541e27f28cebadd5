"""Scores that were made elsewhere, and which way they run. Read backwards, they would rank the worst system first."""

import os
import re
import statistics
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored, from_segment_scores
from hardset.evaluation.coverage import Mask, settle_scores
from hardset.evaluation.options import EvaluateOptions
from hardset.exchange.forms import Data
from hardset.exchange.score_tables import UNNAMED, read_scores
from hardset.exchange.sources import Sources
from hardset.metrics.base import ExternalMetric
from hardset.progress import log
from hardset.stats.arrays import Floats
from hardset.storage.hashes import digest, file_digest

SIMILARITIES = ("labse", "xnli", "laser", "sonar", "blaser")
"""Loaded under these names, scores are diagnostics, as in the ExpectoSample paper."""
ONE_SIGN = 0.9
"""An unclamped error score strays a little past zero, so this share of one sign is enough."""
MIN_FLAWLESS = 0.02
"""The share of zeros that shows positive MQM scores to be penalties, and not marks out of 100."""
MIN_OPPOSITION, MIN_T = 0.1, 3
"""How far below zero a correlation must lie, as such and in standard errors."""

_ERROR_METRIC = re.compile(r"metric[\W_]?x|(?<![a-z])(?:h?ter|wer|cer|mqm|errors?|penalt(?:y|ies))(?![a-z])")
_QUALITY_METRIC = re.compile(r"comet|kiwi|bleu|chrf|bert|meteor|rouge")


def load_scores(
    tables: Mapping[str, Data], systems: list[str], sources: Sources, covered: Mask, options: EvaluateOptions
) -> tuple[list[Scored], list[str]]:
    """Each table's scores, and notes on their gaps. Without `systems`, those of the first table are taken."""
    lower, higher = {*options.lower_is_better}, {*options.higher_is_better}
    if wrong := (lower ^ higher) - tables.keys() | (lower & higher):
        raise HardsetError(
            f"'{min(wrong)}': --lower-is-better and --higher-is-better each take the name of loaded --scores, "
            "and not the same one. Check the names."
        )
    loaded, notes = [], list[str]()
    for name, given in tables.items():
        path = Path(given if isinstance(given, str | os.PathLike) else name)
        table = read_scores(given, sources, options.encoding)
        systems = systems or [system or name for system in table.samples]
        labels = _labels(table.samples, systems, path)
        scores = {system: table.samples[label] for system, label in labels.items()}
        content = file_digest(path) if path.is_file() and isinstance(given, str | os.PathLike) else digest(scores)
        values = np.array([value for rows in scores.values() for row in rows for value in row])
        is_higher = _is_higher_better(name, path, values[~np.isnan(values)], options)
        metric = ExternalMetric(name, f"loaded:{content[:12]}", is_higher, name.lower().startswith(SIMILARITIES))
        rated, gap_notes = settle_scores(name, scores, is_higher, sources, options.missing)
        places, notes = np.flatnonzero(covered & rated), notes + gap_notes
        greedy = {system: np.array(table.greedy[key])[places] for system, key in labels.items() if key in table.greedy}
        for system in [system for system, column in greedy.items() if np.isnan(column).any()]:
            notes.append(f"{system} has a greedy {name} score for only some items, so it is not ranked by them.")
            del greedy[system]
        kept = {system: [rows[place] for place in places.tolist()] for system, rows in scores.items()}
        loaded.append(from_segment_scores(metric, places, kept, greedy))
    return loaded, notes


def _labels(known: Collection[str], systems: list[str], path: Path) -> dict[str, str]:
    """What the table calls each system."""
    if UNNAMED in known and len(systems) == 1:
        return {systems[0]: UNNAMED}
    if absent := [system for system in systems if system not in known]:
        raise HardsetError(
            f"{path}: no scores for the system '{absent[0]}'; its `system` column has {', '.join(known) or 'nothing'}. "
            "Add them, or give the system that name with NAME=FILE."
        )
    return {system: system for system in systems}


def _is_higher_better(name: str, path: Path, values: Floats, options: EvaluateOptions) -> bool:
    """The direction of the scores `name`: as the user says, or as an error metric's name and sign show."""
    kind = _ERROR_METRIC.search(name.lower()) or (
        None if _QUALITY_METRIC.search(name.lower()) else _ERROR_METRIC.search(path.name.lower())
    )
    signed = values[np.abs(values) > 0]
    positive = float((signed > 0).mean()) if len(signed) else 1.0
    if name in options.higher_is_better:
        return True
    if name in options.lower_is_better:
        if kind and positive <= 1 - ONE_SIGN:
            raise HardsetError(
                f"{path}: these {kind[0]} scores are negated already, so that higher is better. "
                f"Leave out --lower-is-better {name}."
            )
        return False
    if not kind or positive <= 1 - ONE_SIGN:
        return True
    if positive < ONE_SIGN or (kind[0] == "mqm" and (values == 0).mean() < MIN_FLAWLESS):
        raise _direction_error(
            f"{path}: {name} is named like an error score, but its values could run either way", name
        )
    log.info("%s is an error score, so lower is better.", name)
    return False


def require_agreement(computed: Sequence[Scored], loaded: Sequence[Scored], options: EvaluateOptions) -> None:
    """Stop at a loaded score that runs against every other metric, unless the user has given its direction."""
    deciding = {scored.metric.name: scored for scored in (*computed, *loaded) if not scored.metric.diagnostic}
    settled = {*options.lower_is_better, *options.higher_is_better, *(scored.metric.name for scored in computed)}
    doubtful = [name for name in deciding if name not in settled]
    # Where two disagree, the one with an unknown name is the likelier to be backwards.
    doubtful.sort(key=lambda name: bool(_ERROR_METRIC.search(name.lower()) or _QUALITY_METRIC.search(name.lower())))
    for name in doubtful:
        others = [other for other in deciding if other != name]
        if others and all(_are_opposed(deciding[name], deciding[other]) for other in others):
            raise _direction_error(f"The scores {name} run against every other metric ({', '.join(others)})", name)


def _direction_error(problem: str, name: str) -> HardsetError:
    return HardsetError(
        f"{problem}. Say which way they run with --lower-is-better {name} or --higher-is-better {name}."
    )


def _are_opposed(first: Scored, second: Scored) -> bool:
    """By the correlation over every translation that both have scored."""
    shared = np.intersect1d(first.sources, second.sources)
    merits = [scored.merit(scored.source_means)[np.isin(scored.sources, shared)].ravel() for scored in (first, second)]
    if merits[0].size < 4 or not all(map(np.ptp, merits)):
        return False
    correlation = statistics.correlation(*(values.tolist() for values in merits))
    return correlation < -MIN_OPPOSITION and correlation**2 * (merits[0].size - 2) > MIN_T**2 * (1 - correlation**2)
