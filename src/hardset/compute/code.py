"""The part of a cache key that stands for code, so that no result outlives the code that made it."""

import re
import sys
from functools import cache
from pathlib import Path

from hardset.storage.hashes import digest, file_digest

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^ *from (hardset\.[\w.]+) import (\([^)]*|.*)", re.MULTILINE)
_PLUMBING = re.compile(
    r"hardset\.(?:errors|progress|options|registry|descriptions"
    r"|compute\.(?:cache|code|devices|engines)|storage\.(?:paths|remote|writing))\b"
)
"""These modules move and check work, and cannot change its result."""
_DATA = {"hardset.text.language_facts": "tables/*.toml"}
"""The files beside a module that steer its work as code does."""


@cache
def code_digest(*modules: str) -> str:
    """Hash the `modules`, which may be a user's, and all of hardset that they import, with its data files."""
    return digest(sorted(map(file_digest, code_files(*modules))))


def class_digest(kind: type) -> str:
    """Return the `code_digest` of a class, which may be a user's, and of all that it inherits from."""
    return code_digest(*(base.__module__ for base in kind.__mro__ if base.__module__ != "abc"))


def code_files(*modules: str) -> set[Path]:
    """List the files behind `code_digest`. Imports are read from the text, since many run only on first use."""
    files: set[Path] = set()
    waiting = list(modules)
    while waiting:
        if not _PLUMBING.match(name := waiting.pop()) and (path := _file_of(name)) and path not in files:
            files.update([path, *(path.parent.glob(_DATA[name]) if name in _DATA else ())])
            for module, names in _IMPORT.findall(path.read_text("utf-8")):
                waiting += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    return files


def _file_of(module: str) -> Path | None:
    if module.startswith("hardset."):
        path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    else:
        path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    return path if path.is_file() else None
