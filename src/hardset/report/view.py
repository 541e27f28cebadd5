"""An evaluation's rows, found by metric and category."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from statistics import median, pstdev
from typing import Any, NamedTuple, TypeVar

from hardset.checks.rules import RULES
from hardset.difficulty.registry import category_descriptions, describe_dimensions
from hardset.records import ALL, CONTROL
from hardset.report.document import figure, resampled_p
from hardset.results import (
    CRITICAL,
    PASS,
    TERM_SUCCESS,
    Comparison,
    ConstructionScore,
    Evaluation,
    Flag,
    Regression,
    Score,
)

Row = TypeVar("Row")

MAX_MATRIX_CELLS = 150_000
"""With more, a page is slow to open, so it leaves out the last categories."""
MOST_DIGITS = 6
_SPELLINGS = {
    "bleu": "BLEU", "chrf": "chrF", "chrf++": "chrF++", "ter": "TER", "meteor": "METEOR", "rouge": "ROUGE",
    "inner": "INNER", "comet": "COMET", "cometkiwi": "CometKiwi", "xcomet": "XCOMET", "qe": "QE", "l": "L",
    "bertscore": "BERTScore", "bleurt": "BLEURT", "labse": "LaBSE", "xnli": "XNLI", "metricx": "MetricX",
}  # fmt: skip
_LEXICAL = ("bleu", "ter", "rouge", "meteor", "chrf")
"""The later, the sooner it is shown; any other metric comes before them all."""
RATES = {PASS: "pass rate", CRITICAL: "critical-error rate", TERM_SUCCESS: "term success rate"}
"""The metrics that are percentages of outputs or terms, with their names."""


def spelled(metric: str) -> str:
    """Spell a metric's name as papers do."""
    return RATES.get(metric) or "-".join(_SPELLINGS.get(part, part) for part in metric.split("-"))


def heading(metric: str) -> str:
    """Name a metric at the start of a title or above a column, with its unit."""
    return f"{RATES[metric].capitalize()} (%)" if metric in RATES else spelled(metric)


def standing(metric: str) -> int:
    """Return a key that puts the pass rate before the quality metrics, and the other rates after them."""
    return {PASS: -1, CRITICAL: 1, TERM_SUCCESS: 2}.get(metric, 0)


