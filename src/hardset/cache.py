"""Where hardset keeps models and results that it can make again."""

import os
from pathlib import Path

import platformdirs
from filelock import FileLock

from hardset.identity import digest


def cache_folder(kind: str) -> Path:
    folder = Path(os.environ.get("HARDSET_CACHE") or platformdirs.user_cache_dir("hardset")) / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def lock_for(path: Path) -> FileLock:
    """A lock on `path` that leaves no file beside it."""
    return FileLock(cache_folder("locks") / digest(str(path.resolve())))
