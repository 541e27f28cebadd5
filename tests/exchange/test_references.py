import json
import subprocess
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest

import hardset
from hardset import HardsetError
from hardset.exchange.evaluation_set import load_evaluation_set
from hardset.exchange.import_outputs import ImportOptions
from hardset.exchange.import_references import import_references
from hardset.exchange.runs import RunSettings, open_run
from tests.conftest import program
from tests.exchange import parties
from tests.exchange.parties import SOURCES, TARGETS, exported, fill_workbook, references

ONE_EACH = [[target] for target in TARGETS]


def workbook(suite, targets=TARGETS, change=None, name="a.xlsx"):
    return fill_workbook(exported(suite, "xlsx", name), targets, change)


def setting(**cells):
    def change(sheet):
        for place, value in cells.items():
            sheet[place] = value

    return change


def test_the_workbook(suite):
    path = exported(suite, "xlsx", "a.xlsx")
    exported(suite, "xlsx", "a.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book.active
    assert [cell.value for cell in sheet[1]] == ["id", "source", "context", "target", "comment"]
    assert sheet.protection.sheet
    assert [cell.protection.locked for cell in sheet[3]] == [True, True, True, False, False]
    assert (sheet["B3"].value, sheet["B3"].data_type, sheet["D3"].number_format) == (SOURCES[1], "s", "@")
    assert "from scratch" in book["brief"]["A2"].value
    assert dict(book["about"].values) == {
        "format_version": "1",
        "suite": "trial",
        "source_language": "en",
        "target_language": "zh",
    }


MACRO = """Sub Translate
  book = StarDesktop.loadComponentFromURL(ConvertToURL("{given}"), "_blank", 0, Array(Setting("Hidden", True)))
  sheet = book.Sheets(0)
  Dim key As New com.sun.star.table.TableSortField
  key.Field = 1
  key.IsAscending = False
  sheet.getCellRangeByName("A1:E7").sort(Array(Setting("SortFields", Array(key)), Setting("ContainsHeader", True)))
  For row = 1 To 6
    Select Case sheet.getCellByPosition(0, row).String
{cases}
    End Select
    sheet.getCellByPosition(3, row).String = target
  Next
  book.storeToURL(ConvertToURL("{saved}"), Array(Setting("FilterName", "Calc MS Excel 2007 XML")))
  book.storeToURL(ConvertToURL("{saved}.csv"), _
    Array(Setting("FilterName", "Text - txt - csv (StarCalc)"), Setting("FilterOptions", "59,34,76")))
  book.close(True)
End Sub

Function Setting(name, value)
  Dim one As New com.sun.star.beans.PropertyValue
  one.Name = name
  one.Value = value
  Setting = one
End Function"""


@pytest.mark.slow
def test_sorted_filled_in_and_saved_by_libreoffice(suite, write, tmp_path):
    """The sheet stays protected throughout."""
    office = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=200)
    ids = [item.id for item in hardset.load_suite(suite).items]
    cases = "\n".join(f'Case "{name}"\ntarget = "{text}"' for name, text in zip(ids, TARGETS, strict=True))
    saved = tmp_path / "saved.xlsx"
    macro = escape(MACRO.format(given=exported(suite, "xlsx", "a.xlsx"), saved=saved, cases=cases))
    write(
        "profile/user/basic/Standard/Module1.xba",
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{macro}</script:module>',
    )
    subprocess.run([*office, "macro:///Standard.Module1.Translate"], check=True, timeout=200)
    sheet = openpyxl.load_workbook(saved).active
    assert sheet.protection.sheet
    assert ids != [cell.value for cell in sheet["A"][1:]]
    for path in (saved, tmp_path / "saved.xlsx.csv"):
        done = import_references(suite, path)
        assert (references(done.suite.path), done.flags) == (ONE_EACH, [])


def test_deliveries_add_up_to_versions(suite, write):
    part = import_references(suite, workbook(suite, TARGETS[:2]))
    assert (part.suite.path.name, part.added, [raised.place for raised in part.flags]) == (
        "v2",
        2,
        [f"row {n}" for n in range(4, 8)],
    )
    rest = fill_workbook(exported(part.suite.path, "xlsx", "rest.xlsx", pending=True), TARGETS[2:])
    other = write("other.txt", ["word-0\t天亮之前，那只鹭走过12个水塘。"])
    whole = import_references(part.suite.path, [rest, other]).suite
    assert references(whole.path) == [[TARGETS[0], "天亮之前，那只鹭走过12个水塘。"], *ONE_EACH[1:]]
    assert hardset.verify(whole.path).manifest["parent"]["content_hash"] == part.suite.manifest["content_hash"]
    assert "6 of the 6 items have reference" in (whole.path / "README.md").read_text()
    again = import_references(whole.path, rest)
    assert (again.suite.path, again.written, references(suite)) == (whole.path, False, [[]] * 6)
    assert hardset.diff(suite, whole.path).referenced == 6


