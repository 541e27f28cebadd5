import json
import tarfile
from html import escape

import pytest
from lxml import etree

import hardset
from hardset import HardsetError
from hardset.exchange.adopt import adopt
from hardset.exchange.import_outputs import ImportOptions, import_outputs
from hardset.exchange.import_references import import_references
from tests.exchange import parties
from tests.exchange.parties import SOURCES, TARGETS, exported, outputs, records, write_records

KNOWN = list(zip(SOURCES, TARGETS, strict=True))


def answered(suite):
    sent = records(exported(suite, "wmt-jsonl", "sent.jsonl"))
    answers = parties.answers([row["source_doc"] for row in sent], KNOWN)
    return [{"doc_id": row["doc_id"], "hypothesis": text} for row, text in zip(sent, answers, strict=True)]


def wrapped(suite, name="A", language="zh"):
    path = exported(suite, "wmt-xml", "all.xml")
    return parties.wrap(path, {name: parties.answers(parties.sent_in(path), KNOWN)}, language)


def test_xml_has_only_what_the_schema_allows(suite):
    root = etree.parse(exported(suite, "wmt-xml", "a.xml", pair="en-zho_Hant")).getroot()
    assert {(element.tag, *element.attrib) for element in root.iter()} == {
        ("dataset", "id"), ("doc", "id", "origlang", "testsuite", "domain"), ("src", "lang"), ("p",), ("seg", "id"),
    }  # fmt: skip
    assert {segment.get("id") for segment in root.iterfind("doc/src/p/seg")} == {"1"}
    assert len({document.get("id") for document in root}) == len(SOURCES)


def test_the_blind_set_is_frozen(suite):
    """Submissions in the field come back with these ids."""
    sent = records(exported(suite, "wmt-jsonl", "a.jsonl"))
    assert next(row for row in sent if row["source_doc"] == SOURCES[0]) == {
        "doc_id": "hs39dc5a02700ef8b",
        "source_doc": SOURCES[0],
        "tgt_lang": "zho_Hans",
        "instruction": "Translate the following text from English into Simplified Chinese. "
        "Reply with the translation and nothing else.",
    }


@pytest.mark.parametrize("form", ["wmt-xml", "wmt-jsonl"])
def test_a_submission_is_blind(suite, write, form):
    second = import_references(suite, write("ref.txt", TARGETS)).suite.path
    path = exported(second, form, "sent")
    text, note = path.read_text(), path.with_name("sent.README.txt").read_text()
    assert not [secret for secret in ("word-0", "grammar", "control", "Article", TARGETS[0]) if secret in text]
    assert all(fact in note for fact in ("Segments: 6", "CC0", "- Article 2"))
    assert exported(suite, form, "again").read_text() == text != exported(suite, form, "other", seed=1).read_text()
    assert TARGETS[0] in exported(second, form, "open", with_references=True).read_text()


def test_an_export_replaces_nothing_unasked(suite):
    before = exported(suite, "wmt-xml", "a.xml").read_bytes()
    exported(suite, "wmt-xml", "a.xml")
    with pytest.raises(HardsetError, match="--overwrite"):
        exported(suite, "wmt-xml", "a.xml", seed=1)
    assert (suite.parent / "a.xml").read_bytes() == before
    with pytest.raises(HardsetError, match="never changed"):
        exported(suite, "text", "v1/items.jsonl", overwrite=True)


def test_line_breaks_and_control_characters_shift_nothing(tmp_path):
    suite = parties.suite_of(tmp_path, [("a", "One\r\nline\x0b only."), ("a", "The next.")])
    assert exported(suite, "text", "a.txt").read_bytes() == b"One line\x0b only.\nThe next.\n"
    path = exported(suite, "wmt-xml", "a.xml")
    parties.wrap(path, {"A": [f"译{len(text.splitlines())}{text[:3]}" for text in parties.sent_in(path)]})
    assert outputs(import_outputs(suite, path, tmp_path / "out")[0].path) == ["译1One", "译1The"]


