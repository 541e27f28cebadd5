"""The leaderboard, and the matrices of pairwise tests."""

from hardset.report.colours import shade
from hardset.report.document import Block, Cell, Chart, Series, TableBlock, counted, figure, interval, p_value
from hardset.report.view import View, grouped, heading, rank_range, scope, spelled
from hardset.results import Score

TESTS = {"bootstrap": "paired bootstrap resampling", "randomisation": "paired approximate randomisation"}
RANGES = (
    "A range holds the ranks that the tests leave open, and bold marks the systems that no other significantly beats."
)
BOUNDS = (
    "Undecided outputs leave a rate between two bounds: the lower if all of them fail, and the upper if all pass. "
    "Ranks and differences go by the lower bound, and a pair whose bounds overlap is not called significant."
)


def leaderboard_blocks(view: View) -> list[Block]:
    """Return a table and a chart for each metric and category, and the metrics side by side."""
    blocks: list[Block] = []
    for _, _, board in view.boards():
        blocks += [_leaderboard(view, board), _intervals(view, board)]
    if len(view.metrics) > 1:
        blocks += [_all_metrics(view, category) for category in view.shown_categories]
    return blocks


def _leaderboard(view: View, board: list[Score]) -> TableBlock:
    metric, category = board[0].metric, board[0].category
    digits, ranked = view.digits(metric), board[0].rank is not None and len(board) > 1
    is_open = view.is_open(metric, category)
    rows = [
        [
            Cell(row.system),
            Cell(view.bounds(row), "strong" if ranked and row.rank_low == 1 else ""),
            *[Cell(figure(row.undecided, digits))] * is_open,
            Cell(interval(row.low, row.high, digits)),
            *[Cell(str(row.rank))] * (ranked and not is_open),
            *[Cell(rank_range(row))] * ranked,
        ]
        for row in board
    ]
    return TableBlock(
        key="leaderboard", metric=metric, category=category, half=True,
        title=f"{heading(metric)} on {scope(category)}",
        caption=f"{counted(board[0].items, 'item')}; {view.direction(metric)}." + f" {RANGES}" * ranked
        + f" {BOUNDS}" * is_open,
        headers=["System", heading(metric), *["Undecided"] * is_open, "95% interval"]
        + ["Rank"] * (ranked and not is_open) + ["Rank range"] * ranked,
        rows=rows,
    )  # fmt: skip


def _intervals(view: View, board: list[Score]) -> Chart:
    metric, category = board[0].metric, board[0].category
    scores, low, high = zip(*((row.score, row.low, row.high) for row in board), strict=True)
    ranked = board[0].rank is not None and len(board) > 1
    series = [Series(spelled(metric), scores, low, high)]
    if view.is_open(metric, category):
        upper = [row.score + row.undecided for row in board]
        series = [Series("lower bound", scores, low, high), Series("upper bound", upper)]
    caption = "Rank ranges are in brackets. Overlap does not mean a tie: the tests compare systems item by item."
    return Chart(
        key="leaderboard", metric=metric, category=category, half=True, kind="intervals",
        title="Scores with 95% intervals",
        caption=caption * ranked,
        axis=f"{heading(metric)} on {scope(category)}",
        labels=[row.system for row in board], series=series,
        notes=[rank_range(row) for row in board] if ranked else (),
    )  # fmt: skip


def _all_metrics(view: View, category: str) -> TableBlock:
    boards = {metric: board for metric in view.metrics if (board := view.board(metric, category))}
    found = {(row.system, metric): row for metric, board in boards.items() for row in board}

    def cell(row: Score | None) -> Cell:
        if not row:
            return Cell("")
        score = view.bounds(row)
        if not row.rank or len(view.systems) == 1:
            return Cell(score)
        fill = shade(0.6 * (1 - row.rank / len(view.systems)))
        return Cell(f"{score} ({rank_range(row)})", "strong" if row.rank_low == 1 else "", fill)

    systems = dict.fromkeys(system for system, _ in found)
    return TableBlock(
        key="metrics", heat=True, category=category, title=f"Every metric on {scope(category)}",
        caption=f"Ranks are in brackets. {RANGES}" if view.systems[1:] else "",
        headers=["System", *map(heading, boards)],
        rows=[[Cell(system), *(cell(found.get((system, metric))) for metric in boards)] for system in systems],
    )  # fmt: skip


def significance_blocks(view: View) -> list[Block]:
    """Return the matrix of differences for each metric and category."""
    summaries = grouped(view.evaluation.categories)
    blocks: list[Block] = []
    for metric, category, board in view.boards():
        if not (pairs := view.pairs(metric, category)):
            continue
        digits, rows = view.digits(metric), []
        largest = abs(board[0].score - board[-1].score) or 1
        for place, above in enumerate(board[:-1]):
            rows.append([Cell(above.system), *[Cell("")] * place])
            for below in board[place + 1 :]:
                test = pairs[above.system, below.system]
                text, hint = figure(abs(test.delta), digits), f"Corrected p: {p_value(test.p_adjusted)}"
                if test.p_adjusted < view.alpha:
                    rows[-1].append(Cell(text, "", shade(0.25 + 0.65 * abs(test.delta) / largest), hint))
                else:
                    rows[-1].append(Cell(f"({text})", "muted", "", hint))
        significant = sum(test.p_adjusted < view.alpha for test in pairs.values()) // 2
        caption = (
            "How far the row's system is ahead of the column's. A difference in brackets is not significant at "
            f"{view.alpha:g} after Holm's correction. Significant: {significant} of {counted(len(pairs) // 2, 'pair')}"
        )
        for summary in summaries[metric, category]:
            caption += f", by {TESTS.get(summary.test, summary.test)}"
            if detectable := figure(summary.detectable, digits):
                caption += f". A single test finds a difference of about {detectable} four times in five"
            else:
                caption += ". There are too few independent units for any difference to be significant"
        caption += "." + f" {BOUNDS}" * view.is_open(metric, category)
        blocks.append(
            TableBlock(
                key="significance", metric=metric, category=category, upright_headers=len(board) > 5, heat=True,
                title=f"Differences in {spelled(metric)} on {scope(category)}", caption=caption,
                headers=["", *(row.system for row in board[1:])], rows=rows,
            )
        )  # fmt: skip
    return blocks
