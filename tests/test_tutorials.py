"""The tutorials, the page on extending and the README's first build, followed as a reader would follow them."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import hardset
from examples.tutorials import BLOCK, PAGES, ROOT, follow


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_prints_what_it_shows(page):
    for step in follow(page.read_text("utf-8")):
        assert not step.fault, f"{step.commands}\n{step.printed}\n{step.fault}"


@pytest.mark.slow
def test_the_readmes_items_are_in_the_default_suite(tmp_path):
    readme = (ROOT / "README.md").read_text("utf-8")
    shown = re.findall(r"^\| (?:Rare word|Sense|Construction) \| (.*) \| (.*) \| (.*) \|$", readme, re.MULTILINE)
    built = {
        (item.focus_text, item.title, item.evidence.get("summary")) for item in hardset.build(output=tmp_path / "v1")
    }
    assert len(shown) == 3
    assert set(shown) - built == set(), "Show other items of `make suite` in the README."


@pytest.mark.parametrize(
    ("commands", "kind", "shown", "fault"),
    [
        ("echo 12 items of $name", "text", "12  ... of ours", ""),
        ("echo 12 items", "text", "13 items", "other output"),
        ("echo 12.5 items '#1–2'", "text varies", "9.0 items #2", ""),
        ("echo 12 items", "text varies", "12 lines", "other output"),
        ("false | cat\necho done", "text", "done", "failed"),
    ],
)
def test_a_failure_or_other_output_is_a_fault(commands, kind, shown, fault):
    first, second = follow(f"```sh\nname=ours\n```\n```sh\n{commands}\n```\n```{kind}\n{shown}\n```\n")
    assert not first.fault
    assert fault in second.fault if fault else not second.fault


@pytest.fixture
def extended(tmp_path, write):
    """Run hardset from a copy of the package, with the page's additions to it."""
    shutil.copytree(ROOT / "src/hardset", tmp_path / "src/hardset")
    shutil.copytree(ROOT / "builders/recipes", tmp_path / "src/hardset/recipes")
    for _, text in BLOCK.findall((ROOT / "docs/extending.md").read_text("utf-8")):
        if text.startswith("# src/"):
            with (tmp_path / text.split()[1]).open("a", encoding="utf-8") as file:
                file.write(text)
    rules = tmp_path / "src/hardset/checks/rules.py"
    entry = '"lost_question": "hardset.checks.questions:LostQuestion",'
    rules.write_text(rules.read_text().replace('"empty":', f'{entry} "empty":'))

    def run(line):
        command = [sys.executable, "-c", "from hardset.cli.main import main; main()", *line.split()]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    return run


@pytest.mark.slow
def test_the_pages_rule_language_and_construction_work(extended, write, tmp_path):
    write("source.txt", ["Is the old bridge open?", "They spoke softly lest the child should wake."])
    write("mine.txt", ["Die alte Brücke ist offen.", "Sie sprachen leise, damit das Kind nicht aufwachte."])
    extended("evaluate source.txt mine.txt --pair en-de --metrics critical -o results")
    assert "lost_question\tfail\tquestion mark" in (tmp_path / "results/checks.tsv").read_text()

    extended("rate source.txt --pair en-de --dimensions grammar -o ratings.tsv")
    assert "“lest” negates the clause that follows" in (tmp_path / "ratings.tsv").read_text("utf-8")

    text = "Selle vana silla ehitaja oli prof. Tamm{{lisa viide}} ja see asub linna keskel."
    page = f"<page><title>Sild</title><ns>0</ns><id>1</id><revision><id>1</id><text>{text}</text></revision></page>"
    write("etwiki.xml", f"<mediawiki>{page}</mediawiki>")
    extended("extract etwiki.xml --lang et -o sentences.jsonl")
    assert text.replace("{{lisa viide}}", "") in (tmp_path / "sentences.jsonl").read_text("utf-8")
