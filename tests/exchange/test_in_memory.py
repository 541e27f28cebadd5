"""Python's objects serve where files do, and a user's own format where a built-in one does."""

import json
from functools import partial

import pytest

import hardset
from hardset import ExportOptions, HardsetError, ImportOptions
from tests.exchange.parties import ROWS, SOURCES, TARGETS

OWN_FORMAT = """
from hardset import FileFormat

class Numbered(FileFormat):
    options = ["pending"]

    def files(self, export):
        return {export.path: "".join(f"{item.id}: {item.source}\\n" for item in export.items).encode()}
"""


def written(coverage):
    return {
        system.system: [json.loads(line)["samples"][0] for line in system.path.read_text().splitlines()]
        for system in coverage
    }


def test_a_users_own_format(suite, tmp_path, run):
    (tmp_path / "own_format.py").write_text(OWN_FORMAT)
    export = partial(run, "export", suite, "--format", "own_format:Numbered", "-o")
    assert export("out.txt", "--pending").returncode == 0
    assert (tmp_path / "out.txt").read_text().splitlines()[2] == "short-2: It rained."
    assert "--with-references does not apply" in export("other.txt", "--with-references").stderr
    (tmp_path / "mine.txt").write_text("mine")
    assert "--overwrite" in export("mine.txt").stderr


def test_a_dict_of_systems(suite, tmp_path, write):
    suite = hardset.load_suite(suite)
    by_id = {item.id: text for item, text in reversed(list(zip(suite, TARGETS, strict=True)))}
    gap = [None, *TARGETS[1:]]
    systems = {"gpt-4.1": TARGETS, "by id": by_id, "gap": gap, "file": write("other.txt", TARGETS)}
    found = written(hardset.import_outputs(suite, systems, tmp_path / "out"))
    assert found == {"gpt-4.1": TARGETS, "by id": TARGETS, "gap": gap, "file": TARGETS}
    for number, alone in enumerate([TARGETS, by_id]):
        assert written(hardset.import_outputs(suite, alone, tmp_path / str(number))) == {"translations": TARGETS}


def test_lines_follow_sources_in_memory(suite, tmp_path):
    options = ImportOptions(sources=[SOURCES[4], SOURCES[0]])
    found = written(hardset.import_outputs(suite, {"a": [TARGETS[4], TARGETS[0]]}, tmp_path / "out", options=options))
    assert found["a"] == [TARGETS[0], None, None, None, TARGETS[4], None]


def test_references_from_a_list_and_from_a_data_frame(suite, tmp_path):
    listed = hardset.import_references(hardset.load_suite(suite), TARGETS, tmp_path / "listed").suite
    assert [item.references for item in listed] == [(text,) for text in TARGETS]
    pytest.importorskip("pandas")
    assert hardset.import_references(suite, listed.to_frame()[::-1], tmp_path / "frame").suite.items == listed.items


def test_adopting_objects(suite, tmp_path):
    listed = hardset.adopt(SOURCES, pair="en-zh", root=tmp_path)
    assert (listed.name, [item.source for item in listed]) == ("adopted-en-zh", SOURCES)
    stored = hardset.load_suite(suite)
    again = hardset.adopt(stored, pair="en-zh", output=tmp_path / "again")
    assert (again.items, again.manifest.licence) == (stored.items, "CC0")
    pandas = pytest.importorskip("pandas")
    assert hardset.adopt(stored.to_frame(), pair="en-zh", output=tmp_path / "same").items == stored.items
    frame = pandas.DataFrame(ROWS, columns=["Category", "Source", "Reference"])
    framed = hardset.adopt(frame, pair="en-zh", output=tmp_path / "framed")
    assert [(item.half or item.category, item.source, *item.references) for item in framed] == ROWS


def test_a_systems_name_cannot_leave_the_export(suite, tmp_path):
    options = ExportOptions(systems={"../../a": TARGETS})
    hardset.export(hardset.load_suite(suite), "mtme", tmp_path / "out", options=options)
    (file,) = (tmp_path / "out/system-outputs/en-zh").iterdir()
    assert file.read_text().splitlines() == TARGETS


WRITERS = {
    "export": lambda suite, data, output: hardset.export(suite, "text", output),
    "outputs": hardset.import_outputs,
    "references": hardset.import_references,
    "adopt": lambda suite, data, output: hardset.adopt(SOURCES, pair="en-zh", output=output),
}


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
def test_no_output_goes_into_another_suite(suite, tmp_path, writer):
    other = hardset.adopt(SOURCES, pair="en-zh", output=tmp_path / "other")
    with pytest.raises(HardsetError, match="inside the suite"):
        writer(suite, TARGETS, other.path / "out")


@pytest.mark.parametrize("wrong", [3, b"bytes", object(), [3], {"a": 3}])
def test_a_wrong_type_is_a_hardset_error(suite, tmp_path, wrong):
    output = tmp_path / "out"
    for call in (
        lambda: hardset.export(wrong, "text", output),
        lambda: hardset.export(suite, wrong, output),
        lambda: hardset.export(suite, "text", wrong),
        lambda: hardset.export(suite, "mtme", output, options=ExportOptions(systems=wrong)),
        lambda: hardset.import_outputs(suite, wrong, output),
        lambda: hardset.import_outputs(suite, TARGETS, wrong),
        lambda: hardset.import_references(suite, wrong),
        lambda: hardset.import_references(suite, TARGETS, wrong),
        lambda: hardset.adopt(wrong, pair="en-zh", output=output),
        lambda: hardset.adopt(SOURCES, pair=wrong, output=output),
        lambda: hardset.extract(wrong, "en", output),
        lambda: hardset.make_lexicon(wrong, "en-de", output),
        lambda: hardset.make_lexicon([("the house", wrong)], "en-de", output),
    ):
        with pytest.raises(HardsetError):
            call()
