import importlib.util
import pickle
from functools import cache

import pytest
from hypothesis import given, strategies as st

from hardset import HardsetError
from hardset.difficulty.dimension import UnavailableError
from hardset.difficulty.word import WordDimension
from hardset.difficulty.word_batch import WordBatch
from hardset.records import Sentence
from hardset.suite.recipe import load_recipe
from hardset.text.languages import Pair, get_language
from hardset.text.words import located_words, words


def made(code, **settings):
    return WordDimension(load_recipe({"word": settings}).word, Pair(get_language(code), get_language("sw")), None)


dimension = cache(made)


def measured(code, marked, title=""):
    """`[[target|text]]` marks a link."""
    before, _, rest = marked.partition("[[")
    link, _, after = rest.partition("]]")
    target, _, shown = link.partition("|")
    links = [(len(before), len(before + shown), target)] if link else []
    sentence = Sentence(before + shown + after, title, links=links)
    [found] = dimension(code).measure_mined([sentence])
    assert dimension(code).scores(WordBatch.of(get_language(code), [sentence])).evident.tolist() == [bool(found)]
    assert not found or found.summary.startswith(f"{sentence.text[slice(*found.spans[0])]}: ")
    return found


def focus(code, marked, title=""):
    found = measured(code, marked, title)
    return found and found.summary.partition(":")[0]


@pytest.mark.parametrize(
    ("code", "text", "word"),
    [
        ("en", 'He called it "peccatum illud horribile" in court.', None),
        ("en", 'He said that "the amulet had an apotropaic purpose".', "apotropaic"),
        ("en", "See apotropaic.org or ask @apotropaic about #apotropaic.", None),
        ("en", "It was a (non)apotropaic and non\xadapotropaic rite.", None),
        ("de", "Das Öl wird aus der Kaverne geholt.", "Kaverne"),
        ("de", "Es gab eine eiweißhaltige Suppe.", "eiweißhaltige"),
        ("de", "Sie lebte lange in Arlesheim.", None),
        ("de", "Die Grenze läuft entlang des Dnepr.", None),
        ("de", "Das ist ein geografischer Begriff.", None),
        ("zh", "他是一个遗腹子。", "遗腹子"),
        ("zh", "他是一個遺腹子。", "遺腹子"),
        ("zh", "后来国势渐衰。", None),
        ("zh", "他们来到腾越道。", None),
        ("zh", "他的举止十分端方。", "端方"),
        ("zh", "他们去见了总督端方。", None),
        ("zh", "他后来成为武略大夫。", None),
        ("zh", "他的谥号为忠烈。", None),
        ("zh", "他写了《一个遗腹子的故事》。", None),
        ("ja", "彼は男の襟首をつかんだ。", "襟首"),
        ("ja", "彼は昨日、八戸で鈴木さんに会った。", None),
        ("ko", "그 집에는 높은 첨탑이 있다.", "첨탑"),
        ("ko", "그 집에는 첨탑(詹卓)이 왔다.", None),
        ("ko", "그는 학교에서부터는 받아들이지 않았다.", None),
        ("ko", "그들은 왕망과 헤파이스토스를 만났다.", None),
        ("hi", "उसने समुद्र में एक केकड़ा देखा।", "केकड़ा"),
        ("hi", "वह कैलिफ़ोर्निया में रहता है।", None),
        ("fa", "او مردی بی\u200cعرضه بود.", "بی\u200cعرضه"),
        ("is", "Það var úrhelli í gær.", "úrhelli"),
        ("el", "Είναι ο πρωτότοκος γιος.", "πρωτότοκος"),
        ("es", "Vimos una avutarda en el campo.", "avutarda"),
        ("es", "Si hablarais, estaríamos comprándolo.", None),
        ("es", "Tenía mucha esperiencia en Valdepeñas.", None),
        ("fr", "Il est mort d’inanition.", "inanition"),
        pytest.param("cs", "Byl to vychloubačný muž.", "vychloubačný", marks=pytest.mark.slow),
        pytest.param("cs", "Mluvili o velbloudech a žirafách.", None, marks=pytest.mark.slow),
    ],
)
def test_a_rare_word_is_no_name_fragment_or_form_of_an_ordinary_word(code, text, word):
    assert focus(code, text) == word


