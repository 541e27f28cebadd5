"""Baselines, warnings about selection, and flags."""

import json

import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from tests.evaluation.test_evaluate import Length, table
from tests.report.invented import write_run, write_suite


@pytest.fixture
def suite(tmp_path):
    return write_suite(tmp_path / "suite", 40)


def test_a_loss_in_one_dimension_fails_the_gate(suite, run, tmp_path):
    rates = {"old": {"all": 0.2}, "same": {"all": 0.2}, "new": {"all": 0.1, "grammar": 0.35}}
    old, same, new = (write_run(tmp_path / name, suite, rate, 1) for name, rate in rates.items())
    gate = ["--baseline", "old", "--fail-if-worse", "--metrics", "chrf,ter"]
    assert run("evaluate", suite.path, old, same, *gate).returncode == 0
    failed = run("evaluate", suite.path, new, old, *gate, "-o", "results")
    assert failed.returncode == 3
    assert "new is worse than old on grammar items" in failed.stdout
    rows = table(tmp_path / "results/regressions.tsv")
    worse = {(row["metric"], row["category"], float(row["delta"]) > 0) for row in rows if row["outcome"] == "worse"}
    assert worse == {("chrf", "grammar", False), ("ter", "grammar", True)}
    least = min(rows, key=lambda row: float(row["p"]))
    assert float(least["p_adjusted"]) == pytest.approx(3 * 8 * float(least["p"]))


def test_a_gate_that_could_not_fail_is_refused(suite, run, tmp_path):
    a, b = (write_run(tmp_path / name, suite, {"all": 0.2}, 2) for name in "ab")
    for systems, metrics, baseline, message in [
        ([a, b], None, "c", "no such system. Name one of a, b"),
        ([a], None, "a", "the only system"),
        ([a, b], "inner", "a", "only diagnostics"),
    ]:
        with pytest.raises(HardsetError, match=message):
            hardset.evaluate(suite.path, systems, metrics=metrics, options=EvaluateOptions(baseline=baseline))
    assert "needs --baseline" in run("evaluate", suite.path, a, b, "--fail-if-worse").stderr


def test_a_model_that_chose_the_items_is_called_out(tmp_path, caplog):
    class Encoder(Length):
        name, signature = "similarity", "model:LaBSE|rev:1"

    models = [("panel system", "Qwen/Qwen3-8B"), ("rater", "small-nmt"), ("encoder", "sentence-transformers/LaBSE")]
    chosen = [{"role": role, "name": name, "revision": "0" * 40} for role, name in models]
    suite = write_suite(tmp_path / "suite", 4, selection_models=chosen)
    recorded = {"mine": "Qwen3-8B", "small_nmt": "other", "bystander": "Qwen/Qwen3-8B-Base"}
    runs = [write_run(tmp_path / name, suite, {"all": 0.2}, 1, model) for name, model in recorded.items()]
    found = hardset.evaluate(suite.path, runs, metrics=[Encoder(), Length()], output=tmp_path / "results")
    notes = [note for note in found.about["notes"] if "influenced" in note]
    assert [note.split()[2] for note in notes] == ["mine", "small_nmt", "similarity"]
    assert "Qwen/Qwen3-8B, as its panel system" in notes[0]
    assert notes[0] in caplog.text
    assert "as its panel system" in (tmp_path / "results/report.html").read_text()


def test_flags_are_kept_by_sample_and_counted_on_scored_items(write):
    def lines(*rows):
        return [json.dumps(dict(zip(("id", "sample", "text", "flags"), row, strict=True))) for row in rows]

    cut = ["truncated"]
    flagged = lines(
        (1, 1, "a", []), (1, 2, "aa", cut), (2, 1, "b", cut), (2, 2, "b", cut), (3, 1, "c", []), (3, 2, "c", [])
    )
    systems = [write("run.jsonl", flagged), write("gappy.jsonl", lines((1, 0, "", None), (3, 0, "c", None)))]
    source, options = write("source.txt", ["eins", "zwei", "drei"]), EvaluateOptions(missing="intersect")
    found = hardset.evaluate(source, systems, pair="de-en", metrics=[Length()], options=options)
    assert found.flags == [("run", "all", "truncated", 0.25), ("gappy", "all", "empty", 0.5)]
    assert json.loads(next(iter(found.outputs)))["flags"] == [[0, 1, "truncated"], [1, 0, "empty"]]
