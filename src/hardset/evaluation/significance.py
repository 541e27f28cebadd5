"""From statistics to an evaluation's tables of scores, comparisons and gaps."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from hardset.evaluation.batches import Scored
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.metrics.base import SegmentMetric
from hardset.records import CONTROL
from hardset.results import MEAN_OF_SYSTEMS, Category, Comparison, Evaluation, Gap, Score, Segment, with_rank_ranges
from hardset.stats.arrays import ALPHA, Floats, Indices
from hardset.stats.contrasts import Estimate, gaps, spread
from hardset.stats.inference import Inference, UnitTotals, infer, question
from hardset.stats.power import Units, can_reject, detectable_errors
from hardset.stats.ranks import holm, rank_clusters, ranks
from hardset.stats.sampling import source_means
from hardset.stats.units import block_count, block_starts, needs_blocks

LENGTH_MATCHED = ("word", "grammar", "entropy")
MIN_ITEMS = 30


@dataclass
class Finding:
    """One metric on one category."""

    members: Indices
    """Places among the sources that the metric covers."""
    unit: str
    """What is resampled: source, block, document or article."""
    clusters: Indices
    """The number of each member's unit."""
    question: UnitTotals
    answer: Inference

    def units_of(self, sources: int) -> Units:
        """Return the units that a category like this one would have with so many sources."""
        if self.unit == "block":
            return Units(block_count(sources), block_count(sources))
        size = len(self.members)
        return Units(len(self.question.clusters) * sources / size, self.question.effective_clusters * sources / size)


@dataclass
class Verdict:
    scored: Scored
    expected: Floats
    """Sources × systems × statistics: each source's mean over its samples."""
    findings: dict[str, Finding]

    def merit(self, scores: Floats) -> Floats:
        return scores if self.scored.metric.higher_is_better else -scores


def segment_scores(scored: Scored, name: str) -> Floats:
    """A score for each of a system's samples."""
    return scored.metric.segment_score(scored.systems[name].rows.astype(np.float64))


def judge(all_scored: Sequence[Scored], test_set: EvaluationSet, draws: int, seed: int) -> list[Verdict]:
    """Give every metric and category its intervals and tests."""
    verdicts, asked, questions = [], [], []
    for scored in all_scored:
        verdict = Verdict(scored, np.stack([samples.expected() for samples in scored.systems.values()], axis=1), {})
        verdicts.append(verdict)
        segments, groups = scored.metric.segment_score(verdict.expected), test_set.members_among(scored.sources)
        narrowest = _narrowest_categories(groups.values(), len(segments))
        for category, members in groups.items():
            unit: str = test_set.grouped_by or "source"
            clusters = test_set.clusters[scored.sources[members]]
            if unit == "source" and needs_blocks(segments[members], narrowest[members]):
                unit, clusters = "block", clusters[block_starts(len(members))]
            asked.append((verdict, category, members, unit, clusters))
            questions.append(question(verdict.expected[members], clusters, scored.metric.score))
    for (verdict, category, members, unit, clusters), posed, answer in zip(
        asked, questions, infer(questions, draws, seed), strict=True
    ):
        verdict.findings[category] = Finding(members, unit, clusters, posed, answer)
    return verdicts


def _narrowest_categories(categories: Iterable[Indices], sources: int) -> Indices:
    """For each source, a number for the smallest category that holds it."""
    numbers = np.zeros(sources, np.intp)
    for number, members in enumerate(sorted(categories, key=len, reverse=True)):
        numbers[members] = number
    return numbers


def tabulate(verdict: Verdict, test_set: EvaluationSet, seed: int, evaluation: Evaluation) -> None:
    metric, names = verdict.scored.metric, list(verdict.scored.systems)
    for category, finding in verdict.findings.items():
        _tabulate_category(verdict, category, finding, evaluation)
    _tabulate_gaps(verdict, seed, evaluation)
    if not isinstance(metric, SegmentMetric):
        return
    ids = [test_set.sources.ids[place] for place in verdict.scored.sources.tolist()]
    for name, scores in zip(names, metric.score(verdict.expected).T.tolist(), strict=True):
        evaluation.segments += [Segment(name, metric.name, *row) for row in zip(ids, scores, strict=True)]


