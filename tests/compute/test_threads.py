import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import hardset
from hardset.compute.threads import one_blas_thread
from hardset.metrics.base import SegmentMetric


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


class Length(SegmentMetric):
    name, signature, needs_reference = "length", "", False

    def __init__(self):
        self.threads_in_tests = set()

    def segment_scores(self, batch):
        return list(map(len, batch.hypotheses))

    def score(self, totals):
        if np.ndim(totals) == 3 and len(totals) > 1000:  # resamples
            self.threads_in_tests |= blas_threads()
        return super().score(totals)


def test_evaluate_resamples_on_one_thread_and_restores_the_callers_setting():
    import scipy.special  # noqa: F401 (it may bring a BLAS of its own)

    metric, sources = Length(), [f"Sentence number {number} is here." for number in range(15)]
    systems = {name: [f"Satz {name} Nummer {number} ist hier." for number in range(15)] for name in ("a", "bb")}
    with threadpool_limits(3, "blas"):
        hardset.evaluate(sources, systems, pair="en-de", metrics=[metric])
        assert (metric.threads_in_tests, blas_threads()) == ({1}, {3})


def test_the_last_of_two_overlapping_callers_restores_the_setting():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(3, "blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {3}
