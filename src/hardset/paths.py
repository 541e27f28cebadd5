"""Paths as the Python API takes them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

StrPath = str | os.PathLike[str]

_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def as_names(paths: StrPath | Sequence[StrPath]) -> list[str]:
    """For what may be a URL or a model's name too, which `Path` would change."""
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def as_paths(paths: StrPath | Sequence[StrPath]) -> list[Path]:
    return list(map(Path, as_names(paths)))


def optional_path(path: StrPath | None) -> Path | None:
    return Path(path) if path else None


def readable(text: str) -> str:
    """The bytes of a file name that are not UTF-8 are spelt out, as in `caf\\xe9`, so that the text can be written."""
    spelt = _STRAY_BYTE.sub(lambda stray: f"\\x{ord(stray[0]) & 0xFF:x}", text)
    return spelt.encode(errors="backslashreplace").decode()
