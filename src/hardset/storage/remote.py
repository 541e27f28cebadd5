"""Outputs named by a path or by an fsspec URL, such as s3://bucket/suite."""

import hashlib
import os
import re
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.storage.hashes import file_digest
from hardset.storage.paths import StrPath, as_path
from hardset.storage.writing import (
    DRAFT_PREFIX,
    check_outside_suites,
    check_writable,
    draft_of,
    is_taken,
    needs_writing,
    replacing,
    taken_error,
)

_URL = re.compile(r"(?:\w+::)*[A-Za-z][\w+.-]+://")


def is_url(place: StrPath) -> bool:
    """Only a string can be a URL, since `Path` folds the two slashes."""
    return isinstance(place, str) and bool(_URL.match(place))


def check_output_file(output: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """This refuses, before any work, a place where no file can go or where it would replace one of the `inputs`."""
    if is_url(output):
        store, root = _open_store(str(output))
        with _explained(str(output)):
            if store.isdir(root):
                raise HardsetError(f"{shown(str(output))} exists and is not a file. Name another output.")
        if "local" not in store.protocol:
            return
        output = root
    path = as_path(output)
    check_outside_suites(path)
    if path.exists() and not path.is_file():
        raise HardsetError(f"{path} is not a plain file. Name a file as the output.")
    check_writable(path)
    if any(name and Path(name).resolve() == path.resolve() for name in inputs):
        raise HardsetError(f"{path} is one of the command's own files. Name another output.")


def check_earlier_output(output: StrPath, overwrite: bool, could_be_result: Callable[[Path], bool]) -> None:
    """This refuses, before the work, a file at `output` that is surely not what the work would write.

    The same content again is no clash, so a file that `could_be_result` accepts is compared once the work is done.
    That function gets a local path. It may raise a HardsetError over a file that it cannot read, which means no.
    """
    if overwrite:
        return
    with _local_copy(output) as path:
        if not (path.is_file() and is_taken(path)):
            return
        with suppress(HardsetError):
            if could_be_result(path):
                return
    raise taken_error(shown(os.fspath(output)))


@contextmanager
def _local_copy(place: StrPath) -> Iterator[Path]:
    """The path that is yielded does not exist unless the file does."""
    if not is_url(place):
        yield Path(place)
        return
    store, root = _open_store(str(place))
    with tempfile.TemporaryDirectory(prefix="hardset-") as folder:
        copy = Path(folder) / (Path(root).name or "output")
        with _explained(str(place)):
            store.invalidate_cache()
            if store.isfile(root):
                store.get_file(root, str(copy))
        yield copy


@contextmanager
def publishing(output: StrPath, overwrite: bool = False) -> Iterator[Path]:
    """Yields a local path that does not exist yet. The file or folder written there becomes `output` afterwards.

    Other content is replaced only with `overwrite`, and the same content is left alone. A URL that cannot be opened
    fails on entry. Each file arrives whole, and publishing again completes a folder that was cut short.
    """
    if not is_url(output):
        target = Path(output).resolve()
        with draft_of(target) as draft:
            yield draft
            _publish_here(draft, target, os.fspath(output), overwrite)
        return
    url = str(output)
    store, root = _open_store(url)
    with tempfile.TemporaryDirectory(prefix="hardset-") as folder:
        draft = Path(folder) / (Path(root).name or "output")
        yield draft
        with _explained(url):
            store.invalidate_cache()
            for file, place in _to_copy(draft, store, root, url, overwrite):
                _upload(file, store, place)


def _open_store(url: str) -> tuple[Any, str]:
    with _explained(url):
        import fsspec

        store, root = fsspec.url_to_fs(url)
        # An object store's paths begin with the bucket, and its `makedirs` would create one that is missing.
        if (bucket := root.partition("/")[0]) and not store.exists(bucket):
            raise HardsetError(
                f"{shown(url)}: the bucket '{bucket}' does not exist, or you have no access to it. "
                "Check its name and your credentials, or create it first."
            )
        store.exists(root)
    return store, root.rstrip("/")


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except HardsetError:
        raise
    except Exception as error:  # each store's client raises errors of its own
        reason = str(error) or "this kind of store is read-only"
        raise HardsetError(f"{shown(url)}: cannot be written ({reason}). Check the URL and your access.") from None


def shown(url: str) -> str:
    """Return the URL without a password or a signed query."""
    return re.sub(r"(?<=://)[^/]*@", "", url).partition("?")[0] if is_url(url) else url


def _publish_here(draft: Path, target: Path, name: str, overwrite: bool) -> None:
    if draft.is_dir() and not target.is_file() and not is_taken(target):
        draft.replace(target)
        return
    from fsspec.implementations.local import LocalFileSystem

    for file, place in _to_copy(draft, LocalFileSystem(), target.as_posix(), name, overwrite):
        with replacing(Path(place)) as last:
            file.replace(last)


def _to_copy(draft: Path, store: Any, root: str, name: str, overwrite: bool) -> list[tuple[Path, str]]:
    """The files that the store lacks, each with its place. A manifest vouches for the rest, so it comes last."""
    if store.isfile(root) if draft.is_dir() else store.isdir(root):
        wanted = "folder" if draft.is_dir() else "file"
        raise HardsetError(f"{shown(name)} exists and is not a {wanted}. Name another output.")
    if draft.is_dir():
        files = sorted(filter(Path.is_file, draft.rglob("*")), key=lambda file: (file.stem == "manifest", file))
        places = {f"{root}/{file.relative_to(draft).as_posix()}": file for file in files}
        present = {place for place in store.find(root) if f"/{DRAFT_PREFIX}" not in place.removeprefix(root)}
    else:
        places = {root: draft}
        present = {root} if store.exists(root) and store.size(root) else set()
    same = {place for place in present & places.keys() if _same(places[place], store, place)}
    missing = [(file, place) for place, file in places.items() if place not in same]
    taken = bool(present - same)
    return missing if needs_writing(shown(name), identical=not missing, taken=taken, overwrite=overwrite) else []


def _same(file: Path, store: Any, place: str) -> bool:
    if store.size(place) != file.stat().st_size:
        return False
    with store.open(place, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file_digest(file)


def _upload(file: Path, store: Any, place: str) -> None:
    folder = place.rpartition("/")[0]
    draft = f"{folder}/{DRAFT_PREFIX}{uuid.uuid4().hex}"
    store.makedirs(folder, exist_ok=True)
    try:
        store.put_file(str(file), draft)
        store.mv(draft, place)
    except BaseException:
        with suppress(Exception):
            store.rm_file(draft)
        raise
