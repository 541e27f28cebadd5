"""A dimension from outside the package, in one file, from the build to a report."""

import json
import sys

import pytest

import hardset
from hardset import BuildOptions, Dimension, HardsetError, Measurement, RateOptions
from hardset.building.mining import ShardMiner
from hardset.suite.recipe import load_recipe
from hardset.text.languages import get_pair

MODULE = """
import re

from hardset import Dimension, Measurement


class Numbers(Dimension):
    name = "numbers"
    description = "holds many numbers"

    class Settings(Dimension.Settings):
        pattern: str = r"\\d+"

    def measure(self, texts):
        found = ([match.span() for match in re.finditer(self.settings.pattern, text)] for text in texts)
        return [Measurement(len(spans), f"{len(spans)} numbers", spans) if spans else None for spans in found]
"""
QUICK = {"strata": 2, "grammar": {"enabled": False}}


class Commas(Dimension):
    name, description = "commas", "has few or many commas"
    halves = {"plain": "has few commas", "chopped": "has many commas"}  # noqa: RUF012

    def measure(self, texts):
        return [Measurement(text.count(","), "commas") for text in texts]


class Names(Dimension):
    name, description, needs_parser = "names", "holds many names", True

    def measure(self, texts):
        return [Measurement(len(parse.names), "names", trigger=parse.pattern) for parse in self.parse(texts)]


def test_from_a_recipe_to_a_report_without_the_module(articles, write, run, tmp_path):
    hardset.extract(articles, "en", tmp_path / "all.jsonl")
    lines = (tmp_path / "all.jsonl").read_text().split("\n")[:-1]
    for part in range(4):  # enough shards for workers to start
        write(f"corpus/{part}.jsonl", lines[part::4])
    module = write("mine/counting.py", MODULE)
    settings = ['dimensions = ["counting:Numbers"]', "strata = 2", "[grammar]", "enabled = false"]
    recipe = write("mine/r.toml", [*settings, "[numbers]", r"pattern = '\d{4}'"])
    built = run("build", recipe, "--corpus", "corpus", "--size", "6", "--workers", "2", "-o", "suite")
    assert built.returncode == 0, built.stderr
    module.unlink()

    suite = hardset.load_suite(tmp_path / "suite")
    items = [item for item in suite.items if item.category == "numbers"]
    foci = [item.source[slice(*span)] for item in items for span in item.evidence["spans"]]
    assert len(items) == 6
    assert {(len(focus), focus.isdigit()) for focus in foci} == {(4, True)}
    assert "| holds many numbers |" in (suite.path / "README.md").read_text()
    assert suite.manifest.recipe["numbers"]["pattern"] == r"\d{4}"
    assert {count.group: count.quota for count in hardset.review_status(suite.path).counts}["numbers"] == 6
    references = write("ref.txt", [f"这是第{place}句话。" for place in range(len(suite.items))])
    system = write("system.txt", [f"这是第{place % 3}个句子。" for place in range(len(suite.items))])
    found = hardset.evaluate(suite.path, [system], references=references, metrics="chrf", output=tmp_path / "results")
    assert {gap.category for gap in found.gaps} == {"word", "entropy", "numbers"}
    assert run("report", "results", "-o", "report.md").returncode == 0
    assert "numbers" in (tmp_path / "report.md").read_text()


def test_on_the_command_line(write, run, tmp_path):
    write("counting.py", MODULE)
    write("lines.txt", ["In 1920 there were 3 mills.", "There were none."])
    rated = run("rate", "lines.txt", "--pair", "en-zh", "--dimensions", "Word,counting:Numbers", "-o", "ratings.tsv")
    assert rated.returncode == 0, rated.stderr
    header, *rows = (line.split("\t") for line in (tmp_path / "ratings.tsv").read_text().splitlines())
    assert [row[header.index("numbers_evidence")] for row in rows] == ["2 numbers", ""]


def test_classes_with_halves_or_a_parser_in_a_dict(articles, tmp_path):
    recipe = QUICK | {"grammar": {"enabled": False, "budget": 200}, "dimensions": [Names], "caps": {"names": 1}}
    options = BuildOptions(workers=1, dimensions=[Commas])
    suite = hardset.build(recipe, corpus=articles, size=4, output=tmp_path / "suite", options=options)
    commas = [(item.half, item.score > 1) for item in suite.items if item.category == "commas"]
    assert commas == [("plain", False)] * 2 + [("chopped", True)] * 2
    assert [item.score > 1 for item in suite.items if item.category == "names"] == [True] * 4
    categories = json.loads((suite.path / "manifest.json").read_text())["categories"]
    assert [categories[name]["length_matched"] for name in ("commas", "names")] == [False, True]
    assert "| has many commas |" in (suite.path / "README.md").read_text()
    again = hardset.build(load_recipe(recipe), corpus=articles, size=4, output=tmp_path / "again", options=options)
    assert again.items == suite.items


def test_the_mining_key_follows_the_source_and_the_settings(write, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def key(source, *settings):
        write("edited.py", source)
        recipe = load_recipe(write("r.toml", ['dimensions = ["edited:Numbers"]', "[numbers]", *settings]))
        dimension = recipe.dimensions[0](recipe.numbers, pair := get_pair("en-zh"), None)
        found = ShardMiner(pair.source, [dimension], None, 1, 0.1, None).key
        del sys.modules["edited"]
        return found

    keys = [key(MODULE), key(MODULE), key(MODULE.replace("len(spans),", "-1,")), key(MODULE, "pattern = '1'")]
    assert keys[0] == keys[1]
    assert len(set(keys)) == 3


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"name": "word"}, "the name 'word' is taken"),
        ({"name": "size"}, "the name 'size' is taken"),
        ({"name": "My Own"}, "needs a `name`"),
        ({"description": None}, "needs a `description`"),
        ({"measure": lambda self, texts: [1.0]}, "must return a Measurement or None for each text"),
    ],
)
def test_a_faulty_class_is_explained(attributes, message):
    with pytest.raises(HardsetError, match=message):
        hardset.rate(["A line."], "en-zh", options=RateOptions(dimensions=[type("Mine", (Commas,), attributes)]))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (3, "A recipe cannot be 3"),
        ({"dimensions": [int]}, "is no dimension"),
        ({"dimensions": ["absent:Numbers"]}, "cannot be imported"),
        ({"dimensions": [Commas], "commas": {"limit": 1}}, "commas.limit: unknown key"),
        ({"caps": {"commas": 1}}, "caps.commas: unknown key"),
    ],
)
def test_a_faulty_recipe_is_explained(recipe, message):
    with pytest.raises(HardsetError, match=message):
        hardset.build(recipe)
