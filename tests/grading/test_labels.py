"""A model's verdicts on renderings, people's over them, and the audit."""

import shutil

import pytest
from click.testing import CliRunner

import hardset
from hardset import HardsetError
from hardset.cli.main import hardset as command
from tests.grading.small_suite import SYSTEMS, VERDICTS, exported, make_suite, outcomes, write_tsv
from tests.judging.conftest import fresh_cache  # noqa: F401
from tests.judging.judges import running_judge, shown

WHOLE = "Es saß etwas da."
JUDGED = "pff fuf ppf"


def by_list(texts, *_):
    return {"verdict": VERDICTS.get(texts["rendering"], "unsure") if "rendering" in texts else "wrong"}


def judge(grading, reply=by_list, model="acme/critic"):
    with running_judge(reply) as (url, seen):
        grading.judge(model, url=url)
    return list(map(shown, seen))


def say(grading, *verdicts, reviewer="ana"):
    rows = [dict(zip(("id", "rendering", "verdict"), verdict, strict=True)) for verdict in verdicts]
    grading.import_verdicts(rows, reviewer=reviewer)


def deciders(suite, at=0):
    return suite.items[at].checks["de"].decided_by


def report_on(suite, folder):
    results = hardset.evaluate(suite, SYSTEMS)
    hardset.make_report(results, folder / "report.md", overwrite=True)
    return (folder / "report.md").read_text()


def test_an_imported_table_is_not_credited_to_people(tmp_path, stand_in_locator):
    grading = hardset.grade(make_suite(tmp_path / "v1"), SYSTEMS)
    say(grading, ("navvy", "Matrose", "wrong"), reviewer="my-script")
    graded = grading.finish()
    assert hardset.evaluate(graded, SYSTEMS).about.metrics["pass"].signature.startswith("by:graders|")
    assert "The checks were decided by graders." in report_on(graded, tmp_path)


def test_a_model_decides_each_open_rendering_under_its_name(tmp_path, stand_in_locator):
    grading = hardset.grade(make_suite(tmp_path / "v1", pitch="Der Teer war sehr klebrig."), SYSTEMS)
    asked = judge(grading)
    assert sorted(texts.get("rendering", "") for texts in asked) == [
        *("", "Erdarbeiter", "Matrose", "Platz", "Wasserhahn", "kleine")
    ]
    assert all("a rare word" in texts["reason"] and texts["focus"] in texts["source"] for texts in asked)
    assert {texts["rendering"] for texts in judge(grading)} <= {"kleine"}
    graded = grading.finish()
    assert outcomes(graded) == JUDGED
    assert deciders(graded, 2) == {"Platz": "model:acme/critic", "Teer": "reference"}
    assert [row["decided_by"] for row in exported(grading, tmp_path)][:2] == ["model:acme/critic"] * 2
    assert (grading.status().reviewers, grading.status().agreements) == ({}, [])
    report = report_on(graded, tmp_path)
    assert "5 of 6 verdicts are model-labelled, by acme/critic. They have had no audit" in report
    assert "decided by a language model and the references" in report
    assert "model-labelled" in (graded.path / "README.md").read_text()
    hardset.make_report(graded, tmp_path / "suite.html")
    assert "model-labelled" in (tmp_path / "suite.html").read_text()


def test_an_unreadable_verdict_decides_nothing(grading):
    judge(grading, lambda texts, _: "Hard to say." if texts.get("rendering") == "Matrose" else by_list(texts))
    assert {texts["rendering"] for texts in judge(grading, lambda *_: "Still hard.")} <= {"Matrose", "kleine"}
    assert outcomes(grading.finish()) == "puu fuf ppf"


@pytest.mark.parametrize("first", ["person", "model", "finished"])
def test_a_person_overrides_the_model(first, grading, small, tmp_path):
    if first != "person":
        judge(grading)
    if first == "finished":  # and the journal stayed on another machine
        grading = hardset.grade(grading.finish(), SYSTEMS, decisions=tmp_path / "elsewhere")
    verdicts = {"Matrose": "right", WHOLE: "right", "Platz": "unsure"}
    rows = [row | {"verdict": verdicts.get(row["rendering"], row["verdict"])} for row in exported(grading, tmp_path)]
    grading.import_verdicts(rows, reviewer="ana")
    assert not {texts.get("rendering") for texts in judge(grading, model="later")} & {"Matrose", None, "Platz"}
    graded = grading.finish()
    assert outcomes(graded) == "ppp fup ppu"
    assert deciders(graded) == {"Erdarbeiter": "model:later", "Matrose": "ana"}


def test_a_model_leaves_alone_what_a_newer_version_has_from_a_person(grading, small, tmp_path):
    say(grading, ("navvy", "Matrose", "right"), ("terrapin", WHOLE, "right"))
    grading.finish()
    older = hardset.grade(small, SYSTEMS, decisions=tmp_path / "elsewhere")
    judge(older)
    assert outcomes(older.finish()) == "ppp fup ppf"


