"""Which way loaded scores run. Read backwards, they would rank the worst system first."""

import re
import statistics
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored
from hardset.evaluation.options import EvaluateOptions
from hardset.progress import log
from hardset.stats.arrays import Floats
from hardset.stats.sampling import source_means

ONE_SIGN = 0.9
"""An unclamped error score strays a little past zero, so this share of one sign is enough."""
MIN_FLAWLESS = 0.02
"""The share of zeros that shows positive MQM scores to be penalties, and not marks out of 100."""
MIN_OPPOSITION, MIN_T = 0.1, 3
"""How far below zero a correlation must lie, as such and in standard errors."""

_ERROR_METRIC = re.compile(r"metric[\W_]?x|(?<![a-z])(?:h?ter|wer|cer|mqm|errors?|penalt(?:y|ies))(?![a-z])")
_QUALITY_METRIC = re.compile(r"comet|kiwi|bleu|chrf|bert|meteor|rouge")


def is_higher_better(name: str, path: Path, values: Floats, options: EvaluateOptions) -> bool:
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


def require_agreement(scored: Sequence[Scored], loaded: Collection[str], options: EvaluateOptions) -> None:
    """Stop at a loaded score that runs against every other metric, unless the user has given its direction."""
    deciding = {one.metric.name: one for one in scored if not one.metric.diagnostic}
    doubtful = [
        name
        for name in deciding
        if name in loaded and name not in {*options.lower_is_better, *options.higher_is_better}
    ]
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
    merits = [
        _merits(scored, list(first.systems))[np.isin(scored.sources, shared)].ravel() for scored in (first, second)
    ]
    if merits[0].size < 4 or not all(map(np.ptp, merits)):
        return False
    correlation = statistics.correlation(*(values.tolist() for values in merits))
    return correlation < -MIN_OPPOSITION and correlation**2 * (merits[0].size - 2) > MIN_T**2 * (1 - correlation**2)


def _merits(scored: Scored, names: list[str]) -> Floats:
    """Sources × systems, with higher for better."""
    metric, systems = scored.metric, map(scored.systems.__getitem__, names)
    means = [source_means(metric.segment_score(system.rows.astype(np.float64)), system.counts) for system in systems]
    return np.column_stack(means) * (1 if metric.higher_is_better else -1)
