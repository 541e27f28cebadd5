import math
import random

import pytest

import hardset
from hardset import HardsetError
from hardset.identity import fingerprint

WORDS = {"river": "Fluss", "stone": "Stein", "house": "Haus", "bread": "Brot", "horse": "Pferd", "field": "Feld"}


def pairs(count=600):
    """`bank` has two translations, equally often. The target's order is shuffled."""
    generator = random.Random(1)
    for number in range(count):
        table = WORDS | {"bank": ("Ufer", "Kasse")[number % 2]}
        chosen = generator.sample(sorted(table), 3)
        yield "the " + " ".join(chosen), "und " + " ".join(table[word] for word in generator.sample(chosen, 3))


def test_alignment_finds_the_ambiguous_word(write, tmp_path):
    made = hardset.make_lexicon(write("a.tsv", ["\t".join(row) for row in pairs()]), "en-de", tmp_path / "l.parquet")
    assert made.entries["bank"].entropy == pytest.approx(math.log(2), abs=0.05)
    assert {word for word, _ in made.entries["bank"].translations[:2]} == {"ufer", "kasse"}
    assert (made.entries["river"].entropy, made.entries["river"].translations) == (0, [("fluss", 1)])
    assert made.entries["the"].occurrences == 600
    assert fingerprint(next(pairs())[0].title() + "!") in made.fingerprints


def test_aligned_files_and_swapped_columns_give_the_same_lexicon(write, tmp_path):
    sources, targets = map(list, zip(*pairs(), strict=True))
    swapped = write("swapped.tsv", [f"{target}\t{source}" for source, target in pairs()])
    with pytest.raises(HardsetError, match=r"swapped\.tsv.*--swap"):
        hardset.make_lexicon(swapped, "en-de", tmp_path / "a")
    two_files = hardset.make_lexicon([write("en", sources), write("de", targets)], "en-de", tmp_path / "b")
    assert hardset.make_lexicon(swapped, "en-de", tmp_path / "a", swap=True).entries == two_files.entries


def test_own_alignments(write, tmp_path):
    text = write("a.tsv", ["the bank .\tdas Ufer ."] * 3 + ["the bank\tdie Kasse"])
    links = write("a.align", ["0-0 1-1 2-2"] * 3 + ["1-1"])
    entries = hardset.make_lexicon(text, "en-de", tmp_path / "l", alignments=links).entries
    assert entries["bank"].entropy == pytest.approx(-0.75 * math.log(0.75) - 0.25 * math.log(0.25), abs=1e-3)
    assert set(entries) == {"the", "bank"}
    with pytest.raises(HardsetError, match="line 2: the link 1-9"):
        hardset.make_lexicon(text, "en-de", tmp_path / "m", alignments=write("b", ["0-0", "1-9", "0-0", "0-0"]))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([["the house", "the field"], ["das Haus"]], "has 2 lines, but .* has 1 lines"),
        ([["the house"]], "no tab"),
        ([[]], "empty"),
        ([["the house\t这座房子"]], "target side is not in German"),
    ],
)
def test_bad_parallel_data(write, tmp_path, files, message):
    with pytest.raises(HardsetError, match=message):
        hardset.make_lexicon([write(str(at), lines) for at, lines in enumerate(files)], "en-de", tmp_path / "l")
    assert not (tmp_path / "l").exists()
