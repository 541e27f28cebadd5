import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import hardset
from hardset import HardsetError
from hardset.lexicon.parallel import Records, open_bitexts
from hardset.lexicon.table import read_lexicon
from hardset.text.languages import get_pair
from tests.corpus.test_downloads import COMMIT, server  # noqa: F401

PAIR = get_pair("en-de")
ROWS = [
    ("The ferry, as a rule, is late.", "Die Fähre ist, wie immer, spät."),
    ('"Wait; it is near," she said.', "„Warte; es ist nah“, sagte sie."),
    ("It is the\u2028end of the road.", "Das ist das\x85Ende der Straße."),
]


def table(form, heading=""):
    return heading + "".join(form.format(*row, number=number) + "\n" for number, row in enumerate(ROWS))


def quoted(separator, heading=""):
    return heading + "".join(separator.join('"' + cell.replace('"', '""') + '"' for cell in row) + "\n" for row in ROWS)


FORMS = {
    "bom-crlf.tsv": "\ufeff" + table("{}\t{}\r") + "\r\n\r\n",
    "packed.TSV.GZ": gzip.compress(table("{}\t{}").rstrip().encode()),
    "headed.tsv": table("{}\t{}", "My data\t\n\t\nSOURCE\tTarget\n"),
    "titled.tsv": table("{}\t{}\n\t", "# My data\n# of May\n\n"),
    "by-language.tsv": table("{number}\t{1}\t{0}", "id\tGerman\ten_US\n"),
    "numbered.tsv": table("{number}\t{}\t{}\t0,5"),
    "quoted-headings.tsv": table("{}\t{}", '"en"\t"de"\n'),
    "commas.CSV": quoted(","),
    "semicolons.csv": quoted(";"),
    "semicolons.txt": quoted(";", "EN;DE\n"),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_table_as_people_save_it(write, name):
    [bitext] = open_bitexts([write(name, FORMS[name])], PAIR)
    assert [row for row in bitext.rows() if all(row)] == ROWS


def test_plain_sentences_with_commas_are_no_table(write):
    sides = [write(name, [row[side] for row in ROWS]) for side, name in enumerate(("a.en", "a.de"))]
    assert list(open_bitexts(sides, PAIR)[0].rows()) == ROWS


def test_records_name_their_languages():
    records = [{"id": 1, "de": ROWS[0][1], "en": ROWS[0][0]}, {"id": 2, "de": None, "en": "Alone."}]
    assert list(Records("set", lambda: records, PAIR).rows()) == [ROWS[0], ("Alone.", "")]
    with pytest.raises(HardsetError, match="set: has no texts for en-zh, only id, de, en"):
        list(Records("set", lambda: records, get_pair("en-zh")).rows())


def like_wmt():
    card = "---\nconfigs:\n- config_name: de-en\n  data_files:\n  - split: train\n    path: de-en/train-*\n---\n"
    files = {"README.md": card.encode()}
    for number, (english, german) in enumerate(ROWS):
        stream = io.BytesIO()
        pq.write_table(pa.table({"translation": [{"de": german, "en": english}] * 5}), stream)
        files[f"de-en/train-{number}.parquet"] = stream.getvalue()
    return files


@pytest.fixture
def expected(write, tmp_path):
    rows = ["\t".join(row) for row in ROWS for _ in range(5)]
    return hardset.make_lexicon(write("same.tsv", rows), "en-de", tmp_path / "expected").entries


@pytest.mark.slow
def test_a_data_set_in_a_folder_is_pinned_by_content(write, tmp_path, expected):
    for name, content in like_wmt().items():
        write(f"wmt/{name}", content)
    made = hardset.make_lexicon(f"hf:{tmp_path}/wmt/de-en", "en-de", tmp_path / "a")
    assert made.entries == expected
    write("wmt/de-en/train-2.parquet", like_wmt()["de-en/train-1.parquet"])
    changed = hardset.make_lexicon(f"hf:{tmp_path}/wmt/de-en", "en-de", tmp_path / "b")
    assert changed.about["inputs"] != made.about["inputs"] and "road" not in changed.entries


@pytest.mark.slow
def test_a_data_set_is_streamed_from_a_hub_and_pinned_to_its_commit(server, run, tmp_path, expected):  # noqa: F811
    files, api = like_wmt(), "/api/datasets/ferry/wmt"
    entries = [{"type": "file", "path": name, "size": len(data), "oid": "0" * 40} for name, data in files.items()]
    answers = {path: {"id": "ferry/wmt", "sha": COMMIT} for path in (api, f"{api}/revision/{COMMIT}")}
    answers[f"{api}/tree/{COMMIT}"] = [entries[0], {"type": "directory", "path": "de-en", "oid": "1" * 40}]
    answers[f"{api}/tree/{COMMIT}/de-en"] = entries[1:]
    server.files = {path: json.dumps(answer).encode() for path, answer in answers.items()}
    server.files |= {f"/datasets/ferry/wmt/resolve/{COMMIT}/{name}": data for name, data in files.items()}
    done = run("lexicon", "hf:ferry/wmt/de-en", "--pair", "en-de", "-o", "out.parquet")
    assert done.returncode == 0, done.stderr
    made = read_lexicon(tmp_path / "out.parquet", PAIR)
    assert made.entries == expected
    assert {"name": "ferry/wmt", "config": "de-en", "revision": COMMIT}.items() <= made.about["inputs"][0].items()
