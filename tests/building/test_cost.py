"""What a build parses, and what it says of a quota that it cannot fill."""

import json
import random
from collections import Counter
from itertools import pairwise

import pytest

import hardset
from hardset import BuildOptions
from hardset.building.filling import DRAWN_A_ROUND
from hardset.building.near_duplicates import SIMILAR, NearDuplicates
from hardset.difficulty.parsers import SpacyParser
from hardset.difficulty.parsing import CachedParser, open_parser
from hardset.suite.recipe import load_recipe
from hardset.text.languages import get_language
from tests.building.invented import WORDS

ARTICLES = 12
GRAMMAR_ALONE = {"strata": 1, "control": False, "selection": {"topic": 1}, "caps": {"pattern": 1000}} | {
    name: {"enabled": False} for name in ("word", "length", "entropy")
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each of the 50 sentences of an article has a construction."""
    chance = random.Random(1)

    def sentence():
        return 'She is said to have written "{} {} {} {} {} {}" at home.'.format(*chance.sample(WORDS, 6))

    articles = [{"title": str(title), "text": "\n".join(sentence() for _ in range(50))} for title in range(ARTICLES)]
    path = tmp_path_factory.mktemp("invented") / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, articles)))
    return path


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    """The texts that reach spaCy, which starts with an empty cache."""
    texts, parse = [], SpacyParser.parse
    monkeypatch.setattr(SpacyParser, "parse", lambda self, block: texts.extend(block) or parse(self, block))
    monkeypatch.setattr("hardset.difficulty.parsing.cache_folder", lambda kind: tmp_path)
    return texts


def build(corpus, folder, size, **changes):
    options = BuildOptions(workers=1)
    return hardset.build(GRAMMAR_ALONE | changes, corpus=corpus, size=size, output=folder, options=options)


def test_few_more_are_parsed_than_picked_and_another_size_parses_only_the_new(corpus, parsed, tmp_path):
    suite = build(corpus, tmp_path / "small", 5)
    assert len(suite.items) + len(suite.spares) == 10 <= len(parsed) <= 15
    assert len(build(corpus, tmp_path / "large", 10).items) == 10
    assert max(Counter(parsed).values()) == 1


def test_a_quota_beyond_the_article_cap_is_explained_and_not_parsed_for(corpus, parsed, tmp_path):
    suite = build(corpus, tmp_path / "suite", 5000)
    assert (len(suite.items), suite.spares) == (5 * ARTICLES, [])
    assert len(parsed) <= DRAWN_A_ROUND < 50 * ARTICLES
    [note] = suite.manifest.notes
    assert note.startswith("grammar has only 60 of 5,000 items")
    assert "The main cause is `article = 5` under [caps]" in note


def test_lacking_spares_and_a_spent_budget_are_named(corpus, parsed, tmp_path):
    [note] = build(corpus, tmp_path / "spares", 40).manifest.notes
    assert "spares for review were full: grammar has 20 of 40" in note
    suite = build(corpus, tmp_path / "budget", 40, grammar={"budget": 7})
    assert suite.manifest["sentences"]["parsed_shortlist"] == 7 >= len(suite.items)
    assert "Raise the grammar budget" in suite.manifest.notes[0]


@pytest.mark.parametrize(("budget", "least"), [(1000, 4), (12, 1)])
def test_a_shortlist_holds_only_constructions_that_the_parser_confirms(corpus, write, tmp_path, budget, least):
    seeming = [
        json.dumps({"text": f'The film "{word} {other}" made the final cut.'}) for word, other in pairwise(WORDS[:60])
    ]
    mixed = write("mixed.jsonl", [*corpus.read_text().split("\n")[:1], *seeming])
    selection = {"topic": 1, "rerank": "light", "estimator": "", "shortlist": 2}
    suite = build(mixed, tmp_path / "suite", 4, spares=0, selection=selection, grammar={"budget": budget})
    assert suite.manifest["sentences"]["parsed_shortlist"] > 8
    assert len(suite.items) >= least
    assert all("reranked" in item.evidence and "is said" in item.source for item in suite.items)


def test_spares_stop_growing_unless_the_recipe_names_a_share():
    recipes = [{"size": 100}, {"size": 5000}, {"size": 5000, "spares": 1}]
    assert [load_recipe(recipe).spare_count for recipe in recipes] == [100, 500, 5000]


def test_a_parse_does_not_depend_on_its_batch(corpus):
    """The cache holds single sentences, so a suite would otherwise depend on the builds before it."""
    texts = json.loads(corpus.read_text().partition("\n")[0])["text"].split("\n")[:10]
    parser = open_parser(get_language("en"), "spacy", None, "")
    alone = [parser.documents([text])[0].tensor.tobytes() for text in texts]
    assert alone == [doc.tensor.tobytes() for doc in parser.documents(texts)]
    with CachedParser(parser, 1, "local", 1, cache=False) as parse:
        assert parse(texts[:3] * 2) == parse(texts)[:3] * 2


def test_the_index_of_near_duplicates_misses_none():
    chance, near, added, found = random.Random(1), NearDuplicates(), [], 0
    for _ in range(300):
        pairs = frozenset(chance.sample(range(24), chance.randint(1, 16)))
        expected = any(len(pairs & other) >= SIMILAR * len(pairs | other) for other in added)
        assert near.holds(pairs) == expected
        found += expected
        near.add(pairs)
        added.append(pairs)
    assert 30 < found < 270
