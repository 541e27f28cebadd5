import csv
import json
import math

import numpy as np
import pytest
import sacrebleu

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.storage.reading import iter_lines

REFERENCES = ["the mill stands by the river", "we bought fresh bread in the town", "it rained on the hills all day"]
OUTPUTS = ["the mill is by the river", "we bought bread in town", "it rained all day on the hills"]


def table(path):
    with path.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def overall(evaluation, metric):
    return {row.system: row.score for row in evaluation.scores if (row.metric, row.category) == (metric, "all")}


def sampled(rows, **more):
    return [json.dumps({"samples": row, **more}) for row in rows]


@pytest.fixture
def evaluate(write):
    def evaluate(systems, references=REFERENCES, metrics=None, scores=(), output=None, pair="de-en", **options):
        return hardset.evaluate(
            write("source.txt", ["eins", "zwei", "drei"]),
            [write(name, lines) for name, lines in systems.items()],
            references=[write("reference.txt", references)] if references else [],
            pair=pair, metrics=metrics, scores=scores, output=output, options=EvaluateOptions(**options),
        )  # fmt: skip

    return evaluate


class Length(hardset.SegmentMetric):
    name, signature, needs_reference = "characters", "v1", False

    def segment_scores(self, batch):
        return [len(hypothesis) for _, hypothesis, _ in batch.segments()]


@pytest.mark.parametrize("pair", ["zh-en", "en-zh"])
def test_official_wmt23_scores(data, tmp_path, pair):
    folder = data / "wmt23" / pair
    systems = sorted((folder / "systems").iterdir())
    found = hardset.evaluate(folder / "source.txt", systems, references=folder / "refA.txt", output=tmp_path / "out")
    ours = {(row["system"], row["metric"] + "-refA"): float(row["score"]) for row in table(tmp_path / "out/scores.tsv")}
    official = {
        (row["system"], row["metric"]): float(row["score"])
        for row in table(data / "wmt23/official-scores.tsv")
        if row["pair"] == pair
    }
    assert len(ours) == 30
    assert ours == pytest.approx({key: official[key] for key in ours}, abs=0.001)
    assert len(table(tmp_path / "out/comparisons.tsv")) == 2 * 105
    assert (found.about["pair"], found.about["statistics"]["draws"]) == (pair, 10_500)
    assert [note.partition(" are near")[0] for note in found.about["notes"]] == ["ONLINE-B and Yishu"]


@pytest.mark.parametrize(
    ("target", "references", "outputs"),
    [
        ("en", REFERENCES, OUTPUTS),
        (
            "zh",
            ["磨坊就在河边。", "我们在城里买了面包。", "山里下了一整天的雨。"],
            ["磨坊在河旁。", "我们在城里买面包。", "下雨了。"],
        ),
    ],
)
def test_the_stored_scores_are_sacrebleus(evaluate, tmp_path, target, references, outputs):
    systems = {"a": outputs, "b": [references[0], *outputs[1:]], "c": [outputs[0], *references[1:]]}
    files = {f"{name}.txt": lines for name, lines in systems.items()}
    evaluate(files, references, pair=f"de-{target}", output=tmp_path / "out")
    oracles = {"bleu": sacrebleu.BLEU(trg_lang=target), "chrf": sacrebleu.CHRF()}
    expected = {
        (name, metric): oracle.corpus_score(lines, [references]).score
        for name, lines in systems.items()
        for metric, oracle in oracles.items()
    }
    stored = {(row["system"], row["metric"]): float(row["score"]) for row in table(tmp_path / "out/scores.tsv")}
    assert stored == pytest.approx(expected, abs=0.001)
    assert len(table(tmp_path / "out/comparisons.tsv")) == 2 * 3


def test_near_copies_are_noted():
    lines = [f"The mill ground {number} sacks." for number in range(10)]
    systems = {name: [name] * own + lines[own:] for name, own in {"original": 0, "copy": 2, "other": 3}.items()}
    sources = [f"Die Mühle hat {number} Säcke gemahlen." for number in range(10)]
    found = hardset.evaluate(sources, systems, references=lines, pair="de-en", metrics="chrf")
    assert [note for note in found.about["notes"] if "copies" in note] == [
        "original and copy are near copies: 80% of their lines are the same."
    ]


