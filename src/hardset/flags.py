"""Faults of a translation that neural metrics can reward."""

import re
from collections import Counter

from hardset.identity import fingerprint
from hardset.langid import in_language
from hardset.languages import Pair
from hardset.words import length

REPEATS = 4
_UNIT = re.compile(r"[぀-鿿]|[^\W぀-鿿]+|[^\w\s]")
_STUTTER = re.compile(r"(\D{1,12}?)\1{9}")


def content_flags(source: str, text: str, pair: Pair) -> list[str]:
    if not text.strip():
        return ["empty"]
    flags = []
    # A name or a number alone is rightly copied, and is in no language.
    if length(pair.source, source) > 2 and any(map(str.isalpha, source)):
        if fingerprint(text) == fingerprint(source):
            flags.append("source_copy")
        elif not in_language(pair.target, text):
            flags.append("wrong_language")
    if _most_repeats(text) >= max(REPEATS, 2 * _most_repeats(source)) or (
        _STUTTER.search(text) and not _STUTTER.search(source)
    ):
        flags.append("repeated")
    return flags


def _most_repeats(text: str) -> int:
    """How often the commonest run of six words, ideographs or marks occurs."""
    units = _UNIT.findall(text.lower())
    return max(Counter(zip(*(units[start:] for start in range(6)), strict=False)).values(), default=0)
