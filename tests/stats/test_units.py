"""What is resampled where no documents are labelled."""

import numpy as np
import pytest

import hardset
from benchmarks import calibration
from hardset import EvaluateOptions
from hardset.report.terminal import print_evaluation
from hardset.stats.units import block_starts, needs_blocks


@pytest.fixture
def evaluated(write):
    """Evaluates segment scores, given as sources × systems, with a column of labels for each keyword."""

    def evaluated(scores, **labels):
        rows = [f"s{system},{line + 1},{score}" for (line, system), score in np.ndenumerate(scores)]
        source = write("source.txt", [f"Satz {line}" for line in range(len(scores))])
        files = {name: write(f"{name}.txt", list(map(str, column))) for name, column in labels.items()}
        table = write("rating.csv", ["system,id,score", *rows])
        return hardset.evaluate(source, pair="de-en", scores=table, options=EvaluateOptions(**files))

    return evaluated


def in_documents(documents, length, seed=1):
    """Scores of two equal systems, each of which has good and bad documents."""
    generator = np.random.default_rng(seed)
    return generator.normal(size=(documents, 2)).repeat(length, axis=0) + generator.normal(size=(documents * length, 2))


@pytest.mark.parametrize(("sources", "blocks"), [(7, 7), (21, 20), (1976, 20), (50_000, 100)])
def test_blocks_are_contiguous_and_even(sources, blocks):
    starts = block_starts(sources)
    sizes = np.unique(starts, return_counts=True)[1]
    assert (len(sizes), np.ptp(sizes) <= 1, (np.diff(starts) >= 0).all()) == (blocks, True, True)


def test_what_needs_blocks():
    scores = in_documents(40, 10)
    assert needs_blocks(scores)
    assert needs_blocks(scores[:, :1])
    assert needs_blocks(scores[:, :1] * [1, -1])  # the mean shows nothing
    assert needs_blocks(np.vstack([scores, [1e9, 0]]))
    assert not needs_blocks(np.random.default_rng(2).permutation(scores))
    assert not needs_blocks(np.ones((400, 2)))
    assert not needs_blocks(np.sort(scores[:20], axis=0))


def test_the_unit_is_chosen_and_named(evaluated, capsys):
    scores = in_documents(40, 10)
    cases = {
        (20, "block", "blocks of neighbouring sources"): evaluated(scores),
        (400, "source", "single sources"): evaluated(np.random.default_rng(2).permutation(scores)),
        (40, "document", "whole documents"): evaluated(scores, documents=[f"d{line // 10}" for line in range(400)]),
    }
    for (count, unit, words), found in cases.items():
        assert [(row.clusters, row.unit) for row in found.categories] == [(count, unit)]
        assert f"We resampled {words}." in hardset.make_report(found, format="markdown")
        print_evaluation(found)
        assert f"{count} {unit}s" in capsys.readouterr().out


def test_each_category_has_blocks_of_its_own_and_so_has_its_gap(evaluated):
    scores = np.vstack([np.add(in_documents(20, 10), [3, 0]), in_documents(180, 10, seed=2)])
    categories = ["word"] * 200 + ["control"] * 1800
    found = evaluated(scores, categories=categories)
    assert {(row.clusters, row.unit) for row in found.categories} == {(20, "block")}
    assert [row.p < 0.001 for row in found.comparisons if row.category == "word"] == [True]
    labelled = evaluated(scores, categories=categories, documents=[f"d{line // 10}" for line in range(2000)])
    for ours, theirs in zip(found.gaps, labelled.gaps, strict=True):
        assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=0.2)
    assert len(found.gaps) == 3


@pytest.mark.parametrize(("categories", "unit"), [(4, "source"), (40, "block")])
def test_sorting_by_a_few_categories_makes_no_blocks(evaluated, categories, unit):
    length = 400 // categories
    found = evaluated(in_documents(categories, length), categories=[f"c{line // length}" for line in range(400)])
    assert (found.categories[0].category, found.categories[0].unit) == ("all", unit)


@pytest.mark.parametrize(("pair", "name"), [("zh-en", "comet"), ("en-zh", "bleu")])
def test_real_systems_without_labels(data, pair, name):
    assert calibration.unlabelled_false_positives(pair, name, 50, by_line=True) > 0.15
    assert calibration.unlabelled_false_positives(pair, name, 420) <= 0.08
    assert calibration.pairs_kept(pair, name, 2) >= 0.95


def test_shuffled_lines_of_real_systems(data):
    assert 0.035 <= calibration.unlabelled_false_positives("zh-en", "comet", 840, shuffled=True, lines=500) <= 0.065
