"""Pass rates and critical errors, in the formats that need no browser."""

import pytest
from lxml import html

from hardset.report.report import load_results, make_report, store_results
from hardset.report.terminal import print_evaluation
from hardset.results import CheckOutcome
from hardset.storage.tables import tsv
from tests.report.invented import CHECKED_OUTPUTS, CHECKED_SOURCES, checked_results


def markdown(results, **options):
    return make_report(results, format="markdown", **options).replace("\\", "")


def with_pass_scores(results, **changes):
    results.scores = [row._replace(**changes) if row.metric == "pass" else row for row in results.scores]
    return results


def test_the_answer_leads_with_each_categorys_pass_rate():
    results = checked_results()
    assert markdown(results).partition("\n\n- ")[2].splitlines()[:2] == [
        "good gets 100% of the rare words right, and <b>bad 50%.",
        "- good gets 50% to 100% of the idiom items right, and <b>bad 0%.",
    ]
    results.about.testset.foci = {"idiom": "idioms"}
    assert "50% to 100% of the idioms right" in markdown(results)


@pytest.mark.parametrize(("score", "words"), [(99.7, "99.7%"), (0.2, "0.2%"), (61.8, "62%")])
def test_rounding_hides_no_failure_and_no_pass(score, words):
    results = with_pass_scores(checked_results(), score=score, undecided=0)
    assert f"good and <b>bad get {words} of the rare words right." in markdown(results)


def test_the_answer_sums_up_critical_errors():
    results = checked_results()
    assert "runs from 0.0% for good to 50.0% for <b>bad, most often by the rule “changed numbers”." in markdown(results)
    results.scores = [row._replace(score=0) for row in results.scores]
    assert "\n\n- No output has a critical error.\n\n" in markdown(results, metrics="critical")


def test_metrics_come_in_order(capsys):
    text = markdown(checked_results())
    assert "| System | Pass rate (%) | chrF | Critical-error rate (%) |" in text
    assert "We report the pass rate (v:1|by:graders+reference), chrF (v:1) and the critical-error rate (v:1)." in text
    print_evaluation(checked_results())
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines if "is better)" in line] == ["pass", "chrf", "critical"]


@pytest.mark.parametrize("form", ["terminal", "markdown", "latex", "html", "notebook"])
def test_every_format_has_the_bounds_the_remedy_and_the_rules(form, tmp_path, capsys):
    results = checked_results()
    store_results(results, tmp_path / "results", overwrite=False)
    if form == "terminal":
        print_evaluation(results)
        text = capsys.readouterr().out
    elif form == "notebook":
        text = html.fromstring(load_results(tmp_path / "results")._repr_html_()).text_content()
    else:
        text = make_report(tmp_path / "results", tmp_path / "report", format=form).read_text().replace("\\%", "%")
    for words in (
        "75.0 to 100.0",
        "12.5% of the checked outputs are undecided (up to 25.0%",
        "Pairs whose bounds overlap are not called significant.",
        "until they are graded (hardset grade)",
        "Critical errors by rule, on all items",
        "changed numbers",
    ):
        assert words in text


def test_the_tables_of_bounds_and_rules():
    text = markdown(checked_results(), categories=["all", "word"])
    assert "| good | **75.0 to 100.0** | 25.0 | [0.0, 100.0] | 1–2 |" in text
    assert "| System | any rule | changed numbers |\n| :-- | --: | --: |\n| good | 0.0% | 0.0% |\n" in text
    assert "| <b>bad | 50.0% | 50.0% |" in text
    assert "| System | any rule |\n" in text  # on word items
    assert "| good | cut_by_x |" in text
    assert "changed_numbers" not in text


def test_decided_rates_speak_of_no_bounds():
    text = markdown(with_pass_scores(checked_results(), undecided=0))
    assert "| good | **75.0** | [0.0, 100.0] |" in text
    assert not [word for word in ("undecided", "bound", "hardset grade") if word in text.lower()]


def test_the_method_explains_the_rates_and_who_decided():
    method = markdown(checked_results()).partition("## Method")[2]
    assert "The pass rate is the share of" in method
    assert "The critical-error rate is the share of" in method
    assert "The checks were decided by graders and the references." in method


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_printed_formats_hold_no_texts(form):
    text = make_report(checked_results(), format=form)
    forms = [form for system in CHECKED_OUTPUTS.values() for own in system.values() for _, form, _ in own if form]
    assert not [part for part in forms + [focus for _, focus in CHECKED_SOURCES.values()] if part in text]


def test_checks_and_bounds_are_stored_whole(tmp_path):
    results = checked_results()
    results.checks = [
        CheckOutcome("=good", "007", 0, "focus", "pass", 'a "whet", stone'),
        CheckOutcome("=good", "007", "greedy", "changed_numbers", "fail", "-3"),
        CheckOutcome("通义", "8", 1, "focus", "undecided", ""),
    ]
    store_results(results, tmp_path / "results", overwrite=False)
    loaded = load_results(tmp_path / "results")
    assert (loaded.checks, loaded.scores) == (results.checks, results.scores)
    assert (tmp_path / "results/checks.tsv").read_bytes() == tsv(CheckOutcome._fields, results.checks)
    (tmp_path / "results/checks.tsv").write_text("not a table")
    assert "75.0 to 100.0" in markdown(tmp_path / "results")  # a report does not read it
