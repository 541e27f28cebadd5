"""Paths as the Python API takes them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from hardset.errors import HardsetError

StrPath = str | os.PathLike[str]


def as_name(path: object, wanted: str = "a path") -> str:
    """Return a path, URL or model's name as text, which `Path` would change. `wanted` is for the error."""
    if not isinstance(path, str | os.PathLike):
        raise HardsetError(f"Expected {wanted}, but got a value of type {type(path).__name__}.")
    return os.fsdecode(path)


def as_path(path: object, wanted: str = "a path") -> Path:
    """This is `Path`, but a wrong type is a HardsetError."""
    return Path(as_name(path, wanted))


def as_names(paths: StrPath | Sequence[StrPath]) -> list[str]:
    """Apply `as_name` to one path or to several."""
    return list(map(as_name, paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]))


def as_paths(paths: StrPath | Sequence[StrPath]) -> list[Path]:
    """Apply `as_path` to one path or to several."""
    return list(map(Path, as_names(paths)))


def optional_path(path: StrPath | None) -> Path | None:
    """Apply `as_path`, unless no path was given."""
    return as_path(path) if path else None
