import pytest

from hardset.difficulty.entropy import EntropyDimension
from hardset.difficulty.frequencies import counted_frequencies, general_frequencies, rescaled_band
from hardset.difficulty.word import WordDimension
from hardset.difficulty.word_filters import is_made_of_frequent_pieces
from hardset.languages import get_language
from hardset.records import WordEntry

ENGLISH = get_language("en")


def rare_word(text, code="en"):
    language = get_language(code)
    [found] = WordDimension(language, general_frequencies(language, (1.3, 2.5))).measure([text])
    return found and text[slice(*found.spans[0])]


@pytest.mark.parametrize(
    ("code", "text", "word"),
    [
        ("en", "The amulet had an apotropaic purpose.", "apotropaic"),
        ("en", "The cat ate the bread.", None),
        ("en", "They met Sisyphus in 1893.", None),
        ("en", "They were acheiving very little.", None),
        ("en", "The fossil belongs to H. habilis instead.", None),
        ("zh", "他因賣官鬻爵而获罪。", "賣官鬻爵"),
        ("zh", "他今天去了北京。", None),
    ],
)
def test_the_rare_word(code, text, word):
    assert rare_word(text, code) == word


@pytest.mark.parametrize(
    ("code", "word", "easy"),
    [
        ("en", "newsagent", True),
        ("en", "unreadable", True),
        ("en", "obsequious", False),
        ("de", "ritterguts", True),
        ("zh", "无痛分娩", False),
        ("zh", "研究大楼", True),
    ],
)
def test_frequent_pieces(code, word, easy):
    language = get_language(code)
    assert is_made_of_frequent_pieces(word, language, general_frequencies(language, (1.3, 2.5))) == easy


def test_the_papers_band():
    assert rescaled_band((11, 98), 25_000_000, 30_000_000) == (11, 98)
    assert rescaled_band((11, 98), 25_000_000, 2_500_000) == (2, 10)
    frequencies = counted_frequencies({"a": 10, "b": 11, "c": 98, "d": 99}, (11, 98))
    assert [frequencies.is_rare(word) for word in "abcde"] == [False, True, True, False, False]


def test_entropy_adds_up_content_words():
    entries = {
        "the": WordEntry(900, 4.0, []),
        "bank": WordEntry(50, 2.0, [("ufer", 0.5)]),
        "dog": WordEntry(9, 0.5, []),
    }
    entries |= {f"filler{number}": WordEntry(1, 3.0, []) for number in range(20)}
    texts = ["The dog left the Bank.", "The filler1."]
    mean, nothing = EntropyDimension(ENGLISH, entries).measure(texts)
    assert (mean.score, mean.spans, mean.summary, nothing) == (2.5 / 5, ((17, 21),), "bank: ufer 50%", None)
    assert EntropyDimension(ENGLISH, entries, "sum").measure(texts)[0].score == 10.5
