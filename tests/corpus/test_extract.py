import bz2
import gzip
import json
import re

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hardset
from hardset import HardsetError
from hardset.storage.reading import iter_records
from tests.corpus.dumps import dump, page, sentence

TEXT = "The mill ground barley for the town. Marsh & Sons bought it in 1901."
EXPECTED = ["The mill ground barley for the town.", "Marsh & Sons bought it in 1901."]
DUMP = dump(
    page("Mill", "[[Fichier:a.png|The wheel is gone.]]\n" + TEXT),
    page("Old mill", "#REDIRECT [[Mill]]"),
    page("Talk:Mill", "This page needs work.", "<ns>1</ns>"),
    page("List of mills", "There are many mills."),
    page("Mills", "Mills is a common word.\n{{disambiguation}}"),
)


def extracted(path, tmp_path, lang="en", **options):
    hardset.extract(path, lang, tmp_path / "out.jsonl", overwrite=True, **options)
    return [record for _, record in iter_records(tmp_path / "out.jsonl")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.xml", DUMP),
        ("dump.xml.gz", gzip.compress(DUMP)),
        ("windows.XML", b"\xef\xbb\xbf" + DUMP.replace(b"\n", b"\r\n")),
        ("prefixed.xml", re.sub(b"<(/?)", rb"<\1ns0:", DUMP).replace(b"xmlns", b"xmlns:ns0")),
        ("joined.xml", DUMP + dump()),
        ("multistream.bz2", bz2.compress(DUMP[:300]) + bz2.compress(DUMP[300:])),
        ("wiki_00", f'<doc id="7" url="u" title="Mill">\nMill\n\n{TEXT.replace("&", "&amp;")}\n</doc>\n'),
        ("wiki_01", json.dumps({"id": 7, "title": "Mill", "text": TEXT})),
        ("nulls.jsonl", [json.dumps({"text": None}), json.dumps({"Text": TEXT, "title": None})]),
        ("plain.txt", TEXT),
        ("headed.txt", ["A short history of milling and baking in the northern valleys", TEXT]),
        ("wrapped.txt", TEXT.replace("bought ", "bought\n")),
    ],
)
def test_every_format_gives_the_same_sentences(write, tmp_path, name, content):
    assert [record["text"] for record in extracted(write(name, content), tmp_path)] == EXPECTED


