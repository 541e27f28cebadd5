"""Our kernels, held to sacrebleu, nltk and rouge-score."""

import random
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, strategies as st
from nltk.translate.meteor_score import meteor_score
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.metrics import sacrebleu_metric
from benchmarks.setting import batch_of, wmt23
from hardset.metrics.inner import Inner
from hardset.metrics.registry import open_metric
from hardset.text.languages import get_language

PIECES = [
    *"aab中文字。，.,-'(3 5",
    "the ",
    "Cat ",
    "'s",
    "😀",
    "e\u0301",
    "\u3000",
    "\u00a0",
    "\n",
    "\t",
    "Σ",
    "İ",
    "あ",
]
PIECES += ["&amp;", "&quot;", "<skipped>", "\u2028", "\x1c", "\U00020000", "“", "—"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
SOURCES = st.lists(
    st.tuples(st.lists(TEXTS, min_size=1, max_size=3), st.lists(TEXTS.filter(str.strip), min_size=1, max_size=3)),
    min_size=1,
    max_size=3,
)


def check_against_sacrebleu(name, code, hypotheses, references):
    language, batch = get_language(code), batch_of(hypotheses, references)
    metric, oracle = open_metric(name, language), sacrebleu_metric(name, language)
    rows = metric.statistics(batch)
    expected = [
        oracle._extract_corpus_statistics([text], [[ref] for ref in refs])[0] for _, text, refs in batch.segments()
    ]
    assert rows.tolist() == expected
    assert metric.score(rows.sum(axis=0)) == pytest.approx(oracle._aggregate_and_compute(expected).score)
    oracle.effective_order = True
    assert metric.segment_score(rows) == pytest.approx([oracle._aggregate_and_compute([row]).score for row in expected])


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize("name", ["bleu", "chrf", "chrf++", "ter"])
@given(sources=SOURCES)
def test_statistics_equal_sacrebleus(name, code, sources):
    check_against_sacrebleu(name, code, *map(list, zip(*sources, strict=True)))


@pytest.mark.parametrize("name", ["bleu", "chrf++", "ter"])
@pytest.mark.parametrize(
    ("length", "reference_length", "words"), [(90, 80, 60), (40, 40, 3), (2, 300, 9), (300, 4, 9), (30, 120, 40)]
)
def test_long_and_lopsided_lines(name, length, reference_length, words):
    """These reach TER's beam, its widening, and its limit on candidates."""
    generator = random.Random(length)
    text, reference = (
        " ".join(f"w{generator.randrange(words)}" for _ in range(size)) for size in (length, reference_length)
    )
    check_against_sacrebleu(name, "en", [[text]], [[reference]])


def test_a_model_that_repeats_one_word():
    batch = batch_of([["no " * 10_000]], [["no it is not so"]])
    assert open_metric("ter", get_language("en")).statistics(batch).tolist() == [[9999, 5]]


@pytest.mark.parametrize("name", ["bleu", "ter"])
@pytest.mark.parametrize(
    ("code", "text", "reference"),
    [("ja", "船は港にいます。", "船が港にあります。"), ("ko", "배가 항구에 있다.", "배는 항구에 있습니다.")],
)
def test_japanese_and_korean(name, code, text, reference):
    check_against_sacrebleu(name, code, [[text]], [[reference]])


def invented_batch():
    """So few words that they repeat, change places, and match by stem, by synonym and in another case."""
    generator = random.Random(1)
    words = "a an the The of in mill mills walk walked walking river's bread-and-butter 12 3.5 town, day.".split()

    def texts():
        return [" ".join(generator.choices(words, k=generator.randint(1, 14))) for _ in range(2)]

    return batch_of([[*texts(), ""] for _ in range(40)], [texts() for _ in range(40)])


@pytest.fixture(params=["invented", pytest.param("real", marks=pytest.mark.slow)])
def batch(request):
    if request.param == "invented":
        return invented_batch()
    request.getfixturevalue("data")
    real = wmt23("zh-en")
    references = [list(pair) for pair in zip(real.references, real.systems["ONLINE-W"], strict=True)]
    return batch_of([[text, ""] for text in real.systems["ANVITA"][::10]], references[::10])


def test_rouge_equals_rouge_score(batch):
    oracle = RougeScorer(["rouge1", "rouge2", "rougeL"])
    expected = [oracle.score_multi(references, text) for _, text, references in batch.segments()]
    for variant in "12L":
        scores = open_metric(f"rouge-{variant.lower()}", get_language("en")).segment_scores(batch)
        assert scores == pytest.approx([100 * row[f"rouge{variant}"].fmeasure for row in expected])


def test_rouge_counts_chinese_characters():
    batch = batch_of([["他买了书。"]], [["他卖了书本！"]])
    assert open_metric("rouge-1", get_language("zh")).segment_scores(batch) == pytest.approx([100 * 6 / 9])


class Thesaurus:
    """Stands in for WordNet on both sides; its data is too large to fetch here."""

    def __init__(self, *groups):
        self.groups = groups

    def get_version(self):
        return "0"

    def synsets(self, word):
        return [
            SimpleNamespace(
                lemma_names=lambda names=names: names,
                lemmas=lambda names=names: [SimpleNamespace(name=lambda name=name: name) for name in names],
            )
            for names in self.groups
            if word in names
        ]


@pytest.mark.parametrize(
    ("name", "thesaurus"), [("meteor", Thesaurus()), ("meteor-wordnet", Thesaurus(["a", "the", "an"], ["of", "in"]))]
)
def test_meteor_equals_nltk(batch, monkeypatch, name, thesaurus):
    monkeypatch.setitem(vars(sys.modules["nltk.corpus"]), "wordnet", thesaurus)
    tokenise = sacrebleu.BLEU().tokenizer
    expected = [
        100 * meteor_score([tokenise(ref).split() for ref in references], tokenise(text).split(), wordnet=thesaurus)
        for _, text, references in batch.segments()
    ]
    assert open_metric(name, get_language("en")).segment_scores(batch) == pytest.approx(expected)


def test_inner():
    # the 3, cat 2, sat 1, dog 1
    assert Inner(get_language("en"), 2).of_samples(["The cat sat.", "The dog, the cat!"]) == pytest.approx(
        [600 / 7] * 2
    )
    assert np.round(Inner(get_language("zh"), 3).of_samples(["我们喜欢苹果。", "我们喜欢香蕉！", ""])).tolist() == [
        83,
        83,
        0,
    ]