def test_a_correction_is_noticed_and_can_replace(suite, write):
    second = import_references(suite, workbook(suite)).suite.path
    correction = write("b.tsv", ["id\ttarget", f"grammar-4\t{TARGETS[4][:-1]}啊。"])
    assert [raised.flag for raised in import_references(second, correction).flags] == ["near_reference"]
    done = import_references(second, correction, options=ImportOptions(replace=True))
    assert references(done.suite.path)[3:5] == [[TARGETS[3]], [f"{TARGETS[4][:-1]}啊。"]]


def test_evaluate_takes_the_suites_references_and_earlier_runs(suite, write, tmp_path):
    sources = load_evaluation_set(suite, None, (), None, None, "utf-8").sources
    with open_run(tmp_path / "run", RunSettings(sources=sources.identity, pair="en-zh"), 1) as run:
        run.append({"id": name, "sample": 0, "text": text} for name, text in zip(sources.ids, TARGETS, strict=True))
    table = ["id,refA,refB", f"word-0,完全不同的十二句话。,{TARGETS[0]}", f"word-1,{TARGETS[1]},"]
    second = import_references(suite, write("a.csv", table)).suite.path
    result = hardset.evaluate(second, tmp_path / "run", metrics="chrf")
    described = result.about["metrics"]["chrf"]
    assert (result.scores[0].score, described["items"], described["signature"][:9]) == (
        pytest.approx(100),
        2,
        "nrefs:var",
    )
    assert (
        load_evaluation_set(second, None, [write("r.txt", TARGETS[::-1])], None, None, "utf-8").references
        == ONE_EACH[::-1]
    )
    assert not any(load_evaluation_set(second, "en-de", (), None, None, "utf-8").references)
    assert load_evaluation_set(second, None, (), None, None, "utf-8").sources.identity == sources.identity


def test_flags(suite, write):
    targets = [TARGETS[0].replace("12", "21"), TARGETS[1], "", "Sie schrieb das auf den Deckel.", *TARGETS[4:]]
    path = workbook(suite, targets, setting(B3="The clerk began so.", E7="Which day?"))
    system = write("mt.txt", ["无关的话。"] * 4 + [TARGETS[4].replace("。", "！"), TARGETS[5]])
    done = import_references(suite, path, options=ImportOptions(systems=[system]))
    assert [(raised.flag, raised.place) for raised in done.flags] == [
        ("changed_numbers", "row 2"), ("edited_source", "row 3"), ("blank", "row 4"), ("wrong_language", "row 5"),
        ("near_copy", "row 6"), ("comment", "row 7"),
    ]  # fmt: skip
    assert (references(done.suite.path), done.held_back) == ([targets[:1], [], [], [], *ONE_EACH[4:]], 2)
    assert import_references(suite, path, options=ImportOptions(keep_flagged=True)).added == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (setting(A4="word-0"), "row 4: the id 'word-0' is also in row 2"),
        (setting(A4="nobody"), "row 4: the suite has no item with the id 'nobody'"),
        (setting(D9="多余的话。"), "row 9: has neither"),
        (setting(B2=SOURCES[4], B6=SOURCES[0]), "row 2: the source is not that of the id"),
        (setting(**{f"B{row}": f"Other {row}." for row in range(2, 8)}), "row 2: has another source"),
        (setting(D3="#NAME?"), "row 3: the spreadsheet made the target a formula"),
        (setting(D1="done"), "no sheet has a header row with target"),
        (setting(**{f"D{row}": None for row in range(2, 8)}), "row 2: no item from here on has a translation"),
        (setting(**{f"D{row}": "Das ist nicht die richtige Sprache." for row in range(2, 8)}), "row 2: not in Chinese"),
        (lambda sheet: setting(B4="de")(sheet.parent["about"]), "row 2: in the language 'de'"),
        (lambda sheet: setting(B1="2")(sheet.parent["about"]), "workbook format 2 is newer"),
        (lambda sheet: sheet.parent.copy_worksheet(sheet), "each hold such a table"),
    ],
)
def test_a_bad_workbook_changes_nothing(suite, change, message):
    with pytest.raises(HardsetError, match=rf"a\.xlsx.*({message})"):
        import_references(suite, workbook(suite, change=change))
    assert not suite.with_name("v2").exists()


