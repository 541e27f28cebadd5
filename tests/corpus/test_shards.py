import bz2
import gzip
import json
import pickle
import random
import re
import zipfile

import pytest
from hypothesis import given, strategies as st

from hardset import HardsetError
from hardset.corpus import bz2_blocks, dump as dump_reader, pieces
from hardset.corpus.documents import Period
from hardset.corpus.formats import CorpusFile
from hardset.corpus.opening import CorpusOptions, open_corpus
from hardset.corpus.readers import PlainText
from hardset.corpus.sources import local_source
from hardset.text.languages import get_language
from tests.corpus.dumps import HEADER, dump, page, sentence

_random = random.Random(1)
TEXTS = [f"{sentence(number)} Its mark was {_random.getrandbits(_random.randrange(6000))}." for number in range(400)]
XML = dump(*(page(f"Mill {number}", text) for number, text in enumerate(TEXTS)))
JSONL = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS).encode()
FORMS = {
    "a.xml": XML,
    "single.bz2": bz2.compress(XML, 1),
    "multi.bz2": b"".join(bz2.compress(XML[start : start + 9000]) for start in range(0, len(XML), 9000)),
    "a.xml.gz": gzip.compress(XML),
    "a.jsonl": JSONL,
    "a.jsonl.bz2": bz2.compress(JSONL, 1),
    "wiki_00": "".join(f'<doc id="1" url="u" title="T">\n{text}\n</doc>\n' for text in TEXTS).encode(),
    "a.txt": "\r\n".join(TEXTS).encode(),
}


def shards_of(path, size):
    return list(CorpusFile(local_source(path), "utf-8").shards(Period(), size))


def texts_of(shards):
    return [document.text for shard in shards for document in pickle.loads(pickle.dumps(shard)).documents()]


def english(*specs, **options):
    return open_corpus(specs, get_language("en"), CorpusOptions(**options))


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("size", [4000, 50_000])
def test_shards_hold_each_document_once(write, name, size):
    shards = shards_of(write(name, FORMS[name]), size)
    assert len(shards) > 1
    assert texts_of(shards) == TEXTS
    assert sum(shard.size for shard in shards) == len(FORMS[name])
    assert len({shard.key for shard in shards}) == len(shards)


@given(
    st.lists(st.sampled_from([b"\n", b".\n", b"\r\n", b"word ", b"x" * 200, "。".encode()]), max_size=40),
    st.lists(st.integers(0, 1500), max_size=6),
    st.integers(1, 300),
    st.sampled_from([PlainText.boundary, re.compile(rb"\n()"), re.compile(rb"()word")]),
)
def test_any_ranges_give_back_the_file(parts, cuts, size, boundary):
    data = b"".join(parts)
    starts = sorted({0, *(cut for cut in cuts if cut < len(data))})
    joined = b""
    for start, end in zip(starts, [*starts[1:], len(data)], strict=True):
        chunks = [(True, data[at : min(at + size, end)]) for at in range(start, end, size)]
        chunks += [(False, data[at : at + size]) for at in range(end, len(data), size)]
        for piece in pieces.whole_records(chunks, boundary, size, at_start=not start):
            assert piece.line + data.count(b"\n", 0, start) == joined.count(b"\n")
            joined += piece.data
    assert joined == data


@pytest.mark.parametrize("name", ["single.bz2", "multi.bz2"])
def test_damage_to_bz2_never_passes_unseen(write, name):
    whole, chance = FORMS[name], random.Random(2)
    with write(name, whole).open("rb") as raw:
        marks = [mark.bit // 8 for mark in bz2_blocks._marks(raw, 0)]
    places = [mark + 2 for mark in marks[-5:]] + [chance.randrange(len(whole)) for _ in range(3)] + [len(whole) - 1]
    for place in places:
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]):
            try:
                assert texts_of(shards_of(write(name, damaged), 100_000)) == TEXTS  # only a stream's own checksum
                assert len(damaged) == len(whole)
            except HardsetError as error:
                assert "cut off or corrupt" in str(error)


