import numpy as np
import pytest
from scipy.stats import binomtest

from hardset.metrics.rates import PassRate
from hardset.stats.inference import unit_totals
from hardset.stats.rates import wilson


def interval(shares, clusters=None):
    rows = np.column_stack([100 * np.asarray(shares, float), np.ones(len(shares))])[:, None]
    units = unit_totals(rows, np.arange(len(shares)) if clusters is None else clusters, PassRate().score)
    return [end.item() for end in wilson(units.totals, units)]


@pytest.mark.parametrize(("passes", "items"), [(0, 45), (2, 45), (33, 35), (35, 35), (310, 500)])
def test_independent_outputs_get_wilsons_interval(passes, items):
    expected = binomtest(passes, items).proportion_ci(method="wilson")
    assert interval(np.arange(items) < passes) == pytest.approx([100 * expected.low, 100 * expected.high], abs=1e-6)


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.9])
@pytest.mark.parametrize(("units", "size", "samples"), [(40, 1, 1), (40, 1, 10), (30, 5, 1), (12, 20, 3)])
def test_coverage_with_samples_and_documents(rate, units, size, samples):
    generator, clusters = np.random.default_rng(1), np.arange(units).repeat(size)
    chances = (generator.beta(2 * rate, 2 * (1 - rate), units)[clusters] for _ in range(1500))
    intervals = np.array([interval(generator.binomial(samples, own) / samples, clusters) for own in chances])
    assert ((intervals[:, 0] <= 100 * rate) & (100 * rate <= intervals[:, 1])).mean() >= 0.93
