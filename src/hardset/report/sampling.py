"""Non-determinism: how much samples vary, what that does to ranks, and how many to draw."""

import math
from collections.abc import Iterator
from itertools import pairwise

from hardset.report.document import Block, Cell, Chart, Series, TableBlock, Text, counted, figure, named, percent
from hardset.report.view import View, grouped, heading, scope, spelled
from hardset.results import Planning, Ranking, Score, Stability, Variation

INNER = "inner"
STABLE = 0.95
TOLERATED_WIDENING = 0.05
_KINDS = ("best", "mean", "worst", "random", "greedy")


def sampling_blocks(view: View) -> list[Block]:
    """Return the section on non-determinism, which is empty unless a system has several samples."""
    evaluation = view.evaluation
    if not evaluation.variation:
        return []
    variation, rankings = grouped(evaluation.variation), grouped(evaluation.rankings)
    stability, planning = grouped(evaluation.stability), grouped(evaluation.planning)
    blocks: list[Block] = []
    for metric, category, board in view.boards():
        place, plans = (metric, category), {frozenset((row.a, row.b)): row for row in planning[metric, category]}
        neighbours = [plans.get(frozenset((a.system, b.system))) for a, b in pairwise(board)]
        close = [row for row in neighbours if row and not math.isnan(row.flip_chance)]
        own = variation[place] or variation[f"sentence-{metric}", category]
        found = [
            *_advice(board, [*_for_ranking(board, stability[place], close), *_for_intervals(own)]),
            *_variation(view, board, own, variation[INNER, category]),
            *_rankings(view, board, rankings[place]),
            *_flips(view, board, close),
            *_stability(stability[place]),
        ]
        for block in found:
            block.metric, block.category = place
            if isinstance(block, TableBlock) and view.is_open(*place):
                block.caption += " Undecided outputs count as not passed."
        blocks += found
    return blocks


def _advice(board: list[Score], sentences: list[str]) -> Iterator[Block]:
    if sentences:
        title = f"Advice on n, by {spelled(board[0].metric)} on {scope(board[0].category)}"
        yield Text(key="advice", title=title, sentences=sentences)


def _for_ranking(board: list[Score], stability: list[Stability], close: list[Planning]) -> Iterator[str]:
    if not stability or not close:
        return
    n, riskiest = max(row.n for row in board), max(close, key=lambda row: row.flip_chance)
    flips = f" It flips {named(riskiest.a)} and {named(riskiest.b)} in {percent(riskiest.flip_chance, 1)}."
    same = f"One sample a source gives the same ranking as all {n} in {percent(stability[0].same_ranking)} of runs."
    yield same + flips * (riskiest.flip_chance > 0)
    if enough := next((row for row in stability if row.same_ranking >= STABLE), None):
        yield f"For this ranking, n = {enough.n} is enough."
    else:
        yield f"No smaller n that was tried keeps the ranking in {percent(STABLE)} of runs, so keep n at {n} or more."
    if more := [row.samples_needed for row in close if row.samples_needed and row.samples_needed > n]:
        yield f"With n = {max(more)}, {counted(len(more), 'more pair')} of neighbours could be told apart."
    if stuck := sum(row.samples_needed is None for row in close):
        yield f"For {counted(stuck, 'pair')} of neighbours no n is enough: that takes more sources."


def _for_intervals(rows: list[Variation]) -> Iterator[str]:
    ratios = [(row.variance_samples / row.variance_sources, row) for row in rows if row.variance_sources > 0]
    if ratios:
        ratio, row = max(ratios)
        widening, enough = math.sqrt(1 + ratio / row.n) - 1, math.ceil(ratio / ((1 + TOLERATED_WIDENING) ** 2 - 1))
        yield (
            f"At n = {row.n}, sampling widens the interval of {named(row.system)} by about {percent(widening)}; "
            f"n = {max(1, enough)} keeps that within {percent(TOLERATED_WIDENING)} for every system."
        )


