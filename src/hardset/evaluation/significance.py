"""From statistics to an evaluation's tables of scores, comparisons and gaps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike

from hardset.evaluation.batches import Scored
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.metrics.base import SegmentMetric
from hardset.metrics.rates import CheckRate, PassRate
from hardset.records import CONSTRUCTION, CONTROL
from hardset.report.cautions import MOST_LISTED
from hardset.report.document import listed, some
from hardset.results import (
    MEAN_OF_SYSTEMS,
    Category,
    Comparison,
    ConstructionScore,
    Gap,
    Score,
    Segment,
    with_rank_ranges,
)
from hardset.stats.arrays import ALPHA, Estimate, Floats, Indices
from hardset.stats.contrasts import gaps, paired_gaps, spread
from hardset.stats.inference import Inference, UnitTotals, infer, unit_totals
from hardset.stats.power import Units, can_reject, detectable_errors
from hardset.stats.ranks import holm, rank_clusters, ranks
from hardset.stats.rates import for_rate
from hardset.stats.units import block_count, block_starts, needs_blocks
from hardset.wording import counted

MIN_ITEMS = 30
MIN_SHARED_ARTICLES = 6
"""With fewer, not even the same sign in all of them would be significant."""


@dataclass(frozen=True)
class CategoryTest:
    """The intervals and tests of one metric on one category."""

    members: Indices
    """Places among the sources that the metric covers."""
    unit: str
    """What is resampled: source, block, document or article."""
    clusters: Indices
    """The number of each member's unit."""
    totals: UnitTotals
    inference: Inference

    def units_of(self, sources: ArrayLike) -> Units:
        """Return the units that a category like this one would have with so many sources."""
        if self.unit == "block":
            return Units(block_count(sources), block_count(sources))
        size, counts = len(self.members), (float(len(self.totals.clusters)), self.totals.effective_clusters)
        return Units(*(np.multiply(count, sources) / size for count in counts))


@dataclass(frozen=True)
class MetricTests:
    """The tests of one metric on every category."""

    scored: Scored
    expected: Floats
    """Sources × systems × statistics: each source's mean over its samples."""
    categories: dict[str, CategoryTest]


def run_tests(shown: Sequence[Scored], test_set: EvaluationSet, draws: int, seed: int, least: int) -> list[MetricTests]:
    """Give every metric and category its intervals and tests. The last three arguments are those of `infer`."""
    tested, pending, totals = [], [], []
    for scored in shown:
        expected = np.stack([samples.expected() for samples in scored.systems.values()], axis=1)
        tested.append(MetricTests(scored, expected, {}))
        segments, groups = scored.metric.segment_score(expected), test_set.members_among(scored.sources)
        narrowest = _narrowest_categories(groups.values(), len(segments))
        for category, members in groups.items():
            unit: str = test_set.grouped_by or "source"
            clusters = test_set.clusters[scored.sources[members]]
            if unit == "source" and needs_blocks(segments[members], narrowest[members]):
                unit, clusters = "block", clusters[block_starts(len(members))]
            pending.append((tested[-1], category, (members, unit, clusters)))
            totals.append(unit_totals(expected[members], clusters, scored.metric.score))
    found = infer(totals, draws, seed, least)
    for (tests, category, units), own, inference in zip(pending, totals, found, strict=True):
        if isinstance(tests.scored.metric, CheckRate):
            inference = for_rate(inference, own, draws, seed, least)
        tests.categories[category] = CategoryTest(*units, own, inference)
    return tested


def _narrowest_categories(categories: Iterable[Indices], sources: int) -> Indices:
    """For each source, a number for the smallest category that holds it."""
    numbers = np.zeros(sources, np.intp)
    for number, members in enumerate(sorted(categories, key=len, reverse=True)):
        numbers[members] = number
    return numbers


def segment_rows(tests: MetricTests, test_set: EvaluationSet) -> Iterator[Segment]:
    """Each item's score, if the metric has one."""
    if isinstance(metric := tests.scored.metric, SegmentMetric):
        ids = [test_set.sources.ids[place] for place in tests.scored.sources.tolist()]
        for name, scores in zip(tests.scored.systems, metric.score(tests.expected).T.tolist(), strict=True):
            yield from (Segment(name, metric.name, *row) for row in zip(ids, scores, strict=True))


