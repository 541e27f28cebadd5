import json
import shlex

import pytest

import hardset
from hardset import HardsetError
from hardset.cli.main import hardset as commands
from hardset.grading.questions import open_encoder
from hardset.storage.writing import json_line
from tests.grading.small_suite import SYSTEMS, VERDICTS, exported, filled, make_suite, outcomes, read_tsv, write_tsv
from tests.systems.own_classes import Shouting


def say(grading, reviewer=None, **verdicts):
    ids = {"Erdarbeiter": "navvy", "Matrose": "navvy", "Teer": "pitch", "Platz": "pitch"}
    rows = [{"id": ids[text], "rendering": text, "verdict": verdict} for text, verdict in verdicts.items()]
    return grading.import_verdicts(rows, reviewer=reviewer)


def test_verdicts_become_the_checks_of_the_next_version(small, grading, tmp_path, caplog):
    caplog.set_level("INFO")
    grading.import_verdicts(filled(grading, tmp_path, VERDICTS | {"Es saß etwas da.": "wrong"}), reviewer="Ana")
    graded = grading.finish()
    assert (graded.path.name, outcomes(graded)) == ("v2", "pff fuf ppf")
    assert graded.items[0].checks["de"].decided_by == {"Erdarbeiter": "ana", "Matrose": "ana"}
    assert graded.items[1].checks["de"].reject == ("Wasserhahn",)
    assert "Outputs that remain undecided: 1 of 9." in caplog.text
    assert "They decide 8 of the 9 outputs" in (graded.path / "README.md").read_text()
    assert "ana" not in json.dumps(graded.manifest.changes[-1].as_json())
    assert grading.finish().path == hardset.grade(graded, SYSTEMS).finish().path == graded.path


def test_a_new_system_is_asked_only_about_what_is_new(grading, tmp_path):
    grading.import_verdicts(filled(grading, tmp_path))
    new = {"new": ["Dort grub der Matrose.", None, "Der Ton war klebrig.", ""]}
    again = hardset.grade(grading.finish(), new, decisions=tmp_path / "elsewhere")
    assert [row["rendering"] for row in exported(again, tmp_path)] == ["Ton"]
    again.import_verdicts(filled(again, tmp_path, {"Ton": "wrong"}))
    assert again.finish().items[2].checks["de"].reject == ("Platz", "Ton")


def test_references_and_glossary_terms_are_accepted_until_someone_overrules_them(tmp_path, stand_in_locator):
    suite = make_suite(tmp_path / "v1", navvy="Der Erdarbeiter hob einen Graben aus.", terrapin="Es saß etwas da.")
    grading = hardset.grade(suite, SYSTEMS, glossary={"pitch": ["Pech", "Platz"], "sticky": "Teer"})
    rows = exported(grading, tmp_path)
    prefilled = {row["rendering"]: (row["verdict"], row["decided_by"]) for row in rows if row["verdict"]}
    assert prefilled == {"Erdarbeiter": ("right", "reference"), "Platz": ("right", "glossary")}
    assert grading.import_verdicts(rows, reviewer="ana") == {"ana": 0}
    first = grading.finish()
    assert hardset.grade(first, SYSTEMS).import_verdicts(rows, reviewer="ana") == {"ana": 0}
    assert outcomes(first) == "puu uup"
    assert first.items[2].checks["de"].decided_by == {"Pech": "glossary", "Platz": "glossary"}

    say(grading, "ana", Platz="wrong", Erdarbeiter="unsure")
    assert grading.import_verdicts(rows, reviewer="ana") == {"ana": 0}  # the old export takes nothing back
    assert outcomes(grading.finish()) == "uuu uuf"
    elsewhere = hardset.grade(suite, SYSTEMS, glossary={"pitch": "Platz"}, decisions=tmp_path / "other")
    assert elsewhere.finish().items[2].checks["de"].reject == ("Platz",)


