import codecs
import json
import re
import shutil
from collections import Counter
from statistics import median

import numpy as np
import pytest

import hardset
from hardset import BuildOptions, HardsetError
from hardset.difficulty.registry import CATEGORIES
from hardset.records import category_members
from hardset.stats.strata import length_strata
from tests.invented_texts import HARD, wikipedia

SIZE = 20


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def suite(articles, tmp_path_factory):
    return hardset.build(
        corpus=articles, size=SIZE, options=BuildOptions(root=tmp_path_factory.mktemp("suites"), workers=2)
    )


def test_categories_are_full_disjoint_and_capped(suite):
    assert Counter(item.category for item in suite.items) == dict.fromkeys(CATEGORIES, SIZE)
    both = suite.items + suite.spares
    assert len({item.source for item in both}) == len({item.id for item in both}) == len(both) > len(suite.items)
    assert max(Counter((item.category, item.title) for item in both).values()) <= 5
    assert max(Counter(item.evidence["word"] for item in both if item.category == "word").values()) == 1


def test_lengths_match_the_control_and_the_halves_are_extreme(suite):
    lengths = {
        name: [suite.items[at].length for at in places] for name, places in category_members(suite.items).items()
    }
    for name in ("word", "grammar", "entropy"):
        assert median(lengths[name]) == pytest.approx(median(lengths["control"]), rel=0.15)
    assert len(lengths["short"]) == len(lengths["long"]) == SIZE / 2
    assert max(lengths["short"]) < 0.75 * median(lengths["control"])
    assert min(lengths["long"]) > 40


def test_categories_keep_their_meaning_and_the_estimator_picks(suite, articles, tmp_path):
    hardset.extract(articles, "en", tmp_path / "sentences.jsonl")
    texts = [json.loads(line)["text"] for line in (tmp_path / "sentences.jsonl").read_text().split("\n")[:-1]]
    scores = hardset.rate(texts, "en-zh").scores
    strata, place = length_strata(scores["length"], 10), {text: at for at, text in enumerate(texts)}
    for name in ("word", "grammar", "entropy"):
        items = [item for item in suite.items if item.category == name]
        places = [place[item.source] for item in items]
        unlinked = {at: item for at, item in zip(places, items, strict=True) if "sense" not in item.evidence}
        ranks = [np.mean(np.nan_to_num(scores[name][strata == strata[at]]) <= scores[name][at]) for at in unlinked]
        assert median(ranks) >= 0.9
        assert [item.score for item in unlinked.values()] == scores[name][list(unlinked)].tolist()
        assert [item.predicted for item in items] == pytest.approx(scores["predicted"][places], abs=1e-4)
        assert scores["predicted"][places].mean() > scores["predicted"].mean() + scores["predicted"].std()
    assert [(model["role"], model["name"]) for model in suite.manifest["selection_models"]] == [("estimator", "light")]


def test_evidence_can_be_checked(suite):
    for item in suite.items:
        if item.category in ("word", "entropy"):
            assert item.source[slice(*item.evidence["spans"][0])].lower() == item.evidence["word"]
        if item.category == "grammar":
            description = suite.manifest.categories["grammar"].kinds[item.evidence["construction"]]
            assert description in (suite.path / "README.md").read_text()
        assert item.url.endswith(f"oldid={item.revision_id}")
    assert "CC BY-SA" in (suite.path / "README.md").read_text()


@pytest.mark.slow
def test_workers_and_the_cache_do_not_change_a_byte(suite, articles, tmp_path):
    hardset.build(corpus=articles, size=SIZE, output=tmp_path / "again", options=BuildOptions(workers=1, cache=False))
    assert contents(tmp_path / "again") == contents(suite.path)


def test_versions(suite, articles):
    options, before = BuildOptions(root=suite.path.parents[1]), contents(suite.path)
    assert suite.path.parts[-2:] == ("default-en-zh", "v1")
    assert hardset.build(corpus=articles, size=SIZE, options=options).path == suite.path
    with pytest.raises(HardsetError, match="never changed"):
        hardset.build(corpus=articles, size=SIZE - 2, output=suite.path)
    smaller = hardset.build(corpus=articles, size=SIZE - 2, options=options)
    assert (smaller.path.name, smaller.manifest["version"], contents(suite.path)) == ("v2", "v2", before)
    difference = hardset.diff(suite.path, smaller.path)
    assert len(difference.removed) - len(difference.added) == 10
    assert difference.settings["recipe.size"] == (SIZE, SIZE - 2)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("items.jsonl", b" the ", b" a ", "changed since"),
        ("README.md", b"CC", b"", "changed since"),
        ("manifest.json", b'"items": 20', b'"items": 21', "does not match"),
        ("manifest.json", b'"format_version": 1', b'"format_version": 9', "format 9 is newer"),
        ("manifest.json", b"{", b"", "not a readable"),
    ],
)
def test_verify_names_what_changed(suite, tmp_path, name, old, new, message):
    copy = shutil.copytree(suite.path, tmp_path / "copy")
    assert hardset.verify(copy).items == suite.items
    (copy / name).write_bytes((copy / name).read_bytes().replace(old, new, 1))
    with pytest.raises(HardsetError, match=f"{name}: .*{message}"):
        hardset.verify(copy)