def _variation(view: View, board: list[Score], own: list[Variation], inner: list[Variation]) -> Iterator[Block]:
    rows = {row.system: row for row in own or inner}
    if not rows:
        return
    metric = (own or inner)[0].metric
    shared = {row.system: figure(row.mean, 1) for row in inner if metric != INNER}

    def cells(row: Variation) -> list[Cell]:
        total, digits = row.variance_samples + row.variance_sources, view.digits(board[0].metric if own else INNER)
        share = percent(row.variance_samples / total) if total else ""
        texts = [row.system, str(row.n), figure(row.mean, digits), figure(row.std, digits), share]
        return list(map(Cell, texts + [shared.get(row.system, "")] * bool(shared)))

    headers = ["System", "n", heading(metric), "Spread in a source", "Variance from sampling"]
    yield TableBlock(
        key="variation", title=f"How samples vary, on {scope(board[0].category)}",
        caption="The spread is the standard deviation among one source's samples, averaged over sources."
        + " INNER is 100 when all samples use the same words." * bool(inner),
        headers=headers + ["INNER"] * bool(shared),
        rows=[cells(rows[row.system]) for row in board if row.system in rows],
    )  # fmt: skip


def _rankings(view: View, board: list[Score], rankings: list[Ranking]) -> Iterator[Block]:
    if not rankings:
        return
    metric, found = board[0].metric, {(row.system, row.sample): row for row in rankings}
    kinds, systems = [kind for kind in _KINDS if any(row.sample == kind for row in rankings)], [r.system for r in board]

    def cell(row: Ranking | None) -> Cell:
        return Cell(figure(row.score, view.digits(metric)) + f" ({row.rank})" * (len(board) > 1) if row else "")

    def scores(kind: str) -> list[float]:
        return [found[system, kind].score if (system, kind) in found else math.nan for system in systems]

    yield TableBlock(
        key="samples", half=True, title=f"{heading(metric)} by the sample kept, on {scope(board[0].category)}",
        caption="The score, and the rank in brackets, if each source kept only its best, its worst or a random sample.",
        headers=["System", *kinds],
        rows=[[Cell(system), *(cell(found.get((system, kind))) for kind in kinds)] for system in systems],
    )  # fmt: skip
    ends = scores("worst"), scores("best")
    low, high = ends if view.sign(metric) > 0 else ends[::-1]
    greedy = [Series("greedy", scores("greedy"))] if "greedy" in kinds else []
    yield Chart(
        key="samples", half=True, kind="intervals", title="From the worst sample to the best",
        caption="The line is a range, not a confidence interval.", axis=heading(metric), labels=systems,
        series=[Series("mean", scores("mean"), low, high), *greedy],
    )  # fmt: skip


def _flips(view: View, board: list[Score], close: list[Planning]) -> Iterator[Block]:
    if not close:
        return
    places, digits = {row.system: place for place, row in enumerate(board)}, view.digits(board[0].metric)

    def cells(row: Planning) -> list[Cell]:
        needs = [f"{count:,}" if count else "–" for count in (row.sources_needed, row.samples_needed)]
        pair = sorted((row.a, row.b), key=places.__getitem__)
        return list(map(Cell, [*pair, percent(row.flip_chance, 1), figure(row.difference, digits + 1), *needs]))

    yield TableBlock(
        key="flips", half=True, words=2,
        title=f"Neighbours by {spelled(board[0].metric)} on {scope(board[0].category)}",
        caption="The chance that a run with one sample a source flips the pair; and the sources, or else the n, that "
        "would detect the difference four times in five. A dash: no number is enough.",
        headers=["Above", "Below", "Flips", "Difference", "Sources", "n"], rows=list(map(cells, close)),
    )  # fmt: skip


def _stability(stability: list[Stability]) -> Iterator[Block]:
    if stability:
        yield TableBlock(
            key="stability", half=True, words=0,
            title=f"Fewer samples, by {spelled(stability[0].metric)} on {scope(stability[0].category)}",
            caption="How well simulated runs with a smaller n agree with the full ranking.",
            headers=["n", "Kendall's tau", "Same ranking"],
            rows=[[Cell(str(n)), Cell(figure(tau, 2)), Cell(percent(same))] for _, _, n, tau, same in stability],
        )  # fmt: skip
