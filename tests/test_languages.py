import pytest

from hardset import HardsetError
from hardset.langid import likeliest_language
from hardset.languages import get_language, get_pair
from hardset.scripts import in_script_of
from hardset.words import length, located_words, words


@pytest.mark.parametrize(
    ("written", "pair"),
    [("en-zh_CN", "en-zh"), ("zho_Hans-eng_Latn", "zh-en"), ("zh-Hant-en", "zh-Hant-en"), ("EN-zh_TW", "en-zh-Hant")],
)
def test_pairs_as_people_write_them(written, pair):
    assert str(get_pair(written)) == pair


@pytest.mark.parametrize("written", ["xx-yy", "en", "english-chinese", "en-en"])
def test_unknown_pairs(written):
    with pytest.raises(HardsetError, match=written):
        get_pair(written)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("zh", "他看著這本著名的「小說」。", "他看着这本著名的“小说”。"),
        ("zh", "他著有一部显著的作品。", "他著有一部显著的作品。"),
        ("zh-Hant", "这里的头发很长。", "這裡的頭髮很長。"),
        ("zh-Hant", "這座台地離范家三里。", "這座台地離范家三里。"),
    ],
)
def test_script_conversion_spares_text_that_needs_none(code, text, expected):
    assert in_script_of(get_language(code), text) == expected


def test_words_and_lengths():
    english, chinese = get_language("en"), get_language("zh")
    assert words(english, "Don’t re-read it – twice.") == ["don't", "re", "read", "it", "twice"]
    assert length(english, "Don’t re-read it – twice.") == 4
    assert length(chinese, "他在1990年用过Linux。") == 7
    assert list(located_words(chinese, "「圖書館」很大")) == [("图书馆", 1), ("很大", 5)]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The boat is in the harbour."),
        ("de", "Das Boot ist nicht in dem Hafen."),
        ("zh", "船停在港口里，用的是GPS。"),
        ("ja", "船は港に停泊しています。"),
        ("und", "Mashua imetia nanga bandarini tangu asubuhi."),
        ("ko", "배가 항구에 있다."),
    ],
)
def test_likeliest_language(code, text):
    assert likeliest_language([text]).code == code
