"""Pass rates and critical errors, which need no reference."""

import csv
import json
import subprocess
import sys

import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.exchange.formats import FORMATS

SIZE = 40
RIGHT, WRONG, NEW = "Der Erdarbeiter grub hier.", "Die Marine grub hier.", "Der Schipper grub hier."


def rows(**changes):
    row = {"source": "The navvy dug here.", "category": "word", "focus": "navvy"}
    return [row | {"accept": "Erdarbeiter|Bauarbeiter", "reject": "Marine"} | changes for _ in range(SIZE)]


@pytest.fixture
def suite(tmp_path):
    plain = [{"source": "It rained all day.", "category": "control"}]
    return hardset.adopt(rows() + plain, pair="en-de", output=tmp_path / "suite")


def outputs(right, wrong=None):
    wrong = SIZE - right if wrong is None else wrong
    return [RIGHT] * right + [WRONG] * wrong + [NEW] * (SIZE - right - wrong) + ["Es regnete den ganzen Tag."]


def table(path):
    with path.open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def test_the_pass_rate_runs_by_default_and_comes_first(suite, tmp_path):
    systems = {"good": outputs(36), "poor": outputs(10)}
    found = hardset.evaluate(suite, systems, references=outputs(SIZE), output=tmp_path / "out")
    assert list(found.about.metrics) == ["pass", "bleu", "chrf"]
    assert [(row.category, row.score, row.undecided, row.rank_low, row.rank_high) for row in found.scores[:4]] == [
        (category, score, 0, rank, rank) for category in ("all", "word") for score, rank in ((90, 1), (25, 2))
    ]
    stored = table(tmp_path / "out/checks.tsv")
    assert len(stored) == 2 * SIZE
    assert list(stored[36].values()) == ["good", suite.items[36].id, "0", "focus", "fail", "Marine"]
    assert hardset.load_results(tmp_path / "out").checks == found.checks


def test_the_rate_is_an_expectation_over_samples(suite):
    samples = [[RIGHT, WRONG, WRONG, ""]] * 20 + [[RIGHT]] * 21
    records = [{"samples": row, "greedy": WRONG} for row in samples]
    found = hardset.evaluate(suite, {"a": records})
    assert (found.scores[0].score, found.scores[0].n) == (62.5, 4)
    assert {row.score for row in found.rankings if row.sample == "greedy"} == {0}
    assert [row.sample for row in found.checks[:5]] == [0, 1, 2, 3, "greedy"]
    assert json.loads(next(iter(found.outputs)))["focus"] == [
        [["pass", 4, 15], ["fail", 4, 10], ["fail", 4, 10], ["fail", None, None]]
    ]


@pytest.mark.parametrize(("wrong", "significant"), [(34, True), (30, True), (4, False), (1, False)])
def test_a_pair_is_significant_only_if_no_grading_could_undo_that(suite, wrong, significant):
    found = hardset.evaluate(suite, {"new": outputs(4, wrong), "old": outputs(38)})
    new, undecided = found.scores[0], 2.5 * (36 - wrong)
    assert (new.score, new.undecided, found.comparisons[0].p_adjusted < 0.05) == (10, undecided, significant)
    assert new.low < new.score < new.score + undecided < new.high
    assert new.rank_low == 1 + significant


def test_an_ungraded_item_is_undecided_and_an_ungraded_category_has_no_rate(tmp_path):
    items = rows()[:30] + rows(accept="", reject="")[:10] + rows(accept="", reject="", category="other")[:1]
    found = hardset.evaluate(hardset.adopt(items, pair="en-de", output=tmp_path / "s"), {"a": outputs(SIZE)})
    assert [(row.category, row.score, row.undecided, row.items) for row in found.scores] == [
        ("all", 75, 25, SIZE),
        ("word", 75, 25, SIZE),
    ]


def test_checks_hold_for_their_own_language_alone(suite):
    with pytest.raises(HardsetError, match=r"No metric can run.*lacks checks.*hardset grade"):
        hardset.evaluate(suite, {"a": outputs(SIZE)}, pair="en-nl", metrics="pass")


