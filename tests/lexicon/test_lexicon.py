import math
import random
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import hardset
from hardset import HardsetError
from hardset.compute.code import code_files
from hardset.lexicon import counting, links
from hardset.lexicon.aligner import align
from hardset.lexicon.table import read_lexicon
from hardset.lexicon.vocabulary import Vocabulary
from hardset.storage.hashes import fingerprint
from hardset.text.languages import get_pair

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
        ([["the house", "the field"], ["das Haus"]], "has 2 lines, but .* has 1 line\\."),
        ([["the house"]], "no tab"),
        ([[]], "empty"),
        ([["the house\t这座房子"]], "target side is not in German"),
    ],
)
def test_bad_parallel_data(write, tmp_path, files, message):
    with pytest.raises(HardsetError, match=message):
        hardset.make_lexicon([write(str(at), lines) for at, lines in enumerate(files)], "en-de", tmp_path / "l")
    assert not (tmp_path / "l").exists()


def test_workers_and_spills_change_no_byte(write, tmp_path, monkeypatch):
    data = write("a.tsv", [f"{source} {at % 97}\t{target} {at % 97}" for at, (source, target) in enumerate(pairs(900))])
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", 3_000)
    made = hardset.make_lexicon(data, "en-de", tmp_path / "one", workers=1, cache=False)
    monkeypatch.setattr(links, "BUFFERED_LINKS", 500)
    monkeypatch.setattr("hardset.lexicon.making.available_cores", lambda: 3)
    hardset.make_lexicon(data, "en-de", tmp_path / "three", workers=3, cache=False)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "three").read_bytes()
    assert (made.entries["42"].occurrences, made.entries["42"].translations) == (9, [("42", 1)])


def test_a_table_with_fewer_slots_than_pairs_of_words_keeps_the_likely_ones():
    """About 700,000 distinct pairs meet in 65,536 slots."""
    sources = np.random.default_rng(1).integers(2_000, size=(4_000, 15), dtype=np.int32)
    targets, starts = sources[:, ::-1].ravel(), np.arange(0, sources.size + 1, 15, dtype=np.int32)
    chunk, counts = counting.Chunk(sources.ravel(), starts, targets, starts), np.bincount(targets)
    [(left, right)] = align(lambda: [chunk], counts, counts, cells=1)
    assert (left == right).sum() > 0.9 * sources.size and (left == right).mean() > 0.95


def test_ids_last_while_the_vocabulary_grows():
    vocabulary, batches = Vocabulary(), [[f"w{number}" for number in range(size, 0, -1)] for size in (0, 1, 9, 300, 5)]
    ids = [vocabulary.add(counting.numbered([batch, batch])) for batch in batches]
    assert [vocabulary.words().take(batch).to_pylist() for batch in ids] == batches
    assert (len(vocabulary.counts), vocabulary.counts[0]) == (300, 8)


def test_a_long_line_is_counted_but_not_aligned(write, tmp_path):
    made = hardset.make_lexicon(write("a.tsv", ["the " * 10_000 + "\t" + "und " * 10_000]), "en-de", tmp_path / "l")
    assert made.entries == {"the": (10_000, None, [])}


def test_decomposed_accents_are_the_same_word(write, tmp_path):
    data = write("a.tsv", ["the caf\xe9\tdas Haus", "the cafe\u0301\tdas Haus"])
    assert hardset.make_lexicon(data, "en-de", tmp_path / "l").entries["caf\xe9"].occurrences == 2


def test_an_output_is_kept_unless_overwritten(write, tmp_path):
    data, output = write("a.tsv", ["the house\tdas Haus"]), write("l.parquet", "mine")
    with pytest.raises(HardsetError, match="--overwrite"):
        hardset.make_lexicon(data, "en-de", output)
    assert output.read_text() == "mine"
    hardset.make_lexicon(data, "en-de", f"file://{output}", overwrite=True)
    assert list(read_lexicon(output, get_pair("en-de")).entries) == ["house", "the"]


def test_format_1_opens_and_a_newer_one_is_refused(tmp_path):
    frozen = Path(__file__).with_name("format-1.parquet")
    lexicon = read_lexicon(frozen, get_pair("en-de"))
    assert (lexicon.about["pairs"], lexicon.entries["river"].translations) == (600, [("fluss", 1)])
    assert fingerprint(next(pairs())[0]) in lexicon.fingerprints
    newer = pq.read_table(frozen).drop_columns("count").replace_schema_metadata({"hardset": '{"format_version": 2}'})
    pq.write_table(newer, tmp_path / "newer")
    with pytest.raises(HardsetError, match="format 2 is newer"):
        read_lexicon(tmp_path / "newer", get_pair("en-de"))


def test_data_in_memory_gives_the_files_lexicon(write, tmp_path):
    rows = list(pairs())
    filed = hardset.make_lexicon(write("a.tsv", list(map("\t".join, rows))), "en-de", tmp_path / "file")
    listed = hardset.make_lexicon(rows, "en-de", tmp_path / "list")
    assert listed.entries == filed.entries
    assert repr(listed) == f"<Lexicon en-de: {len(filed.entries)} words from {len(rows)} sentence pairs>"
    with pytest.raises(HardsetError, match="look swapped"):
        hardset.make_lexicon(
            [("Das ist nicht das Haus, und er ist alt.", "This is not the house.")], "en-de", tmp_path / "x"
        )
    frame = pytest.importorskip("pandas").DataFrame([*rows, (None, "Nichts.")], columns=["en", "de"])
    assert hardset.make_lexicon(frame[["de", "en"]], "en-de", tmp_path / "frame").entries == filed.entries


def test_the_cache_key_covers_the_aligner_and_the_readers_alone():
    covered = {f"{path.parent.name}/{path.stem}" for path in code_files("hardset.lexicon.building")}
    assert {"lexicon/aligner_kernel", "lexicon/schema", "storage/delimited", "corpus/hub", "text/words"} <= covered
    assert not covered & {"lexicon/table", "corpus/wikitext", "corpus/gate", "difficulty/entropy"}
