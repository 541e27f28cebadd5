"""ExpectoSample's understanding stage: the tables that describe sampling."""

import math
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from hardset.evaluation.batches import Scored
from hardset.evaluation.significance import Verdict, segment_scores
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.results import Evaluation, Planning, Ranking, Stability, Variation
from hardset.stats import sampling
from hardset.stats.arrays import Floats, Indices
from hardset.stats.power import plan
from hardset.stats.ranks import ranks


def common_n(counts: Iterable[Indices]) -> int:
    """How many samples every sampled source has; 1 if nothing was sampled."""
    return min((int(one[one > 1].min()) for one in counts if one.max() > 1), default=1)


def tabulate_variation(scored: Scored, test_set: EvaluationSet, evaluation: Evaluation) -> None:
    metric = scored.metric.segment_name
    if any(row.metric == metric for row in evaluation.variation):  # as when both bleu and sentence-bleu run
        return
    groups = test_set.members_among(scored.sources)
    for name, samples in scored.systems.items():
        if samples.counts.max() < 2:
            continue
        values, counts = segment_scores(scored, name), samples.counts
        means, variances = sampling.source_means(values, counts), sampling.source_variances(values, counts)
        for category, members in groups.items():
            figures = sampling.variation(means[members], variances[members], counts[members])
            evaluation.variation.append(Variation(name, metric, category, int(counts[members].max()), *figures))


def tabulate_sampling(verdict: Verdict, seed: int, difference: float | None, evaluation: Evaluation) -> None:
    metric, systems = verdict.scored.metric, verdict.scored.systems
    n = common_n(samples.counts for samples in systems.values())
    if n > 1:
        _tabulate_rankings(verdict, n, seed, evaluation)
    if len(systems) < 2:
        return
    groups = [finding.members for finding in verdict.findings.values()]
    runs = sampling.smaller_runs(list(systems.values()), groups, metric.score, n, seed)
    for group, (category, finding) in enumerate(verdict.findings.items()):
        scores = finding.answer.scores
        for size, simulated in runs.items():
            agreement = sampling.rank_agreement(simulated[group], scores)
            evaluation.stability.append(Stability(metric.name, category, size, *agreement))
        flips = sampling.flip_chances(runs[1][group], scores) if runs else np.full(len(finding.answer.p), math.nan)
        _tabulate_plans(verdict, category, flips, difference, evaluation)


def _tabulate_rankings(verdict: Verdict, n: int, seed: int, evaluation: Evaluation) -> None:
    scored = verdict.scored
    scores: dict[tuple[str, str], dict[str, tuple[int, float]]] = {}
    for column, (name, samples) in enumerate(scored.systems.items()):
        chosen = sampling.chosen_rows(samples, verdict.merit(segment_scores(scored, name)), n, [seed, 4, column])
        sizes = {"mean": int(samples.counts.max()), "best": n, "worst": n}
        for kind, rows in {"mean": verdict.expected[:, column], **chosen}.items():
            for category, finding in verdict.findings.items():
                score = float(scored.metric.score(rows[finding.members].sum(axis=0, dtype=np.float64)))
                scores.setdefault((category, kind), {})[name] = sizes.get(kind, 1), score
    for (category, kind), found in scores.items():
        places = ranks(verdict.merit(np.array([score for _, score in found.values()]))).tolist()
        for (name, figures), rank in zip(found.items(), places, strict=True):
            evaluation.rankings.append(Ranking(name, scored.metric.name, category, kind, *figures, rank))


def _tabulate_plans(
    verdict: Verdict, category: str, flips: Floats, difference: float | None, evaluation: Evaluation
) -> None:
    metric, systems, finding = verdict.scored.metric, verdict.scored.systems, verdict.findings[category]
    members, scores = finding.members, finding.answer.scores.tolist()
    names = list(systems)
    within = [
        sampling.variance_from_sampling(samples, verdict.expected[:, column], members, metric.score)
        for column, samples in enumerate(systems.values())
    ]
    sizes = [float(1 / (1 / samples.counts[members]).mean()) for samples in systems.values()]
    pairs = combinations(range(len(names)), 2)
    for (a, b), error, flip in zip(pairs, finding.answer.error.tolist(), flips.tolist(), strict=True):
        target = difference or abs(scores[a] - scores[b])
        needs = plan(error, len(members), (within[a], within[b]), (sizes[a], sizes[b]), target, finding.units_of)
        evaluation.planning.append(Planning(metric.name, category, names[a], names[b], flip, target, *needs))
