"""Why a word of low frequency may still not be a hard word."""

import string
from collections.abc import Iterator
from functools import cache

from hardset.difficulty.frequencies import Frequencies
from hardset.langid import NEIGHBOURS, common_words, wordfreq_code
from hardset.languages import Language

FREQUENT_ZIPF = 3.2
FREQUENT_SHORT_ZIPF = 4.5
"""Nearly any three letters are a word of some frequency."""
TYPO_RATIO_ZIPF = 2.0
"""A spelling one edit away that is a hundred times more frequent marks a typo."""

_JIEBA_NAMES_AND_NUMBERS = ("nr", "ns", "nt", "nz", "m", "eng", "x")


@cache
def _affixes(language: Language) -> tuple[frozenset[str], frozenset[str]]:
    written = language.affixes.split()
    return frozenset(a[:-1] for a in written if a[-1] == "-"), frozenset(a[1:] for a in written if a[0] == "-")


def is_made_of_frequent_pieces(word: str, language: Language, frequencies: Frequencies) -> bool:
    """news + agent, or un + read + able: the paper's manual step."""

    def frequent(piece: str) -> bool:
        return frequencies.zipf(piece) >= FREQUENT_ZIPF

    if not language.spaced:
        # Nearly every character is frequent, so one piece at least must be a longer word.
        return len(word) > 2 and any(frequent(word[:cut]) and frequent(word[cut:]) for cut in range(1, len(word)))
    prefixes, endings = _affixes(language)
    # For each place that pieces reach: whether a stem is among them.
    reached = {0: False}
    for start in range(len(word)):
        if start not in reached:
            continue
        for end in range(start + 1, len(word) + 1):
            piece = word[start:end]
            spellings = (piece, piece + "e", piece[:-1] + "y") if end < len(word) else (piece,)
            if (len(piece) > 3 and any(map(frequent, spellings[: 3 if piece[-1] == "i" else 2]))) or (
                len(piece) == 3 and frequencies.zipf(piece) >= FREQUENT_SHORT_ZIPF
            ):
                reached[end] = True
            elif piece in (endings if reached[start] else prefixes):
                reached.setdefault(end, reached[start])
    return reached.get(len(word), False)


def _one_edit_away(word: str) -> Iterator[str]:
    letters = set(string.ascii_lowercase) | set(word)
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in letters:
            yield head + letter + tail
            yield head + letter + tail[1:]


def is_typo_or_foreign(word: str, language: Language, frequencies: Frequencies) -> bool:
    if not language.spaced:
        return False
    neighbours = (code for code in NEIGHBOURS.get(language.script, ()) if code != wordfreq_code(language))
    if any(word in common_words(code, 20_000) for code in neighbours):
        return True
    threshold = frequencies.values[word] * 10**TYPO_RATIO_ZIPF
    return any(frequencies.values.get(other, 0) >= threshold for other in _one_edit_away(word))


def is_listed_as_name(word: str, language: Language) -> bool:
    """Chinese has no capitals, but jieba's dictionary tags names; what it doesn't list is mostly names too."""
    if language.segmenter != "jieba":
        return False
    import rjieba

    tagged = rjieba.tag(word, False)
    return len(tagged) != 1 or tagged[0][1].startswith(_JIEBA_NAMES_AND_NUMBERS)
