"""Test sets, outputs, references, labels and scores, in every form, join to the right items."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.exchange.evaluation_set import load_evaluation_set
from hardset.exchange.forms import read_input
from hardset.exchange.labels import read_labels
from hardset.exchange.runs import RunSettings, open_run
from hardset.exchange.sources import Sources
from hardset.exchange.system_outputs import read_outputs
from hardset.exchange.testsets import read_references, read_sources
from hardset.storage.hashes import item_id
from tests.exchange.test_file_forms import as_csv, as_workbook

IDS = ["3", "1", "2"]
ENGLISH = ["The old bridge crosses the river.", 'She said "no" to the plan, and left.', "It is raining in the hills."]
GERMAN = ["Die alte Brücke überquert den Fluss.", 'Sie sagte "nein" zu dem Plan, und ging.', "Es regnet in den Bergen."]
SOURCES = Sources("the test set", IDS, ENGLISH)
CANARY = "CANARY GUID 00000000-0000-0000-0000-000000000000"


def jsonl(**columns):
    return [json.dumps(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def tabbed(*columns):
    return ["\t".join(row) for row in zip(*columns, strict=True)]


def each(values):
    return [[value] for value in values]


def chrf(*arguments, **keywords):
    found = hardset.evaluate(*arguments, **{"metrics": "chrf", "pair": "en-de"} | keywords)
    return {row.category: (round(row.score, 6), row.items) for row in found.scores}


def stored_run(folder, sources, texts, n=1):
    with open_run(folder, RunSettings(sources=sources.identity, pair="en-de"), n) as run:
        run.append({"id": name, "sample": 0, "text": text} for name, text in zip(sources.ids, texts, strict=True))
    return folder


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.jsonl", jsonl(id=[3, 1, 2], source=ENGLISH, reference=GERMAN)),
        ("set.txt", jsonl(ID=IDS, src=ENGLISH, references=each(GERMAN))),
        ("set.tsv", ["id\tsource\treference", *tabbed(IDS, ENGLISH, GERMAN)]),
        ("set.txt", ["id\tsource\trefA", *tabbed(IDS, ENGLISH, GERMAN)]),
        ("set.txt", tabbed(IDS, ENGLISH, GERMAN)),
        ("set.csv", as_csv(zip(IDS, ENGLISH, GERMAN, strict=True))),
    ],
)
def test_a_test_sets_own_ids_join_outputs_and_scores(write, name, content):
    system = write("a.jsonl", jsonl(id=[1, 2, 3], samples=each([*GERMAN[1:], GERMAN[0]])))
    scores = write("judge.tsv", ["id\tscore", "1\t10", "2\t20", "3\t30"])
    found = hardset.evaluate(write(name, content), system, pair="en-de", metrics="chrf", scores=scores)
    assert (found.scores[0].score, [(row.id, row.score) for row in found.segments]) == (
        100,
        [("3", 30), ("1", 10), ("2", 20)],
    )


def test_a_test_sets_own_segments_are_used(write):
    testset = write("set.jsonl", jsonl(segment=[7, 0, 1], source=ENGLISH, reference=GERMAN))
    assert chrf(testset, write("a.jsonl", jsonl(segment=[1, 0, 7], samples=each(GERMAN[::-1])))) == {"all": (100, 3)}


@pytest.mark.parametrize("ids", [[1, 2, 1], [1, None, 2], ["a", " ", "b"]])
def test_ids_that_name_no_one_item_are_refused(write, ids):
    with pytest.raises(HardsetError, match=r"line \d: the id is blank or used twice"):
        read_sources(write("set.jsonl", jsonl(id=ids, source=ENGLISH)), "utf-8")


@pytest.mark.parametrize("name", ["set.jsonl", "set.csv", "set.xlsx"])
def test_a_test_sets_categories_and_documents_are_used(write, name):
    columns = {"source": ENGLISH, "category": ["NEWS", "news", "talk"], "document": ["a", "b", "a"]}
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    path = write(name, jsonl(**columns) if "jsonl" in name else as_csv(rows) if "csv" in name else as_workbook(rows))
    test_set = load_evaluation_set(path, None, (), None, None, "utf-8")
    assert {name: places.tolist() for name, places in test_set.categories.items()} == {
        "all": [0, 1, 2],
        "NEWS": [0, 1],
        "talk": [2],
    }
    assert (test_set.clusters.tolist(), test_set.grouped_by) == ([0, 1, 0], "document")
    assert list(load_evaluation_set(path, None, (), write("own", ["x"] * 3), None, "utf-8").categories) == ["all", "x"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docs.tsv", ["1\tb", "2\ta", "3\ta"]),
        ("docs.tsv", ["0\ta", "2\ta", "1\tb"]),
        ("docs.csv", ["1,b", "2,a", "3,a"]),
        ("docs.jsonl", jsonl(id=[1, 2, 3], doc_id="baa")),
        ("docs.txt", ["document", "a", "b", "a"]),
    ],
)
def test_documents_without_the_usual_header(write, name, content):
    assert read_labels(write(name, content), "document", SOURCES, "utf-8") == each("aba")


@pytest.mark.parametrize("content", [["s1\ta", "s2\ta", "s3\tb"], ["a\t1", "a\t2", "b\t1"]])
def test_a_column_that_counts_the_lines_is_no_document(write, content):
    with pytest.raises(HardsetError, match=r"docs\.tsv, line 1: .* no header"):
        read_labels(write("docs.tsv", content), "document", SOURCES, "utf-8")


TRANSLATIONS = [
    ("a.jsonl", jsonl(id=IDS[::-1], translation=GERMAN[::-1])),
    ("a.jsonl", jsonl(source=ENGLISH, text=GERMAN)),
    ("a.csv", as_csv(each(GERMAN))),
    ("a.csv", as_csv(each(GERMAN), ";")),
    ("a.csv", as_csv(each(["Translation", *GERMAN]))),
    ("a.tsv", as_csv(each(GERMAN), "\t")),
    ("a.csv", as_csv(zip(IDS[::-1], GERMAN[::-1], strict=True))),
    ("a.txt", tabbed(IDS[::-1], GERMAN[::-1])),
    ("a.txt", tabbed(ENGLISH, GERMAN)),
    ("a.tsv", tabbed(IDS, ENGLISH, GERMAN)),
    ("a.xlsx", as_workbook([["source", "target"], *zip(ENGLISH, GERMAN, strict=True)])),
]


@pytest.mark.parametrize(("name", "content"), TRANSLATIONS, ids=range(len(TRANSLATIONS)))
def test_outputs_and_references_take_the_same_forms(write, name, content):
    path = write(name, content)
    assert read_outputs(path, SOURCES, "utf-8").samples == read_references(read_input(path), SOURCES) == each(GERMAN)


def test_one_file_can_be_test_set_reference_and_system(write):
    path = write("all.jsonl", jsonl(source=ENGLISH, reference=GERMAN, hypothesis=["x", None, ""]))
    assert read_references(read_input(path), SOURCES) == each(GERMAN)
    assert read_outputs(path, SOURCES, "utf-8").samples == each(["x", None, ""])


def test_an_empty_row_of_one_column_is_an_empty_translation(write):
    path = write("a.csv", ["hypothesis", '"a, b"', "", '""'])
    assert read_outputs(path, SOURCES, "utf-8").samples == each(["a, b", "", ""])


def test_json_can_be_the_text_itself(write):
    lines = ['{"titel": "Die Brücke"}'] * 3
    assert read_outputs(write("a.txt", lines), SOURCES, "utf-8").samples == each(lines)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", tabbed(["-0.3"] * 3, GERMAN), "several columns but no header"),
        ("a.jsonl", jsonl(german=GERMAN), "no line has the key reference"),
        ("a.jsonl", jsonl(source=ENGLISH[::-1], reference=GERMAN), "line 1: its source differs from item 3"),
        ("a.sgm", ['<refset setid="x">', "<seg>a</seg>", "</refset>"], "only by `hardset import`"),
    ],
)
def test_unclear_references_are_refused(write, name, content, message):
    with pytest.raises(HardsetError, match=message):
        read_references(read_input(write(name, content)), SOURCES)


def test_a_reference_after_a_tab_is_not_part_of_the_source(write):
    found = read_sources(write("set.txt", tabbed(ENGLISH, GERMAN)), "utf-8")
    assert (found.texts, found.references) == (ENGLISH, each(GERMAN))
    with pytest.raises(HardsetError, match="several columns but no header"):
        read_sources(write("set.txt", tabbed(["news"] * 3, ENGLISH)), "utf-8")


@pytest.mark.parametrize("ids", [["a", "b", "c"], IDS])
def test_a_run_on_other_sources_is_refused(tmp_path, ids):
    run = stored_run(tmp_path / "run", Sources("", ids, ENGLISH), GERMAN)
    with pytest.raises(HardsetError, match="a run on other sources"):
        read_outputs(run, Sources("b", ids, ENGLISH[::-1]), "utf-8")
    reordered = Sources("b", [*ids[::-1], "new"], [*ENGLISH[::-1], "New."])
    assert read_outputs(run, reordered, "utf-8").samples == each([*GERMAN[::-1], None])


def test_a_run_on_the_same_lines_joins_by_their_numbers(tmp_path):
    run = stored_run(tmp_path / "run", SOURCES.numbered(), GERMAN)
    assert read_outputs(run, SOURCES, "utf-8").samples == each(GERMAN)


def test_an_unfinished_run_serves_another_suite_with_its_sentences(tmp_path):
    mined = Sources("", list(map(item_id, ENGLISH)), ENGLISH)
    with open_run(tmp_path / "run", RunSettings(sources="another suite"), 1) as run:
        run.append([{"id": mined.ids[1], "sample": 0, "text": "x"}])
    assert read_outputs(tmp_path / "run", mined, "utf-8").samples == each([None, "x", None])


def test_samples_of_an_unfinished_extension_are_passed_over(tmp_path):
    run = stored_run(tmp_path / "run", SOURCES, GERMAN)
    with (run / "samples.jsonl").open("a") as stream:
        stream.write('{"id": "1", "sample": 1, "text": "more"}\n{"id": "2", "sam')
    assert read_outputs(run, SOURCES, "utf-8").samples == each(GERMAN)


@pytest.mark.parametrize("first", [[CANARY], ["KANARIENVOGEL 0000"], [""], []])
def test_the_canary_is_no_item(write, tmp_path, first):
    testset, reference = write("set.txt", [CANARY, *ENGLISH]), write("ref.txt", [CANARY, *GERMAN])
    labels = write("docs.tsv", ["canary\tcanary", "news\ta", "news\ta", "talk\tb"])
    scores = write("judge.tsv", ["segment\tscore", "0\tNone", "1\t1", "2\t2", "3\t3"])
    found = hardset.evaluate(
        testset, write("a.txt", [*first, *GERMAN]), references=reference, metrics="chrf", scores=scores,
        options=EvaluateOptions(categories=labels, documents=labels),
    )  # fmt: skip
    assert [(row.category, row.score, row.items) for row in found.scores if row.metric == "chrf"] == [
        ("all", 100, 3),
        ("news", 100, 2),
        ("talk", 100, 1),
    ]
    assert [(row.id, row.score) for row in found.segments] == [("2", 1), ("3", 2), ("4", 3)]


def test_a_canary_cannot_stand_in_for_a_lost_line(write, tmp_path):
    testset = write("set.txt", [CANARY, *ENGLISH])
    with pytest.raises(HardsetError, match=r"a\.txt has 3 lines, but .* with the canary has 4"):
        chrf(testset, write("a.txt", [CANARY, *GERMAN[:2]]))
    run = stored_run(tmp_path / "run", read_sources(testset, "utf-8"), [CANARY, *GERMAN])
    assert chrf(testset, run, references=write("ref.txt", GERMAN)) == {"all": (100, 3)}


def test_a_score_for_the_greedy_output(write):
    rows = [f"{name},{sample},{score}" for name in "123" for sample, score in (("0", 1), ("greedy", 9), ("1", 3))]
    found = hardset.evaluate(write("set.txt", ENGLISH), scores=write("judge.csv", ["id,sample,score", *rows]))
    assert {row.sample: row.score for row in found.rankings if row.sample != "random"} == {
        "mean": 2,
        "best": 3,
        "worst": 1,
        "greedy": 9,
    }


def adopted(write, name, content, pair="en-de"):
    path = write(name, content)
    return hardset.adopt(path, pair=pair, output=path.with_name("suite")).items


@pytest.mark.parametrize(
    ("rows", "sources"),
    [
        (['"Sorry, my English is bad."\ta', "It rains.\ta"], ['"Sorry, my English is bad."', "It rains."]),
        (['"Sorry."\ta', '"No," he said.\ta'], ['"Sorry."', '"No," he said.']),
        (['"""Sorry."""\ta', "It rains.\ta"], ['"Sorry."', "It rains."]),
        (['"Yes, a."\ta', '"Yes, b."\ta', '"Yes, c."\ta', "No.\ta"], ["Yes, a.", "Yes, b.", "Yes, c.", "No."]),
    ],
)
def test_quotes_in_a_tsv_stay_unless_a_program_added_them(write, rows, sources):
    assert [item.source for item in adopted(write, "a.tsv", ["source\tcategory", *rows])] == sources


def test_quoted_headings_show_that_every_cell_is_quoted(write):
    assert adopted(write, "a.tsv", ['"source"\t"category"', '"It rains."\t"a"'])[0].source == "It rains."


@pytest.mark.parametrize("label", ["all", "ALL"])
def test_adopt_refuses_the_category_all_in_jsonl(write, label):
    with pytest.raises(HardsetError, match="line 1: the category 'all' means every item"):
        adopted(write, "items.jsonl", jsonl(id=IDS, source=ENGLISH, category=[label] * 3))


def test_a_stored_category_all_does_not_hide_the_other_items(write):
    folder = write("suite/items.jsonl", jsonl(id=IDS, source=ENGLISH, category=["all", "News", "news"])).parent
    found = chrf(folder, write("a.txt", GERMAN), references=write("ref.txt", GERMAN))
    assert found == {"all": (100, 3), "all (label)": (100, 1), "News": (100, 2)}


def test_adopt_takes_references_and_one_spelling_of_a_category(write):
    items = adopted(write, "a.jsonl", jsonl(source=ENGLISH, category=["NEWS", "news", "news "], reference=GERMAN))
    assert [(item.category, *item.references) for item in items] == [("NEWS", text) for text in GERMAN]


def test_the_column_id_is_indonesian_only_beside_the_other_language(write, tmp_path):
    [item] = adopted(write, "a/a.tsv", ["id\tsource", "s1\tThe bridge is old."], "en-id")
    assert (item.id, item.references) == ("s1", ())
    [item] = adopted(write, "b/b.tsv", ["en\tid", "The bridge is old.\tJembatan itu sudah tua."], "en-id")
    assert item.references == ("Jembatan itu sudah tua.",)


@pytest.mark.parametrize("content", [GERMAN, jsonl(id=list(map(item_id, ENGLISH)), hypothesis=GERMAN)])
def test_import_reads_a_pipe(write, tmp_path, content):
    adopted(write, "a.tsv", ["source", *ENGLISH])
    command = [Path(sys.executable).with_name("hardset"), "import", "suite", "/dev/stdin", "-o", "out"]
    subprocess.run(command, cwd=tmp_path, input="\n".join(content).encode(), check=True, capture_output=True)
    assert [json.loads(line)["samples"] for line in (tmp_path / "out/stdin.jsonl").open()] == each(GERMAN)
