import unicodedata

import pytest
from hypothesis import given, strategies as st

from hardset.text.folding import folded, neighbours, occurrences, unfolded_span
from hardset.text.languages import get_language

GERMAN = get_language("de")


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("de", "Brücke", unicodedata.normalize("NFD", "BRÜCKE")),
        ("ja", "ｶﾞｽ ＡＢ", "ガス ab"),
        ("en", " men’s\xa0 group\n", "MEN'S GROUP"),
        ("el", "ΟΔΟΣ", "οδος"),
        ("tr", "IŞIK İÇİN", "ışık için"),
    ],
)
def test_case_spacing_and_unicode_form_are_ignored(code, first, second):
    assert folded(get_language(code), first) == folded(get_language(code), second)


def test_different_words_stay_different():
    assert len({folded(GERMAN, word) for word in ("Maße", "Masse", "schon", "schön")}) == 4


@given(
    *[st.text("aÜ ß…ﬁ，\t水İ", max_size=8)] * 2, st.sampled_from(["Brücke", "Bru\u0308cke", "ｶﾞｽ", "ﬂow  er", "Café"])
)
def test_a_span_finds_its_way_back(before, after, word):
    text, form = f"{before} {word} {after}", folded(GERMAN, word)
    [span] = occurrences(form, folded(GERMAN, text))
    assert text[slice(*unfolded_span(GERMAN, text, span))] == word


@pytest.mark.parametrize(
    ("form", "text", "count"),
    [
        ("tap", "a tape, a tap and a stap", 1),
        ("海军", "他是海军工人", 1),
        ("mora", "由mora组成", 1),
        ("เต่า", "ให้อาหารเต่าในบ่อ", 1),
        ("कम", "कमी", 0),
        ("거북이", "거북이를 바다거북이", 1),
        ("c++", "in c++.", 1),
    ],
)
def test_boundaries_count_only_in_scripts_that_show_them(form, text, count):
    assert len(occurrences(form, text)) == count


def test_neighbours_stop_at_signs():
    assert neighbours("on the bank, then", (7, 11)) == ("the ", "")
    assert neighbours("他们在河岸上坐着", (3, 5)) == ("们在", "上坐")
