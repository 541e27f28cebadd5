import csv
import gzip
from collections import Counter

import openpyxl
import pandas
import pytest

import hardset
from hardset import HardsetError
from hardset.grading.renderings import _grouped
from hardset.records import Item
from hardset.text.languages import get_language
from tests.grading.small_suite import SYSTEMS, VERDICTS, exported, filled, make_suite, outcomes, read_tsv, write_tsv

AWKWARD = ['"Nein", rief der Teer.', '"Offen', '"Zu"', "Zu", "=1+1", "- Nein", "'s ist \\ so", 'Der -5"-Teer, "roh"']
BROKEN = ["Zwei\tZellen", "Zwei\nZeilen\u2028hier", '=HYPERLINK("x")', " Mit Rand "]
JOURNAL = "".join(
    '{"format_version":1,"pair":"en-de","reviewer":"ana","time":"2027-01-02T08:00:00+00:00",' + rest + "}\n"
    for rest in (
        '"verdict":"right","source":"The navvy dug a trench.","focus":"navvy","rendering":"Matrose"',
        '"verdict":"wrong","source":"The navvy dug a trench.","focus":"navvy","rendering":"Matrose"',
        '"verdict":"right","source":"The pitch was sticky.","focus":"pitch","rendering":"Platz"',
        '"verdict":"undo","source":"The pitch was sticky.","focus":"pitch","rendering":"Platz"',
    )
)


def read_plainly(path):
    header, *lines = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, cells, strict=True)) for cells in lines]


def write_plainly(path, rows):
    path.write_text("".join("\t".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)]))


WRITERS = [
    write_plainly,
    write_tsv,
    lambda path, rows: write_tsv(path, rows, quoting=csv.QUOTE_ALL),
    lambda path, rows: write_tsv(path, rows, quoting=csv.QUOTE_NONE, escapechar="\\"),
]


def edited(rows, rendering, /, **cells):
    return [row | cells if row["rendering"] == rendering else row for row in rows]


@pytest.fixture
def awkward(tmp_path, stand_in_locator):
    suite = make_suite(tmp_path / "v1", [("-pitch", '"A -pitch, he said', "word")])
    systems = {str(at): [text] for at, text in enumerate(AWKWARD + BROKEN)}
    return hardset.grade(suite, systems), systems


def test_the_export_has_each_rendering_once_and_names_no_system(grading, tmp_path):
    rows = exported(grading, tmp_path)
    assert len(rows) == 7
    assert [rows[1][column] for column in ("id", "rendering", "count", "example", "verdict", "source")] == [
        *("navvy", "Matrose", "2", "Der Matrose grub.", "", "The navvy dug a trench.")
    ]
    assert "-mt" not in (tmp_path / "export.tsv").read_text()


def test_examples_are_verbatim_unless_a_spreadsheet_would_run_them(awkward, tmp_path):
    examples = [row["example"] for row in exported(awkward[0], tmp_path)]
    assert examples == [*AWKWARD, "Zwei Zellen", "Zwei Zeilen hier", '\'=HYPERLINK("x")', " Mit Rand "]


@pytest.mark.parametrize("read", [read_plainly, read_tsv])
@pytest.mark.parametrize("write", WRITERS)
def test_either_quoting_habit_comes_back(awkward, tmp_path, read, write):
    grading, systems = awkward
    grading.export(path := tmp_path / "rows.tsv")
    write(path, [row | {"verdict": ("right", "wrong")[at % 2]} for at, row in enumerate(read(path))][::-1])
    grading.import_verdicts(path)
    assert outcomes(grading.finish(), systems) == "pf" * 6


