"""Metrics that count the outcomes of checks, in percent. They need no reference and no model."""

from hardset.metrics.base import ExternalMetric, Rows, ratio
from hardset.results import CRITICAL, PASS, TERM_SUCCESS


class CheckRate(ExternalMetric):
    """An evaluation applies the checks once, and each rate counts what it needs of their outcomes."""

    score_range = (0, 100)

    def __init__(self) -> None:
        super().__init__(self.name, "", self.higher_is_better)


class PassRate(CheckRate):
    """The share of samples that are known to have the focus right. A row is 100 for a pass, 1, and 100 if undecided."""

    name = PASS

    def undecided(self, totals: Rows) -> Rows:
        """Return the points by which grading the rest could raise the score."""
        return ratio(totals[..., 2], totals[..., 1])


class CriticalErrors(CheckRate):
    """The share of samples that fail any rule."""

    name = CRITICAL
    higher_is_better = False


class TermSuccess(CheckRate):
    """The share of the glossary's terms in the sources that the samples translate as it asks."""

    name = TERM_SUCCESS
