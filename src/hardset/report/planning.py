"""How many samples and sources a ranking needs, and how many it would take to tell neighbours apart."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hardset.report.document import Block, Cell, TableBlock, Text, figure, named, percent
from hardset.report.view import View, grouped, scope, spelled
from hardset.results import Planning, Score, Stability, Variation
from hardset.wording import counted

STABLE = 0.95
TOLERATED_WIDENING = 0.05
MOST_SAMPLES = 1_000
"""A larger n is no advice."""


class Neighbours(NamedTuple):
    """These are two systems that follow each other on a leaderboard, with their plan."""

    above: Score
    below: Score
    plan: Planning

    @property
    def difference(self) -> float:
        return abs(self.above.score - self.below.score)


def _neighbours(board: list[Score], planning: list[Planning]) -> list[Neighbours]:
    plans = {
        frozenset((row.a, row.b)): row._replace(samples_needed=None)
        if (row.samples_needed or 0) > MOST_SAMPLES
        else row
        for row in planning
    }
    return [Neighbours(a, b, plan) for a, b in pairwise(board) if (plan := plans.get(frozenset((a.system, b.system))))]


def _target(pairs: list[Neighbours]) -> float | None:
    """The difference that the user asked to detect. Without one, each plan has its pair's own, but for rounding."""
    others = (
        pair for pair in pairs if abs(pair.plan.difference - pair.difference) > 1e-8 * (1 + abs(pair.above.score))
    )
    return next((pair.plan.difference for pair in others), None)


def target_blocks(view: View) -> list[Block]:
    """Return what a target takes, for results without samples, which have no section on non-determinism."""
    planning = grouped(() if view.evaluation.variation else view.evaluation.planning)
    return [
        block
        for metric, category, board in view.boards()
        if _target(_neighbours(board, planning[metric, category]))
        for block in neighbour_blocks(view, board, planning[metric, category])
    ]


def advice_blocks(
    view: View, board: list[Score], stability: list[Stability], planning: list[Planning], variation: list[Variation]
) -> Iterator[Block]:
    """Yield the advice on n, in which each sentence names the aim that it serves."""
    pairs = _neighbours(board, planning) if stability else []
    if sentences := [*_for_ranking(stability, pairs), *_for_tests(view, pairs), *_for_intervals(variation)]:
        title = f"Advice on n, the number of samples a source, by {spelled(board[0].metric)}"
        yield Text(key="advice", title=f"{title} on {scope(board[0].category)}", sentences=sentences)


def _most_samples(pairs: list[Neighbours]) -> int:
    return max(max(pair.above.n, pair.below.n) for pair in pairs)


def _for_ranking(stability: list[Stability], pairs: list[Neighbours]) -> Iterator[str]:
    if not pairs:
        return
    n, riskiest = _most_samples(pairs), max((pair.plan for pair in pairs), key=lambda row: row.flip_chance)
    flips = f" It flips {named(riskiest.a)} and {named(riskiest.b)} in {percent(riskiest.flip_chance, 1)}."
    same = f"One sample a source gives the same ranking as all {n} in {percent(stability[0].same_ranking)} of runs."
    yield same + flips * (riskiest.flip_chance > 0)
    if enough := next((row for row in stability if row.same_ranking >= STABLE), None):
        yield f"To keep this order of the systems, n = {enough.n} is enough."
    else:
        yield f"No smaller n that was tried keeps the order in {percent(STABLE)} of runs, so keep n at {n} or more."


def _for_tests(view: View, pairs: list[Neighbours]) -> Iterator[str]:
    if not pairs:
        return
    metric, n = pairs[0].above.metric, _most_samples(pairs)
    plans, aim = [pair.plan for pair in pairs], "To show that a tie is a real difference"
    if target := _target(pairs):
        aim = f"To detect a difference as small as {target:g} in {spelled(metric)}"
    else:
        tests = view.pairs(metric, pairs[0].above.category)
        plans = [row for row in plans if row.difference and tests[row.a, row.b].p_adjusted >= view.alpha]
    remedies = []
    if more := [row.samples_needed for row in plans if row.samples_needed and row.samples_needed > n]:
        remedies.append(f"n = {max(more):,} for {counted(len(more), 'pair')} of neighbours")
    if stuck := sum(row.samples_needed is None for row in plans):
        remedies.append(f"more sources for {counted(stuck, 'pair')} of neighbours (more samples would not do)")
    if remedies:
        yield f"{aim}, a test needs {', and '.join(remedies)}."
    elif target:
        yield f"{aim}, a test needs these sources and n = {max(row.samples_needed or 1 for row in plans)}."


def _for_intervals(rows: list[Variation]) -> Iterator[str]:
    ratios = [(row.variance_samples / row.variance_sources, row) for row in rows if row.variance_sources > 0]
    if ratios:
        ratio, row = max(ratios)
        widening, enough = math.sqrt(1 + ratio / row.n) - 1, math.ceil(ratio / ((1 + TOLERATED_WIDENING) ** 2 - 1))
        widens = f"At n = {row.n}, sampling widens the interval of {named(row.system)} by about {percent(widening)}"
        remedy = f"; n = {max(1, enough)} keeps that within {percent(TOLERATED_WIDENING)} for every system"
        yield f"{widens}{remedy * (enough <= MOST_SAMPLES)}."


def neighbour_blocks(view: View, board: list[Score], planning: list[Planning]) -> Iterator[Block]:
    """Yield the table of each pair of neighbours: its difference, and what it takes to detect that or the target."""
    if not (pairs := _neighbours(board, planning)):
        return
    metric, category, target = board[0].metric, board[0].category, _target(pairs)
    is_sampled, digits = not math.isnan(pairs[0].plan.flip_chance), view.digits(metric) + 1

    def cells(pair: Neighbours) -> list[Cell]:
        sources, n = (f"{count:,}" if count else "–" for count in (pair.plan.sources_needed, pair.plan.samples_needed))
        texts = [pair.above.system, pair.below.system, *[percent(pair.plan.flip_chance, 1)] * is_sampled]
        texts += [figure(pair.difference, digits), *([f"{target:g}"] if target else []), sources, *[n] * is_sampled]
        return list(map(Cell, texts))

    yield TableBlock(
        key="flips", metric=metric, category=category, half=True, words=2,
        title=f"Neighbours by {spelled(metric)} on {scope(category)}",
        caption="Flips is the chance that a run with one sample a source reverses the pair. " * is_sampled
        + f"So many sources{', or else n samples of each present one,' * is_sampled} would detect "
        f"{'the target' if target else 'the difference'} four times in five. A dash: no feasible number would.",
        headers=["Above", "Below", *["Flips"] * is_sampled, "Difference", *["Target"] * bool(target), "Sources"]
        + ["n"] * is_sampled,
        rows=list(map(cells, pairs)),
    )  # fmt: skip


def stability_blocks(stability: list[Stability]) -> Iterator[Block]:
    """Yield the table of how runs with fewer samples would rank the systems."""
    if stability:
        yield TableBlock(
            key="stability", half=True, words=0,
            title=f"Fewer samples, by {spelled(stability[0].metric)} on {scope(stability[0].category)}",
            caption="How well simulated runs with n samples a source agree with the full ranking. Kendall's tau is 1 "
            "if they order every pair of systems alike, 0 if they do so by chance, and −1 if they reverse every pair.",
            headers=["n", "Kendall's tau", "Same ranking"],
            rows=[[Cell(str(n)), Cell(figure(tau, 2)), Cell(percent(same))] for _, _, n, tau, same in stability],
        )  # fmt: skip
