"""The sentences that say which categories are hard, and for which systems."""

from collections import defaultdict
from collections.abc import Iterator

from hardset.records import CONTROL
from hardset.report.document import MOST_NAMED, few, figure, listed, named, some
from hardset.report.view import View, scope, spelled
from hardset.results import MEAN_OF_SYSTEMS
from hardset.wording import counted

MOST_SPOTS = 2


def _merits(view: View, metric: str) -> dict[str, dict[str, float]]:
    """For each dimension, each system's score, turned so that higher is better."""
    sign = view.sign(metric)
    return {
        name: {row.system: sign * row.score for row in view.board(metric, name)} for name in view.dimensions(metric)
    }


def weakest_category(view: View, metric: str) -> Iterator[str]:
    """Name the category in which most systems have their worst score."""
    merit, groups = _merits(view, metric), defaultdict(list)
    board = view.board(metric, view.overall(metric))
    for row in board:
        if len({scores[row.system] for scores in merit.values()}) > 1:
            groups[min((scores[row.system], name) for name, scores in merit.items())[1]].append(row.system)
    if not groups:
        return
    category, systems = max(groups.items(), key=lambda group: len(group[1]))
    if len(systems) == len(board):
        where = f"on {scope(category)}{', for every system' * (len(board) > 1)}"
    elif len(board) <= MOST_NAMED:
        where = listed([f"on {scope(name)} for {few(own)}" for name, own in groups.items()])
    else:
        where = f"on {scope(category)} for {len(systems)} of the {len(board)} systems"
    yield f"Scores are {'lowest' if view.diagnostic(metric) else 'weakest'} {where}."


def weak_spots(view: View, metric: str, category: str) -> Iterator[str]:
    """Say where systems fall back against the rest, in one category or, for the overall one, in any.

    A system's lead over the median system must shrink by more than a test could miss. It must also be significantly
    beaten there, and either trail the median or lose places: one that merely wins by less has no weakness.
    """
    dimensions, overall = set(view.dimensions(metric)), view.board(metric, view.overall(metric))
    if len(dimensions) < 2 or len(overall) < 3 or view.diagnostic(metric):
        return
    least = {row.category: row.detectable for row in view.evaluation.categories if row.metric == metric}
    usual_rank = {row.system: row.rank for row in overall}
    spots = []
    for name in least.keys() & dimensions & (dimensions if category == overall[0].category else {category}):
        for row in view.board(metric, name):
            lead, usual = view.leads(metric)[row.system][name]
            falls_back = lead < 0 or (row.rank or 0) > (usual_rank[row.system] or 0)
            if usual - lead > least[name] and row.rank_low != 1 and falls_back:
                spots.append((round(lead - usual, 6), row.system, name, lead, usual))
    if not spots:
        return

    def standing(lead: float) -> str:
        size = figure(abs(lead), view.digits(metric))
        return f"{size} {'ahead' if lead > 0 else 'behind'}" if float(size) else "level"

    worst = [
        f"{named(system)} is weak on {scope(name)} ({standing(lead)}, but elsewhere {standing(usual)})"
        for _, system, name, lead, usual in sorted(spots)[:MOST_SPOTS]
    ]
    more = f", among {counted(len(spots), 'such weak spot')}" * (len(spots) > MOST_SPOTS)
    yield f"Against the median system's {spelled(metric)}, {', and '.join(worst)}{more}."


def hardness(view: View, metric: str, category: str) -> Iterator[str]:
    """Say whether a category, or for the overall one each category, is harder than the control."""
    gaps = [
        row
        for row in view.of_segments(metric, view.evaluation.gaps)
        if row.system == MEAN_OF_SYSTEMS and category in {row.category, view.overall(metric)}
    ]
    groups, digits = defaultdict(list), view.digits(metric)
    for row in gaps:
        worse = view.sign(metric) * row.gap < 0
        words = ("score lower", "score higher") if view.diagnostic(metric) else ("are harder", "are easier")
        verdict = words[not worse] if row.p < view.alpha else "do not differ significantly"
        groups[verdict].append(f"{row.category} ({figure(row.gap, digits, '+')})")
    if groups:
        verdicts = "; ".join(f"{some(group, MOST_NAMED)} items {verdict}" for verdict, group in groups.items())
        yield f"Against the {CONTROL}, in {spelled(gaps[0].metric)}: {verdicts}."