def _tabulate_gaps(verdict: Verdict, seed: int, evaluation: Evaluation) -> None:
    """Corpus scores of different sentences do not compare, so a corpus metric is taken sentence by sentence."""
    scored, metric, control = verdict.scored, verdict.scored.metric.segment_name, verdict.findings.get(CONTROL)
    if not control or any(row.metric == metric for row in evaluation.gaps):
        return
    means = [source_means(segment_scores(scored, name), one.counts) for name, one in scored.systems.items()]
    scores, (least, most) = np.column_stack(means), scored.metric.score_range
    for category in filter(verdict.findings.__contains__, LENGTH_MATCHED):
        finding, clusters = verdict.findings[category], np.zeros(len(scores), np.intp)
        clusters[finding.members], clusters[control.members] = finding.clusters, control.clusters
        found = gaps(scores, clusters, finding.members, control.members, seed)
        for name, (estimate, p) in zip([*scored.systems, MEAN_OF_SYSTEMS], found, strict=True):
            evaluation.gaps.append(Gap(name, metric, category, *estimate.within(least - most, most - least), p))


def _tabulate_category(verdict: Verdict, category: str, finding: Finding, evaluation: Evaluation) -> None:
    metric, systems, answer = verdict.scored.metric, verdict.scored.systems, finding.answer
    adjusted, merit, items = holm(answer.p), verdict.merit(answer.scores), len(finding.members)
    places = np.column_stack([ranks(merit), rank_clusters(merit, adjusted)]).tolist()
    least, most = metric.score_range  # rounding can put a score a hair outside, and its interval must still hold it
    ends = np.clip([answer.low, answer.high], np.minimum(least, answer.scores), np.maximum(most, answer.scores))
    figures = np.column_stack([answer.scores, *ends]).tolist()
    scores = []
    for (name, samples), (score, low, high), place in zip(systems.items(), figures, places, strict=True):
        rank, cluster = (None, None) if metric.diagnostic else place
        n = int(samples.counts[finding.members].max())
        scores.append(Score(name, metric.name, category, score, low, high, rank, cluster, items, n))
    if metric.diagnostic:
        evaluation.scores += scores
        return
    detectable = detectable_errors(finding.units_of(items)) * answer.error
    tests = np.column_stack([answer.p, adjusted, detectable]).tolist()
    comparisons = [
        Comparison(metric.name, category, a.system, b.system, a.score - b.score, p, p_adjusted, smallest, answer.test)
        for (a, b), (p, p_adjusted, smallest) in zip(combinations(scores, 2), tests, strict=True)
    ]
    evaluation.scores += with_rank_ranges(scores, comparisons, ALPHA)
    evaluation.comparisons += comparisons
    typical = float(np.median(detectable)) if tests else math.nan
    scatter = Estimate(math.nan, math.nan, math.nan)
    if tests:  # no systems spread further than two at the ends of the metric's range
        scatter = spread(finding.question).within(0, (most - least) / math.sqrt(2))
    clusters = len(finding.question.clusters)
    evaluation.categories.append(
        Category(metric.name, category, items, clusters, answer.test, typical, *scatter, finding.unit)
    )


def small_category_notes(evaluation: Evaluation, systems: int) -> list[str]:
    """Warn of categories with few items, or with too few units for any pair to be significant."""
    small = {
        row.category: f"{row.category} ({row.items} items, {row.clusters} independent)"
        for row in evaluation.categories
        if row.items < MIN_ITEMS or not can_reject(row.clusters, math.comb(systems, 2))
    }
    return [f"Too small to test with any power: {', '.join(small.values())}."] if small else []
