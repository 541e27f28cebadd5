"""Inputs that would give a wrong result, or cost the user work, if they were taken as they come."""

import os
import random
import unicodedata

import pytest
import sacrebleu

import hardset
from hardset import EvaluateOptions, HardsetError
from tests.exchange.test_joining import ENGLISH, GERMAN

VIETNAMESE = [
    "Cây cầu cũ bắc qua dòng sông.",
    "Cô ấy từ chối kế hoạch rồi bỏ đi.",
    "Trời đang mưa trên những ngọn đồi.",
]
SIMPLIFIED = ["这座旧桥横跨河流。", "她拒绝了这个计划，然后离开了。", "山里正在下雨。"]
TRADITIONAL = ["這座舊橋橫跨河流。", "她拒絕了這個計劃，然後離開了。", "山裡正在下雨。"]


@pytest.fixture
def evaluate(write):
    def evaluate(lines=GERMAN, references=GERMAN, pair="en-de", output=None, metrics="bleu", **options):
        files = write("source.txt", ENGLISH), write("a.txt", lines), write("ref.txt", references)
        return hardset.evaluate(
            *files[:2], references=files[2], pair=pair, metrics=metrics, output=output,
            options=EvaluateOptions(**options),
        )  # fmt: skip

    return evaluate


def decomposed(texts):
    return [unicodedata.normalize("NFD", text) for text in texts]


@pytest.mark.parametrize("swap", [False, True])
def test_the_user_chooses_where_normalising_matters(evaluate, swap):
    texts = [decomposed(VIETNAMESE), VIETNAMESE][:: -1 if swap else 1]
    with pytest.raises(HardsetError, match=r"100\.0 in Unicode's form NFC. Pass --unicode nfc .* --unicode keep"):
        evaluate(*texts, "en-vi")
    assert evaluate(*texts, "en-vi", unicode="nfc").scores[0].score == pytest.approx(100)
    kept = evaluate(*texts, "en-vi", unicode="keep").scores[0].score
    assert kept == pytest.approx(sacrebleu.corpus_bleu(texts[0], [texts[1]]).score)


def test_a_spelling_that_moves_no_score_is_left_alone(evaluate):
    lines = [*GERMAN[:2], "Es regnet in den Hu\u0308geln."]
    assert evaluate(lines).scores[0].score == pytest.approx(sacrebleu.corpus_bleu(lines, [GERMAN]).score)


@pytest.mark.parametrize(
    ("references", "pair", "message"),
    [
        (ENGLISH, "en-de", "ref.txt: the references are copies of the sources"),
        (ENGLISH, "en-sw", "copies of the sources"),
        (ENGLISH, None, "copies of the sources"),
        (ENGLISH[1:] + ENGLISH[:1], "en-de", "ref.txt: not written in German"),
    ],
)
def test_the_source_is_no_reference(evaluate, references, pair, message):
    with pytest.raises(HardsetError, match=message):
        evaluate(GERMAN, references, pair)


@pytest.mark.parametrize(
    ("lines", "references", "pair", "rate"),
    [
        (TRADITIONAL, SIMPLIFIED, "en-zh", 1),
        (SIMPLIFIED, TRADITIONAL, "en-zh-TW", 2 / 3),
        (SIMPLIFIED, TRADITIONAL, "en-zh", 2 / 3),
        (SIMPLIFIED, SIMPLIFIED, "en-zh", 0),
        (TRADITIONAL, TRADITIONAL, "en-zh", 0),
    ],
)
def test_the_other_chinese_script_is_flagged(evaluate, lines, references, pair, rate):
    found = evaluate(lines, references, pair)
    assert sum(row.rate for row in found.flags if row.flag == "wrong_script") == pytest.approx(rate)
    assert any("the other script" in note for note in found.about["notes"]) == bool(rate)


@pytest.fixture
def loaded(write):
    """Two systems on 40 lines. Each loaded score is a function of the number of errors in a translation."""
    generator, words = random.Random(1), "der hund und die katze sind in dem haus mit einem alten mann".split()
    errors = {"good": generator.choices(range(4), k=40), "bad": generator.choices(range(3, 9), k=40)}
    systems = [
        write(f"{name}.txt", [" ".join(["x"] * count + words[count:]) for count in counts])
        for name, counts in errors.items()
    ]

    def loaded(scores, referenced=False, file="scores.tsv", **options):
        files = {
            name: write(
                f"{name}/{file}",
                ["system\tsegment\tscore"]
                + [f"{system}\t{at}\t{score(n)}" for system in errors for at, n in enumerate(errors[system])],
            )
            for name, score in scores.items()
        }
        found = hardset.evaluate(
            write("source.txt", ["The dog and the cat."] * 40), systems, pair="en-de", scores=files,
            references=[write("ref.txt", [" ".join(words)] * 40)] * referenced, options=EvaluateOptions(**options),
        )  # fmt: skip
        return {row.system for row in found.scores if row.rank == 1}, found

    return loaded


