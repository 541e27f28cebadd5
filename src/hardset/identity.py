"""Identity is content: ids, cache keys and seeded order are all hashes."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import orjson

from hardset.errors import HardsetError

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def digest(*parts: object) -> str:
    """SHA-256 of JSON-like values."""
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    return digest([file_digest(path) for path in sorted(folder.rglob("*")) if path.is_file()])


def describe_files(paths: Iterable[Path]) -> list[dict[str, str]]:
    """Inputs as a manifest records them: by name and content, never by place."""
    paths = list(paths)
    for path in paths:
        if not path.is_file():
            raise HardsetError(f"{path}: no such file. Check the path.")
    return [{"name": path.name, "sha256": file_digest(path)} for path in paths]


def _hash64(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def fingerprint(text: str) -> int:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return _hash64(_NOT_ALPHANUMERIC.sub("", text).casefold())


def lot(text: str, seed: int) -> int:
    """A sentence's place in the seeded random order, whatever else the corpus holds."""
    return _hash64(f"{seed}:{text}")


@cache
def code_digest(stage: str) -> str:
    """Part of a cache key, so that no result outlives the code of the stage that made it."""
    package = Path(__file__).parent
    return digest([file_digest(path) for path in sorted([*package.glob("*.py"), *package.glob(f"{stage}/*.py")])])