def test_loaded_comet_scores_give_the_official_column(data):
    folder = data / "wmt23/zh-en"
    scores, options = {"comet": folder / "scores/COMET-refA.tsv.gz"}, EvaluateOptions(documents=folder / "docs.tsv")
    found = hardset.evaluate(
        folder / "source.txt", sorted((folder / "systems").iterdir()), scores=scores, options=options
    )
    official = {
        row["system"]: row["score"]
        for row in table(data / "wmt23/official-scores.tsv")
        if (row["pair"], row["metric"]) == ("zh-en", "COMET-22")
    }
    assert {system: f"{100 * score:.1f}" for system, score in overall(found, "comet").items()} == official
    assert found.segments[0] == ("ANVITA", "comet", "1", 0.693244)
    assert {row.test for row in found.comparisons} == {"randomisation"}


def test_sampling_analysis_on_real_samples(data):
    files = sorted((data / "samples").glob("wmt22.en-zh.*"))
    found = hardset.evaluate(files[0], files, metrics="chrf")
    alpaca, davinci = (row for row in found.variation if row.metric == "inner")
    assert 50 < alpaca.mean < davinci.mean < 100
    by_sample = {row.sample: row.score for row in found.rankings if "alpaca" in row.system}
    assert by_sample["worst"] < min(by_sample["random"], by_sample["mean"]) < by_sample["greedy"] < by_sample["best"]
    assert [(row.n, row.kendall_tau) for row in found.stability] == [(1, 1), (2, 1)]


def test_rank_stability_and_the_variety_of_samples(evaluate):
    """`lucky` loses a run of one sample where it draws its short one all three times, and wins every run of two."""
    lucky = ["it is a mill by the wide river", "it is a mill by the wide river", "rain"]
    systems = {"lucky.jsonl": sampled([lucky] * 3), "steady.jsonl": sampled([["a mill"] * 3] * 3)}
    found = evaluate(systems, None, [Length()])
    assert [(row.n, row.kendall_tau, row.same_ranking) for row in found.stability] == [
        pytest.approx((1, 25 / 27, 26 / 27), abs=0.03),
        (2, 1, 1),
    ]
    variety = {row.system: row.mean for row in found.variation if row.metric == "inner"}
    assert variety == pytest.approx({"lucky": 100 * (16 + 16 + 1) / 17 / 3, "steady": 100})


def test_each_kind_of_hard_line_has_its_slice():
    planted = {
        "word": "The amulet had an apotropaic purpose.",
        "grammar": "Never had the woman seen such a house.",
        "entropy": "They sealed the hull with pitch.",
    }
    plain = [f"The woman bought the{' very' * (number // 3)} big house in {1900 + number}." for number in range(37)]
    sources, references = [*planted.values(), *plain], ["那位女士买了房子。"] * 40
    systems = {name: ["" if source == text else references[0] for source in sources] for name, text in planted.items()}
    found = hardset.evaluate(
        sources, systems, references=references, pair="en-zh", metrics="sentence-chrf",
        options=EvaluateOptions(by_difficulty=True),
    )  # fmt: skip
    sizes = {row.category: row.items for row in found.scores}
    assert list(sizes) == ["all", "word", "length", "short", "long", "grammar", "entropy"]
    assert (sizes["all"], sizes["short"], sizes["long"], sizes["length"]) == (40, 4, 4, 8)
    failed = {(row.system, row.category) for row in found.scores if row.category in planted and row.score < 100}
    assert failed == {(name, name) for name in planted}


def test_slices_by_difficulty(data, write):
    lines = {
        name: list(iter_lines(data / "wmt23/en-zh" / name))[:300]
        for name in ("source.txt", "refA.txt", "systems/ANVITA.txt")
    }
    source, reference, system = (write(name, text) for name, text in lines.items())
    found = hardset.evaluate(
        source, system, references=reference, metrics="chrf", options=EvaluateOptions(by_difficulty=True)
    )
    sizes = {row.category: row.items for row in found.scores}
    assert list(sizes) == ["all", "word", "length", "short", "long", "grammar", "entropy"]
    assert (sizes["all"], sizes["short"], sizes["length"]) == (300, 30, 60)


