import unicodedata

import pytest

from hardset import HardsetError
from hardset.checks.focus import FocusMatcher
from hardset.checks.listed import listed_check
from hardset.records import Check, Item, WordEntry
from hardset.text.languages import get_language, get_pair

PAIR = get_pair("en-de")
SOURCE = "The navvy joined the navy in Bath."


def found(check, output, code="de"):
    outcome, span = FocusMatcher(check, get_language(code))(output)
    return outcome, span and output[slice(*span)]


def navvy(**fields):
    return Item("1", SOURCE, "word", evidence={"spans": [[4, 9]]}, **fields)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Die BRÜCKE steht.", ("pass", "BRÜCKE")),
        (unicodedata.normalize("NFD", "Über…  die Brücke."), ("pass", unicodedata.normalize("NFD", "Brücke"))),
        ("Die goldene  Brücke steht.", ("fail", "goldene  Brücke")),
        ("Der Steg steht.", ("fail", "Steg")),
        ("Der Brückenkopf steht.", ("undecided", None)),
        ("Die Brücke am Steg.", ("undecided", None)),
        (" \n", ("fail", None)),
    ],
)
def test_lists_decide(output, expected):
    assert found(Check(("Brücke",), ("Steg", "goldene Brücke")), output) == expected


def test_the_longest_form_wins_without_spaces():
    check = Check(("中篇小说", "同态"), ("小说", "内同态"))
    assert found(check, "他写中篇小说。", "zh") == ("pass", "中篇小说")
    assert found(check, "它的内同态环", "zh") == ("fail", "内同态")


def test_a_reference_shows_that_a_rejected_form_stands_for_another_word():
    item = navvy(references=("Der Streckenarbeiter ging zur Marine.",))
    check = listed_check(item, ["Streckenarbeiter"], ["Marine"], PAIR, "table")
    assert check.decided_by == {"Streckenarbeiter": "table", "Marine": "table"}
    assert found(check, "Zur Marine ging der Streckenarbeiter.")[0] == "pass"
    assert found(check, "Der Erdarbeiter ging zur Marine.")[0] == "undecided"
    assert found(check, "Die Marine ging zur Marine.")[0] == "fail"


def test_the_lexicon_and_the_source_show_it_too():
    lexicon = {
        "navy": WordEntry(9, 0.1, [("marine", 0.9), ("arbeiter", 0.01)]),
        "navvy": WordEntry(1, 0, [("navvy", 1)]),
    }
    check = listed_check(navvy(), ["Arbeiter"], ["Marine", "Bath", "navvy"], PAIR, "table", lexicon)
    assert check.elsewhere == {"Marine": 1, "Bath": 1}


def test_a_form_in_both_lists_is_refused():
    with pytest.raises(HardsetError, match="both accepts and rejects 'Marine'"):
        listed_check(navvy(), ["Marine"], ["MARINE "], PAIR, "table")
