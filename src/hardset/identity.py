"""Identity is content: ids, cache keys and seeded order are all hashes."""

import hashlib
import re
from functools import cache
from pathlib import Path

import orjson

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def digest(*parts: object) -> str:
    """SHA-256 of JSON-like values."""
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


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
