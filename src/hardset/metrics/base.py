"""What a metric is: one row of statistics for each hypothesis, and a function from summed rows to a score."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float64]
Indices = NDArray[np.int64]


@dataclass
class Batch:
    """Some sources with the distinct hypotheses of all systems, so that no work is done twice."""

    sources: list[str]
    references: list[list[str]]
    hypotheses: list[str]
    starts: Indices
    """Source i owns `hypotheses[starts[i] : starts[i + 1]]`."""
    _counted: dict[str, Rows] = field(default_factory=dict, repr=False)

    def segments(self) -> Iterator[tuple[str, str, list[str]]]:
        """Source, hypothesis and references, for each hypothesis in order."""
        for owner, hypothesis in zip(self.owners.tolist(), self.hypotheses, strict=True):
            yield self.sources[owner], hypothesis, self.references[owner]

    @cached_property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.sources)), np.diff(self.starts))

    @cached_property
    def flat_references(self) -> list[str]:
        return [text for texts in self.references for text in texts]

    @cached_property
    def reference_starts(self) -> Indices:
        return np.cumsum([0, *map(len, self.references)])

    def reference_slots(self) -> list[Indices]:
        """Each source's first, second, ... place in `flat_references`. One that has fewer repeats its last."""
        first, last = self.reference_starts[:-1], self.reference_starts[1:] - 1
        return [np.minimum(first + slot, last) for slot in range(max(map(len, self.references)))]

    def statistics(self, metric: "Metric") -> Rows:
        if metric.name not in self._counted:
            self._counted[metric.name] = metric.statistics(self)
        return self._counted[metric.name]


class Metric(ABC):
    name: str
    signature: str
    """Everything that must be equal for two scores to be comparable."""
    higher_is_better: bool = True
    score_range: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that a score can be. Intervals are cut to it."""
    needs_reference: bool = True
    diagnostic: bool = False
    """Shown, but names no winner."""
    counts_cuts: bool = False
    """Whether the last statistic is 1 for an input that was cut at a model's limit."""

    @abstractmethod
    def statistics(self, batch: Batch) -> Rows:
        """One row for each hypothesis."""

    @abstractmethod
    def score(self, totals: Rows) -> Rows:
        """Works along the last axis, so that one call scores every system and resample."""

    @property
    def segment_name(self) -> str:
        return f"sentence-{self.name}"

    def segment_score(self, rows: Rows) -> Rows:
        """The score of each hypothesis on its own."""
        return self.score(rows)


class SegmentMetric(Metric):
    """The mean over samples, then over sources, of one score for each hypothesis."""

    @abstractmethod
    def segment_scores(self, batch: Batch) -> Rows | list[float]: ...

    def statistics(self, batch: Batch) -> Rows:
        return mean_rows(np.asarray(self.segment_scores(batch), np.float64))

    def score(self, totals: Rows) -> Rows:
        return ratio(totals[..., 0], totals[..., 1])

    @property
    def segment_name(self) -> str:
        return self.name


class SentenceLevel(SegmentMetric):
    """A corpus metric, applied to each hypothesis alone."""

    def __init__(self, corpus_metric: Metric) -> None:
        self._corpus_metric = corpus_metric
        self.name, self.higher_is_better = corpus_metric.segment_name, corpus_metric.higher_is_better
        self.score_range = corpus_metric.score_range
        self.signature = corpus_metric.signature.replace("eff:no", "eff:yes") + "|level:sentence"

    def segment_scores(self, batch: Batch) -> Rows:
        return self._corpus_metric.segment_score(batch.statistics(self._corpus_metric))


class ExternalMetric(SegmentMetric):
    """Describes segment scores that do not come from one hypothesis and its references."""

    needs_reference = False

    def __init__(self, name: str, signature: str, higher_is_better: bool = True, diagnostic: bool = False) -> None:
        self.name, self.signature = name, signature
        self.higher_is_better, self.diagnostic = higher_is_better, diagnostic

    def segment_scores(self, batch: Batch) -> Rows:
        raise TypeError(f"{self.name} is not computed from a batch")


def mean_rows(scores: Rows) -> Rows:
    return np.column_stack([scores, np.ones(len(scores))])


def ratio(numerator: NDArray[np.number], denominator: NDArray[np.number]) -> Rows:
    """0 where the denominator is."""
    if denominator.all():  # a masked division is several times as slow
        return np.asarray(numerator / denominator, np.float64)
    result = np.zeros(np.broadcast_shapes(numerator.shape, denominator.shape))
    return np.divide(numerator, denominator, out=result, where=denominator != 0)
