"""A recipe's own categories, from phrases, a glossary or a pattern."""

import json
from collections import Counter

import openpyxl
import pytest

import hardset
from hardset import BuildOptions, HardsetError, RateOptions
from tests.building.invented import QUICK, article

PLANTED = ["by the kick wheel", "by two Kick Wheels", "for 12 km", "in a nutshell", "near a kiln", "near a kilner jar"]
RECIPE = """
strata = 2
word.enabled = false
length.enabled = false
entropy.enabled = false
grammar.parser = "none"

[categories.pottery]
glossary = "terms.csv"

[categories.Sayings]
phrases = "sayings.txt"
description = "holds a saying"
foci = "sayings"

[categories.distances]
pattern = 'for (?P<focus>\\d+ km)'
"""


@pytest.fixture
def recipe(write):
    write("mine/terms.csv", "\ufeffsource;target\r\nkick wheel;Tretscheibe|Fußdrehscheibe\r\nkiln;Brennofen\r\n")
    write("mine/sayings.txt", "\ufeffin a nutshell \r\n\r\nout of the blue\r\n")
    return write("mine/recipe.toml", RECIPE)


def test_from_a_recipe_to_pass_rates(recipe, write, tmp_path):
    for part in range(4):  # enough shards for workers to start
        write(f"corpus/{part}.jsonl", [article(f"{part}/{topic}", topic, PLANTED) for topic in range(12)])
    options = BuildOptions(workers=2)
    suite = hardset.build(
        recipe, pair="en-de", corpus=tmp_path / "corpus", size=8, output=tmp_path / "s", options=options
    )
    names = ["pottery", "Sayings", "distances", "control"]
    assert Counter(item.category for item in suite.items) == Counter(item.category for item in suite.spares)
    assert Counter(item.category for item in suite.items) == dict.fromkeys(names, 8)
    foci = {
        name: {item.source[slice(*item.focus)] for item in suite.items if item.category == name} for name in names[:3]
    }
    assert foci["pottery"] <= {"kick wheel", "Kick Wheels", "kiln"}
    assert (foci["Sayings"], foci["distances"]) == ({"in a nutshell"}, {"12 km"})
    assert max(Counter(item.evidence["term"] for item in suite.items[:8]).values()) <= 5
    assert "| holds a saying |" in (suite.path / "README.md").read_text()
    assert str(tmp_path) not in json.dumps(suite.manifest.as_json())
    assert {count.group for count in hardset.review_status(suite.path).counts} == set(names)

    right = [f"Er stand bei dem Ding namens {item.evidence.get('translations', ['X'])[-1]}." for item in suite.items]
    found = hardset.evaluate(suite, {"right": right, "vague": ["Er stand bei dem Ding."] * len(right)})
    rates = {
        row.system: (row.score, row.undecided)
        for row in found.scores
        if row.category == "pottery" and row.metric == "pass"
    }
    assert rates == {"right": (100, 0), "vague": (0, 100)}
    assert "100% of the terms right" in hardset.make_report(found, format="markdown")

    write("mine/sayings.txt", "near a kilner jar\n")
    changed = hardset.build(
        recipe, pair="en-de", corpus=tmp_path / "corpus", size=8, output=tmp_path / "t", options=options
    )
    assert {item.evidence["term"] for item in changed.items if item.category == "Sayings"} == {"near a kilner jar"}


def test_rate_has_a_column_for_each(recipe):
    options = RateOptions(recipe=recipe, dimensions=["pottery", "sayings"])
    first, second = hardset.rate(["In a nutshell, kilns are hot.", "It is cold."], "en-de", options=options)
    assert first["pottery_evidence"] == "kilns: a term of the glossary, to be translated as Brennofen"
    assert (first["Sayings_evidence"], second["Sayings_evidence"]) == ("In a nutshell: a saying", None)


@pytest.mark.parametrize(
    ("example", "pair", "text", "reason"),
    [
        ("idioms", "zh-en", "這座廟裡的壁畫畫得栩栩如生，遊客絡繹不絕。", "栩栩如生: a four-character idiom"),
        ("units", "en-zh", "It absorbs at 725 cm⁻¹ in a tube of 1,200.5 mm.", "1,200.5 mm: a number with its unit"),
        (
            "glossary",
            "en-de",
            "Its half-life is short.",
            "half-life: a scientific term, to be translated as Halbwertszeit",
        ),
    ],
)
def test_the_shipped_examples(example, pair, text, reason):
    name = {"glossary": "science"}.get(example, example)
    [row] = hardset.rate([text], pair, options=RateOptions(recipe=f"example-{example}", dimensions=[name]))
    assert row[f"{name}_evidence"] == reason


