"""Tables of what can be chosen by name: metrics, dimensions, back ends and file formats."""

import importlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from hardset.errors import HardsetError

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry], Generic[Entry]):
    """Maps names to classes, each written as `module:Name` and imported only when it is asked for.

    A user names a class of their own in that same form, without adding it to the table.
    """

    def __init__(self, kind: str, base: str, entries: Mapping[str, str]) -> None:
        """`kind` is what messages call an entry, and `base` is the class that every entry extends."""
        self._kind, self._base, self._entries = kind, base, entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Entry:
        return self.load(name)

    def load(self, name: str, folder: Path = Path()) -> Entry:
        """The class that `name` stands for. A user's module may be installed, or lie in `folder`."""
        if name not in self:
            if not is_class_path(name):
                raise HardsetError(f"Unknown {self._kind} '{name}'. Use {', '.join(self)}, or your own as module:Name.")
            allow_imports_from(folder)
        found, base = _imported(self._entries.get(name, name)), _imported(self._base)
        if not (isinstance(found, type) and isinstance(base, type) and issubclass(found, base)):
            raise HardsetError(f"{name} is no {self._kind}. Make it a subclass of {self._base.partition(':')[2]}.")
        return found  # type: ignore[return-value]


def construct(kind: type[Entry], **offered: object) -> Entry:
    """Make an instance of a table's class. Its constructor gets those of the `offered` values that it names."""
    signature = inspect.signature(kind)
    arguments = {name: value for name, value in offered.items() if name in signature.parameters and value is not None}
    if inspect.isabstract(kind):
        raise HardsetError(f"{kind.__name__} lacks a method. Define {', '.join(sorted(kind.__abstractmethods__))}.")  # type: ignore[attr-defined]
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise HardsetError(f"{kind.__name__} cannot be made: {error}. Pass it, or give it a default.") from None
    return kind(**arguments)


def allow_imports_from(folder: Path) -> None:
    """Let `module:Name` find the modules in `folder`. It comes last, so that a stray file cannot hide a library."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


def is_class_path(name: str) -> bool:
    """Whether `name` has the form `module:Name`."""
    module, _, attribute = name.partition(":")
    return attribute.isidentifier() and all(map(str.isidentifier, module.split(".")))


def _imported(path: str) -> object:
    module, _, attribute = path.partition(":")
    try:
        return getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise HardsetError(f"{path} cannot be imported ({error}). Check the name, and where the file lies.") from error
