import json
from pathlib import Path

import pytest

from hardset.systems.cleaning import clean
from hardset.systems.prompts import TEMPLATES, Prompt, default_shots
from hardset.text.languages import get_pair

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


HARBOUR = "The harbour was rebuilt after the storm."
HARBOURS = {
    "de": "Der Hafen wurde nach dem Sturm wieder aufgebaut.",
    "fr": "Le port a été reconstruit après la tempête.",
    "es": "El puerto fue reconstruido tras la tormenta.",
    "ru": "Гавань восстановили после шторма.",
    "ja": "港は嵐の後に再建された。",
    "zh": "港口在风暴之后得到重建。",
}
WRAPPINGS = {
    "control_token_removed": [
        *(("de", "{}" + token) for token in ["<|im_end|>", " </s>", "<end_of_turn>\n", "<|eot_id|>", "<eos><pad>"]),
        ("zh", "{}<｜end▁of▁sentence｜>"),
        ("zh", "{}[|endofturn|]"),
        ("de", "<|START_RESPONSE|>{}<|END_RESPONSE|>"),
        ("de", "<|start_header_id|>assistant<|end_header_id|>\n\n{}"),
        ("fr", "<s> {}<|im_end|>\n<|im_start|>user\nMerci."),
    ],
    "reasoning_removed": [
        ("de", "<|channel|>analysis<|message|>Easy.<|end|><|start|>assistant<|channel|>final<|message|>{}"),
    ],
    "preamble_removed": [
        ("de", "Gerne! Hier ist die Übersetzung ins Deutsche:\n\n{}"),
        ("de", "Deutsche Übersetzung: {}"),
        ("de", "Sure!\n\nHere's the German translation.\n\n---\n\n{}"),
        ("de", "Okay, let's translate this sentence.\n\n{}"),
        ("zh", "A faithful translation needs the active voice.\n{}"),
        ("de", "### Translation\n{}"),
        ("de", "Here it is in German: {}"),
        ("de", f"English: {HARBOUR}\nGerman: {{}}"),
        ("de", f'The sentence "{HARBOUR}" translates to:\n{{}}'),
        ("fr", "Voici la traduction en français :\n{}"),
        ("es", "**Traducción:** {}"),
        ("ru", "Перевод на русский язык: {}"),
        ("ja", "日本語訳：{}"),
        ("zh", "这句话可以翻译为：{}"),
        ("zh", "好的，以下是翻译结果。\n{}"),
    ],
    "commentary_removed": [
        ("de", "{}\nDas Wort „harbour“ kann auch einen Zufluchtsort bezeichnen."),
        ("de", "{}\n\nThis translation keeps the passive voice."),
        ("de", "{}\n\n**Why this works**\n- It is neutral."),
        ("de", "{} (Note: the tone is neutral.)"),
        ("de", "{}\n\nWould you like a more formal version?"),
        ("de", "{}\nBeachte, dass „Hafen“ hier einen Seehafen meint."),
        ("zh", "{}\n这里的“重建”也可以说成“修复”。"),
        ("zh", "{}\nThe sentence uses the passive voice."),
        ("fr", "{}\n\nRemarque : le ton est neutre."),
        ("es", "{}\n\n## Vocabulario\n1. puerto"),
        ("ru", "{}\nСлово «гавань» здесь означает порт."),
        ("ja", "{}\n※「harbour」は「港湾」とも訳せます。"),
        ("zh", "{}\n\n1. **港口**：停船的地方。"),
        ("zh", "{}\r\n***\r\n重建就是再建一次。"),
    ],
    "markup_removed": [("de", "**{}**"), ("de", "> {}"), ("zh", "<translation>\n{}\n</translation>")],
}


@pytest.mark.parametrize(("flag", "code", "raw"), [(flag, *case) for flag in WRAPPINGS for case in WRAPPINGS[flag]])
def test_wrappings_in_other_languages(flag, code, raw):
    assert cleaned(raw.format(HARBOURS[code]), HARBOUR, f"en-{code}") == (HARBOURS[code], [flag])


@pytest.mark.parametrize("opening", ["**Translation**", "I thought it over.\nFinal answer:"])
def test_a_fence_sets_the_translation_apart(opening):
    raw = f"{opening}\n```\nThe ferry leaves.\n```\nI chose the present tense."
    assert cleaned(raw) == ("The ferry leaves.", ["preamble_removed", "commentary_removed", "fence_removed"])


def test_a_source_of_several_lines_keeps_as_many():
    raw = "Translation:\nThe ferry leaves.\nNote: it is full.\n\nNote: I kept the lines."
    assert cleaned(raw, "渡轮离港。\n注意：已满员。")[0] == "The ferry leaves.\nNote: it is full."


@pytest.mark.parametrize(
    ("pair", "source", "raw"),
    [
        ("en-de", "The translator had one aim, clarity.", "Der Übersetzer hatte ein Ziel: Klarheit."),
        (
            "en-de",
            "Here is the translation you asked for, a poem.",
            "Hier ist die gewünschte Übersetzung: ein Gedicht.",
        ),
        ("en-zh", "The interpreter said we must go.", "翻译说：\n“我们必须走。”"),
        ("en-zh", "Interpreter: We must go.", "翻译：我们必须走。"),
        ("sw-en", "Tafsiri: kazi ngumu sana.", "Translation: very hard work."),
        ("zh-en", "英语，贸易的语言。", "English: the language of trade."),
        ("zh-en", "好的。渡轮离港了。", "Okay.\nThe ferry has left."),
        ("zh-en", "渡轮离港了。注意：码头很滑。", "The ferry has left.\n\nNote: the quay is slippery."),
        ("zh-en", "渡轮离港了。有问题请告诉我。", "The ferry has left.\n\nLet me know if there is a problem."),
        ("en-zh", "The ferry has left, so mind the gap.", "渡轮已离港。\n注意，小心空隙。"),
        ("en-de", "The tag </s> ends the struck text.", "Das Tag </s> beendet den gestrichenen Text."),
        ("zh-en", "渡轮离港了（注：已满员）", "The ferry has left (Note: it is full)"),
    ],
)
def test_content_that_looks_like_chatter_stays(pair, source, raw):
    assert cleaned(raw, source, pair)[0] == " ".join(raw.split())


@pytest.mark.parametrize(
    "raw", ["The ferry leaves.\n\nFerries are boats.", "A translator might well put it so: the ferry leaves."]
)
def test_doubtful_text_stays_and_is_flagged(raw):
    assert cleaned(raw) == (" ".join(raw.split()), ["commentary_suspected"])


@pytest.mark.parametrize("line_break", ["\r\n", "\r", "\x0b", "\x85", "\u2028", "\u2029"])
@pytest.mark.parametrize("mode", ["chat", "seq2seq"])
def test_any_line_break_becomes_a_space(line_break, mode):
    prompt = Prompt(get_pair("zh-en"), "{source}")
    assert clean(f"The ferry{line_break}leaves.", False, FERRY, prompt, mode) == ("The ferry leaves.", [])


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