@pytest.mark.parametrize("language", ["zh", "zh_CN", "zh-Hans", "zho_Hans"])
def test_prefixed_ids_among_other_suites_and_languages(suite, tmp_path, language):
    ours = [row | {"doc_id": f"testsuite_x_{row['doc_id']}", "tgt_lang": language} for row in answered(suite)]
    german = [row | {"tgt_lang": "deu_Latn", "hypothesis": "Nein."} for row in ours]
    path = write_records(tmp_path / "GPT 5.5.jsonl", [{"doc_id": "news-1"}, *german, *ours])
    assert outputs(import_outputs(suite, path, tmp_path / "out")[0].path) == TARGETS


@pytest.mark.parametrize("shape", ["en-{}_#_suite_#_{}", "WMT26_###_suite_###_eng_Latn_###_{}_###_{}"])
def test_the_language_may_be_in_the_id_alone(suite, tmp_path, shape):
    rows = [
        row | {"doc_id": shape.format(code, row["doc_id"])} for code in ("is_IS", "zh_CN") for row in answered(suite)
    ]
    assert (
        outputs(import_outputs(suite, write_records(tmp_path / "a.jsonl", rows), tmp_path / "out")[0].path) == TARGETS
    )


def test_ids_may_be_numbers_from_zero(tmp_path):
    rows = [{"id": number, "source": source, "category": "word"} for number, source in enumerate(SOURCES)]
    suite = adopt(write_records(tmp_path / "items.jsonl", rows), pair="en-zh", output=tmp_path / "v1").path
    delivered = [{"id": number, "reference": text} for number, text in enumerate(TARGETS)][::-1]
    items = import_references(suite, write_records(tmp_path / "ref.jsonl", delivered)).suite.items
    assert [(item.id, *item.references) for item in items] == [(str(at), text) for at, text in enumerate(TARGETS)]


def test_a_null_reference_is_not_filled_from_another_field(suite, tmp_path):
    ids = [item.id for item in hardset.load_suite(suite).items]
    rows = [{"id": name, "reference": text, "target": text} for name, text in zip(ids, TARGETS, strict=True)]
    rows[0]["reference"] = None
    items = import_references(suite, write_records(tmp_path / "ref.jsonl", rows)).suite.items
    assert [list(item.references) for item in items] == [[], *([text] for text in TARGETS[1:])]