def test_training_sentences_are_left_out(suite, articles, write, tmp_path):
    parallel = write("train.tsv", [f"{item.source.upper()}\t这是一句译文。" for item in suite.items])
    recipe = write("quick.toml", ["[grammar]", "enabled = false"])
    other = hardset.build(recipe, corpus=articles, parallel=parallel, size=SIZE, output=tmp_path / "suite")
    assert not {item.source for item in other.items} & {item.source for item in suite.items}
    assert other.manifest["rejections"]["in_parallel_data"] == len(suite.items)


def test_the_paper_recipe_says_what_differs_and_never_pads(suite, write, tmp_path):
    corpus = write("few.jsonl", [json.dumps({"text": item.source}) for item in suite.items])
    small = hardset.build("paper", corpus=corpus, output=tmp_path / "suite", options=BuildOptions(parser="spacy"))
    notes = " ".join(small.manifest["notes"])
    assert "rescaled to 1 to 1" in notes
    assert "benepar, was overridden with spacy" in notes
    assert f"word has only {small.manifest['categories']['word']['items']} of 500 items" in notes
    assert len({item.source for item in small.items}) == len(small.items) < len(suite.items)


def test_grammar_is_spread_over_constructions_and_reported_by_them(suite, tmp_path):
    grammar = Counter(item.evidence["construction"] for item in suite.items if item.category == "grammar")
    (commonest, count), *_ = grammar.most_common()
    assert count <= SIZE / 4
    good = [codecs.encode(item.source, "rot13") for item in suite.items]
    weak = ["" if item.evidence.get("construction") == commonest else good[at] for at, item in enumerate(suite.items)]
    found = hardset.evaluate(
        suite, {"weak": weak}, pair="en-de", references=good, metrics="chrf", output=tmp_path / "out"
    )
    assert {row.construction: (row.items, row.score) for row in found.constructions} == {
        name: (items, pytest.approx(0 if name == commonest else 100)) for name, items in grammar.items()
    }
    stored = hardset.load_results(tmp_path / "out")
    assert [row[:4] for row in stored.constructions] == [row[:4] for row in found.constructions]
    for report in (hardset.make_report(stored, format="markdown"), hardset.make_report(suite, format="markdown")):
        assert suite.manifest.categories["grammar"].kinds[commonest] in report
        assert suite.manifest.categories["word"].description in report


def test_without_a_parser_grammar_is_left_out_and_named(articles, tmp_path, monkeypatch):
    monkeypatch.setattr("hardset.difficulty.parsing.locate_model", None)
    options = BuildOptions(parser="none", workers=1)
    built = hardset.build(pair="en-ja", corpus=articles, size=4, output=tmp_path / "suite", options=options)
    assert Counter(item.category for item in built.items) == dict.fromkeys(("word", "length", "entropy", "control"), 4)
    assert "grammar was left out: it needs a parser." in built.manifest.notes
    assert not built.manifest.models


def test_from_suite_to_verdict(suite, write):
    """A system that fails on word items alone is found worse there alone."""
    good = [codecs.encode(item.source, "rot13") for item in suite.items]
    weak = [text[:10] if item.category == "word" else text for item, text in zip(suite.items, good, strict=True)]
    systems = {"good": write("good.txt", good), "weak": write("weak.txt", weak)}
    found = hardset.evaluate(suite.path, systems, pair="en-de", references=systems["good"], metrics="sentence-chrf")
    assert {row.category for row in found.comparisons if row.p_adjusted < 0.05} == {"all", "word"}
    assert {row.category: row.items for row in found.scores} == {"all": 80, "short": 10, "long": 10} | dict.fromkeys(
        CATEGORIES, SIZE
    )
    assert {(row.system, row.category) for row in found.gaps if row.p < 0.05} == {("weak", "word"), ("(mean)", "word")}
    assert {row.category for row in found.gaps} == {"word", "grammar", "entropy"}


@pytest.mark.parametrize("code", HARD)
def test_what_is_hard_in_another_language_is_found_for_its_reason(write, tmp_path, code):
    corpus, options = write("dump.xml", wikipedia(code)), BuildOptions(workers=1)
    built = hardset.build(pair=f"{code}-en", corpus=corpus, size=2, output=tmp_path / "suite", options=options)
    assert Counter(item.category for item in built.items) == dict.fromkeys(CATEGORIES, 2)
    planted = {re.sub(r"\[\[.*?\||\]\]", "", text): reason for reason, texts in HARD[code].items() for text in texts}
    found = {(item.category, planted[item.source]) for item in built.items + built.spares if item.source in planted}
    assert {(category, reason) for category, reason in found if category in HARD[code]} == {
        (reason, reason) for reason in HARD[code]
    }


@pytest.mark.slow
@pytest.mark.parametrize(("pair", "dump"), [("zh-en", "zhwiki-2018"), ("de-en", "dewiki")])
def test_other_source_languages(data, write, tmp_path, pair, dump):
    recipe, corpus = write("quick.toml", ["[grammar]", "budget = 600"]), data / f"wikipedia/{dump}.xml.bz2"
    options = BuildOptions(workers=1)
    built = hardset.build(recipe, pair=pair, corpus=corpus, size=6, output=tmp_path / "suite", options=options)
    assert Counter(item.category for item in built.items) == dict.fromkeys(CATEGORIES, 6)
