"""Data in memory gives what the same data gives in files."""

import numpy as np
import pandas as pd
import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.exchange.evaluation_set import load_evaluation_set
from hardset.storage import reading
from tests.exchange.test_joining import ENGLISH, GERMAN, stored_run

GOOD = [GERMAN[0], "Sie sagte nein, und ging.", "Es regnet."]
POOR = ["Die Brücke.", "", "Regen."]
SYSTEMS = {"good": GOOD, "poor": POOR}
FRAME = pd.DataFrame({"id": ["a", "b", "c"], "source": ENGLISH, "reference": GERMAN, **SYSTEMS})


@pytest.fixture
def from_files(write):
    systems = [write(f"{name}.txt", lines) for name, lines in SYSTEMS.items()]
    return hardset.evaluate(write("source.txt", ENGLISH), systems, references=write("ref.txt", GERMAN))


@pytest.mark.parametrize(
    ("testset", "systems", "references"),
    [
        (ENGLISH, SYSTEMS, GERMAN),
        (tuple(ENGLISH), {name: np.array(texts) for name, texts in SYSTEMS.items()}, [GERMAN]),
        (FRAME["source"], {name: [[text] for text in texts] for name, texts in SYSTEMS.items()}, FRAME["reference"]),
        (ENGLISH, SYSTEMS, [[text] for text in GERMAN]),
        (FRAME, FRAME[::-1], ()),
        (FRAME.set_index("id"), FRAME.melt("id", list(SYSTEMS), "system", "hypothesis"), ()),
        (FRAME.to_dict("records"), {name: dict(zip("cba", SYSTEMS[name][::-1], strict=True)) for name in SYSTEMS}, ()),
    ],
)
def test_lists_and_frames(from_files, testset, systems, references):
    found = hardset.evaluate(testset, systems, references=references)
    assert (found.scores, found.about.pair) == (from_files.scores, "en-de")


def test_several_references_as_sacrebleu_takes_them():
    found = hardset.evaluate(ENGLISH, {"a": GOOD}, references=[GERMAN, GOOD], metrics="chrf")
    assert (found.scores[0].score, found.about.metrics["chrf"].signature[:7]) == (100, "nrefs:2")


def test_a_suite_a_run_labels_and_scores(tmp_path, from_files):
    suite = hardset.adopt(FRAME, pair="en-de", output=tmp_path / "suite")
    sources = load_evaluation_set(suite).sources
    scores = pd.DataFrame({"system": ["good"] * 3 + ["poor"] * 3, "id": [*"abcabc"], "score": [3, 3, 3, 1, 1, 1]})
    found = hardset.evaluate(
        suite, {"good": stored_run(tmp_path / "run", sources, GOOD), "poor": POOR}, scores={"judge": scores},
        options=EvaluateOptions(categories=["x", "x", "y"]), output=tmp_path / "results",
    )  # fmt: skip
    overall = [row.score for row in found.scores if row.category == "all"]
    assert overall == [*(row.score for row in from_files.scores), 3, 1]
    assert {row.category: row.items for row in found.scores} == {"all": 3, "general": 3, "x": 2, "y": 1}


def test_a_missing_value_is_a_gap():
    with pytest.raises(HardsetError, match="a lacks outputs for 1 of 3"):
        hardset.evaluate(ENGLISH, {"a": pd.Series([*GOOD[:2], np.nan])}, references=GERMAN)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"testset": 5}, "the sources cannot be of type int"),
        ({"testset": [1, 2, 3]}, "entry 1: a text cannot be of type int"),
        ({"testset": []}, "no entries"),
        ({"systems": GOOD}, "as a dict"),
        ({"systems": None}, "as a dict"),
        ({"systems": {"a": GOOD[:2]}}, "the system a has 2 lines, but the sources has 3"),
        ({"systems": {"a": set(GOOD)}}, "cannot be of type set"),
        ({"references": ["ref.txt", "data/ref", "b.txt"]}, "ref.txt: cannot be read"),
        ({"references": 1.5}, "cannot be of type float"),
        ({"metrics": 3}, "no metric"),
        ({"pair": ("en", "de")}, "pair cannot be"),
        ({"options": 1}, "options cannot be"),
    ],
)
def test_a_wrong_type_is_the_users_mistake(changes, message):
    with pytest.raises(HardsetError, match=message):
        hardset.evaluate(**{"testset": ENGLISH, "systems": SYSTEMS, "references": GERMAN} | changes)


def test_each_input_is_read_once(tmp_path, write, monkeypatch):
    suite = hardset.adopt(FRAME, pair="en-de", output=tmp_path / "suite")
    sources = load_evaluation_set(suite).sources
    systems, opened = [stored_run(tmp_path / "run", sources, GOOD), write("poor.txt", POOR)], []
    decompressed = reading.decompressed
    monkeypatch.setattr(reading, "decompressed", lambda raw, name: opened.append(name.name) or decompressed(raw, name))
    hardset.evaluate(suite.path, systems)
    assert sorted(opened) == ["items.jsonl", "poor.txt", "samples.jsonl", "spares.jsonl"]


def test_dir_shows_the_api():
    assert set(hardset.__all__) <= set(dir(hardset))
    assert all(getattr(hardset, name).__doc__ for name in hardset.__all__)