@pytest.mark.parametrize(
    "text", [f'<?xml version="1.0" encoding="UTF-16"?>{DUMP.decode()}', json.dumps({"text": TEXT})]
)
def test_another_encoding_is_named_and_can_be_given(write, tmp_path, text):
    path = write("corpus.xml" if "xml" in text else "corpus", text.encode("utf-16"))
    with pytest.raises(HardsetError, match="--encoding"):
        extracted(path, tmp_path)
    assert [record["text"] for record in extracted(path, tmp_path, encoding="utf-16")] == EXPECTED


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        ({"revised_after": "2024-05-02"}, [2, 3]),
        ({"revised_before": "2024-05-02"}, [1]),
        ({"revised_after": "2024-05-02", "revised_before": "2024-05-03"}, [2]),
    ],
)
def test_the_revision_dates_choose_pages(write, tmp_path, dates, days):
    pages = write("a.xml", dump(*(page("Mill", sentence(day), revised=f"2024-05-0{day}") for day in (1, 2, 3))))
    rows = write("a.jsonl", [json.dumps({"text": sentence(day), "timestamp": f"2024-05-0{day}"}) for day in (1, 2, 3)])
    for path in (pages, rows):
        assert [row["text"] for row in extracted(path, tmp_path, **dates)] == [sentence(day) for day in days]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TEXT, {"revised_after": "2024-01-01"}, "no revision dates"),
        (DUMP, {"revised_after": "2025-01-01"}, "Widen the revision dates"),
        (DUMP, {"revised_after": "01/02/2024"}, "YYYY-MM-DD"),
        (DUMP, {"revised_after": "2025-01-01", "revised_before": "2024-01-01"}, "No date is"),
        (DUMP, {"parts": 1}, "--parts"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(write, tmp_path, content, options, message):
    with pytest.raises(HardsetError, match=message):
        extracted(write("corpus", content), tmp_path, **options)


def test_an_output_is_kept_unless_it_is_the_same(write, tmp_path):
    corpus = write("a.jsonl", [json.dumps({"text": TEXT, "title": "Old\u2028mill"})])
    for output in (tmp_path / "out.jsonl", "memory://extracted/out.jsonl"):
        hardset.extract(corpus, "en", output)
        hardset.extract(corpus, "en", output)
        with pytest.raises(HardsetError, match="--overwrite"):
            hardset.extract(write("b.txt", sentence(1)), "en", output)
        with fsspec.open(str(output), "rt") as stream:
            assert [json.loads(line)["text"] for line in stream.read().splitlines()] == EXPECTED


def test_parquet(tmp_path):
    pq.write_table(pa.table({"title": ["Mill"], "text": [TEXT]}), tmp_path / "a.parquet")
    assert [(row["title"], row["text"]) for row in extracted(tmp_path / "a.parquet", tmp_path)] == [
        ("Mill", text) for text in EXPECTED
    ]


def test_provenance_survives_a_second_reading(write, tmp_path):
    first = extracted(write("dump.xml", DUMP), tmp_path)
    assert first[1] == {
        "text": EXPECTED[1], "title": "Mill", "page_id": "7", "revision_id": "70", "before": EXPECTED[0], "after": "",
        "url": "https://en.wikipedia.org/w/index.php?oldid=70", "converted": False, "links": [],
    }  # fmt: skip
    assert extracted((tmp_path / "out.jsonl").rename(tmp_path / "in.jsonl"), tmp_path) == first


def test_a_folder_passes_over_other_languages_and_marks_conversion(write, tmp_path):
    write("corpus/en.txt", TEXT)
    write("corpus/sub/zh.txt", "這座燈塔已經停用。当地居民以捕鱼为生。")
    found = extracted(tmp_path / "corpus", tmp_path, "zh")
    assert [(row["text"], row["converted"]) for row in found] == [
        ("这座灯塔已经停用。", True),
        ("当地居民以捕鱼为生。", False),
    ]


def test_workers_that_share_a_folders_files_give_each_its_own_verdict(write, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("hardset.corpus.opening.PROBES_A_WORKER", 2)
    for name, text in zip("abcde", [TEXT, "当地居民以捕鱼为生。", "The wheel is gone.", "", "It is dry."], strict=True):
        write(f"corpus/{name}.txt", text)
    hardset.extract(tmp_path / "corpus", "en", tmp_path / "out.jsonl", workers=2)
    texts = [row["text"] for _, row in iter_records(tmp_path / "out.jsonl", "utf-8")]
    assert texts == [*EXPECTED, "The wheel is gone.", "It is dry."]
    assert re.findall(r"Skipped .*/(\w)\.txt", caplog.text) == ["b", "d"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.xml", DUMP[:-200], "cut off or corrupt in or after the page"),
        ("cut.xml.bz2", bz2.compress(DUMP)[:-20], "cut off or corrupt"),
        ("other.xml", "<feed/>", "not a MediaWiki dump"),
        ("empty.txt", "", "empty"),
        ("zh.txt", "当地居民以捕鱼为生。", "not in English"),
        ("bad.jsonl", ['{"text": "It is fine."}', '{"text": '], "line 2"),
        ("untexted.jsonl", ['{"body": "It is fine."}'], "line 1: no 'text'"),
        ("cut.txt", '<doc id="7" url="u" title="Mill">\nIt is fine.\n', "cut off inside"),
        ("headings.txt", ["Early history", "Later years"], "no whole sentence"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(write, tmp_path, name, content, message):
    with pytest.raises(HardsetError, match=f"{name}.*{message}"):
        hardset.extract(write(name, content), "en", tmp_path / "out.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.slow
def test_a_real_dump_gives_the_same_in_any_form_with_any_workers(data, write, tmp_path):
    path = data / "wikipedia/enwiki-2022.xml.bz2"
    found = extracted(path, tmp_path, workers=2)
    assert len(found) >= 25_000
    assert found == extracted(write("a.xml", bz2.decompress(path.read_bytes())), tmp_path, workers=1)


def test_the_text_of_a_dump_tells_its_language_and_its_header_does_not(write, tmp_path):
    german = [f"Die Mühle hat im Jahr {year} das Korn für die ganze Stadt gemahlen." for year in range(1801, 1861)]
    path = write("dump.xml", dump(page("Mühle", " ".join(german))))  # the header is English Wikipedia's
    assert [record["text"] for record in extracted(path, tmp_path, "de")] == german
    with pytest.raises(HardsetError, match="not in English"):
        extracted(path, tmp_path, "en")


def test_a_dump_whose_header_names_the_wrong_language(data, tmp_path):
    assert len(extracted(data / "wikipedia/dewiki.xml.bz2", tmp_path, "de")) > 900
    with pytest.raises(HardsetError, match="not in English"):
        extracted(data / "wikipedia/dewiki.xml.bz2", tmp_path, "en")
