"""The one exception that means "the user can fix this"."""

import importlib.util
import re

_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class HardsetError(Exception):
    """A mistake in the input or set-up. The message names the file, the place and the remedy."""

    def __str__(self) -> str:
        return readable(super().__str__())


def install_line(extra: str) -> str:
    """Say how an extra is installed. The bare name is never offered, since hardset is on no package index."""
    return f"pip install '.[{extra}]' in a checkout, or pip install 'hardset[{extra}] @ URL'"


def require_extra(module: str, extra: str, purpose: str, alternative: str = "") -> None:
    """Fail with the install line if an optional dependency is absent, without importing it."""
    if importlib.util.find_spec(module) is None:
        raise HardsetError(
            f"{purpose} needs the extra [{extra}]. Run {install_line(extra)} with the URL of hardset's repository or "
            f"wheel. {alternative}".rstrip()
        )


def readable(text: str) -> str:
    """The bytes of a file name that are not UTF-8 are spelt out, as in `caf\\xe9`, so that the text can be written."""
    spelt = _STRAY_BYTE.sub(lambda stray: f"\\x{ord(stray[0]) & 0xFF:x}", text)
    return spelt.encode(errors="backslashreplace").decode()
