"""Missing outputs and scores. A system could gain by failing on hard items, so all are treated alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hardset.checks.misalignment import misalignment_notes
from hardset.checks.references import is_written_in
from hardset.errors import HardsetError
from hardset.exchange.runs import RunSettings
from hardset.exchange.score_tables import SegmentScores
from hardset.exchange.sources import Sources
from hardset.exchange.system_outputs import Outputs, SampleFlags
from hardset.text.languages import Language
from hardset.wording import by_number

Missing = Literal["error", "intersect", "empty"]
Mask = NDArray[np.bool_]

NEAR_COPY_SHARE = 0.8


@dataclass(frozen=True)
class Translations:
    """A system's outputs once nothing is missing."""

    samples: list[list[str]]
    greedy: list[str] | None
    flags: SampleFlags | None = None
    run: RunSettings | None = None


def _covered(what: str, complete: Mapping[str, Mask], sources: Sources, missing: Missing) -> tuple[Mask, list[str]]:
    """The sources that every system covers, and a note if those are not all."""
    gaps = {name: np.flatnonzero(~mask) for name, mask in complete.items() if not mask.all()}
    total = f"{len(sources)} {by_number(len(sources), 'item', 'items')}"
    if gaps and missing == "error":
        name, places = next(iter(gaps.items()))
        raise HardsetError(
            f"{name} lacks {what} for {len(places)} of {total}, first the id {sources.ids[places[0]]} "
            f"(line {places[0] + 1}). Supply them, or pass --missing intersect to leave those items out for all "
            "systems, or --missing empty to count them as failures."
        )
    common: Mask = np.logical_and.reduce([np.ones(len(sources), bool), *complete.values()])
    shares = ", ".join(f"{name} {len(sources) - len(places)}" for name, places in gaps.items())
    outcome = f"All systems are scored on {common.sum()}" if missing == "intersect" else "Gaps count as failures"
    return common, [f"Coverage of {what}, out of {total}: {shares}. {outcome}."] if gaps else []


def settle_outputs(
    outputs: Mapping[str, Outputs], sources: Sources, missing: Missing
) -> tuple[dict[str, Translations], Mask, list[str]]:
    """The outputs without gaps, the sources to score, and notes on whatever is uneven."""
    complete = {name: np.array([None not in row for row in system.samples]) for name, system in outputs.items()}
    common, notes = _covered("outputs", complete, sources, missing)
    settled = {}
    for name, system in outputs.items():
        notes += misalignment_notes(name, sources.texts, [row[0] for row in system.samples])
        greedy = None if None in system.greedy else [text or "" for text in system.greedy]
        if greedy is None and any(system.greedy):
            notes.append(f"{name} has a greedy output for only some items, so it is not ranked by them.")
        if len({len(row) for row, whole in zip(system.samples, complete[name], strict=True) if whole}) > 1:
            notes.append(f"{name} has more samples for some items than for others. Each item still weighs the same.")
        samples = [[text or "" for text in row] for row in system.samples]
        settled[name] = Translations(samples, greedy, system.flags, system.run)
    return settled, common if missing == "intersect" else np.ones(len(sources), bool), notes


def settle_scores(
    metric: str, scores: SegmentScores, higher_is_better: bool, sources: Sources, missing: Missing
) -> tuple[Mask, list[str]]:
    """The sources to score, and notes. Under `empty`, a gap becomes the worst score, unless no system has one there."""
    complete = {name: np.array([not math.isnan(sum(row)) for row in rows]) for name, rows in scores.items()}
    common, notes = _covered(f"{metric} scores", complete, sources, missing)
    known = [value for rows in scores.values() for row in rows for value in row if not math.isnan(value)]
    if missing != "empty" or not known:
        return common, notes
    worst = min(known) if higher_is_better else max(known)
    for rows in scores.values():
        rows[:] = [[worst if math.isnan(value) else value for value in row] for row in rows]
    return np.logical_or.reduce(list(complete.values())), notes


def wrong_language_notes(systems: Mapping[str, Translations], target: Language) -> list[str]:
    """A sentence on each system whose outputs are mostly in another language."""
    return [
        f"{name} does not seem to be in {target.name}. Check the file."
        for name, system in systems.items()
        if not is_written_in(target, [row[0][:500] for row in system.samples])
    ]


def near_copy_notes(systems: Mapping[str, Translations]) -> list[str]:
    """A sentence on each two systems that mostly have the same first sample."""
    lines = {name: np.array([hash(row[0].strip()) for row in system.samples]) for name, system in systems.items()}
    return [
        f"{a} and {b} are near copies: {share:.0%} of their lines are the same."
        for a, b in combinations(lines, 2)
        if (share := (lines[a] == lines[b]).mean()) >= NEAR_COPY_SHARE
    ]
