import math

import nltk
import pytest

from benchmarks.grammar import agreement, gum_trees
from hardset import HardsetError, RateOptions, rate
from hardset.difficulty.dimension import UnavailableError
from hardset.difficulty.grammar import GrammarDimension
from hardset.difficulty.parsing import open_parser
from hardset.difficulty.patterns import from_nltk, pattern
from hardset.records import Parse
from hardset.suite.recipe import load_recipe
from hardset.text.languages import get_language, get_pair


def parse(text, code="en"):
    return open_parser(get_language(code), "spacy", None, "").parse([text])[0]


def test_three_levels_without_root_punctuation_or_function_tags():
    tree = "(ROOT (S (NP-SBJ (NNP Ada) (NNP Holt)) (VP (VBD sold) (NP (NNS maps)) (PP (IN at) (NP (NN sea)))) (. .)))"
    assert pattern(from_nltk(nltk.Tree.fromstring(tree))) == "S(NP(NN) VP(VBF NP PP))"


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "The old man sold his boat.", "S(NP(DT JJ NN) VP(VBF NP))"),
        ("en", "In 1920, the mill was closed.", "S(PP(IN NP) NP(DT NN) VP(VBF VP))"),
        ("en", "She opened the door and closed the window.", "S(NP(PRP) VP(VP CC VP))"),
        ("en", "The river rose, and the people left.", "S(S(NP VP) CC S(NP VP))"),
        ("de", "Der Mann verkaufte das Boot.", "S(NP(ART NN) VP(VVFIN NP))"),
        ("zh", "政府修建了铁路。", "S(NP(NN) VP(VV AS NP))"),
    ],
)
def test_projection(code, text, expected):
    assert parse(text, code)[:2] == (expected, "")


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "A short history of the town."),
        ("en", "See the table below."),
        ("zh", "芳草，春雨细润。"),
        ("de", "Eine kurze Geschichte der Stadt."),
    ],
)
def test_fragments_are_flawed(code, text):
    assert parse(text, code).flaw


@pytest.mark.parametrize(
    "text",
    [
        "体长可达三十公分。",
        "常成群出现在浅海的礁石之间。",
        "康熙二十年改为直隶州。",
        "也因此被人称为石头城。",
        "首府位于河口镇。",
        "永乐五年出兵北方以自保。",
    ],
)
def test_a_short_chinese_sentence_needs_a_true_subject(text):
    assert parse(text, "zh").flaw == "no_subject"


@pytest.mark.parametrize("text", ["这种鱼的体长可达三十公分。", "1921年，县政府迁到了河口镇。", "他的母亲是一位教师。"])
def test_a_short_chinese_sentence_with_a_subject_passes(text):
    assert parse(text, "zh").flaw == ""


def grammar_for(pair="en-zh", **table):
    return GrammarDimension(load_recipe({"grammar": table}).grammar, get_pair(pair), None)


def test_a_pattern_seen_once_has_no_score():
    def as_patterns(texts):
        return [Parse(text, "", [], []) for text in texts]

    grammar = grammar_for(score="pattern")
    assert grammar.use_parser(as_patterns, "a model", as_patterns("aaaaabbc")) == {"grammar_counts": "sample"}
    assert [rated and rated.score for rated in grammar.measure(["b", "c", "d"])] == [2, None, None]
    assert (grammar.kinds, grammar.presumes_scores) == ({}, False)


def test_the_rarest_construction_is_the_evidence_and_only_hopeful_texts_are_parsed():
    texts = ["The sky is blue.", "Had the dam held, the tribe would have stayed in what is now Portugal."]
    grammar, parsed = grammar_for(), []
    grammar.use_parser(lambda some: [parsed.append(text) or parse(text) for text in some], "a model", None)
    plain, found = grammar.measure(texts)
    assert (plain, parsed) == (None, texts[1:])
    assert found.kind == found.details["construction"] == "conditional without “if”"
    assert found.kind in grammar.kinds
    assert found.summary == "conditional without “if”: “Had” before its subject, “dam”, means “if”"
    assert found.spans == ((0, 3), (8, 11))
    assert 2**found.score == pytest.approx(found.details["one_in"], abs=1)


def test_every_line_but_a_blank_one_is_rated():
    texts = ["The sky is blue.", " ", "The deeper the well, the colder the water."]
    plain, blank, rare = rate(texts, "en-zh", options=RateOptions(dimensions=["grammar"]))
    assert (plain["grammar"], plain["grammar_evidence"]) == (0, None)
    assert math.isnan(blank["grammar"])
    assert rare["grammar"] > 10
    assert rare["grammar_evidence"].startswith("comparative correlative: ")


def test_a_language_without_constructions_can_only_score_patterns():
    with pytest.raises(UnavailableError, match=r'no constructions for French.*score = "pattern"'):
        grammar_for("fr-en")
    assert grammar_for("fr-en", score="pattern").kinds == {}


def test_a_recipe_that_scores_attachments_is_told_what_to_write():
    with pytest.raises(HardsetError, match=r'grammar\.score: .*Write score = "constructions"'):
        grammar_for(score="attachments")


def test_a_model_for_another_language_is_refused():
    german = open_parser(get_language("de"), "spacy", None, "").model
    with pytest.raises(HardsetError, match="a model for 'de', not English"):
        open_parser(get_language("en"), "spacy", german, "").models()


@pytest.mark.slow
def test_rarity_agrees_with_the_gum_trees(data):
    trees = list(gum_trees(data / "treebank/gum.tar.xz"))
    assert len(trees) == 4636
    figures = agreement(trees[::3])
    assert figures["same pattern"] > 0.4
    assert figures["Spearman of pattern counts"] > 0.6
