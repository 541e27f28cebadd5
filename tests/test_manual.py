"""The manual's examples, run on small stand-ins for the files that they name. `-rs` lists those only parsed."""

import bz2
import glob
import gzip
import re
import shlex
import shutil
from contextlib import chdir
from html import escape
from itertools import pairwise
from pathlib import Path

import click
import pytest

import hardset
from examples.tutorials import PAGES
from hardset.cli.main import hardset as commands
from hardset.review.server import PageServer
from hardset.storage.writing import json_line, write_lines
from tests.corpus.memories import tmx
from tests.exchange.parties import fill_workbook, sent_in, wrap
from tests.grading.small_suite import word_after_der
from tests.invented_texts import sentences
from tests.systems.servers import running_mock

ROOT = Path(__file__).parents[1]
SUITE = "suites/default-en-zh/v1"
NEEDS = {
    "a GPU": r"--backend vllm",
    "a cluster": r"--engine ray",
    "an outside host": r"--(judge-)?url | (wikipedia|hf):|s3://| wmt\d\d:",
    "a model from the hub": r"--backend transformers|--metrics \S*comet|--estimator encoder|^build hardest",
}


def blocks(language):
    """test_tutorials.py runs the pages that bring their own files."""
    for page in sorted({ROOT / "README.md", *ROOT.glob("docs/*.md")} - {*PAGES}):
        for number, text in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S), 1):
            yield f"{page.name}-{number}", text


def need_of(line):
    return next((need for need, pattern in NEEDS.items() if re.search(pattern, line)), None)


SHELL = {name: re.findall(r"^hardset (.*)", text.replace("\\\n", ""), re.M) for name, text in blocks("sh")}
LINES = [line for lines in SHELL.values() for line in lines]
RUNNABLE = {name: kept for name, lines in SHELL.items() if (kept := [line for line in lines if not need_of(line)])}
PYTHON = dict(blocks("python"))


def parse(line):
    name, *arguments = shlex.split(line, comments=True)
    commands.commands[name].make_context(name, arguments)


@pytest.mark.parametrize("line", LINES)
def test_a_command_parses(line):
    parse(line)


def test_an_unknown_option_does_not_parse():
    with pytest.raises(click.NoSuchOption):
        parse("evaluate source.txt --colour")


@pytest.mark.slow
@pytest.mark.parametrize("line", [line for line in LINES if need_of(line)])
def test_only_parsed(line):
    pytest.skip(f"needs {need_of(line)}: hardset {line}")


def translated(sources, prose, seed):
    """Stretches of prose in the target language, whose lengths follow the sources'."""
    scale = 2.5 if prose[:200].isascii() else 0.4
    return [prose[200 * n + seed :][: 4 + int(scale * len(text))].strip() for n, text in enumerate(sources)]


def write_test_set(sources, prose):
    write_lines(Path("source.txt"), sources)
    Path("systems").mkdir()
    for seed, name in enumerate(["ref", "a", "b", "old", "other", "systems/one", "systems/two"]):
        write_lines(Path(f"{name}.txt"), translated(sources, prose, seed))
    shutil.copy("old.txt", "new.txt")
    write_lines(Path("engine"), ["#!/bin/sh", "tr a-z A-Z"])
    Path("engine").chmod(0o755)
    write_lines(Path("terms.tsv"), ["source\ttarget", "the\t的"])
    write_lines(Path("docs.tsv"), (f"news\tdocument{n // 2}" for n in range(len(sources))))
    rows = [f"{n}\t{text}\t{name}\t{(7 * n + ord(name)) % 11}" for name in "ab" for n, text in enumerate(sources)]
    write_lines(Path("metricx.tsv"), ["segment\tsource\tsystem\tscore", *rows])


def accept_first_row(sheet):
    sheet.cell(2, next(cell.column for cell in sheet[1] if cell.value == "decision")).value = "accept"


def write_returns(suite, prose):
    """What systems, organisers, translators and reviewers send back."""
    sources = [item.source for item in suite.items]
    for name in ("qwen", "qwen3", "llama"):
        Path("runs", name).mkdir(parents=True)
        texts = zip(suite.items, translated(sources, prose, len(name)), strict=True)
        write_lines(
            Path("runs", name, "samples.jsonl"),
            (json_line({"id": item.id, "sample": 0, "text": text}) for item, text in texts),
        )
    hardset.export(SUITE, "wmt-xml", returned := Path("wmttest.en-zh.all.xml"))
    wrap(returned, {"ANVITA": translated(sent_in(returned), prose, 1)})
    hardset.export(SUITE, "xlsx", "translate.xlsx")
    hardset.import_references(SUITE, fill_workbook("translate.xlsx", translated(sources, prose, 0)))
    hardset.export_review(SUITE, "bo.xlsx", reviewer="bo")
    fill_workbook("bo.xlsx", [], accept_first_row)
    hardset.record_review(SUITE, {suite.items[-1].id: "fragment"}, reviewer="ana")
    shutil.copy("suites/default-en-zh/reviews/en-zh/ana.jsonl", ".")


