"""What the rules need to know of every text, counted in one compiled pass over its characters."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from hardset.compute.kernels import kernel
from hardset.text.identification import common_words, foreign_words, script_class, wordfreq_code
from hardset.text.languages import Language

Counts = NDArray[np.int64]
Codes = NDArray[np.uint32]

RUN_UNITS = 6
OWN_WORDS = 50
STUTTER_CHARACTERS, STUTTER_TIMES = 12, 10
_LETTER, _DIGIT, _SPACE, _ALONE, _OTHER_SCRIPT, _STOP, _CLOSER, _KANA, _CAPITAL = (1 << bit for bit in range(9))
_WIDTH_SHIFT = 9
_TABLE_SIZE = 0x20001
"""The last entry, an ideograph, stands for all later characters."""
_WORD_SLOTS = 1 << 16
_WIDTHS = {
    r"[\p{L}\p{M}\p{N}]": 10,
    r"[\p{Arabic}\p{Hebrew}&&\p{L}]": 13,
    r"[\p{Hiragana}\p{Katakana}]": 14,
    r"[\p{Hangul}\p{Ethiopic}&&\p{L}]": 21,
    r"\p{Han}": 28,
}
"""How much a character says, in tenths of a Latin letter."""


class Profiles(NamedTuple):
    """Each field has a value for each text. A unit is a word, an ideograph, a kana or a mark."""

    units: Counts
    size: Counts
    """The length, in a measure that a translation roughly keeps."""
    content: Counts
    """A hash of the letters and digits, whatever their case."""
    words: Counts
    """The units that have letters."""
    in_other_script: Counts
    """The words in another script than the target's. Against Chinese, a kana counts five times."""
    foreign_words: Counts
    """The function words of the target's neighbours, less the target's own."""
    repeats: Counts
    """How often the commonest run of six units occurs, marks aside."""
    stutters: Counts
    """Whether a few characters occur ten times in a row."""
    ends_sentence: Counts


def profiles(texts: Sequence[str], target: Language) -> Profiles:
    """Count the texts' features, with `target` as the language that they should be in."""
    codes, starts = code_points(texts)
    return Profiles(*_count(codes, starts, *_tables(target)))


