"""The answer for a metric and category, in a few plain sentences."""

from collections.abc import Iterator

from hardset.records import ALL
from hardset.report.document import MOST_NAMED, Block, Text, few, figure, interval, listed, named
from hardset.report.rates import critical_sentence, pass_sentences
from hardset.report.view import RATES, View, rank_range, scope, spelled
from hardset.report.weaknesses import hardness, weak_spots, weakest_category
from hardset.results import CRITICAL, PASS, Score
from hardset.wording import counted

MOST_SENTENCES = 5
MOST_RANGES = 5


def answer_blocks(view: View) -> list[Block]:
    """Return the answer for each metric and category."""
    return [
        Text(key="answer", metric=metric, category=category, kind="answer", half=True,
             sentences=answer(view, metric, category))
        for metric in view.metrics
        for category in view.shown_categories
    ]  # fmt: skip


def answer(view: View, metric: str, category: str = ALL) -> list[str]:
    """Say who leads, where systems are weak, what is hard, and how often errors are critical."""
    category = view.overall(metric) if category == ALL else category
    if not (board := view.board(metric, category)):
        other = next(name for name in view.metrics if view.board(name, category))
        lack = f"The {scope(category)} have no {spelled(metric)}, so this goes by {spelled(other)}."
        return [lack, *answer(view, other, category)][:MOST_SENTENCES]
    critical = [critical_sentence(view, category)] if view.board(CRITICAL, category) else []
    if metric == CRITICAL:
        return [*critical, *(_findings(view, board) if board[-1].score else ())][:MOST_SENTENCES]
    sentences = [*(pass_sentences(view, category) if metric == PASS else ()), *_findings(view, board)]
    return sentences[: MOST_SENTENCES - len(critical)] + critical


def _findings(view: View, board: list[Score]) -> Iterator[str]:
    """The sooner a finding comes, the more it matters."""
    metric, category = board[0].metric, board[0].category
    is_overall = category == view.overall(metric)
    yield _diagnosis(view, board) if view.diagnostic(metric) else _lead(view, board)
    yield from _upsets(view, board[0]) if is_overall else _overall_leader(view, board)
    if not view.is_open(metric):  # a category with a low bound may merely be the one that is graded least
        yield from weak_spots(view, metric, category)
        yield from hardness(view, metric, category)
        yield from weakest_category(view, metric) if is_overall else ()
    yield from _open_ranks(view, board)


def _diagnosis(view: View, board: list[Score]) -> str:
    metric, digits = board[0].metric, view.digits(board[0].metric)
    ends = dict.fromkeys(pick(board, key=lambda row: row.score) for pick in (min, max))
    span = " to ".join(f"{figure(row.score, digits)} for {named(row.system)}" for row in ends)
    verb = "runs from" if len(ends) > 1 else "is"
    return f"On {scope(board[0].category)}, {spelled(metric)} {verb} {span}; it is {view.direction(metric)}."


def _lead(view: View, board: list[Score]) -> str:
    best, *others = board
    digits, pairs = view.digits(best.metric), view.pairs(best.metric, best.category)
    value, name = view.bounds(best), spelled(best.metric)
    score = f"a {name} of {value}%" if best.metric in RATES else f"{value} {name}"
    score = f"{score} {interval(best.low, best.high, digits)}".strip()
    basis = f"{score} on {counted(best.items, 'item' if best.category == ALL else f'{best.category} item')}"
    if not pairs:
        return f"{named(best.system)} {'has' if best.metric in RATES else 'scores'} {basis}."
    tied = [row.system for row in others if pairs[best.system, row.system].p_adjusted >= view.alpha]
    if not tied:
        margin, second = figure(abs(best.score - others[0].score), digits), named(others[0].system)
        rivals = f"every other system, and by {margin} of the next, {second}"
        beaten = rivals if others[1:] else f"{second}, by {margin}"
        return f"{named(best.system)} leads with {basis}: significantly ahead of {beaten}."
    level = [row.system for row in board if row.rank == best.rank]
    opening = f"{few(level)} {'share' if level[1:] else 'has'} the best score, {basis}"
    if not (apart := [system for system in tied if system not in level]):
        return f"{opening}."
    rivals = "every other system" if len(tied) == len(others) > MOST_NAMED else few(apart)
    return f"{opening}, but {'are' if level[1:] else 'is'} statistically tied with {rivals}."


def _ahead_of(view: View, system: str, metric: str, category: str) -> list[str]:
    """Every system that is significantly better than this one, best first."""
    pairs, board = view.pairs(metric, category), view.board(metric, category)
    rank = next((row.rank or 0 for row in board if row.system == system), 0)
    above = [row.system for row in board if (row.rank or 0) < rank]
    return [rival for rival in above if pairs[rival, system].p_adjusted < view.alpha]


def _upsets(view: View, best: Score) -> Iterator[str]:
    """Where the overall leader is beaten."""
    places = [(best.metric, category, f"on {scope(category)}") for category in view.dimensions(best.metric)]
    places += [(metric, best.category, f"by {spelled(metric)}") for metric in view.metrics]
    defeats = [
        f"{few(rivals)} {where}"
        for metric, category, where in places
        if best.rank and (rivals := _ahead_of(view, best.system, metric, category))
    ]
    if defeats:
        more = f"; and in {counted(len(defeats) - MOST_NAMED, 'more place')}" * (len(defeats) > MOST_NAMED)
        yield f"{named(best.system)} is significantly behind {'; behind '.join(defeats[:MOST_NAMED])}{more}."


def _overall_leader(view: View, board: list[Score]) -> Iterator[str]:
    """How the overall leader does in one category, if it is not first there."""
    metric, category = board[0].metric, board[0].category
    leader = view.board(metric, view.overall(metric))[0].system
    for row in board:
        if row.system == leader and (row.rank or 0) > 1:
            rivals = _ahead_of(view, leader, metric, category)
            verdict = f"significantly behind {few(rivals)}" if rivals else "and no system is significantly ahead of it"
            yield f"{named(leader)}, which leads overall, has rank {row.rank} here, {verdict}."


def _open_ranks(view: View, board: list[Score]) -> Iterator[str]:
    pairs = view.pairs(board[0].metric, board[0].category)
    if len(board) < 3 or not pairs:
        return
    if all(test.p_adjusted >= view.alpha for test in pairs.values()):
        yield "No two systems differ significantly, so every rank is open."
    elif ranges := [f"{named(row.system)} ({rank_range(row)})" for row in board if row.rank_low != row.rank_high]:
        if len(ranges) > MOST_RANGES:
            yield f"The tests leave the exact ranks of {len(ranges)} systems open."
        else:
            yield f"The tests leave these ranks open: {listed(ranges)}."
