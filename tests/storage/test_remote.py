import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

import hardset
from hardset import HardsetError
from hardset.storage.remote import publishing

SUITE = {"items.jsonl": b"a", "manifest.json": b"m", "text/en.txt": b"t"}


@pytest.fixture(params=["{}/out", "file://{}/out", "memory://{}/out"])
def output(request, tmp_path):
    return request.param.format(tmp_path)


def publish(output, content, overwrite=False):
    with publishing(output, overwrite) as draft:
        for name, value in content.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(value)


def stored(output):
    store, root = fsspec.url_to_fs(output)
    return {place.removeprefix(root).lstrip("/"): store.cat_file(place) for place in store.find(root)}


@pytest.mark.parametrize(("first", "other"), [({"": b"one"}, {"": b"two"}), (SUITE, {**SUITE, "items.jsonl": b"b"})])
def test_other_content_needs_overwrite(output, first, other):
    publish(output, first)
    publish(output, first)
    with pytest.raises(HardsetError, match="--overwrite"):
        publish(output, other)
    assert stored(output) == first
    publish(output, other, overwrite=True)
    assert stored(output) == other


def test_a_folder_cut_short_is_completed(output):
    publish(output, {"items.jsonl": b"a"})
    publish(output, SUITE)
    assert stored(output) == SUITE


def test_a_folder_of_other_files_is_taken_and_a_file_never_replaces_it(output):
    publish(output, {"thesis.tex": b"mine"})
    with pytest.raises(HardsetError, match="--overwrite"):
        publish(output, SUITE)
    with pytest.raises(HardsetError, match="not a file"):
        publish(output, {"": b"one"}, overwrite=True)
    assert stored(output) == {"thesis.tex": b"mine"}


def test_a_failure_publishes_nothing(output):
    with pytest.raises(ZeroDivisionError), publishing(output) as draft:
        draft.write_text("half")
        raise ZeroDivisionError
    assert stored(output) == {}


class Buckets(MemoryFileSystem):
    """As in s3fs, a path begins with its bucket, and `makedirs` creates one that is missing."""

    protocol, root_marker, cachable = "buckets", "", False

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix("buckets://").strip("/")


@pytest.fixture
def buckets(monkeypatch):
    monkeypatch.setattr(Buckets, "store", {})
    monkeypatch.setattr(Buckets, "pseudo_dirs", ["", "ours"])
    fsspec.register_implementation("buckets", Buckets, clobber=True)


def test_a_mistyped_bucket_is_refused_before_the_work_and_not_created(buckets):
    with pytest.raises(HardsetError, match="bucket 'uors' does not exist"):
        publish("buckets://uors/suite", SUITE)
    with pytest.raises(HardsetError, match="bucket 'uors' does not exist"):
        hardset.make_lexicon("unread.tsv", "en-de", "buckets://uors/lexicon.parquet")
    assert (Buckets.store, Buckets.pseudo_dirs) == ({}, ["", "ours"])
    publish("buckets://ours/new/suite", SUITE)
    assert stored("buckets://ours/new/suite") == SUITE


def test_an_unknown_store_fails_before_the_work_without_showing_a_password():
    with pytest.raises(HardsetError, match=r"^nosuch://store/out: cannot") as caught:
        publishing("nosuch://me:secret@store/out").__enter__()
    assert "secret" not in str(caught.value)