def test_the_majority_decides_and_a_tie_is_a_dispute(grading, tmp_path):
    say(grading, "ana", Erdarbeiter="right", Matrose="wrong", Teer="right", Platz="wrong")
    assert not any(row["verdict"] for row in exported(grading, tmp_path, reviewer="bo"))
    say(grading, "bo", Erdarbeiter="right", Matrose="wrong", Teer="wrong", Platz="unsure")
    status = grading.status()
    assert status.disputes() == ["Disputed pitch (ana: right, bo: wrong): Teer"]
    assert [(found.shared, found.agreed, round(found.kappa, 2)) for found in status.agreements] == [(3, 2, 0.4)]
    assert outcomes(grading.finish()) == "pff uuf"
    say(grading, "cy", Teer="right")
    assert not grading.status().disputed
    assert grading.finish().items[2].checks["de"].decided_by == {"Platz": "ana", "Teer": "ana, cy"}


def test_checks_references_and_reviews_survive_each_other(small, grading):
    hardset.import_references(small, {"ana": {"plain": "Hier ist nichts schwer."}})
    say(grading, Matrose="wrong")
    assert grading.finish().items[3].references == ("Hier ist nichts schwer.",)
    referenced = hardset.import_references(small, {"ana": {"pitch": "Das Pech war sehr klebrig."}}).suite
    hardset.record_review(small, {"plain": "fragment"})
    reviewed = hardset.finish_review(small)
    assert (reviewed.path.name, len(reviewed)) == ("v5", 3)
    assert outcomes(referenced) == outcomes(reviewed) == "uff"


def test_each_target_language_has_its_own_checks(tmp_path, stand_in_locator):
    suite = make_suite(tmp_path / "v1", navvy="Der Erdarbeiter hob einen Graben aus.")
    hardset.grade(suite, SYSTEMS).finish()
    swiss = hardset.grade(suite, SYSTEMS, pair="en-gsw", categories="word")
    assert [row["verdict"] for row in exported(swiss, tmp_path)] == [""] * 5
    say(swiss, Matrose="right")
    graded, notes = swiss.finish_with_notes()
    assert (outcomes(graded), outcomes(graded, language="gsw")) == ("puu", "upp")
    assert graded.items[0].references
    assert "--pair en-gsw" in notes[-1]
    assert not hardset.grade(suite, SYSTEMS).status().reviewers


def test_a_run_names_the_target_language(small, tmp_path):
    dutch, german = (
        hardset.translate(small, backend=Shouting, pair=pair, output=tmp_path / pair) for pair in ("en-nl", "en-de")
    )
    assert hardset.grade(small, dutch).status().folder.name == "en-nl"
    with pytest.raises(HardsetError, match="is a run for en-de, not en-nl"):
        hardset.grade(small, [dutch, german])


