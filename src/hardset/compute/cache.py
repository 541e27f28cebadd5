"""Where hardset keeps models and results that it can make again.

Every entry has a checksum, so one that is cut short, empty or garbled counts as absent. Bytes go in with `remember`
and come back from `recall`, and many small values share a file through `remember_rows` and `recall_rows`. A file or
folder that other code opens by its path gets a `seal`, which `is_intact` checks.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs
from filelock import FileLock

from hardset.errors import HardsetError
from hardset.storage.hashes import digest, file_digest, folder_digest
from hardset.storage.writing import replacing

Result = TypeVar("Result")

_CHECKSUM_BYTES = 8
_SECONDS_TO_LOCK = 600
_NO_DAMAGE = ("SQLITE_FULL", "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_IOERR", "SQLITE_CANTOPEN")


def cache_folder(kind: str) -> Path:
    """Return the cache's folder for one kind of entry, and make it if need be."""
    folder = Path(os.environ.get("HARDSET_CACHE") or platformdirs.user_cache_dir("hardset")) / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def lock_for(path: Path) -> FileLock:
    """Return a lock on `path` that leaves no file beside it."""
    return FileLock(cache_folder("locks") / digest(str(path.resolve())))


def remember(path: Path, data: bytes) -> None:
    """This stores `data` as the entry `path`, whole or not at all."""
    with replacing(path) as draft:
        draft.write_bytes(_with_checksum(os.fsencode(path.name), data))


def recall(path: Path) -> bytes | None:
    """This returns what `remember` stored, or None if the entry is absent or damaged."""
    try:
        return _checked(os.fsencode(path.name), path.read_bytes())
    except OSError:
        return None


def remembered_text(path: Path, make: Callable[[], str]) -> str:
    """This returns the entry `path`, and on a miss stores what `make` gives."""
    if (data := recall(path)) is None:
        remember(path, data := make().encode())
    return data.decode()


def remembered_digest(path: Path) -> str:
    """Hash a file of gigabytes, and again only when the file system says that it changed."""
    status = path.stat()
    key = digest("file", str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return remembered_text(cache_folder("digests") / key, lambda: file_digest(path))


def seal(path: Path) -> None:
    """This records the present content of a file or folder as the right one."""
    remember(_seal_of(path), _content(path))


def has_seal(path: Path) -> bool:
    """This says whether `path` was ever sealed, whatever has happened to it since."""
    return _seal_of(path).exists()


def is_intact(path: Path) -> bool:
    """This says whether a file or folder is there, and is as it was sealed."""
    try:
        return (sealed := recall(_seal_of(path))) is not None and sealed == _content(path)
    except OSError:
        return False


def remember_rows(path: Path, rows: Mapping[bytes, bytes]) -> None:
    """This adds values, by their keys, to the database `path`."""
    stored = [(key, _with_checksum(key, value)) for key, value in rows.items()]
    _in_database(path, lambda database: database.executemany("REPLACE INTO entries VALUES (?, ?)", stored))


def recall_rows(path: Path, keys: Collection[bytes]) -> dict[bytes, bytes]:
    """This returns the undamaged values that the database `path` has for `keys`."""

    def look_up(database: sqlite3.Connection) -> dict[bytes, bytes]:
        query = "SELECT CAST(value AS BLOB) FROM entries WHERE key = ?"
        found = ((key, _checked(key, stored or b"")) for key in keys for (stored,) in database.execute(query, [key]))
        return {key: value for key, value in found if value is not None}

    return _in_database(path, look_up)


def _in_database(path: Path, work: Callable[[sqlite3.Connection], Result]) -> Result:
    """A database that SQLite cannot make sense of is replaced by an empty one."""

    def attempt() -> Result:
        with closing(sqlite3.connect(path, timeout=_SECONDS_TO_LOCK)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
            return work(database)

    try:
        with suppress(UnicodeDecodeError):  # SQLite's message quotes a garbled schema
            try:
                return attempt()
            except sqlite3.Error as error:
                if error.sqlite_errorname.startswith(_NO_DAMAGE):
                    raise
        path.unlink(missing_ok=True)
        return attempt()
    except (sqlite3.Error, OSError) as error:
        raise HardsetError(
            f"{path}: the cache failed ({error}). Free some space, or set HARDSET_CACHE to another disk."
        ) from None


def _seal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.seal")


def _content(path: Path) -> bytes:
    return (folder_digest(path) if path.is_dir() else remembered_digest(path)).encode()


def _checksum(key: bytes, data: bytes) -> bytes:
    """It covers the key too, so that one entry cannot pass for another."""
    return hashlib.sha256(key + data).digest()[:_CHECKSUM_BYTES]


def _with_checksum(key: bytes, data: bytes) -> bytes:
    return _checksum(key, data) + data


def _checked(key: bytes, stored: bytes) -> bytes | None:
    data = stored[_CHECKSUM_BYTES:]
    return data if stored[:_CHECKSUM_BYTES] == _checksum(key, data) else None
