from itertools import permutations

import pytest

from hardset import HardsetError
from hardset.text.chinese import in_script_of
from hardset.text.identification import likeliest_language
from hardset.text.languages import english_name, get_language, get_pair
from hardset.text.words import length, located_words, words


@pytest.mark.parametrize(
    ("written", "source", "target"),
    [
        ("en-zh_CN", "en", "zh"),
        ("zho_Hans-eng_Latn", "zh", "en"),
        ("zh-Hans-en", "zh", "en"),
        ("zh-cn-en", "zh", "en"),
        ("zh-Hant-en", "zh-Hant", "en"),
        ("EN-zh_TW", "en", "zh-Hant"),
        ("EN-DE", "en", "de"),
        ("zh-TW-de", "zh-Hant", "de"),
        ("en-zh-HK", "en", "zh-Hant-HK"),
        ("pt-BR-de", "pt-BR", "de"),
        ("pt_br-de", "pt-BR", "de"),
        ("pt-br-DE", "pt", "br-DE"),
        ("en-pt-BR", "en", "pt-BR"),
        ("en-es-419", "en", "es-419"),
        ("es-419-en", "es-419", "en"),
        ("en-hi-Latn", "en", "hi-Latn"),
        ("en-hin_Deva", "en", "hi"),
        ("en_US-de_DE", "en-US", "de-DE"),
        ("en-us-de-ch", "en-US", "de-CH"),
        ("en-sr_Cyrl_RS", "en", "sr-Cyrl-RS"),
        ("en_XX-ar_AR", "en", "ar"),
        ("kor_Hang-tha_Thai", "ko", "th"),
        ("pt-PT-pt-BR", "pt-PT", "pt-BR"),
    ],
)
def test_pairs_as_people_write_them(written, source, target):
    assert [language.code for language in get_pair(written)] == [source, target]


def test_a_stored_pair_is_read_back_as_it_was():
    codes = "en de br tw fr-CA ca pt-BR es-419 zh-TW zh-HK zh-SG zh-Hans-HK sr-Latn sr-ME pa-PK pa-Guru-PK prs arz_Arab"
    for source, target in permutations(map(get_language, codes.split()), 2):
        assert get_pair(f"{source.code}-{target.code}") == (source, target)


@pytest.mark.parametrize("written", ["xx-yy", "en", "english-chinese", "en-en", "en-de-fr-es-it", "pt-BR", "zh-TW"])
def test_unknown_pairs(written):
    with pytest.raises(HardsetError, match=written):
        get_pair(written)


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("pt-br-de", "pt-BR-de", "pt-br-DE"),
        ("EN-PT-BR", "en-PT-br", "en-pt-BR"),
        ("zh-tw-de", "zh-Hant-de", "zh-tw-DE"),
    ],
)
def test_a_pair_that_splits_in_two_ways_is_refused_with_both_spellings(written, first, second):
    with pytest.raises(HardsetError, match=f"Write {first} for .*, or {second} for "):
        get_pair(written)


@pytest.mark.parametrize(
    "codes",
    "pt:pt-BR et:ekk_Latn ar-EG:arz_Arab ar:arb ar:arz no:nb sr:sr-Latn sw_KE:swh_Latn zh:cmn_Hans fa:pes_Arab "
    "es-419:es-MX zh-Hant:zh-HK tl:fil th:tha_Thai".split(),
)
def test_tags_that_can_name_the_same_text(codes):
    first, second = map(get_language, codes.split(":"))
    assert first.matches(second) and second.matches(first)
    assert get_pair(f"de-AT-{first.code}").matches(get_pair(f"de-{second.code}"))


@pytest.mark.parametrize(
    "codes",
    "pt-BR:pt-PT sr-Latn:sr-Cyrl zh:zh-Hant zh:yue hi:hi-Latn ms:id lv:ltg nb:nn arb:arz ar-MA:arz pes:prs "
    "es-419:es-ES hr:sr-Latn de:nl pa:pa-PK".split(),
)
def test_tags_that_cannot(codes):
    first, second = map(get_language, codes.split(":"))
    assert not first.matches(second) and not second.matches(first)
    assert not get_pair(f"{first.code}-en").matches(get_pair(f"{second.code}-en"))


@pytest.mark.parametrize(
    ("code", "name", "script"),
    [
        ("zh-CN", "Simplified Chinese", "Han"),
        ("zh-SG", "Simplified Chinese (Singapore)", "Han"),
        ("pt-BR", "Portuguese (Brazil)", "Latin"),
        ("es-419", "Spanish (Latin America)", "Latin"),
        ("hi-Latn", "Hindi (Latin script)", "Latin"),
        ("sr_Cyrl_RS", "Serbian (Cyrillic script, Serbia)", "Cyrillic"),
        ("sr", "Serbian", ""),
    ],
)
def test_names_and_scripts_follow_the_tag(code, name, script):
    assert (english_name(get_language(code)), get_language(code).script) == (name, script)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("zh", "他看著這本著名的「小說」。", "他看着这本著名的“小说”。"),
        ("zh", "他著有一部显著的作品。", "他著有一部显著的作品。"),
        ("zh-HK", "这里的头发很长。", "這裡的頭髮很長。"),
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