def write_corpora(articles, english, chinese):
    head = articles.read_bytes()[:450_000].rpartition(b"</page>")[0] + b"</page></mediawiki>"
    for name in ("enwiki.xml.bz2", "enwiki-pages-articles.xml.bz2"):
        Path(name).write_bytes(bz2.compress(head))
    write_lines(Path("train.en"), english)
    write_lines(Path("train.zh"), chinese)
    write_lines(Path("train.align"), ["0-0"] * len(english))
    Path("train.tsv.gz").write_bytes(gzip.compress("".join(map("{}\t{}\n".format, english, chinese)).encode()))
    scored = (f"{text}\t{-len(text) % 17}" for text in english[:150] if '"' not in text)
    write_lines(Path("mqm.tsv"), ["source\tscore", *scored])
    focused = (
        f"word\t{text}\t{max(text.split(), key=lambda word: (text.count(word) == 1, len(word)))}"
        for text in english[:20]
    )
    write_lines(Path("en-zh.tsv"), ["category\tsource\tfocus", *focused])
    for name, lines in [("sources/en-zh.txt", english), ("system-outputs/en-zh/ANVITA.txt", chinese)]:
        Path("txt-ts", name).parent.mkdir(parents=True)
        write_lines(Path("txt-ts", name), lines[:40])
    hardset.adopt("en-zh.tsv", pair="en-zh", output="paper")
    write_own_texts(english[:60], chinese[:60])


def write_own_texts(english, chinese):
    """A company's memory and manual, and WMT's documents with a system's translations."""
    pairs = list(zip(english, chinese, strict=True))
    Path("memory.tmx").write_text(tmx({"en": escape(source), "zh": escape(target)} for source, target in pairs))
    Path("manual").mkdir()
    Path("manual/guide.md").write_text("\n\n".join(english))
    Path("submissions").mkdir()
    records = [
        {"doc_id": f"en-zh_CN_#_news_#_{number}", "src_text": source, "refs": {"refA": {"ref": target}}}
        for number, (source, target) in enumerate(pairs)
    ]
    write_lines(Path("wmt25-genmt.jsonl"), map(json_line, records))
    outputs = ({"doc_id": record["doc_id"], "hypothesis": record["refs"]["refA"]["ref"][3:]} for record in records)
    write_lines(Path("submissions/one.jsonl"), map(json_line, outputs))


def write_gradings():
    """Verdicts on the paper's suite, in a journal and in a workbook."""
    hardset.import_outputs("paper", "txt-ts", "wmt23")
    grading, first = hardset.grade("paper", "wmt23"), hardset.load_suite("paper").items[0]
    grading.import_verdicts([{"id": first.id, "rendering": "的", "verdict": "wrong"}], reviewer="ana")
    grading.export("renderings.xlsx", reviewer="bo")
    fill_workbook("renderings.xlsx", [], lambda sheet: sheet.cell(3, 6, "right"))
    grading.finish("graded")


@pytest.fixture(scope="module")
def no_encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hardset.grading.questions.find_renderings", word_after_der)
        yield


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory, articles, no_encoder):
    """A folder for each pair. That of zh-en holds only the files that differ."""
    folders = {pair: tmp_path_factory.mktemp(pair) for pair in ("en-zh", "zh-en")}
    english, chinese = sentences("en", 400), sentences("zh", 400)
    with chdir(folders["en-zh"]):
        write_corpora(articles, english, chinese)
        write_gradings()
        suite = hardset.build(corpus="enwiki.xml.bz2", size=4)
        prose = " ".join(chinese)
        write_test_set([item.source for item in suite.items], prose)
        write_returns(suite, prose)
        shutil.copytree(SUITE, "hardest-suite")
        hardset.evaluate(SUITE, ["a.txt", "b.txt"], references="ref.txt", scores="comet=metricx.tsv", output="results")
    with chdir(folders["zh-en"]):
        write_test_set(chinese[: len(suite.items)], " ".join(english))
    return folders


@pytest.fixture
def scratch(stand_ins, tmp_path, monkeypatch):
    shutil.copytree(stand_ins["en-zh"], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(PageServer, "serve_forever", lambda _: None)  # as if Ctrl+C came at once


@pytest.mark.slow
@pytest.mark.parametrize("block", RUNNABLE)
def test_a_shell_block_runs(block, stand_ins, scratch):
    for line in RUNNABLE[block]:
        words = shlex.split(line.replace("SUITE", SUITE), comments=True)
        for pair in ("en-zh", *["zh-en"] * ("zh-en" in words)):
            shutil.copytree(
                stand_ins[pair], ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("suites", "results")
            )
        for option, name in pairwise(words):
            if option in {"-o", "--export"} and Path(name).exists():  # a stand-in, or an alternative's output
                shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink()
        arguments = [path for word in words for path in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
        assert not commands.main(arguments, standalone_mode=False), line


@pytest.fixture
def rest_service(monkeypatch):
    with running_mock(lambda body, _: (200, {"translations": body["texts"]})) as (url, _):
        monkeypatch.setenv("MT_URL", url)
        monkeypatch.setenv("MT_KEY", "key")
        yield


@pytest.mark.slow
@pytest.mark.parametrize("block", PYTHON)
def test_a_python_block_runs(block, scratch, rest_service):
    for made_by_examples in ("results", "systems"):
        shutil.rmtree(made_by_examples)
    exec(compile(PYTHON[block], block, "exec"), {"hardset": hardset, "__name__": "__main__"})
