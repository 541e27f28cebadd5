"""The third stage: from every sample's statistics to the tables of an evaluation."""

import numpy as np

from hardset import __version__
from hardset.compute.threads import one_blas_thread
from hardset.evaluation.checking import outcome_rows
from hardset.evaluation.coverage import near_copy_notes
from hardset.evaluation.flag_rates import flag_notes, flag_rates
from hardset.evaluation.item_texts import packed_texts
from hardset.evaluation.load import Inputs
from hardset.evaluation.provenance import describe_metric, describe_system, describe_test_set
from hardset.evaluation.regressions import blind_spot_notes, regressions
from hardset.evaluation.sampling_tables import plans_and_stability, rankings, sample_sizes, variation
from hardset.evaluation.score import Scores
from hardset.evaluation.significance import (
    category_rows,
    construction_rows,
    gap_rows,
    run_tests,
    segment_rows,
    small_category_notes,
)
from hardset.results import About, AboutStatistics, Evaluation
from hardset.stats.arrays import ALPHA
from hardset.stats.draws import Draws, default_draws


@one_blas_thread()
def analyse(inputs: Inputs, scores: Scores) -> Evaluation:
    """Give every metric and category its intervals, tests and sampling analysis."""
    test_set, options, evaluation = inputs.test_set, inputs.options, Evaluation(_about(inputs, scores))
    tested = run_tests(scores.shown, test_set, evaluation.about.statistics.draws, options.seed, options.draws or 0)
    for tests in tested:
        for category in tests.categories:
            rows, comparisons, summary = category_rows(tests, category)
            evaluation.scores += rows
            evaluation.comparisons += comparisons
            evaluation.categories += summary
        evaluation.segments += segment_rows(tests, test_set)
        evaluation.constructions += construction_rows(tests, test_set)
        if not (metric := tests.scored.metric).diagnostic:
            evaluation.rankings += rankings(tests, options.seed)
            evaluation.sample_sizes += sample_sizes(tests)
            plans, stability = plans_and_stability(tests, options.seed, options.detect.get(metric.name))
            evaluation.planning += plans
            evaluation.stability += stability
    # These two go by each sentence's own score, in which bleu and sentence-bleu are one metric.
    for tests in {tests.scored.metric.segment_name: tests for tests in tested}.values():
        evaluation.gaps += gap_rows(tests, test_set, options.seed)
    for scored in {scored.metric.segment_name: scored for scored in scores.measured}.values():
        evaluation.variation += variation(scored, test_set)
    evaluation.flags = flag_rates(
        inputs.systems, scores.flags, scores.measured, test_set, np.flatnonzero(inputs.covered)
    )
    evaluation.regressions = regressions(options.baseline, evaluation) if options.baseline is not None else []
    evaluation.items, evaluation.outputs = packed_texts(inputs, scores)
    evaluation.checks = list(outcome_rows(inputs, scores.checked))
    evaluation.about.notes += [
        *flag_notes(evaluation.flags, scores.measured, scores.checked.target),
        *near_copy_notes(inputs.systems),
        *small_category_notes(evaluation.categories, len(scores.shown[0].systems)),
        *blind_spot_notes(evaluation),
    ]
    return evaluation


def _about(inputs: Inputs, scores: Scores) -> About:
    test_set, options, systems = inputs.test_set, inputs.options, len(scores.shown[0].systems)
    deciding = sum(not metric.diagnostic for metric in inputs.metrics)
    against_baseline = (systems - 1) * deciding * len(test_set.categories) * (options.baseline is not None)
    draws = max(options.draws or 0, default_draws(systems, against_baseline))
    shares = Draws.of(systems, draws, options.draws or 0)
    statistics = AboutStatistics(draws=draws, seed=options.seed, alpha=ALPHA, missing=options.missing)
    if shares.swaps < draws:
        statistics = statistics.model_copy(update={"resamples": shares.resamples, "swaps": shares.swaps})
    about = About(
        hardset=__version__,
        testset=describe_test_set(test_set, options.by_difficulty),
        inputs=inputs.identity,
        systems={name: describe_system(inputs.systems[name].run if inputs.systems else None) for name in inputs.names},
        pair=str(inputs.pair),
        metrics={each.metric.name: describe_metric(each, test_set, inputs.checks.values()) for each in scores.measured},
        statistics=statistics,
        notes=inputs.notes + scores.notes,
    )
    return about.model_copy(update={"unicode": options.unicode}) if options.unicode else about
