"""WMT's JSONL, its folders and sacrebleu's named sets as test sets."""

import json
import tarfile

import pytest

import hardset
from hardset import EvaluateOptions, HardsetError
from hardset.exchange.evaluation_set import load_evaluation_set
from hardset.exchange.system_outputs import read_outputs

ENGLISH = ["The harbour\nThe old bridge crosses the river.", "A ferry runs in summer.", "The mill is closed."]
GERMAN = ["Der Hafen\nDie alte Brücke überquert den Fluss.", "Im Sommer fährt eine Fähre.", "Die Mühle ist zu."]
IDS = {
    2025: ["en-de_DE_#_news_#_a", "en-de_DE_#_speech_#_17", "en-cs_CZ_#_news_#_a", "cs-de_DE_#_news_#_b"],
    2026: [
        f"WMT26_###_{domain}_###_{source}_Latn_###_{target}_Latn_###_17"
        for domain, source, target in map(str.split, ["news eng deu", "speech eng deu", "news eng ces", "news ces deu"])
    ],
}


def documents(year, paragraphs):
    first = "\n\n".join(paragraphs[:2]) if year == 2025 else "\n".join(f"<p>{text}</p>" for text in paragraphs[:2])
    return [first, paragraphs[2], "Jiný text.", "Jiný text."]


def outputs(year, hypotheses):
    return [json.dumps({"doc_id": name, "hypothesis": text}) for name, text in zip(IDS[year], hypotheses, strict=False)]


@pytest.fixture(params=IDS)
def year(request):
    return request.param


@pytest.fixture
def test_set(write, year):
    rows = zip(IDS[year], documents(year, ENGLISH), documents(year, GERMAN), strict=True)
    records = ({"doc_id": name, "src_text": text, "refs": {"refA": {"ref": ref}}} for name, text, ref in rows)
    return write("genmt.jsonl", list(map(json.dumps, records)))


def test_one_pair_is_read_by_the_paragraph(test_set, year, write):
    found = load_evaluation_set(test_set, "en-de")
    assert found.sources.texts == ENGLISH and found.references == [[text] for text in GERMAN]
    assert found.clusters.tolist() == [0, 0, 1] and found.categories["news"].tolist() == [0, 1]
    with pytest.raises(HardsetError, match=r"several pairs \(en-de.*, en-cs.*, cs-de.*--pair"):
        load_evaluation_set(test_set)
    with pytest.raises(HardsetError, match="holds no en-fr, only en-de"):
        load_evaluation_set(test_set, "en-fr")
    alone = write("alone.jsonl", test_set.read_text().split("\n")[:2])
    assert load_evaluation_set(alone).pair.target.base == "de"


def test_whole_documents_are_scored_in_any_order_and_on_an_adopted_suite(test_set, year, write, tmp_path):
    system = write("good.jsonl", outputs(year, documents(year, GERMAN))[::-1])
    absent = write("absent.jsonl", outputs(year, documents(year, GERMAN))[2:])
    suite = hardset.adopt(test_set, pair="en-de", output=tmp_path / "suite")
    assert [(item.category, item.title) for item in suite] == [("news", IDS[year][0])] * 2 + [("speech", IDS[year][1])]
    for given in (test_set, suite):
        results = hardset.evaluate(given, [system, absent], pair="en-de", metrics=["chrf"])
        assert {(row.system, round(row.score)) for row in results.scores} == {("good", 100)}
    with pytest.raises(HardsetError, match=r"absent\.jsonl: none of its documents"):
        hardset.evaluate(test_set, [system, absent], pair="en-de", options=EvaluateOptions(baseline="good"))
    assert hardset.import_outputs(suite, system, tmp_path / "systems")[0].translated == 3


def test_paragraphs_that_do_not_match_are_missing_and_never_shifted(test_set, year, write, caplog):
    sources = load_evaluation_set(test_set, "en-de").sources
    merged = write("merged.jsonl", outputs(year, [" ".join(GERMAN[:2]), "Die Mühle\n\nist zu."]))
    assert read_outputs(merged, sources).samples == [[None], [None], ["Die Mühle\n\nist zu."]]
    assert IDS[year][0] in caplog.text
    gap = write("gap.jsonl", outputs(year, documents(year, ["", *GERMAN[1:]])))
    assert read_outputs(gap, sources).samples == [[""], [GERMAN[1]], [GERMAN[2]]]
    with pytest.raises(HardsetError, match="line 2: this doc_id is also in line 1"):
        read_outputs(write("twice.jsonl", outputs(year, ["a"]) * 2), sources)


def test_translate_gives_back_whole_documents(test_set, year, tmp_path):
    def engine(sources):
        return [GERMAN[ENGLISH.index(source)].replace("\n", "\n\n" if year == 2025 else "\n") for source in sources]

    hardset.translate(test_set, pair="en-de", backend=engine, output=tmp_path / "run")
    written = (tmp_path / "run/submission.jsonl").read_text().splitlines()
    assert list(map(json.loads, written)) == list(map(json.loads, outputs(year, documents(year, GERMAN)[:2])))