def test_a_workbook_keeps_text_as_text_and_takes_added_rows(awkward, tmp_path):
    grading, systems = awkward
    grading.export(path := tmp_path / "rows.xlsx", reviewer="bo")
    sheet = (book := openpyxl.load_workbook(path)).active
    assert (sheet["E6"].value, sheet["E6"].data_type, sheet.max_row) == ("=1+1", "s", 13)
    assert not any(sheet.column_dimensions[column].protection.locked for column in "ACF")
    for at in range(12):
        sheet.cell(at + 2, 6).value = ("Right", "ｗｒｏｎｇ ")[at % 2]
    sheet.append(["-pitch", None, "Pech", None, None, "right"])
    book.save(path)
    assert grading.import_verdicts(path) == {"bo": 13}
    graded = grading.finish()
    assert outcomes(graded, systems | {"new": ["Das Pech."]}) == "pf" * 6 + "p"
    with pytest.raises(HardsetError, match="a workbook for en-de"):
        hardset.grade(graded, systems, pair="en-nl").import_verdicts(path)


def test_spans_are_corrected_and_forms_added(grading, tmp_path):
    rows = edited(filled(grading, tmp_path), "kleine", rendering="Sumpfkriecher", verdict="right")
    rows += [rows[0] | {"rendering": "Kanalarbeiter"}, {"id": "pitch", "rendering": "Pech", "verdict": "right"}]
    assert grading.import_verdicts(pandas.DataFrame(rows), reviewer="ana") == {"ana": 8}
    assert grading.import_verdicts(rows, reviewer="ana") == {"ana": 0}
    again = exported(grading, tmp_path, reviewer="ana")
    assert (again[3]["rendering"], again[3]["verdict"]) == ("Sumpfkriecher", "right")
    graded = grading.finish()
    accepted = [item.checks["de"].accept for item in graded.items[:3]]
    assert accepted == [("Erdarbeiter", "Kanalarbeiter"), ("Sumpfkriecher",), ("Pech", "Teer")]
    later = hardset.grade(graded, SYSTEMS)
    assert later.import_verdicts(rows, reviewer="ana") == {"ana": 0}
    assert later.finish().path == graded.path


