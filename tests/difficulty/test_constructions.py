import re
import tomllib
from functools import cache
from pathlib import Path

import orjson
import pytest

from benchmarks.constructions import verdicts
from hardset.difficulty.constructions import MAX_TOKENS, constructions_of
from hardset.difficulty.grammar import SHIPPED_COUNTS
from hardset.difficulty.parsing import open_parser
from hardset.text.languages import get_language

CASES = tomllib.loads(Path(__file__).with_name("construction_cases.toml").read_text("utf-8"))


def cases(key):
    return [(code, name, text) for code, named in CASES.items() for name, case in named.items() for text in case[key]]


@cache
def parser(code):
    return open_parser(get_language(code), "spacy", None, "")


def found_in(code, text):
    return dict(parser(code).parse([text])[0].constructions)


@pytest.mark.parametrize(("code", "name", "marked"), cases("has"))
def test_a_construction_is_found_with_its_ends(code, name, marked):
    text, constructions = re.sub("[⟦⟧]", "", marked), constructions_of(get_language(code))
    assert name in constructions.possible([text])[0]
    construction, parts = constructions.by_name[name], found_in(code, text)[name]
    ends = sorted(parts[end] for end in construction.ends)
    assert [text[start:end] for start, end in ends] == re.findall("⟦(.*?)⟧", marked)
    assert construction.explain(text, parts).startswith(f"{name}: ")


@pytest.mark.parametrize(("code", "name", "text"), cases("lacks"))
def test_a_near_miss_is_not_found(code, name, text):
    assert name not in found_in(code, text)


@pytest.mark.parametrize("code", CASES)
def test_every_construction_has_cases_a_count_and_a_line_in_the_manual(code):
    names = constructions_of(get_language(code)).by_name.keys()
    assert names == CASES[code].keys() == orjson.loads(SHIPPED_COUNTS.read_bytes())[code]["counts"].keys()
    manual = (Path(__file__).parents[2] / "docs/constructions.md").read_text("utf-8")
    assert [name for name in names if f"| {name} |" not in manual] == []


@pytest.mark.parametrize("code", CASES)
def test_the_words_test_of_one_text_does_not_depend_on_its_neighbours(code):
    whole = [re.sub("[⟦⟧]", "", text) for language, _, text in cases("has") if language == code]
    texts = [part for text in whole for cut in range(0, len(text), 5) for part in (text[:cut], text[cut:])]
    possible = constructions_of(get_language(code)).possible
    assert possible(texts) == [possible([text])[0] for text in texts]


def test_the_words_must_confirm_the_very_words_that_the_tree_picked():
    # The tree has a reduced relative in the first clause, and only the second has the words of one.
    text = "The timber cut from the pier was sold; the farmers complained to the mayor and were ignored."
    name = "reduced relative in the subject"
    assert name not in found_in("en", text)
    assert name in found_in("en", text.replace("cut", "removed"))


def test_traditional_characters_keep_their_places():
    text, chinese = "這種做法逐漸為當地居民所接受。", constructions_of(get_language("zh-Hant"))
    assert chinese.possible([text]) == [{"为…所 passive"}]
    parts = found_in("zh-Hant", text)["为…所 passive"]
    assert chinese.by_name["为…所 passive"].explain(text, parts).endswith("whose agent is “當地居民”")


@pytest.mark.parametrize("code", CASES)
def test_odd_texts_hold_nothing(code):
    texts = ["", " ", "\0", "\n", "ᚠᚢ", "the " * 500, "的" * 2000, "so, " * 500, "a and " * 330]
    assert not any(constructions_of(get_language(code)).possible(texts))


@pytest.mark.parametrize(("mood", "verdict"), [("Sub", True), ("Ind", False)])
def test_the_benchmark_takes_its_verdict_from_the_gold_tree(mood, verdict):
    text = "They demanded that it be sold"
    heads = [(2, "nsubj"), (0, "root"), (6, "mark"), (6, "nsubj:pass"), (6, "aux:pass"), (2, "ccomp")]
    rows = [
        f"{at}\t{word}\t_\t_\t_\tMood={mood}\t{head}\t{relation}\t_\t_"
        for at, (word, (head, relation)) in enumerate(zip(text.split(), heads, strict=True), 1)
    ]
    found = verdicts(get_language("en"), {text: "\n".join([f"# text = {text}", *rows])})
    assert [entry[:2] for entry in found] == [("subjunctive", verdict)]


def test_only_the_start_of_a_very_long_text_is_searched():
    rare, filler = "The ice was so thick that the carts crossed the river. ", "The sky is blue. " * (MAX_TOKENS // 5)
    assert "so … that" in found_in("en", rare + filler)
    assert not found_in("en", filler + rare)
