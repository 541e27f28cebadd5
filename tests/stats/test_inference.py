import numpy as np
import pytest
from scipy import stats

from benchmarks import calibration, contrasts
from hardset.metrics.base import ExternalMetric, mean_rows
from hardset.stats.contrasts import gaps, spread
from hardset.stats.draws import default_draws
from hardset.stats.inference import centred_p, infer, unit_totals
from hardset.stats.power import Units, detectable_errors, plans
from hardset.stats.ranks import holm, rank_clusters, ranks
from hardset.stats.sampling import Samples, variance_from_sampling
from hardset.stats.units import block_count

MEAN = ExternalMetric("mean", "").score


def answer(*systems, clusters=None):
    rows = np.stack([mean_rows(np.asarray(scores, float)) for scores in systems], axis=1)
    return infer([unit_totals(rows, np.arange(len(rows)) if clusters is None else clusters, MEAN)], 10_000, 1)[0]


def test_the_p_value_formula():
    assert centred_p(np.array([[0.0], [0.5], [1.0], [2.5]]), np.array([1.0])).tolist() == [3 / 5]


@pytest.mark.parametrize(("size", "test"), [(1, "randomisation"), (40, "randomisation"), (600, "bootstrap")])
def test_identical_systems_get_p_1(size, test):
    scores = np.random.default_rng(1).normal(size=size)
    found = answer(scores, scores)
    assert (found.p.tolist(), found.test) == ([1], test)


@pytest.mark.parametrize("size", [40, 600])
def test_normal_data_agrees_with_the_t_test(size):
    a, b = np.random.default_rng(2).normal(size=(2, size))
    found, interval = answer(a, b), stats.ttest_1samp(a, 0).confidence_interval()
    assert found.p[0] == pytest.approx(stats.ttest_rel(a, b).pvalue, abs=0.02)
    assert found.error[0] == pytest.approx(stats.sem(a - b), rel=0.03)
    assert (found.low[0], found.high[0]) == pytest.approx(interval, abs=0.04 * (interval.high - interval.low))


@pytest.mark.parametrize("size", [60, 300])
@pytest.mark.parametrize("kind", ["even votes", "a narrow lead", "z-scores"])
def test_signed_scores_that_cancel_get_the_results_of_shifted_ones(kind, size):
    generator, votes = np.random.default_rng(5), np.resize([1.0, -1], size)
    scores = {
        "even votes": votes,
        "a narrow lead": np.r_[1, 1, 1, 1, votes[4:]],
        "z-scores": stats.zscore(generator.normal(size=size)),
    }[kind]
    other = scores.mean() + 4 / size**0.5 + 0.3 * stats.zscore(generator.normal(size=size))
    rows = np.stack([mean_rows(scores), mean_rows(other)], axis=1)
    tables = [unit_totals(np.add(rows, [shift, 0]), np.arange(size), MEAN) for shift in (0, 10)]
    found, shifted = infer(tables, 10**7, 1)
    assert found.high - found.low == pytest.approx(shifted.high - shifted.low, rel=1e-4)
    assert found.p == pytest.approx(shifted.p, rel=1e-3)


def test_samples_that_cancel_still_vary():
    samples = Samples(mean_rows(np.resize([1.0, -1], 20)), np.full(10, 2))
    assert variance_from_sampling(samples, samples.expected(), np.arange(10), MEAN) == pytest.approx(2)


def test_copies_within_a_cluster_add_no_evidence():
    a, b = np.random.default_rng(3).normal(size=(2, 30))
    assert answer(a.repeat(20), b.repeat(20), clusters=np.arange(30).repeat(20)).p == pytest.approx(answer(a, b).p)


def test_holm_ranks_and_clusters():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert ranks(np.array([1.0, 3.0, 3.0, 2.0])).tolist() == [4, 1, 1, 3]
    # The best beats the third, but the second is tied with both; the last is apart from all.
    assert rank_clusters(np.array([4.0, 3, 2, 1]), np.array([0.5, 0.01, 0.01, 0.5, 0.01, 0.01])).tolist() == [
        1,
        1,
        1,
        2,
    ]
    assert (default_draws(2), default_draws(15)) == (10_000, 10_500)


def test_spread_is_the_papers():
    """The En-Zh Vocab column of Table 4 in Chen et al. (2023)."""
    column = [77.84, 83.88, 83.53, 83.63, 84.27, 74.98, 71.62, 83.25, 85.94, 79.43, 80.32, 85.52, 82.93, 85.98, 79.38]
    noise = np.random.default_rng(4).normal(size=(15, 300))
    scores = noise - noise.mean(axis=1, keepdims=True) + np.array(column)[:, None]
    found = spread(unit_totals(np.stack(list(map(mean_rows, scores)), axis=1), np.arange(300), MEAN))
    assert found.low < found.value == pytest.approx(4.20, abs=0.02)
    assert found.value < found.high


