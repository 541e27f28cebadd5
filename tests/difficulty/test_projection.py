"""Dependency parses, projected to phrases, against invented trees in the Penn Treebank's manner."""

import nltk
import pytest

from benchmarks.grammar import text_of
from hardset.difficulty.parsing import open_parser
from hardset.difficulty.patterns import from_nltk, pattern
from hardset.text.languages import get_language

HE, BOAT = "(NP-SBJ (PRP He))", "(NP (DT the) (NN boat))"
CLAUSES = {
    "particle": f"{HE} (VP (VBD gave) (PRT (RP up)) {BOAT})",
    "negated auxiliary": f"{HE} (VP (VBD did) (RB not) (VP (VB sell) {BOAT}))",
    "adverb after an auxiliary": f"{HE} (VP (VBZ has) (ADVP (RB already)) (VP (VBN sold) {BOAT}))",
    "adjective": f"{HE} (VP (VBD was) (ADJP-PRD (RB very) (JJ tired)))",
    "infinitive": f"{HE} (VP (VBD wanted) (S (VP (TO to) (VP (VB sell) {BOAT}))))",
    "complement": f"{HE} (VP (VBD said) (SBAR (IN that) (S (NP (PRP she)) (VP (VBD sold) {BOAT}))))",
    "fronted clause": f"(SBAR (IN Because) (S (NP (PRP it)) (VP (VBD leaked)))) (, ,) {HE} (VP (VBD sold) {BOAT})",
    "relative clause": "(NP-SBJ (NP (DT The) (NN man)) (SBAR (WHNP (WP who)) (S (VP (VBD owned) (NP (PRP it))))))"
    f" (VP (VBD sold) {BOAT})",
    "noun with a phrase": "(NP-SBJ (NP (DT The) (NN owner)) (PP (IN of) (NP (DT the) (NN mill))))"
    f" (VP (VBD sold) {BOAT})",
    "two nouns": f"(NP-SBJ (NNS Farmers) (CC and) (NNS merchants)) (VP (VBD bought) {BOAT})",
    "two noun phrases": f"(NP-SBJ (NP (DT The) (NN man)) (CC and) (NP (DT the) (NN woman))) (VP (VBD sold) {BOAT})",
    "possessive": f"(NP-SBJ (NP (DT The) (NN man) (POS 's)) (NN daughter)) (VP (VBD sold) {BOAT})",
}


@pytest.mark.parametrize("name", CLAUSES)
def test_the_pattern_is_the_trees(name):
    tree = nltk.Tree.fromstring(f"(ROOT (S {CLAUSES[name]} (. .)))")
    [parsed] = open_parser(get_language("en"), "spacy", None, "").parse([text_of(tree)])
    assert parsed.pattern == pattern(from_nltk(tree))
