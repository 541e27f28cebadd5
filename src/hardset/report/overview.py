"""The picture that opens a report: systems by categories, and what those categories are."""

from hardset.records import ALL, CONTROL
from hardset.report.colours import shade
from hardset.report.document import Block, Cell, TableBlock, Text, figure, interval
from hardset.report.standings import BOUNDS, interval_chart
from hardset.report.view import RATES, View, heading
from hardset.results import PASS
from hardset.wording import counted

_BOLD = "In each column, bold marks the systems that no other significantly beats."
_SPREAD = "The spread is the standard deviation of their scores, so it says how far a category sets them apart."


def picture_blocks(view: View) -> list[Block]:
    """Return each metric's heat map or, without categories, its scores with their intervals."""
    if len(view.categories) == 1:
        return [interval_chart(view, board) for _, _, board in view.boards()]
    return [_heat_map(view, metric) for metric in view.metrics]


def _columns(view: View, metric: str) -> list[tuple[str, str]]:
    """The metric and category of each column. Where there is no pass rate, the first quality metric stands in."""
    own = view.categories_of(metric)
    quality = [name for name in view.metrics if metric == PASS and name not in RATES and not view.diagnostic(name)]
    others = [(name, category) for name in quality[:1] for category in view.categories_of(name) if category not in own]
    return [(metric, category) for category in own] + others


def _heat_map(view: View, metric: str) -> TableBlock:
    boards = {column: view.board(*column) for column in _columns(view, metric)}
    systems = [row.system for row in view.board(metric, view.overall(metric))]
    shown, cells = list(dict.fromkeys(name for name, _ in boards)), {}
    for name in shown:
        rows, sign = [row for board in boards.values() for row in board if row.metric == name], view.sign(name)
        worst, best = (pick(sign * row.score for row in rows) for pick in (min, max))
        for row in rows:
            fill = shade(0.04 + 0.96 * (sign * row.score - worst) / (best - worst or 1))
            style, hint = row.rank_low == 1 and len(systems) > 1, interval(row.low, row.high, view.digits(name))
            cells[row.system, name, row.category] = Cell(view.bounds(row), "strong" if style else "", fill, hint)
    footer, notes = [[Cell("Items"), *(Cell(f"{board[0].items:,}") for board in boards.values())]], []
    spreads = {}
    for summary in view.evaluation.categories if systems[1:] else ():
        digits = view.digits(summary.metric) + 1
        hint = interval(summary.spread_low, summary.spread_high, digits)
        spreads[summary.metric, summary.category] = Cell(figure(summary.spread, digits), hint=hint)
    if spreads.keys() >= boards.keys():
        footer.insert(0, [Cell("Spread"), *map(spreads.__getitem__, boards)])
        notes += [_BOLD, _SPREAD]
    if metric == PASS:
        notes.insert(0, "A pass rate is the share of outputs that get the item's hard spot right.")
    is_mixed = len(shown) > 1
    return TableBlock(
        key="dimensions", metric=metric, heat=True, half=True,
        title=f"{heading(metric)} by category" + f", or {heading(shown[-1])} where there are no checks" * is_mixed,
        caption=" ".join(notes + [BOUNDS] * view.is_open(metric)),
        legend=f"Bluer is {'higher' if view.diagnostic(metric) else 'better'}.",
        headers=["System", *(category for _, category in boards)], meanings=view.meanings, footer=footer,
        groups=["", *(heading(name) for name, _ in boards)] if is_mixed else (),
        rows=[[Cell(system), *(cells.get((system, *column), Cell("")) for column in boards)] for system in systems],
    )  # fmt: skip


def category_blocks(view: View) -> list[Block]:
    """Return what each category holds, and whether the categories overlap."""
    testset, sentences = view.about.testset, list(view.meanings.values())
    if testset.overlapping:
        shared = f"{counted(testset.overlapping, 'item')} {'are' if testset.overlapping > 1 else 'is'}"
        sentences.append(f"The categories overlap: {shared} in several, and counted in each.")
    elif testset.overlapping is None and not testset.suite and len({*view.categories} - {ALL, CONTROL}) > 1:
        sentences.append("The categories may overlap, and an item then counts in each one that holds it.")
    return [Text(key="categories", kind="terms", sentences=sentences)] if sentences else []