def gap_rows(tests: MetricTests, test_set: EvaluationSet, seed: int) -> Iterator[Gap]:
    """Each category's gap to the control, sentence by sentence: corpus scores of different texts do not compare."""
    if not (control := tests.categories.get(CONTROL)):
        return
    scored, (least, most) = tests.scored, tests.scored.metric.score_range
    matched = [name for name, dimension in test_set.dimensions().items() if dimension.length_matched]
    for category in filter(tests.categories.__contains__, matched):
        test, clusters = tests.categories[category], np.zeros(len(scored.sources), np.intp)
        clusters[test.members], clusters[control.members] = test.clusters, control.clusters
        groups = scored.source_means, clusters, test.members, control.members
        shared = len(np.intersect1d(test.clusters, control.clusters)) if test_set.has_paired_control else 0
        articles = shared if shared >= MIN_SHARED_ARTICLES else 0
        found = paired_gaps(*groups) if articles else gaps(*groups, seed)
        for name, (estimate, p) in zip([*scored.systems, MEAN_OF_SYSTEMS], found, strict=True):
            figures = estimate.within(least - most, most - least)
            yield Gap(name, scored.metric.segment_name, category, *figures, p, articles)


def construction_rows(tests: MetricTests, test_set: EvaluationSet) -> Iterator[ConstructionScore]:
    """Each system's score on the items of each construction. They are too few for a test."""
    items, metric = test_set.suite.items if test_set.suite is not None else [], tests.scored.metric
    members: dict[str, list[int]] = {}
    for at, place in enumerate(tests.scored.sources.tolist() if items else ()):
        if construction := items[place].evidence.get(CONSTRUCTION):
            members.setdefault(str(construction), []).append(at)
    for construction, places in sorted(members.items()):
        totals = tests.expected[places].sum(axis=0)
        undecided = metric.undecided(totals) if isinstance(metric, PassRate) else np.zeros(len(totals))
        for name, *figures in zip(tests.scored.systems, metric.score(totals).tolist(), undecided.tolist(), strict=True):
            yield ConstructionScore(name, metric.name, construction, len(places), *figures)


def category_rows(tests: MetricTests, category: str) -> tuple[list[Score], list[Comparison], list[Category]]:
    """The systems' scores on a category, each pair's test, and the category's summary. A diagnostic has only scores."""
    metric, test = tests.scored.metric, tests.categories[category]
    found, items = test.inference, len(test.members)
    adjusted, merit = holm(found.p), tests.scored.merit(found.scores)
    places = np.column_stack([ranks(merit), rank_clusters(merit, adjusted)]).tolist()
    least, most = metric.score_range  # rounding can put a score a hair outside, and its interval must still hold it
    ends = np.clip([found.low, found.high], np.minimum(least, found.scores), np.maximum(most, found.scores))
    figures = np.column_stack([found.scores, *ends]).tolist()
    scores = []
    for (name, samples), (score, low, high), place in zip(tests.scored.systems.items(), figures, places, strict=True):
        rank, cluster = (None, None) if metric.diagnostic else place
        n = int(samples.counts[test.members].max())
        scores.append(Score(name, metric.name, category, score, low, high, rank, cluster, items, n))
    if isinstance(metric, PassRate):
        undecided = metric.undecided(test.totals.totals.sum(axis=0)).tolist()
        scores = [row._replace(undecided=points) for row, points in zip(scores, undecided, strict=True)]
    if metric.diagnostic:
        return scores, [], []
    detectable = detectable_errors(test.units_of(items)) * found.error
    pairs = zip(combinations(scores, 2), np.column_stack([found.p, adjusted, detectable]).tolist(), strict=True)
    comparisons = [
        Comparison(metric.name, category, a.system, b.system, a.score - b.score, p, p_adjusted, smallest, found.test)
        for (a, b), (p, p_adjusted, smallest) in pairs
    ]
    known = detectable[~np.isnan(detectable)]
    typical, scatter = float(np.median(known)) if len(known) else math.nan, Estimate(math.nan, math.nan, math.nan)
    if comparisons:  # no systems spread further than two at the ends of the metric's range
        scatter = spread(test.totals).within(0, (most - least) / math.sqrt(2))
    summary = Category(
        metric.name, category, items, len(test.totals.clusters), found.test, typical, *scatter, test.unit
    )
    return with_rank_ranges(scores, comparisons, ALPHA), comparisons, [summary]


def small_category_notes(categories: Sequence[Category], systems: int) -> list[str]:
    """Warn of categories with few items, or with too few units for any pair to be significant.

    Metrics may cover different items, so a note names its metrics unless it holds for all of them.
    """
    small: dict[str, dict[str, None]] = {row.metric: {} for row in categories}
    for row in categories:
        if row.items < MIN_ITEMS or not can_reject(row.clusters, math.comb(systems, 2)):
            small[row.metric][f"{row.category} ({counted(row.items, 'item')}, {row.clusters} independent)"] = None
    by_metrics: dict[tuple[str, ...], list[str]] = {}
    for entry in dict.fromkeys(chain(*small.values())):
        by_metrics.setdefault(tuple(metric for metric in small if entry in small[metric]), []).append(entry)
    return [
        f"Too small to test with much power{f' by {listed(metrics)}' * (len(metrics) < len(small))}: "
        f"{some(entries, MOST_LISTED)}."
        for metrics, entries in by_metrics.items()
    ]
