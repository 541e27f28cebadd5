from dataclasses import replace

from hardset.checks.focus import FocusMatcher
from hardset.grading.checks import graded_check
from hardset.grading.renderings import Rendering
from hardset.records import Item
from hardset.text.languages import get_pair

PAIR = get_pair("en-de")
ITEM = Item("1", "She left the bank and sat on the bank.", "word", evidence={"spans": [[33, 37]]})
RIGHT, WRONG = (True, "a"), (False, "a")


def rendering(*marked):
    """Each output has its rendering in brackets, or is judged as a whole."""
    members = {
        text.replace("[", "").replace("]", ""): (text.index("["), text.index("]") - 1)
        if "[" in text
        else (0, len(text))
        for text in marked
    }
    example, span = next(iter(members.items()))
    return Rendering(example[slice(*span)], "[" not in marked[0], len(members), example, span, members)


def outcomes(check, *outputs):
    return [FocusMatcher(check, PAIR.target)(output).outcome for output in outputs]


SHORE = rendering("Sie verließ die Bank und saß am [Ufer].")
BENCH = rendering("Sie verließ die Bank und saß auf der [Bank].", "Sie ging weg und saß auf einer [Bank].")


def test_a_form_that_stands_for_another_word_does_not_decide():
    check = graded_check(ITEM, [SHORE, BENCH], {"Ufer": RIGHT, "Bank": WRONG}, PAIR)
    assert (check.accept, check.reject, check.decided_by) == (("Ufer",), ("Bank",), {"Ufer": "a", "Bank": "a"})
    assert outcomes(check, *SHORE.members, *BENCH.members) == ["pass", "fail", "fail"]
    assert outcomes(
        check,
        "Nach dem Besuch dieser Bank saß sie am Ufer.",
        "Sie verließ die Bank und saß am Flussrand.",
        "Von dieser Bank ging sie zu jener Bank.",
        "Sie verließ das Geldhaus und saß auf einer Bank.",
    ) == ["pass", "undecided", "fail", "fail"]


def test_a_whole_output_decides_only_itself_and_is_not_stored():
    omission = rendering("Sie verließ das Ufer und saß.")
    check = graded_check(ITEM, [SHORE, omission], {"Ufer": RIGHT, omission.text: WRONG}, PAIR)
    assert not check.reject and "verließ" not in repr(check)
    assert outcomes(check, omission.text, SHORE.example, "Sie mied das Ufer und saß.") == ["fail", "pass", "undecided"]


def test_what_has_no_verdict_stays_undecided():
    longer, whole = rendering("Sie saß am [falschen Ufer]."), rendering("Ufer, sagte sie.")
    check = graded_check(ITEM, [SHORE, longer, whole], {"Ufer": RIGHT}, PAIR)
    assert outcomes(check, longer.example, "Am falschen Ufer saß sie.", whole.text) == ["undecided"] * 3
    later = graded_check(replace(ITEM, checks={"de": check}), [longer], {"falschen Ufer": WRONG}, PAIR)
    assert outcomes(later, longer.example, SHORE.example) == ["fail", "pass"]


def test_a_later_verdict_replaces_an_earlier_one_for_outputs_that_are_not_graded_again():
    first = graded_check(ITEM, [SHORE, BENCH], {"Ufer": RIGHT, "Bank": WRONG}, PAIR)
    second = graded_check(replace(ITEM, checks={"de": first}), [], {"BANK": (True, "b"), "Gestade": (True, "b")}, PAIR)
    assert second.decided_by == {"BANK": "b", "Gestade": "b", "Ufer": "a"}
    assert outcomes(second, *BENCH.members, "Sie saß am Gestade.") == ["pass"] * 3


def test_a_corrected_span_stands_for_all_members():
    missed = rendering("Sie [saß] am Gestade.", "Dann [saß] sie an den Gestaden.").corrected("Gestade", PAIR.target)
    check = graded_check(ITEM, [missed], {"Gestade": RIGHT}, PAIR)
    assert missed.example[slice(*missed.span)] == "Gestade"
    assert outcomes(check, *missed.members, "Sie saß.") == ["pass", "pass", "undecided"]
