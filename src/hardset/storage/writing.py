"""Writing results: whole or not at all, and never over something different unless asked."""

import ctypes
import filecmp
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path

import orjson
from filelock import FileLock
from xopen import xopen

from hardset.errors import HardsetError
from hardset.storage.hashes import json_bytes
from hardset.storage.reading import open_bytes

DRAFT_PREFIX = ".hardset-"
MAX_LINKED_FILES = 1_000
_LOCK, _WORK = "lock", "work"
_SECONDS_TO_LOCK = 600
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def is_taken(path: Path) -> bool:
    """An empty file or folder, as `mktemp` leaves, is free."""
    if path.is_dir():
        _sweep(path)
        return any(path.iterdir())
    return path.exists() and path.stat().st_size > 0


def taken_error(name: object) -> HardsetError:
    """Return the error for an output that holds something else."""
    return HardsetError(f"{name} already exists with other content. Name another output, or pass --overwrite.")


def needs_writing(name: object, *, identical: bool, taken: bool, overwrite: bool) -> bool:
    """This is the rule for every output: the same content is kept, and other content is refused without `overwrite`."""
    if taken and not identical and not overwrite:
        raise taken_error(name)
    return not identical


def check_outside_suites(path: Path) -> None:
    """This refuses an output that is a stored suite's folder or lies in one, since a suite never changes."""
    # Writing to a link may replace the link itself, so both of its ends count.
    for place in (path.resolve(), path.parent.resolve()) if path.is_symlink() else (path.resolve(),):
        for home in (place, *place.parents):
            if (home / "manifest.json").is_file() and (home / "items.jsonl").is_file():
                raise HardsetError(
                    f"{path} lies inside the suite {home}, which never changes. Name a place outside it."
                )


def check_writable(path: Path) -> None:
    """This refuses an output whose folder cannot be made or written, and it makes nothing itself."""
    nearest = next(folder for folder in (path.resolve(), *path.resolve().parents) if os.path.lexists(folder))
    folder = nearest.parent if nearest == path.resolve() and not nearest.is_dir() else nearest
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        reason = "is not writable" if folder.is_dir() else "is not a folder"
        raise HardsetError(f"{path}: cannot be written ({folder} {reason}). Name another output.")


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a scratch path on the same disk as `path`, removed unless it was renamed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _scratch_folder(path.parent) as folder:
            yield folder / (path.name or "draft")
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
            with suppress(OSError):  # another command came first, or the folder is a mount point
                draft.replace(target)
                return
        identical, is_file = filecmp.cmpfiles(draft, target, names, shallow=False)[0] == names, target.is_file()
        taken = is_file or is_taken(target)
        if needs_writing(path, identical=identical, taken=taken, overwrite=overwrite and not is_file):
            _supersede(target, draft, names)


def write_files(files: Mapping[Path, bytes | Iterable[bytes]], overwrite: bool = False) -> None:
    """Write all of the files or none, each from bytes or a stream of chunks, and compressed if its name says so."""
    with ExitStack() as drafts:
        for path, content in files.items():
            chunks, taken = [content] if isinstance(content, bytes) else content, path.is_file() and is_taken(path)
            if overwrite:  # a stream can be read only once, and the old file may be damaged
                identical = taken and isinstance(content, bytes) and path.read_bytes() == content
            else:
                identical = taken and holds(path, chunks)
            if needs_writing(path, identical=identical, taken=taken, overwrite=overwrite):
                with xopen(drafts.enter_context(replacing(path)), "wb", threads=0) as draft:
                    for chunk in chunks:
                        draft.write(chunk)


def holds(path: Path, chunks: Iterable[bytes]) -> bool:
    """Tell whether a file has this content. The work that yields the chunks stops at the first difference."""
    with open_bytes(path) as stream:
        return all(stream.read(len(chunk)) == chunk for chunk in chunks) and not stream.read(1)


def write_lines(path: Path, lines: Iterable[str], overwrite: bool = False) -> None:
    """Stream lines to a file, as `write_files` does."""
    write_files({path: (f"{line}\n".encode() for line in lines)}, overwrite)


def lines_bytes(lines: Iterable[str]) -> bytes:
    """Return the content of a file with these lines."""
    return "".join(line + "\n" for line in lines).encode()


def json_line(record: object) -> str:
    """Return a record as one line of JSONL, without its ending."""
    line = json_bytes(record).decode()
    # Other programs split lines on these too.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def json_document(record: object) -> bytes:
    """Return a record as an indented JSON file."""
    return json_bytes(record, orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """Locked while in use, which tells it from one that a killed command left."""
    _sweep_once(parent.resolve())
    with (
        tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent, ignore_cleanup_errors=True) as name,
        ExitStack() as end,
    ):
        with suppress(NotImplementedError):  # on a file system without locks, nothing is swept either
            end.enter_context(FileLock(Path(name, _LOCK)))
        Path(name, _WORK).mkdir()
        yield Path(name, _WORK)


def _sweep(parent: Path) -> None:
    for folder in parent.glob(DRAFT_PREFIX + "*"):
        with suppress(OSError, NotImplementedError):  # a lock that is held is an OSError too
            if folder.is_symlink() or not {path.name for path in folder.iterdir()} <= {_LOCK, _WORK}:
                continue
            if (folder / _WORK).exists() or time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK:
                with FileLock(folder / _LOCK, timeout=0):
                    shutil.rmtree(folder)


_sweep_once = cache(_sweep)
"""Listing a cache folder for each file put into it would be quadratic."""


def _supersede(target: Path, draft: Path, names: Collection[str]) -> None:
    """Give `target` the draft's files, and keep its others. At no moment does it hold both old and new ones."""
    if _linked_others(target, draft, names) and _exchanged(target, draft):
        return
    for name in names:
        (target / name).unlink(missing_ok=True)
    for name in names:
        shutil.move(draft / name, target / name)


def _linked_others(target: Path, draft: Path, names: Collection[str]) -> bool:
    """False for a folder that is more than a home for results, and had better stay where it is."""
    if Path.cwd().is_relative_to(target) or any(islice(target.rglob("*"), MAX_LINKED_FILES, None)):
        return False
    try:
        shutil.copytree(
            target,
            draft,
            symlinks=True,
            ignore=lambda folder, _: names if Path(folder) == target else (),
            copy_function=os.link,
            dirs_exist_ok=True,
        )
    except OSError:
        return False
    return True


def _exchanged(first: Path, second: Path) -> bool:
    """Linux swaps two folders in one step, on most file systems. Python has no call for it."""
    swap = getattr(ctypes.pythonapi, "renameat2", None)
    return swap is not None and not swap(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE)


def _flush(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())