@pytest.mark.parametrize(
    ("categories", "message"),
    [
        ({"mine": {}}, "categories.mine: give exactly one of"),
        ({"mine": {"pattern": "a", "phrases": "a.txt"}}, "exactly one of"),
        ({"mine": {"patern": "a"}}, "categories.mine.patern: unknown key"),
        ({"mine": {"pattern": "(a"}}, "categories.mine.pattern: not a regular expression"),
        ({"mine": {"pattern": "\bkiln\b"}}, "categories.mine.pattern: it holds a backspace"),
        ({"mine": {"phrases": "absent.txt"}}, "absent.txt"),
        ({"mine": {"phrases": "empty.txt"}}, "empty.txt: no phrases"),
        ({"mine": {"phrases": "pairs.txt"}}, "pairs.txt, line 1: two columns"),
        ({"mine": {"phrases": "ansi.txt"}}, r"ansi.txt, line 1: not utf-8 text. Save it as UTF-8\.$"),
        ({"Word": {"pattern": "a"}}, "the name 'Word' is taken"),
        ({"a/b": {"pattern": "a"}}, "name a category with letters"),
    ],
)
def test_a_faulty_category_is_explained_before_the_mining(categories, message, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hardset.building.build.mined_pool", None)
    write("empty.txt", "\n")
    (tmp_path / "ansi.txt").write_bytes("café\n".encode("cp1252"))
    write("pairs.txt", "kiln\tBrennofen\n")
    with pytest.raises(HardsetError, match=message):
        hardset.build(QUICK | {"categories": categories}, corpus=write("a.jsonl", [article("a", 1)]))


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr("hardset.rating.own_categories.PATTERN_SECONDS", 0.05)
    options = RateOptions(recipe={"categories": {"mine": {"pattern": r"(a|aa)+\1b"}}}, dimensions=["mine"])
    with pytest.raises(HardsetError, match="the pattern takes too long"):
        hardset.rate(["a" * 200 + "cb"], "en-de", options=options)


def found_by(category, texts, pair="en-de"):
    options = RateOptions(recipe={"categories": {"mine": category}}, dimensions=["mine"])
    reasons = [row["mine_evidence"] for row in hardset.rate(texts, pair, options=options)]
    return [reason and reason.partition(":")[0] for reason in reasons]


@pytest.mark.parametrize("form", ["xlsx", "csv", "txt"])
def test_phrases_as_people_save_them(form, tmp_path):
    path = tmp_path / "phrases.txt"
    if form == "xlsx":
        workbook = openpyxl.Workbook()
        for phrase in ("Phrase", "well, well", "café au lait"):
            workbook.active.append([None, phrase])
        workbook.save(path := path.with_suffix(".xlsx"))
    elif form == "csv":
        (path := path.with_suffix(".csv")).write_bytes('phrase\r\n"well, well"\r\ncafé au lait\r\n'.encode("utf-8-sig"))
    else:
        path.write_bytes("well, well\t\ncafé\xa0au lait\n".encode())
    texts = ["Well, well, he said.", "She had a café au lait.", "That is a phrase."]
    assert found_by({"phrases": str(path)}, texts) == ["Well, well", "café au lait", None]


def test_a_japanese_phrase_is_no_piece_of_a_word(write):
    pytest.importorskip("ipadic")
    texts = ["東京都に住んでいる。", "京都に住んでいる。", "テストを受けた。"]
    assert found_by({"phrases": str(write("a.txt", "京都\nスト\n"))}, texts, "ja-en") == [None, "京都", None]


def test_a_focus_has_no_spaces_around_it():
    assert found_by({"pattern": r"\s\d+ km\s"}, ["It is 12 km away."]) == ["12 km"]


MANUAL = [
    "Press the power button to start the device.",
    "Do not put the battery in water or near a fire.",
    "If the light stays red, unplug the router and wait for a minute.",
    "Turn off the charger before you clean it.",
    "The firmware is updated automatically every night.",
]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("parser", ["none", pytest.param("spacy", marks=pytest.mark.slow)])
def test_a_manuals_instructions_are_items_of_a_category_in_any_script(parser, write, tmp_path):
    recipe = {name: {"enabled": False} for name in ("word", "length", "entropy", "grammar")}
    recipe["categories"] = {"术语": {"pattern": "button|battery|router|charger|firmware"}}
    corpus = write("manual.txt", "\n".join([*MANUAL, "The battery of the old model in winter."]))
    suite = hardset.build(recipe, corpus=corpus, output=tmp_path / "s", options=BuildOptions(parser=parser, workers=1))
    assert {item.source for item in suite.items} == set(MANUAL)


def test_a_corpus_that_is_mostly_parallel_data_is_said_to_be(write, tmp_path):
    parallel = write("memory.tsv", "".join(f"{text}\tDas ist der deutsche Satz dazu.\n" for text in MANUAL[:4]))
    recipe = {"pair": "en-de", "grammar": {"parser": "none"}, "categories": {"terms": {"pattern": "firmware"}}}
    corpus, options = write("manual.txt", "\n".join(MANUAL)), BuildOptions(workers=1)
    suite = hardset.build(recipe, corpus=corpus, parallel=parallel, output=tmp_path / "s", options=options)
    assert suite.manifest.notes[-1].startswith("4 sentences were left out, and only 1 remains, because they are")