def test_a_mark_that_occurs_by_chance_is_passed_over(write, monkeypatch):
    real = bz2_blocks._marks

    def with_a_false_mark(raw, start):
        return iter(sorted([*real(raw, start), *[bz2_blocks._Mark(8 * 70_000, True)] * (start <= 70_000)]))

    monkeypatch.setattr(bz2_blocks, "_marks", with_a_false_mark)
    for size in (10**7, 20_000):
        assert texts_of(shards_of(write("a.bz2", FORMS["single.bz2"]), size)) == TEXTS


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lambda data: bz2.compress(data, 1)])
@pytest.mark.parametrize(("line", "message"), [(b'{"text": \n', "not valid JSON"), (b"\xff\n", "not utf-8")])
def test_a_fault_in_a_later_shard_names_its_line_in_the_file(write, compress, line, message):
    with pytest.raises(HardsetError, match=f"line 401: {message}"):
        texts_of(shards_of(write("a", compress(JSONL + line + JSONL)), 50_000))


@pytest.mark.parametrize("size", [10**7, 20_000])
def test_a_dump_cut_between_pages_is_refused(write, size):
    with pytest.raises(HardsetError, match="cut off or corrupt in or after the page 'Mill 399'"):
        texts_of(shards_of(write("a.xml", XML.removesuffix(b"</mediawiki>\n")), size))


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("words", [3000, 200_000])
def test_a_page_past_the_limits_is_skipped_and_counted(write, monkeypatch, compress, words):
    monkeypatch.setattr(dump_reader, "MAX_PAGE_CHARACTERS", 10_000)
    monkeypatch.setattr(pieces, "MAX_RECORD_BYTES", 20_000)
    large = page("Large", " ".join(map(str, range(words))))
    shards = shards_of(write("a", compress(dump(page("A", "a"), large, page("B", "b")))), 100_000)
    assert [page.skipped or page.text for shard in shards for page in shard.documents()] == ["a", "too_large", "b"]


@given(
    st.sampled_from([HEADER.encode(), b'{"text": "a"}\n', b'<doc id="1" url="u" title="T">\n', b"", b"BZh91AY&SY"]),
    st.lists(
        st.binary(max_size=3)
        | st.sampled_from(
            b"<page> </page> <title> </title> <ns>0</ns> <revision> </revision> <text> </text> </mediawiki> <!--a--> & "
            b'&e; <![CDATA[ {"text": "title": [ ] } " 1e999 null </doc> <doc PAR1 \\ud800 \n'.split(b" ")
        ),
        max_size=12,
    ),
)
def test_any_bytes_give_documents_or_a_message(tmp_path_factory, start, parts):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(start + b"".join(parts))
    try:
        assert all(isinstance(text, str) for text in texts_of(shards_of(path, 40)))
    except HardsetError as error:
        assert str(error).startswith(str(path))


def test_identity_follows_content_and_dates_but_not_place(write):
    first, moved = english(write("a/x.xml", XML)), english(write("b/x.xml", XML))
    others = [english(write("c/x.xml", XML.replace(b"399", b"398"))), english(first.name, revised_after="2020-01-01")]
    assert (first.identity, first.pinned) == (moved.identity, moved.pinned)
    assert [shard.key for shard in first.shards()] == [shard.key for shard in moved.shards()]
    assert len({corpus.identity for corpus in [first, *others]}) == 3
    assert len({next(corpus.shards()).key for corpus in [first, *others]}) == 3


def test_an_index_beside_the_dump_changes_nothing(write):
    paths = [write("d/x-multistream.xml.bz2", FORMS["multi.bz2"]), write("d/x-multistream-index.txt.bz2", b"0:1:A")]
    assert texts_of(english(*paths).shards()) == texts_of(english(paths[0].parent).shards()) == TEXTS


@pytest.mark.parametrize("name", ["a.xml", "single.bz2", "a.xml.gz"])
def test_fsspec_urls(write, tmp_path, name):
    local = english(write(name, FORMS[name]))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(local.name, f"corpus/{name}")
        archive.writestr("corpus/README.md", "These are the mills.")
    for url in (f"zip://corpus::{tmp_path}/a.zip", f"zip://corpus/{name}::{tmp_path}/a.zip", f"file://{local.name}"):
        assert (texts_of(english(url).shards()), english(url).pinned) == (TEXTS, local.pinned)


@pytest.mark.parametrize(("url", "message"), [("memory://a", "no such file"), ("nothing://me:secret@a/b", "cannot be")])
def test_a_bad_url_is_named_without_its_password(url, message):
    with pytest.raises(HardsetError, match=message) as raised:
        english(url)
    assert "secret" not in str(raised.value)
