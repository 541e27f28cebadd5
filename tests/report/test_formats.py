"""Stored results, and the formats that need no browser."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from lxml import html
from markdown_it import MarkdownIt

import hardset
from hardset import HardsetError
from hardset.report.report import load_results, make_report
from tests.conftest import program
from tests.evaluation.test_evaluate import table
from tests.report.conftest import ODD_NAMES
from tests.report.invented import checked_results


@pytest.fixture
def results(invented, tmp_path):
    return shutil.copytree(invented / "results", tmp_path / "results")


def test_a_stored_page_is_made_again_from_its_folder_alone(results, odd, tmp_path):
    for folder in (results, odd):
        assert (
            make_report(folder, tmp_path / "again.html", overwrite=True).read_bytes()
            == (folder / "report.html").read_bytes()
        )
    page = html.parse(results / "report.html")
    assert page.xpath("//h2/text()") == [
        "The answer", "Leaderboard", "Dimensions", "Significance", "Non-determinism", "Items", "Method",
    ]  # fmt: skip


def test_the_answer_finds_what_was_planted(results):
    text = make_report(results, format="markdown", metrics=["chrF"]).replace("\\", "")
    answer = text.partition("## The answer")[2].partition("## Leaderboard")[0]
    assert re.search(r"- large-llm (leads with|has the best score)", answer)
    for system, category in (("NLLB_MBR_BLEU", "long"), ("base-7b", "short"), ("tuned-7b", "word")):
        own = make_report(results, format="markdown", metrics="chrf", categories=category).replace("\\", "")
        assert f"{system} is weak on {category} items" in own
    assert re.search(r"word \(-\S+\) and grammar \(-\S+\) items are harder; entropy \S+ items do not differ", answer)
    assert re.search(r"truncated: \S+% from NLLB_MBR_BLEU\.", answer)
    assert "Too small to test with much power: short (20 items" in answer
    assert json.loads((results.parent / "results/results.json").read_text())["testset"]["suite"]["content_hash"] in text


def test_markdown_keeps_names_as_text(odd):
    page = html.fromstring(
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(make_report(odd, format="markdown"))
    )
    assert {cell.text_content() for cell in page.xpath("(//table)[1]//tr[position() <= 4]/td[1]")} == set(ODD_NAMES)
    assert not page.xpath("//img | //script | //em | //code | //a | //b | //i | //ol")


@pytest.mark.slow
def test_latex_compiles(odd, invented, tmp_path):
    texts = []
    sources = {"odd": odd, "sampled": invented / "results", "suite": invented / "suite", "checked": checked_results()}
    for name, source in sources.items():
        make_report(source, tmp_path / f"{name}.tex", categories=["all", "a/b_c" if name == "odd" else "word"])
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
        compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert compiled.returncode == 0, compiled.stdout[-1500:]
        texts.append(subprocess.check_output([program("pdftotext"), tmp_path / f"{name}.pdf", "-"], text=True))
    assert r"\input{none} 50% #1" in texts[0]
    assert "[U+901A]" in texts[0]
    assert r"NLLB\_MBR\_BLEU & " in (tmp_path / "odd.tex").read_text()
    assert f"{float(table(invented / 'results/scores.tsv')[0]['score']):.1f}" in texts[1]
    assert "75.0 to 100.0" in texts[3]


@pytest.mark.slow
def test_figures(odd, invented, tmp_path):
    for _ in range(2):  # the same files again are no conflict
        make_report(odd, format="latex", metrics=["bleu"], categories=["a/b_c"], figures=tmp_path / "odd")
    [board] = (tmp_path / "odd").glob("leaderboard-bleu-a_b_c_*.pdf")
    assert "$x^2$" in subprocess.check_output([program("pdftotext"), board, "-"], text=True)
    make_report(invented / "results", format="latex", metrics=["chrf"], figures=tmp_path / "figures")
    stems = "leaderboard-chrf-all metrics-all dimensions-chrf rank-changes-chrf gaps-chrf significance-chrf-all"
    expected = {f"{stem}.{suffix}" for stem in [*stems.split(), "samples-chrf-all"] for suffix in ("svg", "pdf")}
    assert {path.name for path in (tmp_path / "figures").iterdir()} == expected


def test_frames_and_notebooks(results, odd):
    frame = load_results(results).to_frame("comparisons")
    assert frame.delta.tolist() == [float(row["delta"]) for row in table(results / "comparisons.tsv")]
    assert list(load_results(results).to_frame("regressions").columns)[:2] == ["system", "baseline"]
    shown = html.fromstring(load_results(odd)._repr_html_())
    assert {cell.text_content() for cell in shown.xpath("(//table)[2]//td[1]")} == set(ODD_NAMES)
    assert not shown.xpath("//script | //img")


@pytest.mark.parametrize(("name", "items"), [("first", 0), ("texts", 3)])
def test_frozen_results_open(frozen, tmp_path, name, items):
    loaded = load_results(frozen / name)
    assert loaded.about.as_json() == json.loads((frozen / name / "results.json").read_text())
    assert loaded.scores[0][:4] == ("a", "chrf", "all", pytest.approx(69.89439521))
    assert [(row.rank_low, row.rank_high) for row in loaded.scores] == [(1, 2), (1, 2)]
    assert [row.undecided for row in loaded.scores] == [0, 0]
    assert [row.unit for row in loaded.categories] == ["source"]
    assert len(loaded.items) == len(loaded.outputs) == items
    assert (b"id=items" in make_report(frozen / name, tmp_path / "page.html").read_bytes()) == bool(items)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("results.json", lambda data: data.replace(b'version": 1', b'version": 2'), "results format 2 is newer"),
        ("results.json", lambda data: data[:50], "results.json: not a readable"),
        ("scores.tsv", lambda data: data.replace(b"\tlow\t", b"\tlo\t"), "scores.tsv: there is no column 'low'"),
        ("scores.tsv", lambda data: data.replace(b"\t160\t", b"\tmany\t"), "line 2: 'many' is not a number"),
        ("comparisons.tsv", lambda data: data[: data.rindex(b"\nchrf")], "do not agree"),
        ("outputs.jsonl.gz", lambda data: data[:-20], "outputs.jsonl.gz: cut off"),
    ],
)
def test_damaged_results_are_refused(results, file, change, message):
    page = (results / "report.html").read_bytes()
    (results / file).write_bytes(change((results / file).read_bytes()))
    with pytest.raises(HardsetError, match=message):
        make_report(results)
    assert (results / "report.html").read_bytes() == page


def test_a_suite_in_memory_has_the_same_report(invented, tmp_path):
    suite = hardset.load_suite(invented / "suite")
    assert make_report(suite, format="markdown") == make_report(suite.path, format="markdown")
    assert (
        make_report(suite, tmp_path / "a.html").read_bytes() == make_report(suite.path, tmp_path / "b.htm").read_bytes()
    )


@pytest.mark.parametrize("wrong", ["results", "output", "format", "metrics", "categories", "figures"])
def test_a_wrong_type_is_named(frozen, wrong):
    with pytest.raises(HardsetError, match=r"type int|cannot be 3"):
        make_report(**{"results": frozen / "first", "format": "markdown", wrong: 3})


def test_figures_without_their_extra_are_refused_before_any_work(frozen, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(HardsetError, match=r"pip install '.\[figures\]'"):
        make_report(frozen / "first", tmp_path / "tables.tex", figures=tmp_path / "figures")
    assert not list(tmp_path.iterdir())


def test_nothing_of_the_users_is_replaced(results, write):
    for path, output in ((write("mine.md", "mine"), "mine.md"), (write("results/report.html", "mine"), None)):
        with pytest.raises(HardsetError, match="--overwrite"):
            make_report(results, output and path)
        assert path.read_text() == "mine"


def test_the_command(results, invented, run, tmp_path):
    (results / "report.html").unlink()
    assert run("report", results).stdout == f"Report: {results / 'report.html'}\n"
    assert run("report", results, "--format", "markdown").stdout.startswith("# Evaluation on invented-de-en v1")
    assert "There is no metric 'ter' here. There is: chrf, bleu." in run("report", results, "--metric", "ter").stderr
    assert run("report", invented / "suite").stdout == "Report: invented-de-en-v1.html\n"
    assert "no results.json here" in run("report", tmp_path).stderr


def test_a_page_needs_no_heavy_library(results):
    script = "import sys, hardset.report.report as r; r.make_report(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, results], text=True).split()
    assert not {"matplotlib", "pandas", "spacy", "torch"} & set(loaded)


@pytest.mark.parametrize("lines", [1, 3])
def test_one_sampled_system_without_references(write, lines):
    rows = [json.dumps({"samples": ["the mill", "a mill" + " stood" * line]}) for line in range(lines)]
    found = hardset.evaluate(write("source.txt", ["eins"] * lines), write("a.jsonl", rows), pair="de-en")
    text = make_report(found, format="markdown")
    assert re.findall("^## (.*)", text, re.MULTILINE) == ["The answer", "Leaderboard", "Non-determinism", "Method"]
    assert "names no winner" in text
    assert "nan" not in text


def test_scores_alone_have_a_report(write, tmp_path):
    rows = [f"{system},{key},{key + gain}" for system, gain in (("a", 0), ("b", 2)) for key in (1, 2)]
    scores, results = write("judge.csv", ["system,id,score", *rows]), tmp_path / "results"
    hardset.evaluate(write("source.txt", ["eins", "zwei"]), pair="de-en", scores=scores, output=results)
    assert make_report(results, tmp_path / "page.html").read_bytes() == (results / "report.html").read_bytes()
    assert [json.loads(line)["scores"] for line in load_results(results).items] == [
        {"judge": [1, 3]},
        {"judge": [2, 4]},
    ]
