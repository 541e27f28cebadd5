"""Pass rates and critical errors in plain sentences."""

from collections import defaultdict
from collections.abc import Iterator

from hardset.checks.model_labels import describe_labels
from hardset.records import ALL
from hardset.report.document import few, figure, listed, named
from hardset.report.view import View, scope
from hardset.results import CRITICAL, PASS, TERM_SUCCESS, Score, signature_parts
from hardset.wording import counted

MOST_CATEGORIES = 3
MOST_RULES = 3
_DECIDERS = {
    "model": "a language model",
    "graders": "graders",
    "reference": "the references",
    "glossary": "a glossary",
    "table": "the lists that came with the items",
}


def pass_sentences(view: View, chosen: str) -> Iterator[str]:
    """Say how much of what makes a category hard the systems get right. Overall, the hardest categories are named."""
    dimensions = view.dimensions(PASS) if chosen == view.overall(PASS) else []
    hardest = sorted(dimensions, key=lambda name: sum(row.score + row.undecided for row in view.board(PASS, name)))
    for category in sorted(hardest[:MOST_CATEGORIES], key=dimensions.index) or [chosen]:
        board = view.board(PASS, category)
        best = [row for row in board if (row.score, row.undecided) == (board[0].score, board[0].undecided)]
        others = [row for row in board if row not in best]
        opening = f"{few([row.system for row in best])} {'get' if best[1:] else 'gets'}"
        sentence = f"{opening} {_share(best[0])} of the {view.foci(category)} right"
        if others[1:]:
            yield f"{sentence}, and the last system, {named(others[-1].system)}, {_share(others[-1])}."
        elif others:
            yield f"{sentence}, and {named(others[0].system)} {_share(others[0])}."
        else:
            yield f"{sentence}."


def _share(row: Score) -> str:
    """Whole percentages read best, but must not turn a few failures into 100% or a few passes into 0%."""
    ends = (row.score, row.score + row.undecided)
    digits = int(any(0 < round(min(end, 100 - end), 6) <= 0.5 for end in ends))
    return " to ".join(dict.fromkeys(f"{figure(end, digits)}%" for end in ends))


def critical_sentence(view: View, category: str) -> str:
    """Say how often outputs have a critical error, and which rules they break most."""
    board, where = view.board(CRITICAL, category), f" on {scope(category)}" * (category != ALL)
    if not board[-1].score:
        return f"No output{where} has a critical error."
    ends = []
    for score in dict.fromkeys(row.score for row in (board[0], board[-1])):
        systems = [row.system for row in board if row.score == score]
        ends.append(f"{figure(score, 1)}% for {counted(len(systems), 'system') if systems[2:] else few(systems)}")
    totals: dict[str, float] = defaultdict(float)
    for row in view.evaluation.flags:
        if row.category == category and row.flag in view.rules and row.rate:
            totals[row.flag.replace("_", " ")] += row.rate
    verb = "runs from" if len(ends) > 1 else "is"
    sentence = f"The share of outputs with a critical error{where} {verb} {' to '.join(ends)}"
    commonest = listed([f"“{rule}”" for rule in sorted(totals, key=totals.__getitem__, reverse=True)[:MOST_RULES]])
    return f"{sentence}, most often by the rule{'s' * (len(totals) > 1)} {commonest}." if totals else f"{sentence}."


def undecided_notes(view: View) -> Iterator[str]:
    """Say how much is left to grade, and what follows from that."""
    for metric in filter(view.is_open, view.metrics):
        category = next(name for name in view.categories if view.is_open(metric, name))
        board = view.board(metric, category)
        most, mean = max(board, key=lambda row: row.undecided), sum(row.undecided for row in board) / len(board)
        where = "" if category == view.overall(metric) else f" on {category} items"
        share = f"{figure(mean, 1 + (mean < 0.05))}% of the checked outputs{where} are undecided"
        yield (
            share
            + f" (up to {figure(most.undecided, 1 + (mean < 0.05))}%, for {named(most.system)})"
            * (most.undecided > mean)
            + ", so a rate is given by its two bounds until they are graded (hardset grade). Pairs whose bounds "
            "overlap are not called significant."
        )


def model_label_notes(view: View) -> list[str]:
    """Say how much of a pass rate rests on a model's verdicts, and what an audit found of them."""
    labels = view.about.metrics[PASS].model_labels if PASS in view.metrics else []
    return list(map(describe_labels, labels))


def explanations(view: View) -> Iterator[str]:
    """Define each rate in a sentence for a paper's method."""
    if PASS in view.metrics:
        yield (
            "The pass rate is the share of translations whose rendering of the item's focus, the span that makes it "
            "hard, matches a form that the item's check accepts."
        )
        parts = signature_parts(view.about.metrics[PASS].signature)
        if deciders := [_DECIDERS.get(name, name) for name in parts.get("by", "").split("+") if name]:
            yield f"The checks were decided by {listed(deciders)}."
        yield from model_label_notes(view)
        if view.is_open(PASS):
            yield (
                "Where a check leaves translations undecided, we give the rate's lower and upper bound, and call a "
                "pair significant only if no grading of the rest could reverse its order."
            )
    if CRITICAL in view.metrics:
        yield (
            "The critical-error rate is the share of translations that break a rule: they change or lose a number, "
            "placeholder, tag or URL, miss a term of the glossary if there is one, or are empty, copied, repeated, "
            "cut off or in the wrong language or script."
        )
    if TERM_SUCCESS in view.metrics:
        yield "The term success rate is the share of the sources' glossary terms whose given translation is used."
