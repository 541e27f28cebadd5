"""Renderings are located by the real encoder."""

import pytest

import hardset
from benchmarks.growth_inputs import states_by_position
from benchmarks.renderings import labelled_cases, tally
from hardset.compute.encoder import LABSE, Encoder
from hardset.grading.renderings import find_renderings
from hardset.records import Item
from hardset.text.languages import get_pair

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hub")]

TERRAPINS = "They fed the [terrapins] in the pond every morning."


def unmarked(text):
    return text.replace("[", "").replace("]", "")


def item_of(marked):
    return Item("1", unmarked(marked), "word", evidence={"spans": [[marked.index("["), marked.index("]") - 1]]})


@pytest.mark.parametrize(
    ("pair", "source", "outputs"),
    [
        ("en-zh", TERRAPINS, ["他们每天早上喂池塘里的[水龟]。", "他们每天早上都在池塘里喂[水龙头]。"]),
        ("en-ja", TERRAPINS, ["彼らは毎朝、池の[カメ]に餌をやった。", "彼らは毎朝池の[蛇口]に餌をやった。"]),
        ("en-th", TERRAPINS, ["พวกเขาให้อาหาร[เต่า]ในบ่อทุกเช้า"]),
        (
            "en-ru",
            TERRAPINS,
            [
                "Каждое утро они кормили [черепах] в пруду.",
                "Они кормили [водяных черепах] в пруду каждое утро.",
                "Они кормили в пруду каждое утро.",
            ],
        ),
        (
            "en-de",
            "She left the bank and sat down on the [bank] of the river.",
            [
                "Sie verließ die Bank und setzte sich ans [Ufer] des Flusses.",
                "Sie verließ die Bank und setzte sich auf die [Bank] des Flusses.",
            ],
        ),
        (
            "en-de",
            "The witness was [unhelpful] during the trial.",
            ["Der Zeuge war während des Prozesses [nicht hilfreich].", "Der Zeuge war im Prozess [hilfreich].", ""],
        ),
        (
            "en-de",
            "After two hours the climber [capitulated] and went home.",
            ["Nach zwei Stunden gab der Kletterer auf und ging nach Hause."],
        ),
        ("zh-en", "他在两个小时后[放弃]了。", ["He [gave up] after two hours.", "He [quit] after two hours."]),
    ],
)
def test_renderings_are_located_in_any_script(pair, source, outputs):
    [found] = find_renderings([item_of(source)], [list(map(unmarked, outputs))], get_pair(pair))
    marked = [
        row.text if row.whole else f"{row.example[: row.span[0]]}[{row.text}]{row.example[row.span[1] :]}"
        for row in found
    ]
    assert sorted(marked) == sorted(outputs)


def test_equal_renderings_share_a_row_and_are_encoded_once(monkeypatch):
    outputs = ["Sie fütterten jeden Morgen die Schildkröten im Teich."] * 2
    outputs += ["Jeden Morgen gaben sie den schildkröten im Teich Futter."]
    items, pair = [item_of(TERRAPINS), Item("2", "No focus.", "control")], get_pair("en-de")
    first = find_renderings(items, [outputs, ["Kein Fokus."]], pair)
    assert [[(row.text, row.count) for row in rows] for rows in first] == [[("Schildkröten", 3)], []]
    monkeypatch.setattr(Encoder, "token_states", None)
    assert find_renderings(items, [outputs[::-1], []], pair, encoder=LABSE) == first


def test_the_encoder_reads_nothing_twice_and_nothing_that_is_decided(tmp_path, monkeypatch):
    read = []
    monkeypatch.setenv("HARDSET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(Encoder, "token_states", lambda _, texts: read.extend(texts) or states_by_position(_, texts))
    rows = [
        {"source": "A navvy dug.", "focus": "navvy", "reference": "Ein Erdarbeiter grub."},
        {"source": "The pitch ran.", "focus": "pitch", "reference": "Das Pech lief.", "accept": "Pech"},
        {"source": "A tern flew.", "focus": "tern"},
    ]
    suite, alike = hardset.adopt(rows, pair="en-de", output=tmp_path / "v1"), "Eine Seeschwalbe flog."
    systems = {"a": ["Ein Matrose grub.", "Das Pech rann.", alike], "b": ["Ein Mann grub.", "Pech floss.", alike]}
    hardset.grade(suite, {name: [*texts[:2], ""] for name, texts in systems.items()})
    assert sorted(read) == ["A navvy dug.", "Ein Erdarbeiter grub.", "Ein Mann grub.", "Ein Matrose grub."]
    hardset.subset(suite, systems, size=1, output=tmp_path / "hard")
    assert len(read) == 4


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("code", ["en-zh", "zh-en"])
def test_graded_rows_decide_real_outputs_as_they_are_labelled(code):
    pair = get_pair(code)
    counts = tally(next(labelled_cases(pair)), pair)
    assert counts["rows"] <= 4
    assert counts["graded agree"] == counts["labelled"] == 15
    assert counts["left out agree"] >= 13
