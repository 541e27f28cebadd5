import bz2
import gzip
import lzma
import os
import shutil
from pathlib import Path

import pytest

from hardset import HardsetError
from hardset.storage.reading import all_lines, iter_lines
from hardset.storage.tables import read_table, tsv
from hardset.storage.writing import draft_of, is_taken, new_folder, write_lines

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
    assert all_lines(write(name, content))[:4] == LINES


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


@pytest.mark.parametrize("from_inside", [False, True])
def test_overwriting_a_folder_keeps_the_users_other_files(write, tmp_path, monkeypatch, from_inside):
    notes, scores = write("out/mine/scores.tsv", "mine"), write("out/scores.tsv", "old")
    (tmp_path / "out/link").symlink_to("mine")
    (tmp_path / "out").chmod(0o750)
    monkeypatch.chdir(tmp_path / "out" if from_inside else tmp_path)
    with new_folder(tmp_path / "out", overwrite=True) as draft:
        (draft / "scores.tsv").write_text("new")
    assert (notes.read_text(), scores.read_text(), (tmp_path / "out/link").readlink()) == ("mine", "new", Path("mine"))
    assert Path.cwd().exists() and (tmp_path / "out").stat().st_mode & 0o777 == 0o750


def test_a_folder_that_cannot_be_swapped_is_never_a_mix(write, tmp_path, monkeypatch):
    old, move, seen = [write(f"out/{name}", "old") for name in "abc"], shutil.move, set()

    def watched(*paths):
        move(*paths)
        seen.update(path.read_text() for path in old if path.exists())

    monkeypatch.chdir(tmp_path / "out")
    monkeypatch.setattr(shutil, "move", watched)
    with new_folder(Path(), overwrite=True) as draft:
        for name in "abc":
            (draft / name).write_text("new")
    assert seen == {"new"}


def test_only_the_drafts_of_dead_commands_are_removed(write, tmp_path):
    with draft_of(tmp_path / "out/a") as live:
        live.write_text("at work")
        dead, foreign = write("out/.hardset-1/work/a", "half"), write("out/.hardset-2/notes.txt", "mine")
        young, old = write("out/.hardset-3/lock", ""), write("out/.hardset-4/lock", "")
        os.utime(old.parent, (0, 0))
        assert is_taken(tmp_path / "out")
        assert [path.exists() for path in (live, foreign, young, dead, old)] == [True, True, True, False, False]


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
