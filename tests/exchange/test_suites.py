import os
import subprocess
import sys
from dataclasses import replace

import pytest

import hardset
from hardset import HardsetError
from hardset.exchange.adopt import adopt
from hardset.suite.card import render_card
from hardset.suite.storage import derive_suite
from tests.exchange.parties import SOURCES, TARGETS, exported


def test_adopting_a_table(write, tmp_path):
    rows = ["Line\tCategory\tSource\tReference", '1\tShort\t"Go," he said.\t他说：走。', "2\tIdioms\t=It rained.\t", ""]
    suite = adopt(write("mine.TSV", ["My challenge set", *rows]), pair="en-zh", root=tmp_path)
    assert hardset.verify(suite.path).path == tmp_path / "mine-en-zh/v1"
    assert [(item.category, item.half, item.source, item.references) for item in suite.items] == [
        ("length", "short", '"Go," he said.', ("他说：走。",)),
        ("Idioms", "", "=It rained.", ()),
    ]
    assert "Wikipedia" not in (suite.path / "README.md").read_text()


def test_adopting_plain_text(write, tmp_path):
    sources = ['"Go," he said.', "It rained; it snowed, too.", "It rained; it snowed, too."]
    suite = adopt(write("mine.txt", [*sources, ""]), pair="en-zh", root=tmp_path)
    assert [item.source for item in suite] == sources
    assert suite.items == adopt(sources, pair="en-zh", root=tmp_path).items
    keyed = adopt(write("keyed.txt", ["s1\tIt rained.", "s2\tIt snowed."]), pair="en-zh", root=tmp_path)
    assert [(item.id, item.source) for item in keyed] == [("s1", "It rained."), ("s2", "It snowed.")]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["word\tIt rained.", "word\tIt snowed."], "line 1: .* no header.* with `source`, and perhaps"),
        (["Text", "It rained."], "line 1: 'Text' may be a heading"),
        (["It rained.", "", "It snowed."], "line 2: the source is blank"),
        ([""], "no rows"),
        (["source,category"], "no rows"),
        (["source,category", "It rained.,"], "line 2: the category is blank"),
        (["source,category", "It rained.,all"], "line 2: the category 'all'"),
        (["id,source", "1,It rained.", "1,It snowed."], "line 3: the id '1' is also in line 2"),
        (["source,category", "Yes, it rained.,word"], "line 2: 3 cells under 2 headings"),
        (["source,category", '"It rained.,word', "It snowed.,word"], "line 2: not valid CSV"),
        (["source", "下雨了。"], "not in English"),
    ],
)
def test_a_bad_table(write, tmp_path, lines, message):
    with pytest.raises(HardsetError, match=message):
        adopt(write("a.csv", lines), pair="en-zh", output=tmp_path / "suite")
    assert not (tmp_path / "suite").exists()


def test_versions_beside_a_folder_of_any_name(suite, tmp_path):
    parent = hardset.load_suite(suite.rename(tmp_path / "mine"))
    second, written = derive_suite(parent, parent.items[2:], [], {"summary": "Two went."}, None)
    assert (second.path.name, second.manifest["version"], written) == ("mine-v2", "v2", True)
    assert hardset.verify(second.path).manifest["categories"]["word"] == {"items": 0}
    assert derive_suite(parent, parent.items[2:], [], {}, None) == (second, False)
    third, _ = derive_suite(second, [replace(parent.items[0], predicted=0.0)], [], {}, None)
    assert (third.path.name, third.items[0].predicted, len(third.manifest["changes"])) == ("mine-v3", 0.0, 2)
    with pytest.raises(HardsetError, match="never changed"):
        derive_suite(third, parent.items[1:], [], {}, parent.path)


def test_the_card_names_the_models_that_chose(suite):
    found = hardset.load_suite(suite)
    models = [{"role": "estimator", "name": "LaBSE", "revision": "abc"}]
    assert "- estimator: LaBSE (abc)" in render_card(found.manifest.changed(selection_models=models), found.items)


def test_the_layout_for_mt_metrics_eval(suite, write):
    folder = exported(suite, "mtme", "mtme", systems=[write("A.txt", ["FAILED", *TARGETS[1:]])])
    files = {str(path.relative_to(folder)): path.read_text().splitlines() for path in folder.rglob("*.*")}
    assert files.pop("documents/en-zh.docs")[:3] == ["word\tword-0", "word\tword-1", "short\tshort-2"]
    assert files == {
        "sources/en-zh.txt": SOURCES,
        "references/en-zh.refA.txt": ["[No translation supplied]"] * 6,
        "system-outputs/en-zh/A.txt": ["[No translation supplied]", *TARGETS[1:]],
    }


@pytest.mark.slow
def test_datasets_loads_the_folder(suite, tmp_path):
    script = "import sys, datasets; print(datasets.load_dataset(sys.argv[1], split='test')[1]['source'])"
    offline = os.environ | {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", script, exported(suite, "parquet", "dataset")]
    assert subprocess.check_output(command, env=offline, text=True) == SOURCES[1] + "\n"


@pytest.mark.slow
def test_the_commands_from_table_to_scores(run, write, tmp_path):
    write("mine.tsv", ["category\tsource", *(f"idioms\t{source}" for source in SOURCES)])
    assert "holds 6 items: idioms 6" in run("adopt", "mine.tsv", "--pair", "en-zh", "-o", "mine").stdout
    assert "Exported 6 items" in run("export", "mine", "--format", "text", "-o", "sources.txt").stdout
    write("A.txt", ["FAILED", *TARGETS[1:]])
    assert ["A", "5", "1", "0"] in [
        line.split()[:4] for line in run("import", "mine", "A.txt", "-o", "systems").stdout.splitlines()
    ]
    shown = run("import", "mine", "--references", write("ref.txt", TARGETS), "--system", "systems").stdout
    assert "near_copy: " in shown
    assert "mine-v2: 6 of 6 items" in shown
    assert run("evaluate", "mine-v2", "systems/A.jsonl", "--missing", "intersect", "-o", "results").returncode == 0
    assert "A\tbleu\tidioms\t100\t" in (tmp_path / "results/scores.tsv").read_text()
    refused = run("import", "mine", "absent.xml", "-o", "out")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
