import pytest
from hypothesis import given, settings, strategies as st

from hardset.checks import rules
from hardset.checks.rules import RULES, RuleChecker, failed_rules
from hardset.text.languages import get_pair

FERRY = "The old ferry leaves the harbour at dawn, and it comes back to the island late in the evening."
BAND = "He joined Orchestral Manoeuvres in the Dark and Depeche Mode."


def failed(source, output, pair="en-de"):
    return list(failed_rules(source, output, get_pair(pair)))


@pytest.mark.parametrize(
    ("pair", "source", "output", "expected"),
    [
        ("en-de", FERRY, "Die alte Fähre verlässt den Hafen im Morgengrauen und kehrt spät am Abend zurück.", []),
        ("en-de", FERRY, " \t", ["empty"]),
        ("en-de", "", "", []),
        ("en-de", FERRY, FERRY.upper().replace(",", ""), ["source_copy"]),
        ("en-de", "Depeche Mode", "Depeche Mode", []),
        ("en-de", "<b>{user}</b> https://a.org/b", "<b>{user}</b> https://a.org/b", []),
        ("en-US-en-GB", FERRY, FERRY, []),
        ("en-de", FERRY, "Le vieux bac quitte le port à l'aube et revient dans la soirée.", ["wrong_language"]),
        ("en-de", FERRY, FERRY.replace("leaves", "quits"), ["wrong_language"]),
        ("en-zh", FERRY, FERRY.replace("leaves", "quits"), ["wrong_language"]),
        ("en-zh", FERRY, "古いフェリーは夜明けに港を出て、夜遅く島に戻ります。", ["wrong_language"]),
        ("en-zh", BAND, "他加入Orchestral Manoeuvres in the Dark和Depeche Mode。", []),
        ("en-zh", FERRY, "舊渡輪在黎明時離開港口，深夜回到島上。", ["wrong_script"]),
        ("en-zh-Hant", FERRY, "舊渡輪在黎明時離開港口，深夜回到島上。", []),
        ("en-de", FERRY, "Die Fähre legt am Morgen ab, " * 4 + "ja.", ["repeated"]),
        ("en-de", FERRY, "Die Fähre legt am Morgen ab, " * 3 + "ja.", []),
        ("zh-en", "四家公司。", ", ".join(f"{name} Technology Co., Ltd." for name in "ABCDE"), []),
        ("en-de", "It leaves.", "Sie geht " + "ha" * 10, ["repeated"]),
        ("en-de", "It leaves.", "Sie geht " + "ha" * 9, []),
        ("en-de", "It leaves " + "ha" * 10, "Sie geht " + "ha" * 12, []),
        ("en-de", FERRY, "Die alte Fähre verlässt den Hafen im", ["truncated"]),
        ("en-de", FERRY, "Sie fährt ab.", ["truncated"]),
        ("en-zh", FERRY, "旧渡轮在黎明时离开", ["truncated"]),
        ("en-zh", FERRY, "那艘旧渡轮在黎明时离开港口，深夜才回到岛上", []),
    ],
)
def test_faults_of_a_whole_output(pair, source, output, expected):
    assert [rule for rule in failed(source, output, pair) if rule in expected or not expected] == expected


@pytest.mark.parametrize("placeholder", ["{name}", "{0}", "%d", "%1$s", "%(n)s", "%.2f", "${x}", "{{x}}", "%USER%"])
def test_a_placeholder_must_stay(placeholder):
    source = f"Hello {placeholder}!"
    assert failed(source, f"你好{placeholder}！", "en-zh") == []
    assert failed(source, "Hallo!") == failed(source, f"Hallo {placeholder} {placeholder}!") == ["changed_placeholders"]


PLURAL = "{n, plural, one {# file} other {files}}"


@pytest.mark.parametrize(
    ("source", "right", "wrong", "rule"),
    [
        ("Hello {{ name }}!", "Hallo {{name}}!", "Hallo {{ Name }}!", "changed_placeholders"),
        ("%s has %d", "%2$d hat %1$s", "%d hat %s", "changed_placeholders"),
        ("50% off for %s", "50 % Rabatt für %s", "50 % Rabatt für % s", "changed_placeholders"),
        (PLURAL, "{n, plural, one {# Datei} other {Dateien}}", "{n, Plural, eins {# Datei}}", "changed_placeholders"),
        ("<b>Go</b> <i>on</i>", "<i>Geh</i> <b>weiter</b>", "<b>Geh</b> weiter", "changed_tags"),
        ("<b>Go</b> on<br/>", "<b>Geh</b> weiter<br>", "</b>Geh<b> weiter<br/>", "changed_tags"),
        ('<a href="/a" title="Go">', "<a title='Los' href='/a'>", '<a href="/b" title="Los">', "changed_tags"),
        ("See https://a.org/b.", "Siehe (https://a.org/b)", "Siehe https://a.org/c.", "changed_urls"),
        ("Mail jo@a.org", "Schreib an jo@a.org.", "Schreib an jo@a.de.", "changed_urls"),
    ],
)
def test_markup_must_stay(source, right, wrong, rule):
    assert failed(source, right) == []
    assert failed(source, wrong) == [rule]


def test_a_link_ends_where_chinese_begins():
    assert failed("See www.a.org/b for more.", "详见www.a.org/b了解更多。", "en-zh") == []


def test_every_rule_says_what_it_finds():
    assert all(RULES[name].__doc__ for name in RULES)


PIECES = [
    *"0123456789 .,:-/\n\0%{}<>万千十三点折年½Ⅳ①٣",
    "three",
    " million",
    "pm",
    "XIV",
    "年代",
    "世纪",
    " miles",
    "k",
    "May",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["en-zh", "zh-en", "tr-de"]), st.lists(st.tuples(TEXTS, st.lists(TEXTS, max_size=3)), max_size=4)
)
def test_an_outcome_depends_on_no_other_output(pair, items):
    checker = RuleChecker(get_pair(pair))
    sources, outputs = [source for source, _ in items], [texts + texts[:1] for _, texts in items]
    alone = [
        [checker.check(source, [text])[0] for text in texts] for source, texts in zip(sources, outputs, strict=True)
    ]
    assert checker.check_all(sources, outputs) == alone


def test_batches_keep_their_order(monkeypatch):
    monkeypatch.setattr(rules, "BATCH_OUTPUTS", 4)
    sources = [f"It is {number}." for number in range(20, 30)]
    checked = RuleChecker(get_pair("en-de")).check_all(sources, [["Es ist 23.", "Es ist 27."]] * 10)
    passed = [(at, sample) for at, own in enumerate(checked) for sample, (row,) in enumerate(own) if row.passed]
    assert passed == [(3, 0), (7, 1)]
