"""The tests of all pairs: as a matrix, and as the figures from which a page compares two systems."""

from typing import Any

from hardset.report.colours import shade
from hardset.report.document import MOST_LEVEL_HEADERS, Block, Cell, TableBlock, figure
from hardset.report.standings import BOUNDS
from hardset.report.view import View, grouped, scope, spelled
from hardset.results import Category, Score
from hardset.wording import counted

TESTS = {"bootstrap": "paired bootstrap resampling", "randomisation": "paired approximate randomisation"}


def significance_blocks(view: View) -> list[Block]:
    """Return the matrix of differences for each metric and category."""
    summaries = grouped(view.evaluation.categories)
    return [
        _matrix(view, board, summaries[metric, category])
        for metric, category, board in view.boards()
        if view.pairs(metric, category)
    ]


def _matrix(view: View, board: list[Score], summaries: list[Category]) -> TableBlock:
    metric, category = board[0].metric, board[0].category
    pairs, digits, rows = view.pairs(metric, category), view.digits(metric), []
    largest = abs(board[0].score - board[-1].score) or 1
    for place, above in enumerate(board[:-1]):
        rows.append([Cell(above.system), *[Cell("")] * place])
        for below in board[place + 1 :]:
            test = pairs[above.system, below.system]
            text, hint = figure(abs(test.delta), digits), f"Corrected p: {view.p_values(test)[1]}"
            if test.p_adjusted < view.alpha:
                rows[-1].append(Cell(text, "", shade(0.25 + 0.65 * abs(test.delta) / largest), hint))
            else:
                rows[-1].append(Cell(f"({text})", "muted", "", hint))
    significant = sum(test.p_adjusted < view.alpha for test in pairs.values()) // 2
    caption = (
        "How far the row's system is ahead of the column's. A difference in brackets is not significant at "
        f"{view.alpha:g} after Holm's correction. Significant: {significant} of {counted(len(pairs) // 2, 'pair')}"
    )
    for summary in summaries:
        caption += f", by {TESTS.get(summary.test, summary.test)}"
        if detectable := figure(summary.detectable, digits):
            caption += f". A single test finds a difference of about {detectable} four times in five"
        else:
            caption += ". There are too few independent units for any difference to be significant"
    return TableBlock(
        key="significance", metric=metric, category=category, heat=True,
        title=f"Differences in {spelled(metric)} on {scope(category)}",
        caption=caption + "." + f" {BOUNDS}" * view.is_open(metric, category),
        headers=["System", *(row.system for row in board[1:])], upright_headers=len(board) > MOST_LEVEL_HEADERS,
        rows=rows, systems=[view.numbered_systems[row.system] for row in board],
    )  # fmt: skip


def pair_tests(view: View, metric: str) -> list[dict[str, Any]]:
    """Return each category's scores and tests, written out, with the systems by their numbers.

    The test under `"a,b"` has the sign and the size of a minus b, both p-values, and whether it is significant.
    """
    numbers, digits, found = view.numbered_systems, view.digits(metric), []
    for category in view.shown_categories:
        if pairs := view.pairs(metric, category):
            board = view.board(metric, category)
            tests = {
                f"{numbers[a]},{numbers[b]}": [
                    (test.delta > 0) - (test.delta < 0), figure(abs(test.delta), digits), *view.p_values(test),
                    test.p_adjusted < view.alpha,
                ]
                for (a, b), test in pairs.items() if a == test.a
            }  # fmt: skip
            scores = {str(numbers[row.system]): view.bounds(row) for row in board}
            found.append({"category": category, "items": board[0].items, "scores": scores, "tests": tests})
    return found