def test_damaged_and_oversized_workbooks(suite, write, monkeypatch):
    path = workbook(suite)
    for content in (path.read_bytes()[:2000], b"", b"id,target\n"):
        with pytest.raises(HardsetError, match=r"b\.xlsx: damaged"):
            import_references(suite, write("b.xlsx", content))
    monkeypatch.setattr("hardset.storage.workbooks.MAX_ROWS", 5)
    with pytest.raises(HardsetError, match="larger than 5 filled rows"):
        import_references(suite, path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/extra.xml", '<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>')
    with pytest.raises(HardsetError, match="entities"):
        import_references(suite, path)


def test_a_column_pasted_one_row_down_is_refused(tmp_path):
    rows = parties.uneven_rows(80)
    suite, targets = parties.suite_of(tmp_path, rows), [row[2] for row in rows]
    with pytest.raises(HardsetError, match=r"row 3\d to row 81: .* 1 line too late"):
        import_references(suite, workbook(suite, [*targets[:30], "", *targets[30:-1]]))


def test_a_csv_as_people_save_it(suite, write):
    text = "\ufeffBatch 1;;\r\n\r\nID;English;Chinese\r\n;;\r\n"
    text += f';{SOURCES[0]};"黎明前，\r\n12个"\r\nshort-2;It rained.;下雨了。'
    assert references(import_references(suite, write("A.CSV", text)).suite.path)[:3] == [
        ["黎明前， 12个"],
        [],
        ["下雨了。"],
    ]


def test_folders_called_sources_and_references_may_be_anyones(suite):
    exported(suite, "text", "sources/en-zh.txt")
    path = workbook(suite, name="references/en-zh.first.xlsx")
    assert references(import_references(suite, path).suite.path) == ONE_EACH


def test_xliff_as_tools_return_it(suite, write):
    units = """<unit id="u1"><segment><source>It </source><target order="2">了。</target></segment>
      <segment><source><pc id="1">rained.</pc></source><target order="1"><pc id="1">下雨</pc></target></segment></unit>
      <unit id="u2"><segment><source>The heron waded</source><target>苍鹭涉过</target></segment>
      <ignorable><source> </source></ignorable>
      <segment><source>through 12 shallow pools before dawn.</source></segment></unit>"""
    path = write("a.xlf", f'<xliff version="2.1" srcLang="en" trgLang="zh"><file>{units}</file></xliff>')
    assert references(import_references(suite, path).suite.path) == [[], [], ["下雨了。"], [], [], ["下雨了。"]]
    suggestion = f"<source>{SOURCES[0]}</source><alt-trans><target>机器的译文</target></alt-trans>"
    path = write("b.xlf", f'<xliff><file><body><trans-unit id="word-0">{suggestion}</trans-unit></body></file></xliff>')
    with pytest.raises(HardsetError, match="no item from here on has a translation"):
        import_references(suite, path)


def test_a_suite_stored_before_there_were_references_keeps_its_hash(suite):
    line = json.loads((suite / "items.jsonl").read_text().partition("\n")[0])
    assert (
        list(line)
        == (
            "id source category half score evidence length stratum title page_id revision_id url before after converted"
        ).split()
    )


@pytest.mark.parametrize("named", [False, True])
def test_two_deliveries_into_one_version_both_stay(suite, named):
    first, second = workbook(suite, TARGETS[:2]), workbook(suite, ["", "", *TARGETS[2:]], name="b.xlsx")
    for path, version in ((first, "v2"), (second, "v3"), (first, "v2" if named else "v3")):
        done = import_references(suite, path, suite.with_name(version) if named else None)
        assert done.suite.path.name == version
    assert references(suite.with_name("v3")) == ONE_EACH


def test_an_output_elsewhere_starts_from_the_version_that_is_named(suite, tmp_path):
    import_references(suite, workbook(suite, TARGETS[:2]))
    other = import_references(suite, workbook(suite, TARGETS[:1], name="b.xlsx"), tmp_path / "elsewhere/other")
    assert references(other.suite.path) == [ONE_EACH[0], *[[]] * 5]


@pytest.mark.parametrize("review_first", [False, True])
def test_a_review_and_a_delivery_on_one_version_both_stay(suite, review_first):
    hardset.record_review(suite, {"word-0": "fragment"}, reviewer="a")
    steps = [lambda: import_references(suite, workbook(suite)), lambda: hardset.finish_review(suite)]
    for step in steps[:: -1 if review_first else 1]:
        step()
    assert references(suite.with_name("v3")) == ONE_EACH[1:]


def test_each_flag_shows_a_few_rows_and_says_where_the_rest_are(run, write, tmp_path):
    suite = hardset.adopt([f"They built {count} houses." for count in range(100, 125)], pair="en-de", root=tmp_path)
    delivery = write("de.txt", ["Sie haben dort viele Häuser gebaut."] * 25)
    lines = run("import", suite.path, "--references", delivery).stdout.splitlines()
    assert (lines[0], len(lines)) == ("changed_numbers: 25", 13)
    manifest = suite.path.with_name("v2") / "manifest.json"
    assert lines[11] == f"  ... and 15 more, in {manifest}"
    assert len(json.loads(manifest.read_text())["changes"][-1]["flags"]) == 25
    again = run("import", suite.path, "--references", delivery).stdout
    assert "15 more, which hardset.import_references returns" in again
