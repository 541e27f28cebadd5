"""Paths as the Python API takes them."""

import os
from collections.abc import Sequence
from pathlib import Path

StrPath = str | os.PathLike[str]


def as_paths(paths: StrPath | Sequence[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def optional_path(path: StrPath | None) -> Path | None:
    return Path(path) if path else None
