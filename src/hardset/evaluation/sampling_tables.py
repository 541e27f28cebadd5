"""The tables that describe sampling, which the ExpectoSample paper calls its understanding stage."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from hardset.evaluation.batches import Scored
from hardset.evaluation.significance import MetricTests
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.results import Planning, Ranking, SampleSize, Stability, Variation, ranked_among_all
from hardset.stats import sampling
from hardset.stats.power import plans
from hardset.stats.ranks import ranks


def variation(scored: Scored, test_set: EvaluationSet) -> Iterator[Variation]:
    """How much each sampled system's scores vary within a source and between sources."""
    groups = test_set.members_among(scored.sources)
    for column, (name, samples) in enumerate(scored.systems.items()):
        if (counts := samples.counts).max() > 1:
            means, variances = (
                scored.source_means[:, column],
                sampling.source_variances(scored.sample_scores(name), counts),
            )
            for category, members in groups.items():
                figures = sampling.variation(means[members], variances[members], counts[members])
                yield Variation(name, scored.metric.segment_name, category, int(counts[members].max()), *figures)


def rankings(tests: MetricTests, seed: int) -> Iterator[Ranking]:
    """The ranks that the systems would have by their best, mean, worst, one random and their greedy sample."""
    scored, n = tests.scored, _common_n(tests.scored)
    found: dict[str, list[Ranking]] = {}
    for column, (name, samples) in enumerate(scored.systems.items() if n > 1 else ()):
        chosen = sampling.chosen_rows(samples, scored.merit(scored.sample_scores(name)), n, [seed, 4, column])
        sizes = {"mean": int(samples.counts.max()), "best": n, "worst": n}
        for kind, rows in {"mean": tests.expected[:, column], **chosen}.items():
            for category, test in tests.categories.items():
                score = float(scored.metric.score(rows[test.members].sum(axis=0, dtype=np.float64)))
                unranked = Ranking(name, scored.metric.name, category, kind, sizes.get(kind, 1), score, 0)
                found.setdefault(category, []).append(unranked)
    for own in found.values():
        yield from ranked_among_all(own, 1 if scored.metric.higher_is_better else -1)


def sample_sizes(tests: MetricTests) -> Iterator[SampleSize]:
    """The scores and ranks that the first n samples of each source give, for several n."""
    scored = tests.scored
    most = max(int(samples.counts.max()) for samples in scored.systems.values())
    for n in [*(size for size in sampling.SUBSET_SIZES if size < most), most] if most > 1 else ():
        expected = np.stack([samples.expected_of_first(n) for samples in scored.systems.values()], axis=1)
        for category, test in tests.categories.items():
            scores = scored.metric.score(expected[test.members].sum(axis=0))
            for name, *figures in zip(
                scored.systems, scores.tolist(), ranks(scored.merit(scores)).tolist(), strict=True
            ):
                yield SampleSize(name, scored.metric.name, category, n, *figures)


def plans_and_stability(tests: MetricTests, seed: int, target: float | None) -> tuple[list[Planning], list[Stability]]:
    """What each pair needs to show its difference, or `target`; and how runs with fewer samples would rank."""
    metric, systems = tests.scored.metric, tests.scored.systems
    if len(systems) < 2:
        return [], []
    groups = [test.members for test in tests.categories.values()]
    runs = sampling.smaller_runs(list(systems.values()), groups, metric.score, _common_n(tests.scored), seed)
    pairs, names = np.column_stack(np.triu_indices(len(systems), 1)), list(combinations(systems, 2))
    planning, stability = [], []
    for group, (category, test) in enumerate(tests.categories.items()):
        members, scores, errors = test.members, test.inference.scores, test.inference.error
        for size, simulated in runs.items():
            stability.append(Stability(metric.name, category, size, *sampling.rank_agreement(simulated[group], scores)))
        flips = sampling.flip_chances(runs[1][group], scores).tolist() if runs else [math.nan] * len(errors)
        within = [
            sampling.variance_from_sampling(samples, tests.expected[:, column], members, metric.score)
            for column, samples in enumerate(systems.values())
        ]
        sizes = np.array([1 / (1 / samples.counts[members]).mean() for samples in systems.values()])
        differences = np.abs(np.subtract(*scores[pairs.T]))
        differences[differences <= 1e-9 * np.abs(scores)[pairs].max(axis=1)] = 0  # rounding is no difference to detect
        differences = np.full(len(pairs), float(target)) if target else differences
        needs = plans(errors, len(members), np.array(within)[pairs], sizes[pairs], differences, test.units_of)
        planning += [
            Planning(metric.name, category, a, b, flip, difference, *own)
            for (a, b), flip, difference, own in zip(names, flips, differences.tolist(), needs, strict=True)
        ]
    return planning, stability


def _common_n(scored: Scored) -> int:
    """How many samples every sampled source has; 1 if nothing was sampled."""
    counts = np.concatenate([samples.counts for samples in scored.systems.values()])
    return int(counts[counts > 1].min()) if counts.max() > 1 else 1
