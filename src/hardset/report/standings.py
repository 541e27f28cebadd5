"""The leaderboard of each metric, and the metrics side by side."""

from hardset.report.colours import shade
from hardset.report.document import Block, Cell, Chart, Series, TableBlock, figure, interval
from hardset.report.view import View, heading, rank_range, scope, spelled
from hardset.results import Score
from hardset.wording import counted

RANGES = (
    "A range holds the ranks that the tests leave open, and bold marks the systems that no other significantly beats."
)
BOUNDS = (
    "Undecided outputs leave a rate between two bounds: the lower if all of them fail, and the upper if all pass. "
    "Ranks and differences go by the lower bound, and a pair whose bounds overlap is not called significant."
)
_CORPUS = "is a corpus score: it pools the counts of all items, and is not the mean of their sentence scores."


def leaderboard_blocks(view: View) -> list[Block]:
    """Return a table and a chart for each metric and category, and the metrics side by side."""
    blocks: list[Block] = []
    for _, _, board in view.boards():
        blocks += [_leaderboard(view, board)]
        if len(view.categories) > 1:  # otherwise the chart opens the report
            blocks.append(interval_chart(view, board))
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
    notes = [
        f"{counted(board[0].items, 'item')}; {view.direction(metric)}.",
        view.meanings.get(category),
        f"{spelled(metric)} {_CORPUS}" * view.is_corpus_score(metric),
        RANGES * ranked,
        BOUNDS * is_open,
    ]
    return TableBlock(
        key="leaderboard", metric=metric, category=category, half=True,
        title=f"{heading(metric)} on {scope(category)}",
        caption=" ".join(filter(None, notes)),
        headers=["System", heading(metric), *["Undecided"] * is_open, "95% interval"]
        + ["Rank"] * (ranked and not is_open) + ["Rank range"] * ranked,
        rows=rows,
    )  # fmt: skip


def interval_chart(view: View, board: list[Score]) -> Chart:
    """Return the chart of a leaderboard's scores and their intervals."""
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
