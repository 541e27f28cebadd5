import csv
import math
import random

import numpy as np
import pytest

import hardset
from hardset import HardsetError, RateOptions, ValidateOptions

LINES = [
    "The amulet had an apotropaic purpose.",
    "",
    '=SUM(1) "said"\tthe man\u2028who left.',
    "Hardly had the bank set its rate when down it came.",
    "1234",
]
CHEAP = ("word", "length", "entropy")


def read(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def test_a_row_a_line_with_evidence(write, run, tmp_path):
    assert run("rate", write("lines.txt", LINES), "--pair", "en-zh", "-o", "ratings.tsv").returncode == 0
    rows = read(tmp_path / "ratings.tsv")
    assert [row["length"] for row in rows] == ["6", "0", "6", "11", "1"]
    assert [[bool(row[name]) for name in ("word", "grammar", "entropy", "predicted")] for row in rows] == [
        [bool(line)] * 4 for line in LINES
    ]
    assert rows[0]["word_evidence"].startswith("apotropaic: once in")
    assert rows[2]["source"].startswith("'=")


def test_no_score_depends_on_the_other_lines():
    together = hardset.rate(LINES, "en-zh").scores
    for name, [alone] in hardset.rate(LINES[3:4], "en-zh").scores.items():
        assert alone == together[name][3]
        assert name == "length" or math.isnan(together[name][1])


def test_what_cannot_be_rated_is_left_empty_with_its_reason():
    ratings = hardset.rate(["Hundurinn sefur."], "is-fr", options=RateOptions(dimensions=CHEAP))
    assert list(ratings.scores) == ["length", "word"]
    assert ["no entropy" in ratings.notes[0], "no light estimator" in ratings.notes[1]] == [True, True]


def test_the_input_is_never_the_output(write):
    path = write("lines.txt", LINES)
    with pytest.raises(HardsetError, match="is the file to rate"):
        hardset.rate(path, "en-zh", path, overwrite=True)


def invented_ratings(count=400):
    """Two systems fail wherever there is a goat, which no shipped estimator can know."""
    chance, rows = random.Random(1), []
    words = "house river man woman city road tree book table school".split()
    for number in range(count):
        animal = "goat" if number % 10 == 0 else chance.choice(["cat", "dog", "horse"])
        text = f"The {animal} saw the {' and the '.join(chance.sample(words, chance.randint(2, 4)))} in {number}."
        rows += [(text, f"d{number // 4}", name, chance.gauss(80 - 40 * (animal == "goat"), 5)) for name in "ab"]
    return rows


def test_a_refit_learns_the_users_scores_and_can_be_used(write, tmp_path):
    rows = invented_ratings()
    table = write("scores.tsv", ["source\tdocument\tsystem\tscore", *("\t".join(map(str, row)) for row in rows)])
    options = ValidateOptions(dimensions=CHEAP, refit=tmp_path / "mine.npz")
    found = hardset.validate(table, "en-zh", tmp_path / "figures.tsv", options=options)
    assert (found.sources, found.systems, list(found.measures)) == (
        400,
        2,
        ["length", "entropy", "word", "light", "refit"],
    )
    assert found.measures["refit"].drop.value > max(2, found.measures["light"].drop.value)
    assert float(read(tmp_path / "figures.tsv")[-1]["drop"]) == round(found.measures["refit"].drop.value, 4)
    goat, cat = hardset.rate(
        ["A goat left.", "A cat left."], "en-zh", estimator=options.refit, options=RateOptions(dimensions=())
    ).scores["predicted"]
    assert goat > cat + 0.5
    again = hardset.validate(table, "en-zh", estimators=options.refit, options=ValidateOptions(dimensions=()))
    assert "was trained on 400 of these sources" in again.notes[0]


def test_a_table_a_spreadsheet_and_segment_scores_agree(write, run):
    rows, options = invented_ratings(60), ValidateOptions(dimensions=())
    plain = write("a.tsv", ["source\tsystem\tscore", *(f"{text}\t{name}\t{score}" for text, _, name, score in rows)])
    saved = ["\ufeffMy ratings\r", "SOURCE;System;Errors\r", ";;\r"]
    saved += [
        f"{text};{name};{-score}\r".replace(f"{-score}", f"{-score}".replace(".", ",")) for text, _, name, score in rows
    ]
    segments = ["system\tsegment\tscore", *(f"{row[2]}\t{at // 2}\t{row[3]}" for at, row in enumerate(rows))]
    expected = hardset.validate(plain, "en-zh", options=options).measures
    penalties = ValidateOptions(dimensions=(), column="errors", lower_is_better=True)
    assert hardset.validate(write("b.CSV", saved), "en-zh", options=penalties).measures == expected
    sources, scores = write("source.txt", [row[0] for row in rows[::2]]), write("segments.tsv", segments)
    printed = run("validate", sources, "--scores", scores, "--pair", "en-zh", "--dimensions", "length").stdout
    assert "{:.2f} [{:.2f}, {:.2f}]".format(*expected["light"].drop) in printed


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["text\tscore", "a\t1"], "no table with the columns `source` and `score`"),
        (["source\tscore", "The cat.\t1"], "only 1 source has"),
        (["source\tscore", "The cat.\tgood"], "line 2: 'good' is not a number"),
        (["source\tscore", *(f"The cat {number}.\t1" for number in range(60))], "all scores are the same"),
    ],
)
def test_bad_tables(write, lines, message):
    with pytest.raises(HardsetError, match=message):
        hardset.validate(write("scores.tsv", lines), "en-zh")


def test_a_dimension_that_explains_the_scores_is_found_and_length_is_not():
    chance, rows = random.Random(1), []
    for number in range(200):
        quality = "apotropaic" if number % 10 == 0 else "old"
        text = f"The {quality} house was{' very' * chance.randrange(12)} small in {1800 + number}."
        scores = {name: chance.gauss(80 - 40 * (quality != "old") - worse, 5) for name, worse in (("a", 0), ("b", 20))}
        rows += [{"source": text, "system": name, "score": score} for name, score in scores.items()]
    found = hardset.validate(rows, "en-zh", options=ValidateOptions(dimensions=("word", "length")))
    # A tenth that differs from the rest, and from which nothing else varies, lies three standard deviations out.
    assert 2.5 < found.measures["word"].drop.value < 3
    assert found.measures["word"].drop_at_equal_length.low > 1
    assert found.measures["length"].drop_at_equal_length.low < 0 < found.measures["length"].drop_at_equal_length.high
    assert found.random_pairs == (1, 1, 1)


@pytest.mark.slow
def test_on_real_metric_scores(data):
    folder = data / "wmt23/zh-en"
    options = ValidateOptions(scores=folder / "scores/XCOMET-XXL-refA.tsv.gz")
    found = hardset.validate(folder / "source.txt", "zh-en", options=options)
    assert found.measures["light"].drop_at_equal_length.low > 0.3
    assert found.measures["word"].drop_at_equal_length.low > 0
    assert abs(found.measures["length"].drop_at_equal_length.value) < 0.3
    assert np.isfinite(found.random_pairs).all()
