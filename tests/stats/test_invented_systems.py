"""The tests of calibration that need WMT23's systems, in small, on invented ones that every clone has.

A bound lies about three standard errors of its number of trials from the promised rate.
"""

import gzip

import numpy as np
import pytest

from benchmarks import calibration, contrasts
from hardset.storage.writing import write_lines

DOCUMENTS, SYSTEMS, VOCABULARY = 150, 6, 500


def error_rates(documents, generator):
    """The share of wrong words, as lines × systems, with the traits that make real scores hard to test.

    Documents differ in difficulty and suit some systems more than others. Most lines are good, and a few are disasters.
    """
    by_document = generator.normal(0, 0.5, (DOCUMENTS, 1)) + generator.normal(0, 0.25, (DOCUMENTS, SYSTEMS))
    by_line = generator.normal(0, 0.5, (len(documents), 1)) + 0.3 * generator.standard_t(4, (len(documents), SYSTEMS))
    return 1 / (1 + np.exp(np.linspace(2.2, 1.2, SYSTEMS) - by_document[documents] - by_line))


def write_test_set(folder):
    """Documents of uneven lengths, in the layout of WMT23's folder."""
    generator = np.random.default_rng(1)
    documents = np.arange(DOCUMENTS).repeat(generator.geometric(0.12, DOCUMENTS))
    references = [generator.integers(VOCABULARY, size=generator.integers(4, 24)) for _ in documents]
    rates = error_rates(documents, generator)
    texts = {"source": references, "refA": references}
    for system, own in enumerate(rates.T):
        texts[f"systems/s{system}"] = [
            words + VOCABULARY * (generator.random(len(words)) < rate)
            for words, rate in zip(references, own, strict=True)
        ]
    for name in ("systems", "scores"):
        (folder / name).mkdir(parents=True)
    for name, lines in texts.items():
        write_lines(folder / f"{name}.txt", (" ".join(f"w{word}" for word in words.tolist()) for words in lines))
    write_lines(folder / "docs.tsv", (f"news\td{number}" for number in documents))
    rows = "".join(f"s{system}\t{line}\t{1 - rate:.6f}\n" for (line, system), rate in np.ndenumerate(rates))
    (folder / "scores/COMET-refA.tsv.gz").write_bytes(gzip.compress(f"system\tsegment\tscore\n{rows}".encode()))


def forget_the_test_set():
    for cached in (calibration.statistics, calibration.documents, calibration.document_numbers):
        cached.cache_clear()


@pytest.fixture(scope="module", autouse=True)
def invented_systems(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_test_set(folder / "wmt23/zh-en")
    forget_the_test_set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARDSET_DATA", str(folder))
        yield
    forget_the_test_set()


@pytest.mark.parametrize(
    ("draw", "samples"),
    [(calibration.some_sources(250), 3), (calibration.some_documents(20), 1)],
    ids=["sources with samples", "documents"],
)
def test_false_positives(draw, samples):
    assert 0.02 <= calibration.false_positives("comet", draw, 400, samples, draws=199) <= 0.085


@pytest.mark.parametrize(
    "draw", [calibration.some_sources(250, True), calibration.some_documents(20, True)], ids=["sources", "documents"]
)
def test_coverage_of_a_score_that_is_no_mean(draw):
    assert 0.91 <= calibration.coverage("bleu", draw, 300, draws=399) <= 0.99


def test_coverage_of_gaps_and_spreads_with_few_units():
    few = calibration.some_sources(20, True)
    assert 0.92 <= contrasts.spread_coverage("comet", few, 3, 500) <= 0.98
    assert 0.92 <= contrasts.gap_coverage("comet", few, 0.25, 500) <= 0.98


@pytest.mark.parametrize(("sources", "planned"), [(6, 0), (40, 0), (10, 2)])
def test_a_detectable_difference_is_found_four_times_in_five(sources, planned):
    """Power is reckoned with caution, so the rate may be higher."""
    assert 0.72 <= calibration.power("comet", calibration.some_sources(sources), 150, planned) <= 0.95


def test_blocks_stand_in_for_unlabelled_documents_and_cost_no_power_without_them():
    """Blocks cut some documents in two, so they promise 8% rather than 5%."""
    assert calibration.unlabelled_false_positives("zh-en", "comet", 40, by_line=True) > 0.15
    assert calibration.unlabelled_false_positives("zh-en", "comet", 200) <= 0.135
    assert calibration.pairs_kept("zh-en", "comet", 1, lines=300, systems=SYSTEMS) >= 0.95