@pytest.mark.parametrize("name", ["metricx", "MetricX-24-Hybrid", "mqm", "human_MQM", "hter", "errors"])
@pytest.mark.parametrize("sign", [1, -1])
def test_an_error_metric_is_known_by_name_in_either_sign(loaded, name, sign):
    best, found = loaded({name: lambda errors: sign * errors}, baseline="good", critical=False)
    assert (best, [row.outcome for row in found.regressions]) == ({"good"}, ["worse"])


def test_the_files_name_counts_too(loaded):
    assert loaded({"mine": lambda errors: errors}, file="metricx24.tsv")[0] == {"good"}
    assert loaded({"iterated": lambda errors: 9 - errors})[0] == {"good"}


@pytest.mark.parametrize(
    ("name", "score"), [("metricx", lambda errors: errors - 4), ("mqm", lambda errors: 99 - errors)]
)
def test_an_error_metric_of_unclear_sign_is_asked_about(loaded, name, score):
    with pytest.raises(HardsetError, match=f"either way.*--lower-is-better {name} or --higher-is-better {name}"):
        loaded({name: score})


def test_negated_error_scores_are_not_turned_twice(loaded):
    with pytest.raises(HardsetError, match="negated already"):
        loaded({"metricx": lambda errors: -errors}, lower_is_better=["metricx"])


def test_a_score_that_runs_against_every_other_metric_is_asked_about(loaded):
    judge = {"judge": lambda errors: errors}
    with pytest.raises(HardsetError, match=r"judge run against every other metric \(bleu, chrf\)"):
        loaded(judge, referenced=True)
    with pytest.raises(HardsetError, match=r"judge run against every other metric \(comet\)"):
        loaded({"comet": lambda errors: 1 - errors / 10} | judge)
    assert loaded(judge, referenced=True, lower_is_better=["judge"])[0] == {"good"}
    assert loaded(judge, referenced=True, higher_is_better=["judge"])[0] == {"good", "bad"}


def test_wmt23s_metricx_ranks_alike_in_either_sign(data, write):
    from hardset.storage.reading import iter_lines

    folder = data / "wmt23/zh-en"
    header, *rows = iter_lines(folder / "scores/MetricX-23-refA.tsv.gz")
    rows = [row.rpartition("\t") for row in rows if row.startswith(("ANVITA", "GPT4"))]
    for sign in (1, -1):
        table = write("mx.tsv", [header, *(f"{key}\t{sign * float(score)}" for key, _, score in rows)])
        found = hardset.evaluate(folder / "source.txt", scores={"metricx": table})
        assert [row.rank for row in found.scores] == [2, 1]


class NeverRun(hardset.SegmentMetric):
    name, signature = "never", "v1"

    def segment_scores(self, batch):
        pytest.fail("the scoring began")


def test_an_unusable_output_is_noticed_before_the_scoring(evaluate, write, tmp_path):
    evaluate(output=tmp_path / "results")
    suite = hardset.adopt(write("a.tsv", ["source", *ENGLISH]), pair="en-de", output=tmp_path / "suite").path
    for output, overwrite, message in [
        (tmp_path / "results", False, "--overwrite"),
        (write("notes/mine.txt", "mine").parent, False, "--overwrite"),
        (tmp_path / "a.tsv", True, "is a file"),
        (tmp_path / "a.tsv/below", True, "cannot be written"),
        (suite, True, "never changes"),
        (suite / "results", True, "never changes"),
    ]:
        with pytest.raises(HardsetError, match=message):
            evaluate(output=output, metrics=[NeverRun()], overwrite=overwrite)
    assert len(list(hardset.verify(suite).path.iterdir())) == 4


def test_results_never_replace_an_input(write, tmp_path):
    scores = write("out/scores.tsv", ["id\tscore", "1\t1", "2\t2", "3\t3"])
    with pytest.raises(HardsetError, match="is an input"):
        hardset.evaluate(
            write("source.txt", ENGLISH), scores=scores, output=scores.parent, options=EvaluateOptions(overwrite=True)
        )


@pytest.mark.parametrize("option", [{"missing": "skip"}, {"precision": "int8"}, {"seed": -1}, {"unicode": "nfd"}])
def test_a_value_that_the_command_would_refuse(option):
    with pytest.raises(HardsetError, match=f"The option {next(iter(option))} cannot be"):
        EvaluateOptions(**option)


@pytest.mark.parametrize("option", ["lexicon", "spacy_model"])
def test_a_file_that_was_named_is_not_ignored(evaluate, option):
    with pytest.raises(HardsetError, match=r"absent\.parquet"):
        evaluate(**{option: "absent.parquet"})


def test_file_names_in_latin_1(write, tmp_path):
    source, system = (write(os.fsdecode(name), lines) for name, lines in ((b"s\xe9.txt", ENGLISH), (b"\xe9", GERMAN)))
    hardset.evaluate(source, system, references=system, output=tmp_path / "out")
    assert hardset.load_results(tmp_path / "out").scores[0].score == pytest.approx(100)
    table = write(os.fsdecode(b"t\xe9.tsv"), ["source", *ENGLISH])
    assert len(hardset.verify(hardset.adopt(table, pair="en-de", root=tmp_path).path).items) == 3
