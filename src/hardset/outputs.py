"""Writing results: whole or not at all, and never over something different unless asked."""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import orjson
from xopen import xopen

from hardset.errors import HardsetError
from hardset.files import iter_lines


def is_taken(path: Path) -> bool:
    """An empty file or folder, as `mktemp` leaves, is free."""
    if path.is_dir():
        return any(path.iterdir())
    return path.exists() and path.stat().st_size > 0


def taken_error(path: Path) -> HardsetError:
    return HardsetError(f"{path} already exists with other content. Name another output, or pass --overwrite.")


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A scratch path on the same disk as `path`, removed unless it was renamed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hardset-", dir=path.parent) as folder:
            yield Path(folder) / (path.name or "draft")
    except OSError as error:
        raise HardsetError(
            f"{path}: cannot be written ({error.strerror or error}). Check the path and the free space."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write; it becomes `path` in one step if the block succeeds."""
    if path.exists() and not path.is_file():
        raise HardsetError(f"{path} is not a plain file. Name a file as the output.")
    with draft_of(path) as draft:
        yield draft
        _flush(draft)
        draft.replace(path)


@contextmanager
def new_folder(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yields a folder to fill; it becomes `path` in one step. Writing the same files again is a no-op."""
    target = path.resolve()
    with draft_of(target) as draft:
        draft.mkdir()
        yield draft
        names = [file.name for file in draft.iterdir()]
        for name in names:
            _flush(draft / name)
        if not is_taken(target):
            draft.replace(target)
        elif filecmp.cmpfiles(draft, target, names, shallow=False)[0] != names:
            if not overwrite or not target.is_dir():
                raise taken_error(path)
            for name in names:
                shutil.move(draft / name, target / name)


def write_lines(path: Path, lines: Iterable[str], overwrite: bool = False) -> None:
    """Stream lines to a file, compressed if its name says so. An existing file is compared, not replaced."""
    if path.is_file() and is_taken(path) and not overwrite:
        if any(old != new for old, new in zip_longest(iter_lines(path), lines)):
            raise taken_error(path)
        return
    with replacing(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as stream:
        stream.writelines(line + "\n" for line in lines)


def json_line(record: object) -> str:
    line = orjson.dumps(record).decode()
    # Other programs split lines on these too.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def json_document(record: object) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _flush(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())
