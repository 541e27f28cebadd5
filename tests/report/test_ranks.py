"""Rank ranges, and intervals that stay within a metric's range."""

import re

import numpy as np
import pytest
from lxml import html

import hardset
from hardset import EvaluateOptions
from hardset.report.terminal import print_evaluation
from tests.evaluation.test_evaluate import table

RANGES = {"a": "1–2", "b": "1–3", "c": "2–4", "d": "3–4"}


@pytest.fixture(params=[1, -1], ids=["higher is better", "lower is better"])
def chain(request, write, tmp_path):
    """Results in which each system is tied with its neighbours and with no other, so that all share one cluster."""
    noise = np.linalg.qr(np.column_stack([np.ones(100), np.random.default_rng(1).normal(size=(100, 4))]))[0][:, 1:]
    scores = request.param * (10 * noise + [0.66, 0.44, 0.22, 0])
    rows = [f"{'abcd'[system]},{line + 1},{score}" for (line, system), score in np.ndenumerate(scores)]
    hardset.evaluate(
        write("source.txt", [f"Satz {line}" for line in range(100)]),
        pair="de-en",
        scores=write("rating.csv", ["system,id,score", *rows]),
        output=tmp_path / "results",
        options=EvaluateOptions(lower_is_better=["rating"] * (request.param < 0)),
    )
    return tmp_path / "results"


def test_every_report_shows_ranges_and_only_the_unbeaten_are_bold(chain, capsys):
    stored = table(chain / "scores.tsv")
    assert {row["system"]: f"{row['rank_low']}–{row['rank_high']}" for row in stored} == RANGES
    assert {row["cluster"] for row in stored} == {"1"}
    results = hardset.load_results(chain)
    for page in (html.parse(chain / "report.html"), html.fromstring(results._repr_html_())):
        rows = page.xpath("//*[@data-key='leaderboard']//tbody/tr")
        assert {row[0].text_content(): row[-1].text for row in rows} == RANGES
        assert [row[0].text_content() for row in rows if row[1].get("class") == "strong"] == ["a", "b"]
    markdown, latex = (hardset.make_report(chain, format=name) for name in ("markdown", "latex"))
    assert dict(re.findall(r"^\| (\w) .* (\d–\d) \|$", markdown, re.MULTILINE)) == RANGES
    assert dict(re.findall(r"^(\w) & .* (\d–\d) ", latex, re.MULTILINE)) == RANGES
    assert re.findall(r"\| (\w) \| \*\*", markdown) == re.findall(r"(\w) & \\textbf", latex) == ["a", "b"]
    print_evaluation(results)
    printed = capsys.readouterr().out
    assert dict(re.findall(r"^(\w) .* #(\S+)$", printed, re.MULTILINE)) == RANGES
    assert "a (1–2), b (1–3), c (2–4) and d (3–4)" in printed


def test_many_open_ranks_are_counted_and_not_listed(capsys):
    """Six systems are level, and a seventh is far behind."""
    scores = np.random.default_rng(1).normal(size=(60, 7))
    scores += [0, 0, 0, 0, 0, 0, -5] - scores.mean(axis=0)
    rows = [{"system": f"s{at}", "id": line + 1, "score": score} for (line, at), score in np.ndenumerate(scores)]
    print_evaluation(hardset.evaluate([f"Satz {line}" for line in range(60)], pair="de-en", scores={"rating": rows}))
    assert "The tests leave the exact ranks of 6 systems open." in " ".join(capsys.readouterr().out.split())


def test_results_stored_without_ranges_and_units_get_them(chain):
    whole = hardset.load_results(chain)
    for name, added in (("scores.tsv", 3), ("categories.tsv", 1)):
        lines = (chain / name).read_text().splitlines()
        (chain / name).write_text("".join(line.rsplit("\t", added)[0] + "\n" for line in lines))
    loaded = hardset.load_results(chain)
    assert (loaded.scores, loaded.categories) == (whole.scores, whole.categories)


def test_three_items_give_possible_intervals_and_detect_nothing(write, capsys):
    references = ["the old mill stood by the river", "it rained all day long", "we went home at last"]
    systems = [write("a.txt", [*references[:2], "no"]), write("b.txt", ["x", "y", references[2]])]
    found = hardset.evaluate(
        write("source.txt", ["eins", "zwei", "drei"]),
        systems,
        references=write("reference.txt", references),
        pair="de-en",
        metrics=["bleu", "chrf", "sentence-bleu", "rouge-l", "meteor", "ter"],
    )
    assert all(0 <= row.low <= row.score <= row.high for row in found.scores)
    assert {(row.low, row.high) for row in found.scores if row.system == "a" and row.metric != "ter"} == {(0, 100)}
    assert all(row.spread_high <= 100 / 2**0.5 for row in found.categories if row.metric != "ter")
    assert all(np.isnan(row.detectable) for row in found.categories)
    assert all(row.sources_needed >= 6 for row in found.planning)
    print_evaluation(found)
    assert re.search(r"detectable +none", capsys.readouterr().out)
    assert "too few independent units" in hardset.make_report(found, format="markdown")
