"""Paths as the Python API takes them."""

import os
from collections.abc import Sequence
from pathlib import Path

StrPath = str | os.PathLike[str]


def as_names(paths: StrPath | Sequence[StrPath]) -> list[str]:
    """For what may be a URL or a model's name too, which `Path` would change."""
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def as_paths(paths: StrPath | Sequence[StrPath]) -> list[Path]:
    return list(map(Path, as_names(paths)))


def optional_path(path: StrPath | None) -> Path | None:
    return Path(path) if path else None
