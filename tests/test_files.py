import bz2
import gzip
import lzma

import pytest

from hardset import HardsetError
from hardset.files import iter_lines, read_aligned
from hardset.outputs import new_folder, write_lines
from hardset.tables import read_table, tsv

LINES = ["one\u2028still one\x85\x0c", "", 'tab\tand "quote', "三"]
CLEAN = "".join(line + "\n" for line in LINES).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"\xef\xbb\xbf" + CLEAN),
        ("a.txt", CLEAN.replace(b"\n", b"\r\n")),
        ("a.txt", CLEAN[:-1]),
        ("a.txt", CLEAN + b"\n \n"),
        ("A.TXT.GZ", gzip.compress(CLEAN)),
        ("a.bz2", bz2.compress(CLEAN[:9]) + bz2.compress(CLEAN[9:])),
        ("a.xz", lzma.compress(CLEAN)),
    ],
)
def test_saved_forms_give_the_same_lines(write, name, content):
    assert read_aligned(write(name, content), 4, "the source") == LINES


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_and_can_be_given(write, encoding):
    path = write("a.txt", "first\n第二行\n".encode(encoding))
    with pytest.raises(HardsetError, match=r"a.txt, line \d.*--encoding"):
        list(iter_lines(path))
    assert list(iter_lines(path, encoding)) == ["first", "第二行"]


def test_a_bad_byte_is_placed_on_its_line(write):
    with pytest.raises(HardsetError, match="line 5001:"):
        list(iter_lines(write("a.txt", b"fine line\n" * 5000 + b"caf\xe9\n")))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data[:40] + bytes(20) + data[60:]])
def test_damaged_archives_are_refused(write, compress, damage):
    data = compress("".join(f"line {number}\n" for number in range(5000)).encode())
    with pytest.raises(HardsetError, match="archive"):
        list(iter_lines(write("archive", damage(data))))


def test_unequal_files_give_both_counts(write):
    with pytest.raises(HardsetError, match="has 2 lines, but the source has 3"):
        read_aligned(write("a.txt", ["a", "b"]), 3, "the source")


def test_a_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "out.txt.gz"
    write_lines(path, ["a"])
    write_lines(path, ["a"])
    with pytest.raises(HardsetError, match="--overwrite"):
        write_lines(path, ["a", "b"])
    assert list(iter_lines(path)) == ["a"]
    write_lines(path, ["b"], overwrite=True)
    assert gzip.decompress(path.read_bytes()) == b"b\n"


def test_a_failure_leaves_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        write_lines(tmp_path / "out.txt", (str(1 / number) for number in (1, 0)))
    with pytest.raises(ZeroDivisionError), new_folder(tmp_path / "out") as draft:
        (draft / "a").write_text(str(1 / 0))
    assert list(tmp_path.iterdir()) == []


def test_overwriting_a_folder_keeps_the_users_other_files(write, tmp_path):
    notes = write("out/notes.txt", "mine")
    with new_folder(tmp_path / "out", overwrite=True) as draft:
        (draft / "scores.tsv").write_text("new")
    assert (notes.read_text(), (tmp_path / "out/scores.tsv").read_text()) == ("mine", "new")


def test_a_table_as_a_spreadsheet_saves_it(write):
    table = read_table(
        write("t.csv", ["My results;;", "", '"System";ID;SCORE', "a;1;0,5", ";;", '"b;c";2;−1,25']), "score"
    )
    assert [(row["system"], table.number(line, row["score"])) for line, row in table.rows] == [
        ("a", 0.5),
        ("b;c", -1.25),
    ]


def test_names_stay_text_in_a_spreadsheet():
    assert tsv(["a", "b", "c"], [["=1+1\tx", -0.5, float("nan")]]) == b"a\tb\tc\n'=1+1 x\t-0.5\t\n"