def test_the_command_prints_what_grades_the_rest_and_loads_no_torch(suite, write, run):
    write("new one.txt", outputs(4, 4))
    shown = run("evaluate", "suite", "new one.txt").stdout
    assert "To grade what is left: hardset grade suite 'new one.txt'" in shown
    code = "import sys, hardset; hardset.evaluate('suite', 'new one.txt'); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=suite.path.parent, check=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"focus": "navy"}, "line 1: the focus 'navy' occurs 0 times"),
        ({"source": "The navvy met the navvy."}, "occurs 2 times"),
        ({"reject": "erdarbeiter"}, "line 1: .* both accepts and rejects"),
    ],
)
def test_a_bad_check_is_refused(tmp_path, changes, message):
    with pytest.raises(HardsetError, match=message):
        hardset.adopt(rows(**changes), pair="en-de", output=tmp_path / "s")


def test_a_focus_is_a_whole_word_where_that_settles_it(tmp_path):
    [item] = hardset.adopt(
        rows(source="The pitcher stood on the pitch.", focus="pitch", reason="the field")[:1],
        pair="en-de",
        output=tmp_path / "s",
    )
    assert (item.focus, item.evidence["summary"]) == ((25, 30), "pitch: the field")


@pytest.mark.parametrize("form", [name for name in FORMATS if name != "xlsx"])
def test_no_export_carries_the_lists(suite, tmp_path, form):
    written = hardset.export(suite, form, tmp_path / "exported").files
    assert written
    assert not any(b"Erdarbeiter" in path.read_bytes() for path in written)


SOURCES = [f"The ferry carried {number} people across the wide river." for number in range(20, 50)]
REFERENCES = [f"Die Fähre brachte {number} Menschen über den breiten Fluss." for number in range(20, 50)]
CLUMSY = [f"Das Schiff trug {number} Leute quer durch das große Wasser." for number in range(20, 50)]
FLUENT = [f"Die Fähre brachte {number + 7} Menschen über den breiten Fluss." for number in range(20, 50)]


def test_a_fluent_release_with_wrong_numbers_fails_the_gate(write, run):
    for name, lines in (("source", SOURCES), ("ref", REFERENCES), ("old", CLUMSY), ("new", FLUENT)):
        write(f"{name}.txt", lines)
    gate = "evaluate source.txt old.txt new.txt --reference ref.txt --baseline old --fail-if-worse".split()
    assert run(*gate).returncode == run(*gate, "--metrics", "chrf").returncode == 3
    assert run(*gate, "--no-critical").returncode == 0


def test_critical_errors_on_any_test_set():
    mixed = ["", SOURCES[1], FLUENT[2], *REFERENCES[3:]]
    found = hardset.evaluate(SOURCES, {"a": mixed, "b": REFERENCES}, pair="en-de", metrics="critical")
    assert [(row.score, row.rank) for row in found.scores] == [(10, 2), (0, 1)]
    failed = {(row.id, row.check) for row in found.checks if row.outcome == "fail"}
    assert {("1", "empty"), ("2", "source_copy"), ("3", "changed_numbers")} <= failed
    assert {name for name, _ in failed} == {"1", "2", "3"}
    assert {row.flag for row in found.flags} == {rule for _, rule in failed}


def test_a_run_that_was_cut_off_is_a_critical_error():
    records = [{"id": at, "sample": 0, "text": text, "flags": []} for at, text in enumerate(REFERENCES, 1)]
    records[0]["flags"], records[1]["flags"] = ["truncated"], ["quotes_removed", "wrong_language"]
    found = hardset.evaluate(SOURCES, {"a": records}, pair="en-de", metrics="critical")
    assert [(row.id, row.check) for row in found.checks if row.outcome == "fail"] == [("1", "truncated")]
    assert [row.flag for row in found.flags] == ["quotes_removed", "truncated"]


def test_a_glossary_gives_term_success():
    options = EvaluateOptions(glossary={"ferry": "Fähre", "river": "Strom|Wasser", "lake": "See"})
    found = hardset.evaluate(SOURCES, {"a": REFERENCES[:15] + [""] * 15}, pair="en-de", options=options)
    assert {row.metric: row.score for row in found.scores} == {"critical": 100, "term-success": 25}
    with pytest.raises(HardsetError, match="No source holds a term"):
        hardset.evaluate(SOURCES, {"a": REFERENCES}, pair="en-de", options=EvaluateOptions(glossary={"lake": "See"}))
