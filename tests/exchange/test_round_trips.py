"""Whatever the text and the order, each translation comes back to its own item."""

import csv
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings, strategies as st

from hardset.exchange.import_outputs import ImportOptions, import_outputs
from hardset.exchange.import_references import import_references
from tests.exchange import parties

AWKWARD = [
    "=",
    "+",
    "@",
    "<r>",
    "</r>",
    "<b>",
    "&amp;",
    "]]>",
    '"',
    "'",
    ",",
    ";",
    "\t",
    "\u2028",
    "\x85",
    "007",
    "é",
    "😀",
]
pieces = st.lists(st.sampled_from(AWKWARD) | st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=5)
texts = pieces.map("".join).map(str.strip).filter(bool)
pairs = st.lists(st.tuples(texts | st.just("Twice."), texts), min_size=1, max_size=5)


def through_xml(suite, sources, targets, order):
    path = parties.exported(suite, "wmt-xml", "back.xml", seed=order.randrange(9))
    return parties.wrap(path, {"back": parties.answers(parties.sent_in(path), zip(sources, targets, strict=True))})


def through_jsonl(suite, sources, targets, order):
    sent = parties.records(parties.exported(suite, "wmt-jsonl", "sent.jsonl", seed=order.randrange(9)))
    answers = parties.answers([row["source_doc"] for row in sent], zip(sources, targets, strict=True))
    rows = [{"doc_id": row["doc_id"], "hypothesis": text} for row, text in zip(sent, answers, strict=True)]
    return parties.write_records(suite.parent / "back.jsonl", order.sample(rows, len(rows)))


def through_txt_ts(suite, sources, targets, order):
    sent = parties.sent_in(parties.exported(suite, "wmt-xml", "sent.xml", seed=order.randrange(9)))
    answers = parties.answers(sent, zip(sources, targets, strict=True))
    for name, lines in (("sources/t.en-zh.src.en", sent), ("system-outputs/t.en-zh.hyp.back.zh", answers)):
        (path := suite.parent / "txt-ts" / name).parent.mkdir(parents=True)
        path.write_text("".join(f"{line}\n" for line in ["Another suite's line.", *lines]))
    return suite.parent / "txt-ts"


def through_text(suite, sources, targets, order):
    path = parties.exported(suite, "text", "sent.txt")
    assert path.read_text().split("\n")[:-1] == sources
    (back := suite.parent / "back.txt").write_text("".join(f"{text}\n" for text in targets))
    return back


def through_xlsx(suite, sources, targets, order):
    return parties.fill_workbook(parties.exported(suite, "xlsx", "back.xlsx"), targets)


def through_xliff(suite, sources, targets, order):
    return parties.fill_xliff(parties.exported(suite, "xliff", "back.xlf"), targets)


def keyed(sources, targets, order):
    rows = [(f"word-{number}", *pair) for number, pair in enumerate(zip(sources, targets, strict=True))]
    return order.sample(rows, len(rows))


def through_csv(suite, sources, targets, order):
    with (path := suite.parent / "back.csv").open("w", newline="", encoding="utf-8-sig") as stream:
        rows = [("ID", "Source", "Target"), *keyed(sources, targets, order)]
        csv.writer(stream, delimiter=order.choice(",;")).writerows(rows)
    return path


def through_xliff2(suite, sources, targets, order):
    units = "".join(
        f'<unit id="{name}"><segment><source>{escape(source)}</source>'
        f"<target>{escape(target)}</target></segment></unit>"
        for name, source, target in keyed(sources, targets, order)
    )
    head = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en-US" trgLang="zh-CN">'
    (path := suite.parent / "back.xliff").write_text(f'{head}<file id="f">{units}</file></xliff>')
    return path


def through_tmx(suite, sources, targets, order):
    units = "".join(
        f'<tu tuid="{name}"><tuv xml:lang="ZH-CN"><seg>{escape(target)}</seg></tuv>'
        f'<tuv xml:lang="en"><seg>{escape(source)}</seg></tuv></tu>'
        for name, source, target in keyed(sources, targets, order)
    )
    text = f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><body>{units}</body></tmx>'
    (path := suite.parent / "back.tmx").write_text(text, encoding="utf-16")
    return path


def suite_with(folder, rows):
    """Plain sentences come first, so that the suite is in English whatever follows."""
    rows = [(f"The line {number}.", f"第{number}行。") for number in range(len(rows))] + rows
    sources, targets = map(list, zip(*rows, strict=True))
    return parties.suite_of(Path(folder), [("word", source) for source in sources]), sources, targets


@pytest.mark.parametrize("journey", [through_xml, through_jsonl, through_txt_ts, through_text])
@settings(max_examples=15)
@given(pairs, st.randoms(use_true_random=False))
def test_outputs(journey, rows, order):
    with tempfile.TemporaryDirectory() as folder:
        suite, sources, targets = suite_with(folder, rows)
        (coverage,) = import_outputs(suite, journey(suite, sources, targets, order), Path(folder) / "systems")
        assert (coverage.system, parties.outputs(coverage.path)) == ("back", targets)


@pytest.mark.parametrize(
    "journey", [through_xlsx, through_xliff, through_xliff2, through_tmx, through_csv, through_text]
)
@settings(max_examples=15)
@given(pairs, st.randoms(use_true_random=False))
def test_references(journey, rows, order):
    with tempfile.TemporaryDirectory() as folder:
        suite, sources, targets = suite_with(folder, rows)
        done = import_references(
            suite, journey(suite, sources, targets, order), options=ImportOptions(keep_flagged=True)
        )
        assert parties.references(done.suite.path) == [[target] for target in targets]
        assert "edited_source" not in {raised.flag for raised in done.flags}


@pytest.mark.parametrize("form", ["wmt-xml", "wmt-jsonl", "mtme", "parquet"])
@settings(max_examples=8)
@given(pairs)
def test_exported_references(form, rows):
    with tempfile.TemporaryDirectory() as folder:
        suite, sources, targets = suite_with(folder, rows)
        keep = ImportOptions(keep_flagged=True)
        second = import_references(suite, through_text(suite, sources, targets, None), options=keep).suite.path
        path = parties.exported(second, form, "sent", with_references=True)
        if form == "parquet":
            table = pq.read_table(path / "test.parquet").to_pydict()
            assert (table["source"], table["references"]) == (sources, [[target] for target in targets])
        else:
            assert import_references(suite, path, options=keep).suite.path == second