def test_a_correction_is_not_carried_to_a_system_that_lacks_its_words(small, grading, tmp_path):
    grading.import_verdicts(edited(exported(grading, tmp_path), "kleine", rendering="Sumpfkriecher", verdict="right"))
    systems = {"new": [None, "Da saß der kleine Hahn.", None, None]}
    assert [row["verdict"] for row in exported(hardset.grade(small, systems), tmp_path)] == [""]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"id": "nope"}, "No item 'nope'"),
        ({"id": "plain"}, "No item 'plain' with a focus"),
        ({"id": "navvy"}, "The example is no output for item navvy"),
        ({"verdict": "ok"}, "'ok' is not a verdict"),
        ({"rendering": "Pech"}, "'Pech' is not part of the example"),
        ({"rendering": "Plat"}, "'Plat' is not part of the example"),
        ({"rendering": ""}, "The rendering is empty"),
        ({"rendering": "klebrig", "verdict": ""}, "The rendering was changed or added, but has no verdict"),
        ({"rendering": "teer", "example": ""}, "This rendering has another verdict in line 7"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(grading, tmp_path, cells, message):
    path = write_tsv(tmp_path / "bad.tsv", edited(filled(grading, tmp_path), "Platz", **cells))
    with pytest.raises(HardsetError, match=f"bad.tsv, line 8: {message}"):
        grading.import_verdicts(path)
    assert not grading.status().folder.exists()


def test_a_verdict_is_replaced_only_by_one_who_saw_it(grading, tmp_path):
    stale = filled(grading, tmp_path, {"Teer": "wrong"})
    grading.import_verdicts(filled(grading, tmp_path))
    with pytest.raises(HardsetError, match=r"says 'wrong', but .* already decided 'right'"):
        grading.import_verdicts(stale)
    grading.import_verdicts(filled(grading, tmp_path, {"Platz": "right"}))
    grading.import_verdicts(stale, overwrite=True)
    assert outcomes(grading.finish()) == "pff fuu ffp"


def test_another_machines_journal_merges_once(grading, write):
    path = write("ana.jsonl.gz", gzip.compress(JOURNAL.encode()))
    assert grading.import_verdicts([path]) == {"ana": 1}
    assert grading.import_verdicts([path]) == {"ana": 0}
    assert outcomes(grading.finish()) == "uff"


def test_a_stored_journal_is_continued(grading, write, tmp_path):
    write(grading.status().folder / "ana.jsonl", JOURNAL)
    assert grading.import_verdicts(filled(grading, tmp_path, reviewer="ana"), reviewer="ana") == {
        "ana": len(VERDICTS) - 1
    }


@pytest.fixture
def formulas(tmp_path, stand_in_locator):
    systems = {"a": ["=1+1"], "b": ["- Der -5"], "c": ["Der +7°C-Teer."]}
    return hardset.grade(make_suite(tmp_path / "v1", [("=navvy", "=navvy+1", "word")]), systems), systems


def test_a_tsv_leaves_a_formula_only_in_the_example(formulas, tmp_path, caplog):
    rows = exported(formulas[0], tmp_path)
    assert {(row["id"], row["focus"], row["source"]) for row in rows} == {("'=navvy", "'=navvy", "'=navvy+1")}
    assert [(row["rendering"], row["example"]) for row in rows] == [
        *[("'=1+1", "=1+1"), ("'-5", "- Der -5"), ("'+7°C-Teer", "Der +7°C-Teer.")]
    ]
    assert "In 2 of 3 rows, the example starts like a formula" in caplog.text


def test_a_tsv_imports_after_a_spreadsheet_has_evaluated_its_examples(formulas, tmp_path):
    grading, systems = formulas
    changes = [{"example": "2", "verdict": "wrong"}, {"example": "#NAME?", "verdict": "wrong"}]
    changes.append({"rendering": "'+7°C", "verdict": "right"})
    rows = [row | change for row, change in zip(exported(grading, tmp_path), changes, strict=True)]
    with pytest.raises(hardset.HardsetError, match="The example is no output"):
        grading.import_verdicts([rows[2] | {"rendering": "'+7°C-Teer", "example": "2"}])
    grading.import_verdicts(write_tsv(tmp_path / "back.tsv", rows))
    check = (finished := grading.finish()).items[0].checks["de"]
    assert (check.accept, check.reject, outcomes(finished, systems)) == (("+7°C",), ("-5",), "ffp")


@pytest.mark.parametrize("output", ["=SUM (1)", "='file:///a.ods'#$b.A1", "=[a.xlsx]b!A1", "+b!$A$1", "-a|b", "@N(1)"])
def test_an_example_that_could_act_in_a_spreadsheet_is_guarded(tmp_path, stand_in_locator, output):
    grading = hardset.grade(make_suite(tmp_path / "v1", [("navvy", "The navvy.", "word")]), {"a": [output]})
    [row] = exported(grading, tmp_path)
    assert row["example"] == f"'{output}"
    grading.import_verdicts([row | {"verdict": "wrong"}])
    assert outcomes(grading.finish(), {"a": [output]}) == "f"


def test_the_example_is_no_formula_if_another_output_will_do():
    spans = {"- Der Teer.": (6, 10), "Der Teer.": (4, 8)}
    counts = Counter({"- Der Teer.": 5, "Der Teer.": 1})
    [rendering] = _grouped(Item("1", "The pitch.", "word"), counts, spans, get_language("de"))
    assert (rendering.example, rendering.span) == ("Der Teer.", (4, 8))


@pytest.mark.parametrize("name", ["again.tsv", "again.xlsx"])
def test_comments_stay_text_through_tables_and_journals(grading, tmp_path, name):
    rows = exported(grading, tmp_path)
    rows[0]["comment"], rows[1]["comment"] = "=SUM(A1)", "Ask bo"
    assert grading.import_verdicts(rows, reviewer="ana") == {"ana": 2}
    assert exported(grading, tmp_path, reviewer="ana")[0]["comment"] == "'=SUM(A1) | Ask bo"
    grading.export(tmp_path / name, reviewer="ana")
    assert grading.import_verdicts(tmp_path / name, reviewer="ana") == {"ana": 0}
    grading.import_verdicts(grading.status().folder / "ana.jsonl", reviewer="cy")
    assert grading.status().comments == {"navvy": dict.fromkeys(("ana", "cy"), "=SUM(A1) | Ask bo")}
