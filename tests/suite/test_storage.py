"""A suite in memory, and its manifest."""

import json
from pathlib import Path

import pytest

import hardset
from hardset import HardsetError
from hardset.suite.manifest import Manifest
from hardset.suite.storage import derive_suite, store_suite

FROZEN = Path(__file__).parents[1] / "frozen"
STORED = [FROZEN / "suite-first", FROZEN / "suite-referenced"]


@pytest.mark.parametrize("folder", STORED)
def test_a_manifest_is_written_again_whole(folder):
    assert hardset.load_suite(folder).manifest.as_json() == json.loads((folder / "manifest.json").read_text())


def test_a_derived_suite_keeps_what_this_release_does_not_know(tmp_path):
    items = hardset.load_suite(STORED[0]).items
    word = {"items": 1, "description": "holds a rare word", "length_matched": True, "later": 1}
    manifest = Manifest(name="caf\udce9", pair="en-de", categories={"word": word}, later={"key": None})
    parent, _ = store_suite(manifest, items, [], tmp_path / "v1", tmp_path)
    child, _ = derive_suite(parent, items[:1], [], {"summary": "Cut.", "counts": [1]}, None)
    stored = json.loads((child.path / "manifest.json").read_text())
    assert (stored["name"], stored["later"], stored["categories"]) == ("caf\\xe9", {"key": None}, {"word": word})
    assert stored["changes"] == [{"summary": "Cut.", "counts": [1], "parent": stored["parent"]}]


def test_a_suite_is_a_collection_of_its_items():
    suite = hardset.load_suite(STORED[1])
    assert (len(suite), list(suite)) == (3, suite.items)
    assert repr(suite) == "<Suite default-en-de v2 (en-de): 3 items, 0 spares>"
    pytest.importorskip("pandas")
    frame = suite.to_frame()
    assert list(frame["source"]) == [item.source for item in suite]
    assert frame["references"][1] == ["Sie vertäuten das Boot."]


def test_a_suite_serves_as_its_folder_does():
    old, new = map(hardset.load_suite, STORED)
    assert hardset.load_suite(old) is old
    assert hardset.verify(old) == old
    assert hardset.diff(old, new) == hardset.diff(*STORED)


@pytest.mark.parametrize("call", [hardset.load_suite, hardset.verify, lambda given: hardset.diff(STORED[0], given)])
@pytest.mark.parametrize("given", [None, 3, ["A sentence."]])
def test_another_type_is_no_suite(call, given):
    with pytest.raises(HardsetError, match="a Suite or the path"):
        call(given)