def test_a_corrected_span_withdraws_the_models_form(grading, tmp_path):
    judge(grading, lambda *_: {"verdict": "right"})
    later = hardset.grade(grading.finish(), SYSTEMS)
    [row] = [row for row in exported(later, tmp_path) if row["rendering"] == "kleine"]
    later.import_verdicts([row | {"rendering": "Sumpfkriecher", "verdict": "wrong"}], reviewer="ana")
    check = later.finish().items[1].checks["de"]
    assert (check.accept, check.reject) == (("Wasserhahn",), ("Sumpfkriecher",))


def test_finishing_again_writes_nothing(grading):
    judge(grading)
    graded = grading.finish()
    assert hardset.grade(graded, SYSTEMS).finish().path == graded.path


def test_an_untouched_export_and_a_models_journal_are_no_persons_verdicts(grading, tmp_path):
    judge(grading)
    assert grading.import_verdicts(exported(grading, tmp_path), reviewer="ana") == {"ana": 0}
    with pytest.raises(HardsetError, match="a model's verdicts"):
        grading.import_verdicts(grading.status().folder / "models/judge.jsonl")


def test_corrections_alone_are_no_audit(grading, tmp_path):
    judge(grading)
    grading.import_verdicts([exported(grading, tmp_path)[0] | {"verdict": "wrong"}], reviewer="ana")
    assert [labels.audited for labels in grading.status().models] == [0]


def test_the_audit_is_a_blind_sample_of_fifty_that_outlasts_its_journals(tmp_path, stand_in_locator):
    suite = make_suite(tmp_path / "v1", [(f"w{at}", f"The w{at} is here.", "word") for at in range(40)])
    systems = {name: [f"Der {name}{at} ist schon hier." for at in range(40)] for name in ("Hund", "Kater")}
    grading = hardset.grade(suite, systems)
    with pytest.raises(HardsetError, match="no model's verdict"):
        grading.export(tmp_path / "audit.tsv", audit=True)
    judge(grading, lambda *_: {"verdict": "right"})
    rows = exported(grading, tmp_path, audit=True)
    assert len(rows) == 50
    assert {row[column] for row in rows for column in ("verdict", "prefilled", "decided_by")} == {""}

    later = hardset.grade(grading.finish(), systems)
    assert exported(later, tmp_path, audit=True) == rows
    filled = [row | {"verdict": "wrong" if at < 5 else "right"} for at, row in enumerate(rows)]
    later.import_verdicts(write_tsv(tmp_path / "audit.tsv", filled), reviewer="ana")
    outside = next(row for row in exported(later, tmp_path, reviewer="ana") if row["decided_by"] != "ana")
    later.import_verdicts([outside | {"verdict": "wrong"}], reviewer="ana")
    audited = later.finish()
    shutil.rmtree(tmp_path / "gradings")
    last = hardset.grade(audited, systems)
    sentence = "In an audit of a random sample, graders agreed with 45 of 50 (an agreement of 90%)."
    assert sentence in last.status().summary()[-1]
    hardset.evaluate(audited, systems, output=tmp_path / "results")
    hardset.make_report(tmp_path / "results", tmp_path / "report.md")
    assert f"29 of 80 verdicts are model-labelled, by acme/critic. {sentence}" in (tmp_path / "report.md").read_text()


def test_a_judge_that_is_also_a_system_is_pointed_out(grading, caplog):
    judge(grading, model="Beta_MT")
    assert "The judge Beta_MT is also the system beta-mt" in caplog.text
    assert any("is also the system beta-mt" in note for note in hardset.evaluate(grading.finish(), SYSTEMS).about.notes)


def test_the_command_judges_and_finishes(small, write, tmp_path):
    arguments = ["grade", str(small.path), *(str(write(f"{name}.txt", texts)) for name, texts in SYSTEMS.items())]
    assert "go with --judge" in CliRunner().invoke(command, [*arguments, "--judge-url", "nowhere"]).output
    with running_judge(by_list) as (url, _):
        judged = CliRunner().invoke(command, [*arguments, "--judge", "critic", "--judge-url", url])
    assert "New verdicts by the judge: 6." in judged.output
    CliRunner().invoke(command, [*arguments, "--finish", "-o", str(tmp_path / "graded")])
    assert outcomes(hardset.load_suite(tmp_path / "graded")) == JUDGED


def test_a_journal_without_the_fields_of_models_is_a_persons(grading, write):
    line = (
        '{"format_version":1,"pair":"en-de","reviewer":"ana","time":"2026-12-01T10:00:00+00:00","verdict":"right",'
        '"source":"The navvy dug a trench.","focus":"navvy","rendering":"Matrose"}'
    )
    write("small/gradings/en-de/ana.jsonl", [line])
    judge(grading)
    assert deciders(grading.finish())["Matrose"] == "ana"
