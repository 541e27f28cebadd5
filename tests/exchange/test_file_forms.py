"""Every reader, on files as people save them: the clean file's result, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import lzma
import random

import openpyxl
import pytest

import hardset
from hardset import HardsetError
from hardset.checks.misalignment import misalignment_notes
from hardset.evaluation.coverage import Translations, wrong_language_notes
from hardset.exchange.forms import read_input
from hardset.exchange.labels import read_labels
from hardset.exchange.score_tables import read_scores
from hardset.exchange.sources import Sources
from hardset.exchange.system_outputs import read_outputs
from hardset.exchange.testsets import read_references, read_sources
from hardset.rating.rated_sources import read_rated
from hardset.storage import reading, tables
from hardset.suite.recipe import load_recipe
from hardset.text.languages import get_language

TEXTS = ['"The café is shut, he said.', "One\u2028line\x85and\x0cno more.", 'It is; so they say."', "A tab\there."]
CELLS = [text.replace("\t", " ") for text in TEXTS]
OUTPUTS = ["Das Café.", "", *TEXTS[1::2]]
LABELS, SCORES = ["café", "law", "café", "law"], [0.5, -1.25, 3.0, 0.75]
SOURCES = Sources("the source", ["1", "2", "3", "4"], TEXTS)


def references(path, encoding):
    return read_references(read_input(path, encoding), SOURCES)


def rated(path, encoding):
    found = read_rated(path, None, encoding)
    return found.texts, found.scores.ravel().tolist()


def adopted(path, encoding):
    suite = hardset.adopt(path, pair="en-de", output=path.with_name("suite"), encoding=encoding)
    return [(item.source, item.category) for item in suite.items]


def sources(path, encoding):
    return read_sources(path, encoding).texts


def outputs(path, encoding):
    return read_outputs(path, SOURCES, encoding).samples


def scores(path, encoding):
    return read_scores(path, SOURCES, encoding).samples


def labels(column):
    return lambda path, encoding: read_labels(path, column, SOURCES, encoding)


def each(values):
    return [[value] for value in values]


def table(header, *columns):
    return [header.split(), *zip(*columns, strict=True)]


LINES = {
    "sources": (sources, TEXTS, TEXTS),
    "references": (references, TEXTS[::-1], each(TEXTS[::-1])),
    "outputs": (outputs, OUTPUTS, each(OUTPUTS)),
    "categories": (labels("category"), LABELS, each(LABELS)),
    "documents": (labels("document"), [f"news\t{name}" for name in LABELS], [[f"news {name}"] for name in LABELS]),
    "recipe": (lambda path, _: load_recipe(path).word.zipf, ["# café", "[word]", "zipf = [1.5, 2]"], (1.5, 2)),
}
TABLES = {
    "source table": (sources, table("id source", "abcd", CELLS), CELLS),
    "output table": (outputs, table("id translation", "4321", CELLS[::-1]), each(CELLS)),
    "reference table": (references, table("segment reference", "3210", CELLS), each(CELLS[::-1])),
    "scores": (scores, table("system id score", ["é"] * 4, "1234", SCORES), {"é": each(SCORES)}),
    "category table": (labels("category"), table("id category", "4321", LABELS[::-1]), each(LABELS)),
    "document table": (labels("document"), table("segment document", "0123", LABELS), each(LABELS)),
    "validate": (rated, table("source score", CELLS, SCORES), (CELLS, SCORES)),
    "adopt": (adopted, table("source category", CELLS, LABELS), list(zip(CELLS, LABELS, strict=True))),
}
SAVED = {
    "clean": lambda name, data: (name, data),
    "BOM": lambda name, data: (name, b"\xef\xbb\xbf" + data),
    "CRLF": lambda name, data: (name, data.replace(b"\n", b"\r\n")),
    "no last newline": lambda name, data: (name, data[:-1]),
    "blank lines at the end": lambda name, data: (name, data + b"\n \n\n"),
    "gzip, upper case": lambda name, data: (name.upper() + ".GZ", gzip.compress(data)),
    "bzip2": lambda name, data: (name + ".bz2", bz2.compress(data)),
    "xz": lambda name, data: (name + ".xz", lzma.compress(data)),
}


def as_csv(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([cell.replace("\x0c", "_x000C_") if isinstance(cell, str) else cell for cell in row])
    book.save(data)
    return data.getvalue()


def with_commas(rows):
    return [[str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows]


def with_notes(rows):
    return [["remark", *rows[0]], *(['See "this",\n\nand that', *row] for row in rows[1:])]


LAID_OUT = {
    "commas": ("a.csv", as_csv),
    "all quoted": ("a.csv", lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL)),
    "upper-case header": ("A.CSV", lambda rows: as_csv([[name.upper() for name in rows[0]], *rows[1:]])),
    "title": ("a.csv", lambda rows: as_csv([["Our data, March", ""], [], *rows])),
    "empty rows": ("a.csv", lambda rows: as_csv([*rows[:2], ["", ""], [], *rows[2:]])),
    "semicolons, decimal commas": ("a.csv", lambda rows: as_csv(with_commas(rows), ";")),
    "line break in a cell": ("a.csv", lambda rows: as_csv(with_notes(rows))),
    "line break in a TSV's cell": ("a.tsv", lambda rows: as_csv(with_notes(rows), "\t")),
    "workbook": ("a.XLSX", as_workbook),
}


def clean(reader):
    read, content, expected = (LINES | TABLES)[reader]
    lines = content if reader in LINES else ["\t".join(map(str, row)) for row in content]
    return read, "a.txt" if reader in LINES else "a.tsv", "".join(line + "\n" for line in lines), expected


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("reader", LINES | TABLES)
def test_a_saved_form_gives_the_clean_result(write, reader, form):
    read, name, text, expected = clean(reader)
    assert read(write(*SAVED[form](name, text.encode())), "utf-8") == expected


@pytest.mark.parametrize("form", LAID_OUT)
@pytest.mark.parametrize("reader", TABLES)
def test_a_tables_layout_gives_the_clean_result(write, reader, form):
    (read, rows, expected), (name, lay_out) = TABLES[reader], LAID_OUT[form]
    assert read(write(name, lay_out(rows)), "utf-8") == expected


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
@pytest.mark.parametrize("reader", LINES | TABLES)
def test_another_encoding_is_named(write, reader, encoding):
    read, name, text, expected = clean(reader)
    path = write(name := "a.toml" if reader == "recipe" else name, text.encode(encoding))
    remedy = r"\.$" if reader == "recipe" else ".*--encoding"
    with pytest.raises(HardsetError, match=rf"{name}, line \d: .*Save it as UTF-8{remedy}"):
        read(path, "utf-8")
    assert reader == "recipe" or read(path, encoding) == expected  # TOML is UTF-8 by definition


@pytest.mark.parametrize("reader", ["references", "outputs", "categories", "documents"])
@pytest.mark.parametrize("count", [3, 5])
def test_unequal_files_give_both_counts(write, reader, count):
    with pytest.raises(HardsetError, match=f"has {count} lines, but .* has 4"):
        LINES[reader][0](write("a.txt", ["word"] * count), "utf-8")


def test_a_line_break_in_a_source_stays_in_it_and_later_lines_keep_their_numbers(write):
    rows = table("source score", ["One, two\nthree, four.", "Five."], [1, 2])
    assert rated(write("a.csv", as_csv(rows)), "utf-8") == (["One, two\nthree, four.", "Five."], [1, 2])
    with pytest.raises(HardsetError, match="line 5: 'good'"):
        rated(write("a.csv", as_csv([*rows, ["Six.", "good"]])), "utf-8")


def test_labels_that_look_alike_are_one_and_none_at_all_are_refused(write):
    assert labels("category")(write("a.txt", ["cafe\u0301", *LABELS[1:]]), "utf-8") == each(LABELS)
    with pytest.raises(HardsetError, match="no line has a document"):
        labels("document")(write("a.csv", ["id,document", "1,"]), "utf-8")


def test_an_evaluation_notes_an_output_in_the_wrong_language(write):
    english, german = write("en.txt", ["It is the dog."]), write("de.txt", ["Das ist der Hund."])
    notes = hardset.evaluate(english, [english, german], pair="en-de", references=german).about["notes"]
    assert [note for note in notes if "German" in note] == ["en does not seem to be in German. Check the file."]


def test_shifted_and_foreign_outputs_are_called_out():
    texts = ["the dog and " * count for count in random.Random(1).choices(range(1, 20), k=60)]
    assert not misalignment_notes("a", texts, texts)
    assert "1 line too late" in misalignment_notes("a", texts, ["Title", *texts[:-1]])[0]
    systems = {name: Translations(each(lines), None) for name, lines in (("a", ["Das ist der Hund."]), ("b", texts))}
    assert wrong_language_notes(systems, get_language("de")) == ["b does not seem to be in German. Check the file."]


@pytest.mark.parametrize(("limit", "value"), [("MAX_LINE_CHARACTERS", 3), ("MAX_LINES", 2), ("MAX_CHARACTERS", 9)])
@pytest.mark.parametrize("reader", [name for name in LINES | TABLES if name != "recipe"])
def test_a_file_past_a_limit_is_refused(write, monkeypatch, reader, limit, value):
    read, name, text, _ = clean(reader)
    monkeypatch.setattr(reading, limit, value)
    with pytest.raises(HardsetError, match=f"{name}.*(longer|more) than .* Split it"):
        read(write(name, text * 2), "utf-8")


@pytest.mark.parametrize("reader", TABLES)
def test_a_table_past_a_limit_is_refused(write, reader):
    read, (header, *_), _ = TABLES[reader]
    with pytest.raises(HardsetError, match="more than 1,000 columns"):
        read(write("a.csv", ",".join(header) + "," * tables.MAX_COLUMNS), "utf-8")


def test_row_numbers_taken_for_systems_do_not_fill_the_memory(write):
    rows = table("source system score", range(4_000), range(4_000), range(4_000))
    with pytest.raises(HardsetError, match="16,000,000 scores"):
        read_rated(write("a.csv", as_csv(rows)))