def code_points(texts: Sequence[str]) -> tuple[Codes, Counts]:
    """Return the characters of all the texts in one array, and where each text starts in it."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return codes, np.cumsum(np.fromiter(map(len, ("", *texts)), np.int64))


@cache
def _characters() -> str:
    return np.arange(_TABLE_SIZE, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


@cache
def _members(character_class: str) -> NDArray[np.bool_]:
    members = np.zeros(_TABLE_SIZE, np.bool_)
    for run in regex.finditer(f"{character_class}+", _characters(), regex.V1):
        members[run.start() : run.end()] = True
    return members


@cache
def _tables(target: Language) -> tuple[Codes, Codes, NDArray[np.int8]]:
    """Each character's kind and width; its lower case; and by a word's hash, 1 if foreign and -1 if common."""
    classes = {
        _LETTER: r"[\p{L}\p{M}]",
        _DIGIT: r"\p{N}",
        _SPACE: r"[\s\x1c-\x1f]",
        _ALONE: r"[\p{Han}\p{Hiragana}\p{Katakana}]",
        _STOP: r"[\p{Sentence_Terminal}…;;།]",
        _CAPITAL: r"\p{Lu}",
        _CLOSER: r"[\s\p{Pe}\p{Pf}\p{Pi}\p{Cf}\"'*]",
    }
    if target.script:
        classes[_OTHER_SCRIPT] = rf"[\p{{L}}--[{script_class(target.script)}]]"
    if target.script == "Han":
        classes[_KANA] = r"[\p{Hiragana}\p{Katakana}]"
    kinds, lower = np.zeros(_TABLE_SIZE, np.uint32), np.arange(_TABLE_SIZE, dtype=np.uint32)
    for character_class, width in _WIDTHS.items():
        kinds[_members(character_class)] = width << _WIDTH_SHIFT
    for kind, character_class in classes.items():
        kinds[_members(character_class)] |= kind
    capitals = np.flatnonzero(_members(r"\p{Lu}"))
    lower[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    foreign = np.zeros(_WORD_SLOTS, np.int8)
    if neighbours := foreign_words(target):
        for words, weight in ((common_words(wordfreq_code(target), OWN_WORDS), -1), (neighbours, 1)):
            for word in words:
                foreign[sum(ord(letter) * 31**power for power, letter in enumerate(word[::-1])) % _WORD_SLOTS] = weight
    return kinds, lower, foreign


@kernel
def _count(codes: Codes, starts: Counts, kinds: Codes, lower: Codes, foreign: NDArray[np.int8]) -> Counts:
    counted = np.zeros((9, len(starts) - 1), np.int64)
    longest = 1 + (np.diff(starts).max() if len(starts) > 1 else 0)
    hashes, unit_kinds = np.empty(longest, np.int64), np.empty(longest, np.int64)
    table, last = np.empty(16 * longest + 32, np.int64), np.uint32(_TABLE_SIZE - 1)
    for text in range(len(starts) - 1):
        own = codes[starts[text] : starts[text + 1]]
        size = unit = seen = joins = np.int64(0)
        units = np.uint64(0)
        # This loop has no branch, since a processor cannot guess where words end.
        for code in own:
            kind = np.int64(kinds[min(code, last)])
            # A unit goes on while letters follow letters, or digits follow digits.
            goes_on = (kind & joins != 0) & (kind & _ALONE == 0)
            unit = unit * 31 * goes_on + np.int64(lower[min(code, last)]) + np.int64(code - min(code, last))
            seen = seen * goes_on | kind
            hashes[units - np.uint64(goes_on)], unit_kinds[units - np.uint64(goes_on)] = unit, seen
            units += np.uint64((kind & _SPACE == 0) & ~goes_on)
            size += kind >> _WIDTH_SHIFT
            joins = (kind & (_LETTER | _DIGIT)) * (kind & _ALONE == 0)
        content = words = other_script = foreign_count = ends = kept = 0
        for at in range(units):
            unit, seen = hashes[at], unit_kinds[at]
            if seen & (_LETTER | _DIGIT):  # with its marks, every "Technology Co., Ltd.," of a list would be a run
                content, hashes[kept], kept = content * 1_000_003 + unit, unit, kept + 1
            ends = ends if seen & _CLOSER else int(seen & _STOP != 0)
            words += seen & _LETTER != 0
            other_script += (seen & _OTHER_SCRIPT != 0) + 4 * (seen & _KANA != 0)
            weight = foreign[np.uint64(unit & (_WORD_SLOTS - 1))]
            foreign_count += max(weight, 0) if seen & _CAPITAL else weight
        repeats, stutters = _most_repeats(hashes[:kept], table), _stutters(own, kinds)
        row = (np.int64(units), size, content, words, other_script, foreign_count, repeats, stutters, ends)
        for field in range(len(row)):
            counted[field, text] = row[field]
    return counted


@kernel
def _most_repeats(units: Counts, table: Counts) -> int:
    """`table` is room for a hash table of runs, each beside its count."""
    if len(units) < RUN_UNITS:
        return 0
    slots, most, run = 16, 0, 0
    while slots < 4 * len(units):
        slots *= 2
    runs, counts, mask = table[:slots], table[slots : 2 * slots], np.uint64(slots - 1)
    counts[:] = 0
    for end in range(len(units)):
        # Shifting drops a unit from the hash once six more have come.
        run = (run << 11) + units[end] * 0x2545F4914F6CDD1D
        slot = np.uint64(run >> 44) & mask
        while (counts[slot] != 0) & (runs[slot] != run):
            slot = slot + np.uint64(1) & mask
        runs[slot] = run
        counts[slot] += 1
        most = max(most, counts[slot])
    return most


@kernel
def _stutters(codes: Codes, kinds: Codes) -> int:
    for period in range(1, STUTTER_CHARACTERS + 1):
        needed = period * (STUTTER_TIMES - 1)
        start = 0
        # Each stretch is compared from its end, so that one difference rules out all of it.
        while start + needed + period <= len(codes):
            at = start + needed - 1
            while at >= start and codes[at] == codes[at + period]:
                if kinds[min(codes[at], _TABLE_SIZE - 1)] & _DIGIT:
                    break
                at -= 1
            if at < start:
                return 1
            start = at + 1
    return 0