def test_a_blind_set_names_only_its_targets(write):
    czech = "Starý most vede přes řeku a v létě tam jezdí také přívoz, který je ale v zimě pro všechny zavřený. " * 3
    rows = [("a", ENGLISH[1], "deu_Latn"), ("b", ENGLISH[1], "ces_Latn"), ("c", czech, "deu_Latn")]
    blind = write("blind.jsonl", [json.dumps({"doc_id": a, "source_doc": b, "tgt_lang": c}) for a, b, c in rows])
    assert load_evaluation_set(blind, "en-de").sources.documents == ["a"]


def test_adopt_takes_one_suite_out_of_a_folder(write, tmp_path):
    idioms = "tsuite_en-de_ami_idioms_" * 2
    labels = ["canary\tcanary", "news\ttest-en-news_a", "None\ttsuite_en-de_speech_x_1", *[f"None\t{idioms}1"] * 2]
    sources = ["CANARY GUID 1", "It rains in the north.", "We talk a lot.", *ENGLISH[1:]]
    write("txt-ts/documents/en-de.docs", labels)
    write("txt-ts/sources/en-de.txt", sources)
    write("txt-ts/sources/en-cs.txt", ["Another pair."])
    write("txt-ts/references/en-de.refA.txt", [sources[0], "Es regnet.", "", GERMAN[1], "NO TRANSLATION AVAILABLE"])
    write("txt-ts/system-outputs/en-de/A.txt", [sources[0], "Es regnet.", "Wir reden.", *GERMAN[1:]])
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "txt-ts", "txt-ts")
    for folder in (tmp_path / "txt-ts", tmp_path / "all.tar.gz"):
        suite = hardset.adopt(folder, pair="en-de", suite="ami_idioms", root=tmp_path / "suites")
        assert [(item.source, item.references) for item in suite] == [(ENGLISH[1], (GERMAN[1],)), (ENGLISH[2], ())]
        assert {(item.category, item.title) for item in suite} == {("ami_idioms", f"{idioms}1")}
    assert hardset.import_outputs(suite, tmp_path / "txt-ts", tmp_path / "systems")[0].translated == 2
    with pytest.raises(HardsetError, match=r"no suite 'ami'.*general \(1 line\), speech \(1 line\), ami_idioms"):
        hardset.adopt(tmp_path / "txt-ts", pair="en-de", suite="ami", root=tmp_path / "suites")


@pytest.fixture
def sacrebleu_cache(write, tmp_path, monkeypatch):
    """sacrebleu downloads nothing while the archive's place is taken, and reads the XML that lies beside it."""
    import sacrebleu

    def side(tag, about, texts):
        segments = "".join(f'<seg id="{number}">{text}</seg>' for number, text in enumerate(texts, 1))
        return f"<{tag} {about}><p>{segments}</p></{tag}>"

    body = "".join(
        f'<doc id="{domain}-1" origlang="en" domain="{domain}">'
        + side("src", 'lang="en"', ENGLISH[part])
        + side("ref", 'lang="de" translator="refA"', GERMAN[part])
        + side("ref", 'lang="de" translator="unofficial"', ["Etwas anderes."] * len(GERMAN[part]))
        + "</doc>"
        for domain, part in (("news", slice(2)), ("speech", slice(2, 3)))
    )
    dataset = sacrebleu.DATASETS["wmt23"]
    write(f"cache/wmt23/raw/wmt23.{dataset.data[0].rpartition('/')[2]}", "prepared")
    monkeypatch.setenv("SACREBLEU", str(tmp_path / "cache"))
    return write(f"cache/wmt23/raw/{dataset.langpairs['en-de'][0]}", f"<dataset>{body}</dataset>")


@pytest.mark.slow
def test_a_named_set_comes_with_its_references_documents_and_domains(sacrebleu_cache, run, write, tmp_path):
    german = [" ".join(text.split()) for text in GERMAN]
    done = run("evaluate", "wmt23:en-de", write("a.txt", german), "--metrics", "chrf")
    assert "nrefs:1" in done.stdout and "100.0" in done.stdout and "speech" in done.stdout, done.stderr
    assert "2 documents" in done.stdout
    assert run("adopt", "wmt23:en-de", "--pair", "en-de").returncode == 0
    suite = hardset.load_suite(tmp_path / "suites/wmt23-en-de/v1")
    assert [(item.title, *item.references) for item in suite] == list(
        zip(["news-1", "news-1", "speech-1"], german, strict=True)
    )
    sacrebleu_cache.write_text("<dataset>")
    assert "sacrebleu cannot fetch or read it" in run("evaluate", "wmt23:en-de", "a.txt").stderr


@pytest.mark.parametrize(
    ("name", "pair", "message"),
    [
        ("wmt99:en-de", None, "neither a file nor"),
        ("wmt23:en-fr", None, "Use one of"),
        ("wmt23:en-de", "en-zh", "Leave"),
    ],
)
def test_a_wrong_name_is_refused_before_any_download(name, pair, message):
    with pytest.raises(HardsetError, match=message):
        load_evaluation_set(name, pair)