def test_the_forms_of_a_word_count_together():
    singular, plural = (measured("es", f"Vimos {words} en el campo.") for words in ("una avutarda", "dos avutardas"))
    assert (singular.trigger, singular.details["zipf"]) == (plural.details["lemma"], plural.details["zipf"])
    assert (plural.trigger, plural.summary[:32]) == ("avutarda", "avutardas: a form of avutarda, o")


def test_no_frequency_is_claimed_below_the_end_of_a_short_list():
    found = measured("ko", "그 집에는 높은 첨탑이 있다.")
    assert (found.summary, found.details) == ("첨탑: less than once in a million words", {"word": "첨탑"})


def test_without_a_dictionary_a_short_list_gives_its_rarest_words_and_says_so():
    malay = dimension("ms")
    assert "band is Zipf 3.02 to 3.22" in malay.notes[0]
    assert focus("ms", "Dia seorang yang tersohor.") == "tersohor"


def test_a_linked_word_keeps_its_target_as_a_gloss():
    found = measured("en", "It had an [[Apotropaic magic|apotropaic]] purpose.")
    assert found.details["gloss"] == "Apotropaic magic"
    assert found.summary.endswith("million words; linked to “Apotropaic magic”")
    plain = measured("en", "The cell makes [[Gamete|gametes]] there.")
    assert (plain.details["gloss"], "linked" in plain.summary) == ("Gamete", False)


@pytest.mark.parametrize(
    ("code", "text", "title"),
    [
        ("en", "She wrote [[The Apotropaic Eye|The apotropaic Eye]] there.", ""),
        ("de", "Das Öl wird aus der Kaverne geholt.", "Hans Kaverne"),
        ("de", "Er traf den [[Hans Kaverne (Maler)|Kaverne]] dort.", ""),
        ("zh", "他是[[一个遗腹子|一个遗腹子]]。", ""),
        ("zh", "他是一个遗腹子。", "遺腹子 (電影)"),
    ],
)
def test_links_and_titles_give_names_away(code, text, title):
    unlinked = text.replace("]]", "").partition("[[")[0] + text.replace("]]", "").partition("|")[2]
    assert (bool(focus(code, unlinked)), focus(code, text, title)) == (True, None)


@pytest.mark.parametrize(("code", "module", "extra"), [("es", "simplemma", "lemmas"), ("ko", "mecab_ko", "ko")])
def test_a_missing_extra_is_an_error_and_not_another_result(monkeypatch, code, module, extra):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == module else find(name))
    with pytest.raises(HardsetError, match=rf"needs the extra \[{extra}\]") as raised:
        made(code)
    assert not isinstance(raised.value, UnavailableError)
    assert made(code, dictionary=False).measure(["1"]) == [None]


def test_a_worker_gets_the_same_result():
    texts = ["그 집에는 높은 첨탑이 있다."]
    assert pickle.loads(pickle.dumps(dimension("ko"))).measure(texts) == dimension("ko").measure(texts)


@pytest.mark.parametrize("code", ["ja", "ko", "fr", "hi"])
@given(st.text("襟首をの첨탑이다केड़ाd’'inanition İ \t\0\x1c\u3000\u200c。ー・", max_size=30))
def test_any_text_is_cut_and_measured(code, text):
    language = get_language(code)
    located = list(located_words(language, text))
    assert all(text[start : start + len(word)].replace("’", "'") == word for word, start in located)
    assert [word.lower() for word, _ in located] == words(language, text)
    [found] = dimension(code).measure([text])
    assert not found or text[slice(*found.spans[0])] == found.summary.partition(":")[0]