def grouped(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    """Group rows by metric and category."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.metric, row.category].append(row)  # type: ignore[attr-defined]
    return groups


def _decimals(board: list[Score]) -> int:
    """Enough for two digits of the spread between the systems, or of their standard error if that is larger."""
    if board[0].metric in RATES:
        return 1
    scores = [row.score for row in board if math.isfinite(row.score)] or [0]
    errors = [(row.high - row.low) / 4 for row in board if math.isfinite(row.high - row.low)] or [0]
    spread = float(f"{max(pstdev(scores), median(errors)):.6g}")
    if spread <= 1e-9 * abs(scores[0]):
        return 1 if abs(scores[0]) >= 2 or not scores[0] else 3
    return max(1, min(MOST_DIGITS, 1 - math.floor(math.log10(spread))))


class Lead(NamedTuple):
    """A lead says how far a system is ahead of the median system."""

    here: float
    """In one dimension."""
    elsewhere: float
    """The median over the other dimensions."""


def _medians_of_others(values: list[float]) -> list[float]:
    """For each value, the median of the rest. Leaving one out only moves the middle of the sorted values by a place."""
    ordered, middle = sorted(values), ((len(values) - 2) // 2, (len(values) - 1) // 2)
    return [sum(ordered[place + (value <= ordered[place])] for place in middle) / 2 for value in values]


class View:
    """A view indexes an evaluation, and knows how to show each of its metrics."""

    def __init__(self, evaluation: Evaluation, asked: Iterable[str] = ()) -> None:
        self._asked = {category.lower() for category in asked}
        self.evaluation, self.about = evaluation, evaluation.about
        self.alpha = self.about.statistics.alpha
        self.systems = list(dict.fromkeys(row.system for row in evaluation.scores))
        self.metrics = sorted(dict.fromkeys(row.metric for row in evaluation.scores), key=self._precedence)
        self.categories = sorted(dict.fromkeys(row.category for row in evaluation.scores), key=ALL.__ne__)
        self.rules = list(RULES) if CRITICAL in self.metrics else []
        """These flags count as critical errors, and are shown as such."""
        self.other_flags: list[Flag] = [row for row in evaluation.flags if row.flag not in self.rules]
        self._scores = grouped(evaluation.scores)
        self._digits = {metric: _decimals(self.board(metric, self.overall(metric))) for metric in self.metrics}
        self._open = {(row.metric, name) for row in evaluation.scores if row.undecided for name in (row.category, None)}
        self._leads: dict[str, dict[str, dict[str, Lead]]] = {}
        self._pairs: dict[tuple[str, str], dict[tuple[str, str], Comparison]] = {}

    def _precedence(self, metric: str) -> tuple[bool, int, int]:
        family = metric.removeprefix("sentence-").split("-")[0].rstrip("+")
        lexical = _LEXICAL.index(family) if family in _LEXICAL else len(_LEXICAL)
        return self.diagnostic(metric), standing(metric), -lexical

    def diagnostic(self, metric: str) -> bool:
        """Say whether the metric names no winner."""
        return self.about.metrics[metric].diagnostic

    def sign(self, metric: str) -> int:
        """Return 1 if more is better, and otherwise -1."""
        return 1 if self.about.metrics[metric].higher_is_better else -1

    def direction(self, metric: str) -> str:
        """Say in words how to read the metric."""
        if self.diagnostic(metric):
            return "a diagnostic, which names no winner"
        return "higher is better" if self.sign(metric) > 0 else "lower is better"

    def digits(self, metric: str) -> int:
        """Return how many decimals the metric is shown with."""
        return self._digits.get(metric, 1)

    def is_corpus_score(self, metric: str) -> bool:
        """Say whether the metric's score of many items is something other than the mean of each one's."""
        return self.about.metrics[metric].segment_name not in {None, metric}

    def p_values(self, test: Comparison | Regression) -> tuple[str, str]:
        """Write out a test's p-value, before and after correction. At the floor of resampling, both are bounds."""
        is_bound = test.p * (self.about.statistics.draws + 1) < 1.5
        return resampled_p(test.p, is_bound, self.alpha), resampled_p(test.p_adjusted, is_bound, self.alpha)

    def bounds(self, row: Score | ConstructionScore) -> str:
        """Return a score as text or, where outputs are undecided, its two bounds, as in `62.0 to 70.0`."""
        ends = [row.score, row.score + row.undecided] if row.undecided else [row.score]
        return " to ".join(figure(end, self.digits(row.metric)) for end in ends)

    def is_open(self, metric: str, category: str | None = None) -> bool:
        """Say whether undecided outputs leave a score open, in one category or in any."""
        return (metric, category) in self._open

    def foci(self, category: str) -> str:
        """Name what a category's checks look at, such as `rare words`, or else its items."""
        names = {name: dimension.foci for name, dimension in describe_dimensions().items()} | self.about.testset.foci
        return names.get(category) or ("items" if category == ALL else scope(category))

    def of_segments(self, metric: str, rows: Iterable[Any]) -> list[Any]:
        """Return the rows of a metric or, for a corpus metric, those of its sentence-level form."""
        return [row for row in rows if row.metric in {metric, f"sentence-{metric}"}]

    def board(self, metric: str, category: str) -> list[Score]:
        """Return the leaderboard, best first. A diagnostic keeps the order in which the systems were given."""
        return sorted(self._scores.get((metric, category), ()), key=lambda row: row.rank or 0)

    def categories_of(self, metric: str) -> list[str]:
        """Return the categories in which the metric has scores."""
        return [category for category in self.categories if (metric, category) in self._scores]

    def overall(self, metric: str) -> str:
        """Return `all`, unless the metric covers only control items."""
        return self.categories_of(metric)[0]

    def dimensions(self, metric: str) -> list[str]:
        """Return the categories that say what kind of item is hard. A dimension gives way to its halves."""
        present = self.categories_of(metric)
        split = [name for name, kind in describe_dimensions().items() if kind.halves and {*kind.halves} <= {*present}]
        return [category for category in present if category not in {ALL, CONTROL, *split}]

    def leads(self, metric: str) -> dict[str, dict[str, Lead]]:
        """Return each system's lead in each dimension, of which the metric must have two or more."""
        if metric not in self._leads:
            names, by_system = self.dimensions(metric), defaultdict(list)
            for board in (self._scores[metric, name] for name in names):
                middle = median(row.score for row in board)
                for row in board:
                    by_system[row.system].append(self.sign(metric) * (row.score - middle))
            self._leads[metric] = {
                system: dict(zip(names, map(Lead, own, _medians_of_others(own)), strict=True))
                for system, own in by_system.items()
            }
        return self._leads[metric]

    @cached_property
    def meanings(self) -> dict[str, str]:
        """These say in a sentence what each category holds. A user's own labels have none."""
        testset = self.about.testset
        is_mined = testset.suite and testset.suite.seed is not None
        described = testset.descriptions or (category_descriptions() if is_mined else {})
        found = {name: f"An item of “{name}” {described[name]}." for name in self.categories if name in described}
        return ({ALL: "“all” leaves out the control items."} if {ALL, CONTROL} <= {*self.categories} else {}) | found

    @cached_property
    def numbered_systems(self) -> dict[str, int]:
        """This gives each system's place in the stored items and outputs."""
        return {system: place for place, system in enumerate(self.about.systems or self.systems)}

    @cached_property
    def shown_categories(self) -> list[str]:
        """These are the categories that get tables of their own: the first ones, and those that were asked for."""
        room = max(10, MAX_MATRIX_CELLS // (len(self.metrics) * (len(self.systems) + 6) ** 2))
        return [name for place, name in enumerate(self.categories) if place < room or name.lower() in self._asked]

    def boards(self) -> Iterator[tuple[str, str, list[Score]]]:
        """Yield each shown metric and category with its leaderboard."""
        for metric in self.metrics:
            for category in self.shown_categories:
                if board := self.board(metric, category):
                    yield metric, category, board

    @cached_property
    def _comparisons(self) -> dict[tuple[str, str], list[Comparison]]:
        return grouped(self.evaluation.comparisons)

    def pairs(self, metric: str, category: str) -> dict[tuple[str, str], Comparison]:
        """Return each comparison under both orders of its systems."""
        if (metric, category) not in self._pairs:
            rows = self._comparisons.get((metric, category), ())
            self._pairs[metric, category] = {pair: row for row in rows for pair in ((row.a, row.b), (row.b, row.a))}
        return self._pairs[metric, category]


def rank_range(row: Score) -> str:
    """Return the ranks that the tests leave open to a system, such as `2–5`, or `3` if there is only one."""
    return str(row.rank_low) if row.rank_low == row.rank_high else f"{row.rank_low}–{row.rank_high}"


def scope(category: str) -> str:
    """Name a category's items within a sentence."""
    return "all items" if category == ALL else f"{category} items"
