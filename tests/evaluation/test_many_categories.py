from statistics import median

import numpy as np
import pytest

import hardset
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.significance import small_category_notes
from hardset.report.terminal import print_evaluation
from hardset.report.view import View
from hardset.results import Category


def evaluated(systems, categories):
    generator, words = np.random.default_rng(1), "Der alte Hund schläft heute nicht unter dem großen Baum".split()
    sources = [f"The old dog does not sleep under tree number {number}." for number in range(2 * categories)]
    outputs = {f"s{number}": [" ".join(generator.permutation(words)[:7]) for _ in sources] for number in range(systems)}
    options = EvaluateOptions(categories=[f"kind{number // 2}" for number in range(len(sources))])
    references = [" ".join(words)] * len(sources)
    return hardset.evaluate(sources, outputs, pair="en-de", references=references, metrics="chrf", options=options)


@pytest.mark.parametrize("categories", [2, 6, 7])
def test_a_lead_elsewhere_is_the_median_of_the_other_categories(categories):
    for leads in View(evaluated(4, categories)).leads("chrf").values():
        for name, lead in leads.items():
            assert lead.elsewhere == pytest.approx(median(leads[other].here for other in leads if other != name))


def test_the_terminal_shows_many_categories_in_parts_and_names_few_in_a_note(capsys):
    print_evaluation(evaluated(2, 45))
    printed = capsys.readouterr().out
    headings = [line for line in printed.splitlines() if line.startswith("system  ")]
    assert [line.count("kind") for line in headings] == [19, 20, 6]
    assert "kind7 (2 items, 2 independent) and 37 more." in printed


def test_the_method_says_where_small_p_values_come_from():
    page = hardset.make_report(evaluated(16, 2), format="markdown")
    assert "9,187 swaps at most, with small p-values by importance sampling, seed 1" in page


def test_a_category_that_a_page_would_leave_out_can_be_asked_for(monkeypatch):
    monkeypatch.setattr("hardset.report.view.MAX_MATRIX_CELLS", 0)
    assert "on kind11 items" in hardset.make_report(evaluated(2, 12), format="markdown", categories="kind11")


def test_a_note_on_small_categories_names_its_metrics_unless_it_holds_for_all():
    sizes = [("pass", "word", 12), ("pass", "tiny", 3), ("chrf", "word", 90), ("chrf", "tiny", 3)]
    rows = [Category(metric, name, items, items, "randomisation", 0, 0, 0, 0) for metric, name, items in sizes]
    assert small_category_notes(rows, 2) == [
        "Too small to test with much power by pass: word (12 items, 12 independent).",
        "Too small to test with much power: tiny (3 items, 3 independent).",
    ]
