"""Early stopping and the two ways into the tail, against p-values that are known exactly or from many plain draws."""

import numpy as np
import pytest
from scipy import stats

from hardset.metrics.base import ExternalMetric
from hardset.metrics.bleu import Bleu
from hardset.stats.draws import Draws, default_draws
from hardset.stats.inference import infer, unit_totals
from hardset.stats.randomisation import randomised_p
from hardset.stats.ranks import holm
from hardset.text.languages import get_language

MEAN = ExternalMetric("mean", "").score
FINE = 10**8


def means(scores):
    return unit_totals(np.stack([scores, np.ones(scores.shape)], axis=-1), np.arange(len(scores)), MEAN)


def p_of(differences, draws=FINE):
    return infer([means(np.column_stack([differences, np.zeros(len(differences))]))], draws, 1)[0].p[0]


def test_few_units_get_the_exact_p_value():
    differences = np.random.default_rng(1).normal(0.5, size=11)
    exact = stats.permutation_test([differences], np.mean, permutation_type="samples", n_resamples=np.inf)
    assert p_of(differences) == pytest.approx(exact.pvalue)


@pytest.mark.parametrize(("units", "wins"), [(20, 18), (20, 20), (60, 45), (150, 105)])
def test_the_tail_of_the_swaps_is_the_sign_tests(units, wins):
    assert p_of(np.where(np.arange(units) < wins, 1.0, -1)) == pytest.approx(stats.binomtest(wins, units).pvalue, 0.25)


def test_an_outlier_does_not_hide_the_tail():
    """Only the swaps that keep the outlier's sign and 45 of the other 60 are as extreme."""
    assert p_of([1000.0] + [1] * 45 + [-1] * 15) == pytest.approx(stats.binom.sf(44, 60, 0.5), rel=0.25)


@pytest.mark.parametrize("failures", [12, 25])
def test_the_tail_of_the_bootstrap_is_the_binomials(failures):
    drawn = stats.binom(400, failures / 400)
    assert p_of(100.0 * (np.arange(400) < failures)) == pytest.approx(drawn.pmf(0) + drawn.sf(2 * failures - 1), 0.1)


@pytest.mark.parametrize("units", [40, 400])
def test_a_difference_that_never_varies_gets_the_least_p_value(units):
    assert p_of(np.ones(units), 50_000) == 1 / 50_001


def test_the_tail_beyond_the_end_of_the_brevity_penalty():
    """The first system is a little short, and a resample with more of its runaway outputs is not."""
    generator, rows = np.random.default_rng(2), np.zeros((200, 2, 10))
    rows[..., 1], rows[..., 0] = 30, [27, 30]
    rows[:4, 0, 0] = 165
    rows[..., 6:] = rows[..., :1] - np.arange(4)
    rows[..., 2:6] = generator.binomial(24, np.array([0.42, 0.5])[:, None], size=(200, 2, 4))
    units = unit_totals(rows, np.arange(200), Bleu(get_language("en")).score)
    plain = infer([units], 200_000, 2, least=200_000)[0].p
    assert 1e-4 < plain < 3e-3
    assert infer([units], FINE, 1)[0].p == pytest.approx(plain, rel=0.5)


def test_p_values_stay_valid_through_stopping_and_the_tail():
    generator, draws, found = np.random.default_rng(3), Draws(FINE, 0, swaps=1000, enough=100), []
    for seed in range(150):
        totals = means(generator.standard_t(2, size=(25, 12))).totals
        differences = np.subtract(*MEAN(totals.sum(axis=0))[np.array(np.triu_indices(12, 1))])
        found.append(randomised_p(totals, MEAN, differences, draws, seed))
    for level in (0.005, 0.03, 0.05, 0.3):
        rates = (np.array(found) <= level).mean(axis=1)
        assert rates.mean() == pytest.approx(level, abs=3 * stats.sem(rates))


@pytest.mark.parametrize("units", [30, 250])
def test_many_systems_in_any_order(units):
    generator = np.random.default_rng(4)
    scores = generator.normal(size=(units, 24)) + np.arange(24) / units**0.5
    found = []
    for order in (np.arange(24), generator.permutation(24)):
        [own], p = infer([means(scores[:, order])], default_draws(24), 1), np.zeros((24, 24))
        first, second = order[np.array(np.triu_indices(24, 1))]
        p[first, second] = p[second, first] = holm(own.p)
        found.append(p)
    assert found[1] == pytest.approx(found[0], rel=1e-6)
    assert found[0][0, 12:].max() < 0.05 < found[0][0, 1]


def test_draws_that_the_user_asks_for_are_all_plain():
    assert Draws.of(60, 177_000) == (177_000, 10_500, 2_000, 200)
    asked = Draws.of(60, 177_000, least=200_000)
    assert (asked, asked.tail(asked.swaps)[1]) == ((200_000,) * 4, 0)
