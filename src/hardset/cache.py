"""Where hardset keeps models and results that it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_folder(kind: str) -> Path:
    folder = Path(os.environ.get("HARDSET_CACHE") or platformdirs.user_cache_dir("hardset")) / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder
