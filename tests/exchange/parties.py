"""An invented suite, and the other parties to an exchange: systems, organisers and translators."""

import json
import random
from xml.etree import ElementTree

import openpyxl

import hardset
from hardset.exchange.adopt import adopt
from hardset.exchange.export import ExportOptions, export

ROWS = [
    ("word", "The heron waded through 12 shallow pools before dawn.", "黎明前，苍鹭涉过了12个浅水池。"),
    ("word", "=SUM(A1) is how the clerk began his letter.", "=SUM(A1)是那位职员写信的开头。"),
    ("short", "It rained.", "下雨了。"),
    (
        "long",
        'She wrote <b>"salt & pepper"</b> on the lid of the jar, and put it away.',
        "她在罐盖上写下<b>“盐&胡椒”</b>，然后收好。",
    ),
    (
        "grammar",
        "Never had the bridge, built in 1874, carried so many carts.",
        "这座建于1874年的桥从未承载过这么多马车。",
    ),
    ("control", "It rained.", "天下了雨。"),
]
SOURCES = [source for _, source, _ in ROWS]
TARGETS = [target for _, _, target in ROWS]
XLIFF = "{urn:oasis:names:tc:xliff:document:1.2}"


def suite_of(folder, rows, pair="en-zh"):
    folder.mkdir(parents=True, exist_ok=True)
    table = folder / "items.jsonl"
    records = (
        {"id": f"{category}-{number}", "source": source, "category": category, "title": f"Article {number % 3}"}
        for number, (category, source, *_) in enumerate(rows)
    )
    table.write_text("".join(json.dumps(record) + "\n" for record in records))
    return adopt(table, pair=pair, output=folder / "v1", name="trial", licence="CC0").path


def uneven_rows(count):
    """Sentences whose translations' lengths follow theirs, as real ones do."""
    draw = random.Random(1)
    sizes = [round(2 ** draw.uniform(1.5, 5.5)) for _ in range(count)]
    return [("word", f"Line {n}{' and so' * size}.", f"第{n}行{'等等' * size}。") for n, size in enumerate(sizes)]


def exported(suite, form, name, **options):
    export(suite, form, path := suite.parent / name, options=ExportOptions(**options))
    return path


def records(path):
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def write_records(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def outputs(path):
    return [record["samples"][0] for record in records(path)]


def references(suite):
    return [list(item.references) for item in hardset.load_suite(suite).items]


def answers(sent, targets):
    """The translation of each source that was sent. A repeated source takes its translations in turn."""
    left = list(targets)
    return [left.pop([source for source, _ in left].index(text))[1] for text in sent]


def wrap(path, systems, language="zh"):
    """Add systems' translations to a submission, as wmt-wrap does."""
    tree = ElementTree.parse(path)
    for name, texts in systems.items():
        for document, text in zip(tree.iter("doc"), texts, strict=True):
            side = ElementTree.SubElement(document, "hyp", system=name, lang=language)
            ElementTree.SubElement(ElementTree.SubElement(side, "p"), "seg", id="1").text = text
    tree.write(path, encoding="utf-8")
    return path


def sent_in(path):
    return [segment.text for segment in ElementTree.parse(path).iterfind("doc/src/p/seg")]


def fill_workbook(path, targets, change=None):
    book = openpyxl.load_workbook(path)
    for row, target in enumerate(targets, 2):
        book.active.cell(row, 4).value = target
    if change:
        change(book.active)
    book.save(path)
    return path


def fill_xliff(path, targets):
    tree = ElementTree.parse(path)
    for element, target in zip(tree.iter(f"{XLIFF}target"), targets, strict=True):
        element.text = target
    tree.write(path, encoding="utf-8")
    return path