def test_a_gap_agrees_with_welchs_test_and_copies_add_no_evidence():
    scores = np.random.default_rng(5).normal(size=(90, 1)) * np.repeat([2, 1], [30, 60])[:, None]
    (found, p), _ = gaps(scores, np.arange(90), np.arange(30), np.arange(30, 90), 1, 10_000)
    welch = stats.ttest_ind(scores[:30, 0], scores[30:, 0], equal_var=False)
    assert (found.low, found.high, p) == pytest.approx((*welch.confidence_interval(), welch.pvalue), abs=0.04)
    copied = gaps(scores.repeat(5, axis=0), np.arange(90).repeat(5), np.arange(150), np.arange(150, 450), 1, 10_000)
    assert copied[0][0] == pytest.approx(found)


def test_a_gap_without_variation_or_without_a_second_cluster():
    assert gaps(np.full((8, 1), 0.1), np.arange(8), np.arange(3), np.arange(3, 8), 1)[0][1] == 1
    assert np.isnan(gaps(np.arange(8.0)[:, None], np.arange(8), np.arange(1), np.arange(1, 8), 1)[0][1])


@pytest.mark.slow
def test_coverage_of_gaps_and_spreads_with_few_units(data):
    few = calibration.some_sources(20, True)
    assert 0.925 <= contrasts.spread_coverage("comet", few, 3, 1000) <= 0.98
    assert 0.925 <= contrasts.gap_coverage("comet", few, 0.25, 1000) <= 0.98


def single(sources):
    return Units(sources, sources)


def plan(error, sources, within, n, difference, units_of):
    return plans(np.array([error]), sources, np.array([within]), np.array([n]), np.array([difference]), units_of)[0]


def test_planning():
    # 10,000 sources with variance 4 between them, and 2 + 2 within at n = 2. So many need hardly more than the
    # textbook's 2.8 standard errors: 6 × (2.8 / 0.06)² = 13,081 sources, or 7 samples.
    found = plan(0.0006**0.5, 10_000, (2, 2), (2, 2), 0.06, single)
    assert found == pytest.approx((4, 4, 13_081, 8), rel=0.015)
    assert plan(0.0006**0.5, 10_000, (2, 2), (2, 2), 0.05, single).samples_needed is None


@pytest.mark.parametrize("sources", [6, 10, 300])
def test_the_detectable_difference_needs_the_sources_that_there_are(sources):
    difference = 1.000001 * detectable_errors(single(sources))
    assert plan(1, sources, (0, 0), (1, 1), difference, single).sources_needed == sources


@pytest.mark.parametrize("units_of", [single, lambda count: Units(block_count(count), block_count(count))])
def test_a_plan_asks_for_the_least_number_that_is_enough(units_of):
    differences, none = np.geomspace(0.05, 50, 40), np.zeros((40, 2))
    needed = np.array([own.sources_needed for own in plans(np.ones(40), 100, none, none + 1, differences, units_of)])
    enough, fewer = (detectable_errors(units_of(100), units_of(n)) * (100 / n) ** 0.5 for n in (needed, needed - 1))
    assert (enough <= differences).all()
    assert not (fewer <= differences).any()


def test_five_units_detect_nothing():
    assert answer([9, 8, 9, 7, 9], [0] * 5).p[0] > 0.05
    assert np.isnan(detectable_errors(single(5)))
    assert plan(1, 5, (1, 1), (2, 2), 1000, single)[2:] == (6, None)


@pytest.mark.parametrize(("sources", "planned"), [(6, 0), (10, 0), (10, 2)])
def test_a_detectable_difference_is_found_four_times_in_five(data, sources, planned):
    assert 0.75 <= calibration.power("comet", calibration.some_sources(sources), 300, planned) <= 0.93


@pytest.mark.parametrize(
    ("draw", "samples"),
    [
        (calibration.some_sources(500), 1),
        (calibration.some_sources(500), 10),
        (calibration.some_sources(50), 1),
        (calibration.some_documents(46), 1),
    ],
)
def test_false_positives_on_real_systems(data, draw, samples):
    assert 0.03 <= calibration.false_positives("comet", draw, 600, samples, draws=400) <= 0.075


@pytest.mark.parametrize(
    ("name", "draw"), [("bleu", calibration.some_sources(500, True)), ("comet", calibration.some_documents(46, True))]
)
def test_coverage_on_real_systems(data, name, draw):
    assert 0.92 <= calibration.coverage(name, draw, 600, draws=400) <= 0.975


def test_power_on_real_systems(data):
    assert calibration.significant_pairs(3) >= 75
