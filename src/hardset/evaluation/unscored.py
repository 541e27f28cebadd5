"""Scores that a metric could not give, as when a judge's answer is unreadable. None of them becomes a number."""

from dataclasses import replace

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored
from hardset.evaluation.coverage import Mask
from hardset.evaluation.options import EvaluateOptions
from hardset.stats.arrays import Floats
from hardset.stats.sampling import Samples
from hardset.wording import by_number, counted

MOST_LOST_AT_A_GATE = 0.1
"""The share of items. A regression could hide in those that a metric could not score."""


def is_unscored(rows: Floats) -> Mask:
    """Say for each row of statistics whether its score is missing."""
    return np.asarray(np.isnan(rows).any(axis=1))


def without_unscored(scored: Scored, options: EvaluateOptions) -> tuple[Scored, list[str]]:
    """Return the statistics on which the systems can be compared, and notes on what they leave out.

    An item goes by those of a system's samples that have a score. If a system has none, the item is left out for all
    systems. That treats them alike, so the paired tests keep their level.
    """
    metric, systems = scored.metric, scored.systems
    if not metric.may_miss:
        return scored, []
    unscored = {name: is_unscored(own.rows) for name, own in systems.items()}
    counts = {name: np.add.reduceat(~unscored[name], own.starts, dtype=np.int64) for name, own in systems.items()}
    kept = np.all(list(counts.values()), axis=0)
    notes, settled = [], {}
    if shares := [f"{name} {gaps.sum():,} of {len(gaps):,}" for name, gaps in unscored.items() if gaps.any()]:
        lack, lost = f"{metric.name} scores are missing for some outputs: {', '.join(shares)}.", int((~kept).sum())
        _require_enough(lack, lost / len(kept), options)
        share = f"{lost:,} of {counted(len(kept), 'item')} {by_number(lost, 'is', 'are')}"
        notes.append(
            f"{lack} They count as no score at all."
            + f" {share} left out of {metric.name} for all systems." * bool(lost)
        )
    for name, own in systems.items():
        greedy = None if own.greedy is None else own.greedy[kept]
        if greedy is not None and is_unscored(greedy).any():
            notes.append(f"{name} has a greedy {metric.name} score for only some items, so it is not ranked by them.")
            greedy = None
        settled[name] = Samples(own.rows[~unscored[name] & np.repeat(kept, own.counts)], counts[name][kept], greedy)
    return replace(scored, sources=scored.sources[kept], systems=settled, with_unscored=scored), notes


def _require_enough(lack: str, lost_share: float, options: EvaluateOptions) -> None:
    if lost_share == 1:
        raise HardsetError(
            f"{lack} No item has a score for every system. Run the command again, which asks only for the missing "
            "scores, or leave out the system or the metric."
        )
    if lost_share > MOST_LOST_AT_A_GATE and options.baseline is not None and options.missing != "intersect":
        raise HardsetError(
            f"{lack} A loss against the baseline could hide in the {lost_share:.0%} of items that this leaves out. Run "
            "the command again, which asks only for the missing scores, or pass --missing intersect to test the rest."
        )
