"""Faults of a translation that neural metrics can reward."""

import re
from collections import Counter
from functools import cache

from hardset.storage.hashes import fingerprint
from hardset.text.chinese import simplified, traditional
from hardset.text.identification import in_language
from hardset.text.languages import Language, Pair
from hardset.text.words import length

REPEATS = 4
SHORT_CHARACTERS = 10
_UNIT = re.compile(r"[぀-鿿]|[^\W぀-鿿]+|[^\w\s]")
_STUTTER = re.compile(r"(\D{1,12}?)\1{9}")


def content_flags(source: str, text: str, pair: Pair) -> list[str]:
    """Return the names of the faults that `text` has as a translation of `source`."""
    if not text.strip():
        return ["empty"]
    flags = []
    # A name or a number alone is rightly copied, and is in no language.
    if length(pair.source, source) > 2 and any(map(str.isalpha, source)):
        if fingerprint(text) == fingerprint(source):
            flags.append("source_copy")
        elif not in_language(pair.target, text):
            flags.append("wrong_language")
    if in_other_chinese_script(source, text, pair.target):
        flags.append("wrong_script")
    if _most_repeats(text) >= max(REPEATS, 2 * _most_repeats(source)) or (
        _STUTTER.search(text) and not _STUTTER.search(source)
    ):
        flags.append("repeated")
    return flags


def in_other_chinese_script(source: str, text: str, target: Language) -> bool:
    """Whether a translation into Chinese is Traditional where Simplified was asked for, or the other way round."""
    if target.base != "zh":
        return False
    is_simplified = target.likely_script == "Hans"
    encoding = "gb2312" if is_simplified else "cp950"
    if len(text.encode(encoding, "ignore").decode(encoding)) == len(text):  # most are, and this test is quick
        return False
    foreign = {character for character in {*text} - {*source} if _is_foreign(character, encoding)}
    # One such character may be a name's.
    return len(foreign) >= (1 if len(text) <= SHORT_CHARACTERS else 2)


@cache
def _is_foreign(character: str, encoding: str) -> bool:
    convert = simplified if encoding == "gb2312" else traditional
    return not character.encode(encoding, "ignore") and convert(character) != character


def _most_repeats(text: str) -> int:
    """How often the commonest run of six words, ideographs or marks occurs."""
    units = _UNIT.findall(text.lower())
    return max(Counter(zip(*(units[start:] for start in range(6)), strict=False)).values(), default=0)
