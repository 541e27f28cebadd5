"""Frozen examples, of invented text, that must always open. Those of lexicons, results and decisions lie by theirs."""

import shutil
from dataclasses import replace
from math import log
from pathlib import Path

import numpy as np
import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.difficulty.estimators import open_estimator, write_estimator
from hardset.exchange.evaluation_set import load_evaluation_set
from hardset.exchange.system_outputs import read_outputs
from hardset.suite.storage import derive_suite
from hardset.text.languages import get_language

FROZEN = Path(__file__).with_name("frozen")


def run_on(suite, run=FROZEN / "run"):
    return read_outputs(run, load_evaluation_set(suite, None, (), None, None, "utf-8").sources, "utf-8")


def test_the_first_suite_opens(tmp_path):
    suite = hardset.verify(FROZEN / "suite-first")
    assert [(item.category, item.half, item.predicted, item.references) for item in suite.items] == [
        ("word", "", None, ()),
        ("length", "short", None, ()),
        ("control", "", None, ()),
    ]
    assert (suite.items[0].evidence["word"], suite.spares[0].source) == ("caulked", "They moored the skiff.")
    assert "| word | 1 |" in hardset.make_report(suite.path, format="markdown").replace("  ", "")
    assert not derive_suite(suite, suite.items, suite.spares, {}, shutil.copytree(suite.path, tmp_path / "same"))[1]


def test_a_suite_with_references_opens():
    suite = hardset.verify(FROZEN / "suite-referenced")
    assert (suite.items[1].predicted, suite.items[1].references) == (0.25, ("Sie vertäuten das Boot.",))
    assert suite.manifest["parent"]["content_hash"] == hardset.verify(FROZEN / "suite-first").manifest["content_hash"]


def test_a_run_opens():
    outputs = run_on(FROZEN / "suite-first")
    assert (outputs.run.pair, outputs.samples[2]) == (
        "en-de",
        ["Das ist Nummer 22200000.", "Das ist Nummer 22200001."],
    )


def test_an_estimator_opens():
    """Its one weight is 2, on a feature of `caulked`. That holds only while words are hashed as they were."""
    estimator = open_estimator(str(FROZEN / "estimator.npz"), get_language("en"))
    assert estimator(["caulked", "It sank."]) == pytest.approx([2 / 3 + log(21) - 3, log(22) - 3], abs=1e-4)
    assert estimator.has_seen(["caulked", "It sank."]).tolist() == [False, True]


def test_an_estimator_whose_words_and_pairs_share_a_table_rates_as_its_release_did(tmp_path):
    old, new, english = tmp_path / "old.npz", tmp_path / "new.npz", get_language("en")
    np.savez(old, **dict(np.load(FROZEN / "estimator.npz")) | {"weights": np.arange(2**19) % 11 - 5.0})
    write_estimator(open_estimator(old, english), new)
    for path in (old, new):
        assert open_estimator(path, english)(["Her gambit backfires.", "It sank."]).tolist() == [1.9355, 3.091]


@pytest.mark.parametrize(("file", "kind"), [("suite-first/manifest.json", "suite"), ("run/run.json", "run")])
def test_a_newer_version_is_refused_whatever_else_has_changed(tmp_path, file, kind):
    copy = shutil.copytree(FROZEN, tmp_path / "copy")
    (copy / file).write_text('{"format_version": 2}')
    with pytest.raises(HardsetError, match=f"{kind} format 2 is newer"):
        run_on(copy / "suite-first", copy / "run")


def test_a_run_serves_later_versions_of_its_suite(tmp_path):
    suite, run = FROZEN / "suite-referenced", shutil.copytree(FROZEN / "run", tmp_path / "run")
    (run / "samples.jsonl").write_text((run / "samples.jsonl").read_text().replace("[]", '["truncated"]'))
    with pytest.raises(HardsetError, match=r"run lacks outputs for 1 of 3 items.*--missing intersect"):
        hardset.evaluate(suite, run, metrics=["chrf"])
    results = hardset.evaluate(suite, run, metrics=["chrf"], options=EvaluateOptions(missing="intersect"))
    assert [row.items for row in results.scores if (row.metric, row.category) == ("chrf", "word")] == [1]


def test_a_run_serves_a_grandchild_unless_an_id_changed_its_meaning(tmp_path):
    parent = hardset.verify(FROZEN / "suite-referenced")
    kept, _ = derive_suite(parent, parent.items[2:], [], {}, tmp_path / "kept")
    assert run_on(kept.path).samples == run_on(FROZEN / "suite-first").samples[2:]
    edited, _ = derive_suite(parent, [replace(parent.items[0], source="Another.")], [], {}, tmp_path / "edited")
    with pytest.raises(HardsetError, match="a run on other sources"):
        run_on(edited.path)
