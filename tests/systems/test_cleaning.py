import json
from pathlib import Path

import pytest

from hardset.languages import get_pair
from hardset.systems.cleaning import clean
from hardset.systems.prompts import TEMPLATES, Prompt, default_shots

# Invented, model-written cases.
CASES = [json.loads(line) for line in Path(__file__).with_name("output_cases.jsonl").read_text().splitlines()]
FERRY = "渡轮在黎明时离港。"


def cleaned(raw, source=FERRY, pair="zh-en", mode="chat", truncated=False, strip=True):
    return clean(raw, truncated, source, Prompt(get_pair(pair), TEMPLATES[mode]), mode, strip)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    found = cleaned(case["raw"], case["source"], case["direction"], case["mode"], case["finish_reason"] == "length")
    assert found == (case["expect_text"], case["expect_flags"])


@pytest.mark.parametrize(
    ("raw", "flags"),
    [
        ("黎明 is dawn.\n</think>\nThe ferry leaves.", ["reasoning_removed"]),
        ("**Translation:** The ferry leaves.", ["preamble_removed"]),
        ("English: The ferry leaves.", ["preamble_removed"]),
        (
            "The translation is:\n“The ferry leaves.”\n\n(Note: informal.)",
            ["preamble_removed", "commentary_removed", "quotes_removed"],
        ),
        ("The ferry\nleaves.", []),
    ],
)
def test_more_wrappings(raw, flags):
    assert cleaned(raw) == ("The ferry leaves.", flags)


@pytest.mark.parametrize(
    ("source", "raw"),
    [
        ("“渡轮离港了。”", '"The ferry has left."'),
        ("他说走就走了。", '"Go," he said, "now."'),
        ("这个词的英文翻译有两种：船和舟。", "The word has two English translations: ship and boat."),
        ("他翻译了两本书，即诗集和小说。", "He translated two books: a novel and poems."),
        ("对不起，我帮不了你。", "I'm sorry, but I can't help you."),
        ("iPhone 15", "iPhone 15"),
    ],
)
def test_what_the_source_has_stays(source, raw):
    assert cleaned(raw, source) == (raw, [])


@pytest.mark.parametrize(
    ("raw", "pair", "source", "flag"),
    [
        ("Die Fähre legt nicht vor dem Morgen ab.", "zh-en", FERRY, "wrong_language"),
        ("The boat goes early.", "en-zh", "The ferry leaves at dawn.", "wrong_language"),
        ("The ferry " + "leaves the port and " * 8, "zh-en", FERRY, "repeated"),
        ("渡轮" + "离港" * 5000, "en-zh", "The ferry leaves at dawn.", "repeated"),
    ],
)
def test_faults_that_comet_can_reward(raw, pair, source, flag):
    assert cleaned(raw, source, pair)[1] == [flag]


def test_cleaning_can_be_switched_off():
    assert cleaned(' "The ferry leaves."\n', strip=False) == (' "The ferry leaves."\n', [])


def test_prompts():
    pair = get_pair("en-zh-Hant")
    prompt = Prompt(pair, TEMPLATES["completion"], default_shots(pair))
    text = prompt.text("Keep {source} and {target_language}.")
    assert text.endswith("。\n\nEnglish: Keep {source} and {target_language}.\nTraditional Chinese:")
    assert (text.count("English:"), "圖書館" in text, prompt.stop) == (6, True, ["\nEnglish:"])
    assert "into Swahili" in Prompt(get_pair("en-sw"), TEMPLATES["chat"]).messages("Hi.")[0]["content"]