def test_the_command_takes_every_form_of_system_and_prints_one_that_runs(small, write, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("my systems/alpha.txt", SYSTEMS["alpha-mt"])
    write("beta.txt", SYSTEMS["beta-mt"])
    samples = [{"id": "navvy", "sample": n, "text": "Der Matrose hob aus."} for n in range(3)]
    write("run/samples.jsonl", list(map(json_line, samples)))
    start = ["grade", "small/v1", "my systems", "b=beta.txt", "run"]
    commands.main([*start, "--export", "rows.tsv"], standalone_mode=False)
    rows = read_tsv(tmp_path / "rows.tsv")
    assert [(row["rendering"], row["count"]) for row in rows[:2]] == [("Erdarbeiter", "1"), ("Matrose", "4")]
    write_tsv(tmp_path / "rows.tsv", [row | {"verdict": VERDICTS.get(row["rendering"], "")} for row in rows])
    commands.main([*start, "--import", "rows.tsv", "--finish", "-o", "graded"], standalone_mode=False)
    printed = capsys.readouterr().out.splitlines()[-1].partition("hardset ")[2]
    assert printed == "evaluate graded 'my systems' b=beta.txt run --missing intersect -o results"
    commands.main(shlex.split(printed.replace("*", "alpha.txt")), standalone_mode=False)
    assert {row["outcome"] for row in read_tsv(tmp_path / "results/checks.tsv") if row["check"] == "focus"} == {
        "pass",
        "fail",
    }


def test_mistakes_are_named(small, grading, tmp_path):
    plain = hardset.adopt(["Nothing is hard here."], pair="en-de", output=tmp_path / "plain")
    for mistake, message in [
        (lambda: hardset.grade(plain, {"a": ["Nichts."]}), "no item has a focus"),
        (lambda: hardset.grade(small, SYSTEMS, categories=["control"]), "Name any of: entropy, word"),
        (lambda: hardset.grade(small, {"a": ["工人挖了一条沟。"] * 4}), "not written in German"),
        (lambda: hardset.grade(small, SYSTEMS, pair="fr-de"), "is a suite for en-de"),
        (lambda: hardset.grade(small, SYSTEMS, decisions=small.path / "in"), "inside the suite"),
        (lambda: hardset.grade(small, []), "nothing to grade"),
        (lambda: hardset.grade(small, 3), "is no file"),
        (lambda: hardset.grade(3, SYSTEMS), "type int"),
        (lambda: grading.export(tmp_path / "rows.pdf"), "ends in .tsv or .xlsx"),
        (lambda: grading.import_verdicts(3), "type int"),
        (lambda: grading.server(port=70_000), "port cannot be"),
        (grading.finish, "holds no verdict"),
    ]:
        with pytest.raises(HardsetError, match=message):
            mistake()


def test_a_missing_extra_is_named_before_anything_is_read(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda module: None)
    with pytest.raises(HardsetError, match=r"pip install '\.\[neural\]'"):
        hardset.grade("no-such-suite", "no-such-file")


@pytest.mark.slow
def test_the_real_encoder_from_export_to_pass_rates(hub, run, write, tmp_path):
    table = ["source\tfocus", "The old sailor kept a terrapin in his cabin.\tterrapin"]
    hardset.adopt(write("table.tsv", table), pair="en-de", output=tmp_path / "suite")
    write("systems/a.txt", ["Der alte Seemann hielt eine Schildkröte in seiner Kabine."])
    write("systems/b.txt", ["In seiner Kajüte hielt der alte Matrose eine Schildkröte."])
    write("systems/c.txt", ["Der alte Seemann hielt eine Terrasse in seiner Kabine."])
    assert not run("grade", "suite", "systems", "--export", "rows.tsv").returncode
    rows = read_tsv(tmp_path / "rows.tsv")
    assert {"Schildkröte", "Terrasse"} <= {row["rendering"] for row in rows}
    # The grader also corrects any span that the encoder misplaced.
    right, wrong = {"rendering": "Schildkröte", "verdict": "right"}, {"verdict": "wrong"}
    write_tsv(tmp_path / "rows.tsv", [row | (right if "Schildkröte" in row["example"] else wrong) for row in rows])
    assert "undecided: 0 of 3" in run("grade", "suite", "systems", "--import", "rows.tsv", "--finish").stdout
    assert not run("evaluate", "suite-v2", *(f"systems/{name}.txt" for name in "abc"), "-o", "results").returncode
    checks = [row for row in read_tsv(tmp_path / "results/checks.tsv") if row["check"] == "focus"]
    assert [row["outcome"] for row in checks] == ["pass", "pass", "fail"]


@pytest.mark.slow
def test_another_encoder_is_read_at_two_thirds_of_its_depth(write):
    assert (
        open_encoder(str(write("deep/config.json", '{"model_type": "bert", "num_hidden_layers": 24}').parent)).layer
        == 16
    )
    for config, message in [('{"model_type": "t5"}', "has a decoder"), ("{}", "not an encoder")]:
        with pytest.raises(HardsetError, match=message):
            open_encoder(str(write("other/config.json", config).parent))