def test_equations_7_and_8_and_corpus_statistics(evaluate):
    rows = [[OUTPUTS[0], REFERENCES[0], ""], [OUTPUTS[1]], [OUTPUTS[2], OUTPUTS[2]]]
    found = evaluate({"a.jsonl": sampled(rows)}, metrics="bleu,sentence-bleu")
    each = [
        [sacrebleu.sentence_bleu(text, [reference]).score for text in row]
        for row, reference in zip(rows, REFERENCES, strict=True)
    ]
    assert overall(found, "sentence-bleu")["a"] == pytest.approx(np.mean([np.mean(row) for row in each]))
    # Six copies of each source, shared evenly among its samples, have the same summed statistics.
    copies = [text for row in rows for text in row * (6 // len(row))]
    assert overall(found, "bleu")["a"] == pytest.approx(
        sacrebleu.corpus_bleu(copies, [np.repeat(REFERENCES, 6).tolist()]).score
    )


def test_best_and_worst_use_a_common_n(evaluate):
    systems = {
        "two.jsonl": sampled([["x", "xxx"]] * 3),
        "three.jsonl": sampled([["xx", "xxxx", "x" * 9]] * 3, greedy="x"),
        "one.txt": ["xx"] * 3,
    }
    found = evaluate(systems, None, [Length()])
    rankings = {(row.system, row.sample): (row.n, row.score, row.rank) for row in found.rankings}
    assert [rankings["three", kind] for kind in ("best", "mean", "worst", "greedy")] == [
        (2, 4, 1),
        (3, 5, 1),
        (2, 2, 1),
        (1, 1, 3),
    ]
    assert [rankings["one", kind] for kind in ("best", "worst", "greedy")] == [(1, 2, 3), (1, 2, 1), (1, 2, 1)]
    assert ("two", "greedy") not in rankings
    assert {(row.system, row.n): (row.score, row.rank) for row in found.sample_sizes if row.system != "one"} == {
        ("two", 1): (1, 3), ("two", 2): (2, 2), ("two", 3): (2, 2),
        ("three", 1): (2, 1), ("three", 2): (3, 1), ("three", 3): (5, 1),
    }  # fmt: skip
    assert {(row.system, row.n) for row in found.variation if row.metric == "inner"} == {("two", 2), ("three", 2)}
    assert found.variation[0] == pytest.approx(("two", "characters", "all", 2, 2, math.sqrt(2), 0, 2))


def test_the_chance_that_one_run_flips_a_pair(evaluate):
    """`lucky` is better on average, but worse in the 1 run of 8 that draws its short sample three times."""
    found = evaluate({"lucky.jsonl": sampled([["x", "x" * 9]] * 3), "steady.txt": ["xx"] * 3}, None, [Length()])
    assert found.planning[0].flip_chance == pytest.approx(1 / 8, abs=0.03)
    assert found.planning[0].variance_samples == pytest.approx(32, rel=1e-4)


def test_ter_ranks_upwards_and_an_empty_output_counts(evaluate):
    found = evaluate({"silent.txt": ["", "", ""], "good.txt": REFERENCES}, metrics="ter")
    assert [(row.system, row.score, row.rank) for row in found.scores] == [("silent", 100, 2), ("good", 0, 1)]


def test_missing_references_are_left_out(evaluate):
    found = evaluate({"a.txt": OUTPUTS}, [REFERENCES[0], "", "NO TRANSLATION AVAILABLE"], "chrf")
    assert overall(found, "chrf")["a"] == pytest.approx(sacrebleu.corpus_chrf(OUTPUTS[:1], [REFERENCES[:1]]).score)
    assert "2 of 3 items have no reference" in found.about["notes"][0]


@pytest.mark.parametrize(
    "gappy",
    [
        sampled([["xx"], [None], ["xxxx"]]),
        ['{"id": 3, "sample": 0, "text": "xxxx"}', '{"id": "1", "sample": 0, "text": "xx"}'],
    ],
)
def test_missing_outputs(evaluate, gappy):
    systems = {"gappy.jsonl": gappy, "whole.txt": ["x", "x" * 7, "x"]}
    with pytest.raises(HardsetError, match=r"gappy lacks outputs for 1 of 3 items, first the id 2.*--missing"):
        evaluate(systems, None, [Length()])
    assert overall(evaluate(systems, None, [Length()], missing="intersect"), "characters") == {"gappy": 3, "whole": 1}
    found = evaluate(systems, None, [Length()], missing="empty")
    assert overall(found, "characters") == {"gappy": 2, "whole": 3}
    assert "gappy 2" in found.about["notes"][0]


@pytest.mark.parametrize(("key", "first"), [("segment", 0), ("id", 1)])
def test_scores_join_by_key_not_by_row(evaluate, write, key, first):
    rows = [
        f"{system}\t{place + first}\t{score}"
        for system, place, score in [("a", 2, 30), ("b", 0, 5), ("a", 0, 10), ("b", 2, 1), ("a", 1, 20)]
    ]
    scores = write("errors.tsv", [f"system\t{key}\tscore", *rows])
    with pytest.raises(HardsetError, match="b lacks errors scores"):
        evaluate({}, None, scores=scores)
    found = evaluate({}, None, scores=scores, missing="empty", lower_is_better=["errors"])
    assert [(row.id, row.score) for row in found.segments] == [
        ("1", 10),
        ("2", 20),
        ("3", 30),
        ("1", 5),
        ("2", 30),
        ("3", 1),
    ]
    assert [row.rank for row in found.scores] == [2, 1]


@pytest.mark.parametrize("labels", [["news", "talk", "news"], ["ID;Category", "3;news", "1;news", "2;talk"]])
def test_own_categories(evaluate, write, labels):
    found = evaluate({"a.txt": ["x", "xx", "x" * 6]}, None, [Length()], categories=write("labels", labels))
    assert {row.category: row.score for row in found.scores} == {"all": 3, "news": 3.5, "talk": 2}
    assert "Too small to test" in found.about["notes"][0]


def test_without_references_what_can_run_runs(evaluate):
    found = evaluate({"a.jsonl": sampled([["the mill", "a mill"]] * 3)}, None)
    assert [(row.metric, row.score, row.rank) for row in found.scores] == [("inner", 75, None)]
    assert "Not run for want of references: bleu, chrf." in found.about["notes"]
    with pytest.raises(HardsetError, match=r"No metric can run.*--reference"):
        evaluate({"a.txt": OUTPUTS}, None)


@pytest.mark.parametrize(
    ("systems", "options", "message"),
    [
        ({"a.txt": OUTPUTS[:2]}, {}, "a.txt has 2 lines, but .*source.txt has 3"),
        ({"a.jsonl": sampled([["x"]] * 4)}, {}, "a.jsonl has 4 lines"),
        ({"a.jsonl": sampled([["x"]] * 3, source="eins")}, {}, "line 2: its source differs"),
        ({"a.jsonl": sampled([["x"]] * 3, id="1")}, {}, "line 2: item 1 already has"),
        ({"a.jsonl": sampled([["x"]], segment=3)}, {}, "Segments run from 0 to 2"),
        ({"a.txt": OUTPUTS, "b/a.txt": OUTPUTS}, {}, "both be called 'a'"),
        ({"a.txt": OUTPUTS}, {"metrics": "blue"}, "Unknown metric 'blue'"),
        ({"a.txt": OUTPUTS}, {"pair": "en-zh"}, "reference.txt: not written in Simplified Chinese"),
    ],
)
def test_mistakes(evaluate, tmp_path, systems, options, message):
    with pytest.raises(HardsetError, match=message):
        evaluate(systems, output=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_results_are_not_overwritten_unasked(evaluate, tmp_path):
    for _ in range(2):
        evaluate({"a.txt": OUTPUTS}, output=tmp_path / "out")
    with pytest.raises(HardsetError, match="--overwrite"):
        evaluate({"b.txt": OUTPUTS}, output=tmp_path / "out")
    assert table(tmp_path / "out/scores.tsv")[0]["system"] == "a"


def test_a_score_for_only_some_samples_is_missing(evaluate, write):
    rows = [f"a,{name},{sample},1" for name in "123" for sample in "01"][:-1]
    with pytest.raises(HardsetError, match="a lacks judge scores for 1 of 3 items, first the id 3"):
        evaluate({}, None, scores=write("judge.csv", ["system,id,sample,score", *rows]))