def test_missing_values_reach_evaluate(suite, write, tmp_path):
    rows = {row["hypothesis"]: row for row in answered(suite)}
    del rows[TARGETS[0]]
    for target, text in zip(TARGETS[1:], ["FAILED", "NO TRANSLATION AVAILABLE", ""], strict=False):
        rows[target]["hypothesis"] = text
    (coverage,) = import_outputs(suite, write_records(tmp_path / "a.jsonl", rows.values()), tmp_path / "out")
    assert (coverage[:4], outputs(coverage.path)) == (("a", 3, 3, 1), [None, None, None, "", *TARGETS[4:]])
    settings = {"references": write("ref.txt", TARGETS), "metrics": "chrf"}
    with pytest.raises(HardsetError, match="lacks outputs for 3 of 6"):
        hardset.evaluate(suite, coverage.path, **settings)
    result = hardset.evaluate(suite, coverage.path, **settings, options=hardset.EvaluateOptions(missing="intersect"))
    assert result.about["metrics"]["chrf"]["items"] == 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [*rows, rows[1]], "line 7: the id .* is also in line 2"),
        (
            lambda rows: [*rows, {"doc_id": "stray", "hypothesis": "x"}],
            "line 7: the suite has no item with the id 'stray'",
        ),
        (lambda rows: [rows[0] | {"source_doc": "Else."}], "line 1: the source is not that of the id"),
        (lambda rows: [row | {"tgt_lang": "zho_Hant"} for row in rows], "line 1: in the language 'zho_Hant'"),
        (lambda rows: [rows[0], rows[1] | {"tgt_lang": "de"}], "line 2: in the language 'de'"),
        (lambda rows: [rows[0], rows[1] | {"hypothesis": 3}], "line 2: `hypothesis` must be"),
        (lambda rows: [{"doc_id": "en-zh_CN_#_news_#_1", "hypothesis": "x"}], "line 1: no row"),
        (lambda rows: [], "no rows"),
    ],
)
def test_a_bad_file_changes_nothing(suite, tmp_path, spoil, message):
    rows = answered(suite)
    files = [write_records(tmp_path / "good.jsonl", rows), write_records(tmp_path / "bad.jsonl", spoil(rows))]
    with pytest.raises(HardsetError, match=f"bad.jsonl.*{message}"):
        import_outputs(suite, files, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_unknown_rows_can_be_left_out(suite, tmp_path):
    path = write_records(tmp_path / "a.jsonl", [*answered(suite), {"doc_id": "hs0123456789abcde", "hypothesis": "x"}])
    (coverage,) = import_outputs(suite, path, tmp_path / "out", options=ImportOptions(ignore_unknown=True))
    assert outputs(coverage.path) == TARGETS


def test_systems_are_added_to_a_folder_but_not_replaced(suite, tmp_path):
    rows, folder = answered(suite), tmp_path / "out"
    for name in "aab":
        import_outputs(suite, write_records(tmp_path / f"{name}.jsonl", rows), folder)
    files = [write_records(tmp_path / f"{name}.jsonl", rows[1:]) for name in "0b"]
    with pytest.raises(HardsetError, match=r"b\.jsonl already exists"):
        import_outputs(suite, files, folder)
    assert sorted(path.name for path in folder.iterdir()) == ["a.jsonl", "b.jsonl"]


def test_a_system_name_is_no_path(suite, tmp_path):
    assert import_outputs(suite, wrapped(suite, "../a/b"), tmp_path / "out")[0].path == tmp_path / "out/_._a_b.jsonl"


def test_xml_is_read_leniently(suite, write, tmp_path):
    path = write(
        "all.xml",
        f"""<dataset id="x" year="2023"><collection id="c">
        <doc id="1"><src><seg id="1">Not ours.</seg></src><hyp><seg id="9">Broken.</seg></hyp></doc>
        <doc id="lost"><src lang="en"><p><seg id="10">{SOURCES[4]}</seg></p><p><seg id="9">{SOURCES[0]}</seg></p></src>
          <hyp system="wrapped" lang="zho_Hans"><p><seg id="1">{TARGETS[0]}</seg>
            <seg id="2">{TARGETS[4]}</seg></p></hyp>
          <hyp system="gap"><seg id="10">{TARGETS[4]}</seg></hyp>
        </doc></collection></dataset>""",
    )
    gap, whole = (outputs(coverage.path) for coverage in import_outputs(suite, path, tmp_path / "out"))
    assert gap == [None, None, None, None, TARGETS[4], None]
    assert whole == [TARGETS[0], *gap[1:]]


def test_xml_for_another_language_or_without_outputs(suite, tmp_path):
    with pytest.raises(HardsetError, match="no system's translations"):
        import_outputs(suite, exported(suite, "wmt-xml", "a.xml"), tmp_path / "out")
    path = wrapped(suite, language="de")
    with pytest.raises(HardsetError, match=r"line \d+: in the language 'de'"):
        import_outputs(suite, path, tmp_path / "out")
    assert import_outputs(suite, path, tmp_path / "out", options=ImportOptions(pair="en-de"))[0].translated == 6


@pytest.mark.parametrize("root", ["dataset", "xliff", "tmx"])
@pytest.mark.parametrize("doctype", ['[<!ENTITY e SYSTEM "{}">]', '[<!ENTITY e "text">]', 'SYSTEM "{}"'])
def test_entities_are_refused(suite, write, tmp_path, root, doctype):
    other = write("other.dtd", '<!ENTITY e "from the other file">')
    path = write("a.xml", f"<!DOCTYPE {root} {doctype.format(other)}><{root}>&e;</{root}>")
    with pytest.raises(HardsetError, match="line 1: uses XML entities"):
        import_outputs(suite, path, tmp_path / "out")


def test_the_layout_of_2024(suite, write, tmp_path):
    """A canary comes first, another suite has one of our sentences, and one system skipped the suites."""
    others = [SOURCES[0], *(f"News {number}." for number in range(12))]
    write("w/txt-ts/sources/en-zh.txt", ["CANARY GUID 26b5", *others, *SOURCES])
    write("w/txt-ts/sources/en-de.txt", SOURCES)
    system = write("w/txt-ts/system-outputs/en-zh/Claude-3.5.txt", ["金丝雀", *["新闻"] * 13, *TARGETS])
    write("w/txt-ts/system-outputs/en-zh/Absent.txt", ["CANARY GUID 26b5", *["新闻"] * 13, *[""] * 6])
    write("w/txt-ts/system-outputs/en-de/German.txt", SOURCES)
    with tarfile.open(tmp_path / "w.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "w", "w")
    for path in ("w", "w/txt-ts", "w.tar.gz"):
        absent, present = import_outputs(suite, tmp_path / path, tmp_path / "out")
        assert (absent, outputs(present.path)) == (("Absent", 0, 6, 0, None), TARGETS)
    assert import_outputs(suite, system, tmp_path / "out") == [present]
    write(system, TARGETS)
    with pytest.raises(HardsetError, match=r"Claude-3\.5\.txt has 6 lines, but .* has 19"):
        import_outputs(suite, tmp_path / "w", tmp_path / "out")


def test_shuffled_text_needs_its_sources(tmp_path, write):
    rows = parties.uneven_rows(60)
    suite, targets = parties.suite_of(tmp_path, rows), [row[2] for row in rows]
    sent = parties.sent_in(exported(suite, "wmt-xml", "a.xml"))
    path = write("a.txt", parties.answers(sent, [row[1:] for row in rows]))
    with pytest.raises(HardsetError, match=r"another order.*--sources"):
        import_outputs(suite, path, tmp_path / "out")
    (coverage,) = import_outputs(suite, path, tmp_path / "out", options=ImportOptions(sources=write("wmt.en", sent)))
    assert outputs(coverage.path) == targets
    late = write("late.txt", [*targets[:10], "多余的一行。", *targets[10:-1]])
    result = hardset.evaluate(
        suite, [path, late, coverage.path.rename(tmp_path / "b.jsonl")], references=write("r.txt", targets)
    )
    notes = [note for note in result.about["notes"] if ", lines " in note]
    assert [note.partition(",")[0] for note in notes] == ["a", "late"]
    assert "1 line too late" in notes[1]


def test_the_layout_of_2023(suite, write, tmp_path):
    """Each direction has all suites in one file. Ours repeats a source, and its two lines must not change places."""
    others = [f"News {number}." for number in range(12)]
    write("txt-ts/sources/generaltest2023.en-zh.src.en", [*others, *SOURCES, "More news."])
    write("txt-ts/sources/generaltest2023.zh-en.src.zh", TARGETS)
    write("txt-ts/references/generaltest2023.en-zh.ref.refA.zh", ["参考"] * 19)
    write("txt-ts/system-outputs/generaltest2023.zh-en.hyp.Reverse.en", SOURCES)
    systems = {"GPT4-5shot": TARGETS, "NLLB_MBR": [f"另：{text}" for text in TARGETS]}
    for name, lines in systems.items():
        write(f"txt-ts/system-outputs/generaltest2023.en-zh.hyp.{name}.zh", [*["新闻"] * 12, *lines, "新闻"])
    with tarfile.open(tmp_path / "txt-ts.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "txt-ts", "txt-ts")
    found = import_outputs(suite, tmp_path / "txt-ts.tar.xz", tmp_path / "out")
    assert {coverage.system: outputs(coverage.path) for coverage in found} == systems


def test_xml_with_long_documents_and_two_translators(suite, write, tmp_path):
    def delivered(sides):
        def document(part):
            whole = "".join(
                f"<{opening}><p>"
                + "".join(f'<seg id="{at}"> {escape(text)} </seg>' for at, text in enumerate(texts[part], 1))
                + f"</p></{opening.split()[0]}>"
                for opening, texts in ({'src lang="en"': SOURCES} | sides).items()
            )
            return f'<doc origlang="en" id="news.{part.stop}">{whole}</doc>'

        return write("all.xml", ['<dataset id="news">', document(slice(4)), document(slice(4, 6)), "</dataset>"])

    second = [f"另：{text}" for text in TARGETS]
    path = delivered({'ref lang="zh" translator="A"': TARGETS, 'ref lang="zh" translator="B"': second})
    done = import_references(suite, path, options=ImportOptions(keep_flagged=True))
    assert [tuple(item.references) for item in done.suite.items] == list(zip(TARGETS, second, strict=True))
    (coverage,) = import_outputs(suite, delivered({'hyp lang="zh" system="A"': TARGETS}), tmp_path / "out")
    assert outputs(coverage.path) == TARGETS
    with pytest.raises(HardsetError, match="line 2: a <hyp> without the attribute `system`"):
        import_outputs(suite, delivered({'hyp lang="zh"': TARGETS}), tmp_path / "other")


@pytest.mark.parametrize(
    "shape", ["en-is_IS_#_literary_#_chapter{}", "WMT26_###_news_###_eng_Latn_###_isl_Latn_###_a.org.{}"]
)
def test_whole_documents_keep_their_lines_and_tags(write, tmp_path, shape):
    texts = ["Fyrsti kafli\nÞað rigndi.\n\nHún fór heim.", "<p>Brúin er gömul.</p>\n<p>Áin er breið.</p>"]
    rows = [{"doc_id": shape.format(number), "hypothesis": text} for number, text in enumerate(texts)]
    items = write(
        "bare/items.jsonl", [json.dumps({"id": row["doc_id"], "source": "It.", "category": "a"}) for row in rows]
    )
    path = write_records(tmp_path / "a.jsonl", rows)
    (coverage,) = import_outputs(items.parent, path, tmp_path / "out", options=ImportOptions(pair="en-is"))
    assert outputs(coverage.path) == texts


@pytest.mark.slow
@pytest.mark.parametrize("pair", ["en-zh", "zh-en"])
def test_the_papers_suite_is_recovered(data, tmp_path, pair):
    table, archive = data / "paper-suite" / f"{pair}.tsv", data / "paper-suite" / "txt-ts.tar.xz"
    suite = adopt(table, pair=pair, output=tmp_path / "suite")
    assert len({item.source for item in suite.items}) < len(suite.items) == 2000
    numbers = [int(line.partition("\t")[0]) for line in table.read_text().split("\n")[1:-1]]
    with tarfile.open(archive) as members:
        published = {
            member.name.split(".")[-2]: members.extractfile(member).read().decode().split("\n")
            for member in members
            if f".{pair}.hyp." in member.name
        }
    found = {
        coverage.system: outputs(coverage.path) for coverage in import_outputs(suite.path, archive, tmp_path / "out")
    }
    assert len(found) == 15
    assert found == {name: [lines[number - 1] for number in numbers] for name, lines in published.items()}


def test_the_organisers_xml_samples(data, tmp_path):
    folder = data / "formats"
    tree = etree.parse(folder / "sample-hyp.testsuite.xml")
    sources = parties.sent_in(folder / "sample-src.xml")
    suite = parties.suite_of(tmp_path, [("news", source) for source in sources], "en-ha")
    (coverage,) = import_outputs(suite, folder / "sample-hyp.testsuite.xml", tmp_path / "out")
    general = [document for document in tree.iter("doc") if not document.get("testsuite")]
    assert outputs(coverage.path) == [seg.text.strip() for document in general for seg in document.iterfind("hyp//seg")]
    done = import_references(suite, folder / "sample-src-multirefs.xml", options=ImportOptions(keep_flagged=True))
    first = etree.parse(folder / "sample-src-multirefs.xml").iterfind("doc/ref[@translator='A']//seg")
    assert [item.references[0] for item in done.suite.items] == [segment.text.strip() for segment in first]
    for name, message in (("sample-hyp.invalid.xml", r"line \d+: a <hyp> without"), ("sample-src.xml", "no system's")):
        with pytest.raises(HardsetError, match=message):
            import_outputs(suite, folder / name, tmp_path / "other")


@pytest.mark.parametrize("year", [25, 26])
def test_the_organisers_jsonl_samples(data, write, tmp_path, year):
    path = data / "formats" / f"wmt{year}-system-output.jsonl"
    rows = records(path)
    items = write(
        "bare/items.jsonl", [json.dumps({"id": row["doc_id"], "source": "It.", "category": "a"}) for row in rows]
    )
    (coverage,) = import_outputs(items.parent, path, tmp_path / "out", options=ImportOptions(pair="en-is"))
    assert outputs(coverage.path) == [row["hypothesis"] for row in rows]
