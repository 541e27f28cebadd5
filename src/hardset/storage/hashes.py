"""Identity is content: ids, cache keys and seeded order are all hashes."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

import orjson

from hardset.errors import HardsetError, readable

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def json_bytes(value: object, option: int = 0) -> bytes:
    """This is `orjson.dumps`, but it also takes a file name that is not UTF-8."""
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(with_readable_texts(value), option=option)


def with_readable_texts(value: object) -> object:
    """Apply `readable` to every text inside a JSON-like value."""
    if isinstance(value, dict):
        return {with_readable_texts(key): with_readable_texts(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(with_readable_texts, value))
    return readable(value) if isinstance(value, str) else value


def digest(*parts: object) -> str:
    """Return the SHA-256 of JSON-like values."""
    return hashlib.sha256(json_bytes(parts, orjson.OPT_SORT_KEYS)).hexdigest()


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    """Return a hash of the content of every file under a folder."""
    return digest([file_digest(path) for path in sorted(folder.rglob("*")) if path.is_file()])


def describe_files(paths: Iterable[Path]) -> list[dict[str, str]]:
    """Return inputs as a manifest records them: by name and content, never by place."""
    paths = list(paths)
    for path in paths:
        if not path.is_file():
            raise HardsetError(f"{path}: no such file. Check the path.")
    return [{"name": readable(path.name), "sha256": file_digest(path)} for path in paths]


def item_id(source: str) -> str:
    """Return the id of a mined sentence. Its first letter keeps spreadsheets from reading it as a number."""
    return "h" + digest(source)[:15]


def _hash64(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def fingerprint(text: str) -> int:
    """Return a number that is equal for sentences that differ only in case, spacing and punctuation."""
    return _hash64(_NOT_ALPHANUMERIC.sub("", text).casefold())


def seeded_rank(text: str, seed: int) -> int:
    """Return a sentence's place in the seeded random order, whatever else the corpus holds."""
    return _hash64(f"{seed}:{text}")
