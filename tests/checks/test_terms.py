import pytest

from hardset.checks.rules import TERM_RULE, RuleChecker
from hardset.exchange.glossaries import read_glossary
from hardset.text.languages import get_pair


def found(glossary, source, pair="en-de", item_id=""):
    terms = read_glossary(glossary, get_pair(pair)).terms_in(source, item_id)
    return [source[slice(*term.span)] for term in terms]


def test_terms_stand_on_word_boundaries_and_the_longest_wins():
    glossary = {
        "port": "Port",
        "hard disk": "Festplatte",
        "disk": "Platte",
        "IT": "EDV",
        "policy": "Regel",
        "C++": "C++",
    }
    assert found(glossary, "Report it: a portion of Hard-Disks.") == ["Hard-Disks"]
    assert found(glossary, "IT policies, C and C++, a port, ports") == ["IT", "policies", "C++", "port"]
    assert found({"和服": "kimono"}, "产品和服务", "zh-en") == []
    assert found({"和服": "kimono"}, "她穿着和服。", "zh-en") == ["和服"]


def test_terms_that_begin_alike_or_overlap():
    glossary = dict.fromkeys(["the hard disk drive bay", "hard disk", "hard copy", "disk drives", "the end"], "Ding")
    assert found(glossary, "The hard disk drive failed.") == ["hard disk"]
    assert found(glossary, "The hard disk drives, the hard copies and the") == ["disk drives", "hard copies"]


def test_an_items_own_term_holds_for_it_alone():
    rows = [{"id": "a", "source": "space", "target": "Space"}, {"source": "space", "target": "Raum"}]
    glossary = read_glossary(rows, get_pair("en-de"))
    assert [term.translations for term in glossary.terms_in("a space", "a")] == [("Space",)]
    assert [term.translations for term in glossary.terms_in("a space", "b")] == [("Raum",)]


@pytest.mark.parametrize(
    ("pair", "translation", "right", "wrong"),
    [
        ("en-de", "Speicher", "die Arbeitsspeichern", "die Ablage"),
        ("en-de", "Vertrag", "die Verträge", "die Abkommen"),
        ("en-de", "teilen", "wird geteilt", "wird freigegeben"),
        ("en-de", "Tor", "die Tore", "der Motor"),
        ("en-de", "neuer Nutzer", "dem neuen Nutzer", "dem Nutzer"),
        ("en-de", "Wagen | Auto", "die Autos", "das Fahrzeug"),
        ("en-ru", "учётная запись", "в учётной записи", "в аккаунте"),
        ("en-tr", "kitap|kitab", "kitaplarımızdan", "defter"),
        ("en-ar", "كتاب", "والكتاب", "دفتر"),
        ("en-ko", "계정", "계정으로부터", "계좌"),
        ("en-zh", "水龟", "两只水龟", "水龙头"),
        ("en-zh", "USB", "这个USB接口", "这个XUSB接口"),
        ("en-ja", "API キー", "このAPIキーを", "このRAPIキーを"),
        ("de-en", "policy", "Policies apply", "the police"),
        ("de-en", "art", "the arts", "the article's start"),
    ],
)
def test_a_translation_may_be_inflected(pair, translation, right, wrong):
    checker = RuleChecker(get_pair(pair), read_glossary({"term": translation}, get_pair(pair)), [TERM_RULE])
    assert [row.passed for (row,) in checker.check("A term.", [right, wrong, ""])] == [True, False, False]
