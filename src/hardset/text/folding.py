"""Find words in a text whatever their case, spacing and Unicode form, in any script."""

import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache

import regex

from hardset.records import Span
from hardset.text.languages import Language

_UNSPACED = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_SPACED_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]", regex.V1)
_NEIGHBOUR = rf"(?:{_SPACED_LETTER.pattern}+|[{_UNSPACED}]{{1,2}})"
_WORD_BEFORE = regex.compile(f"{_NEIGHBOUR} ?", regex.V1 | regex.REVERSE)
_WORD_AFTER = regex.compile(f" ?{_NEIGHBOUR}", regex.V1)
_HANGUL = regex.compile(r"\p{Hangul}")
_DOTLESS_I = ("tr", "az")


def folded(language: Language, text: str) -> str:
    """Return the text in the form in which it is compared. `ß` stays, since Maße and Masse are different words."""
    if "I" in text and language.base in _DOTLESS_I:
        text = unicodedata.normalize("NFKC", text).replace("I", "ı")
    if text.isascii():
        text = text.lower()
    else:
        # These signs are nearly all that Chinese has to normalise, and a text that is normal passes ten times as fast.
        text = text.replace("，", ",").replace("（", "(").replace("）", ")").replace("：", ":").replace("’", "'")
        text = unicodedata.normalize("NFKC", text).replace("İ", "i").lower().replace("ς", "σ")
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def unfolded_span(language: Language, text: str, span: Span) -> Span:
    """Return the place in `text` of a span of its folded form."""

    def folded_length(end: int) -> int:
        return len(folded(language, text[:end]))

    ends = range(len(text) + 1)
    start = bisect_left(ends, span[0] + 1, key=folded_length) - 1
    return start, start + len(text[start : bisect_right(ends, span[1], key=folded_length) - 1].rstrip())


@cache
def is_spaced_letter(character: str) -> bool:
    """Tell whether this is a letter, mark or digit of a script that puts spaces between words."""
    return bool(_SPACED_LETTER.match(character))


def occurrences(form: str, text: str) -> list[Span]:
    """Return the places of `form` in `text` that cut no word in two, in a script that shows where words end.

    A Korean form may be followed by anything, since particles are written without a space.
    """
    spans = []
    guard_start, guard_end = _guarded_ends(form)
    start = text.find(form) if form else -1
    while start >= 0:
        end = start + len(form)
        if (guard_start and is_spaced_letter(text[start - 1 : start])) or (
            guard_end and is_spaced_letter(text[end : end + 1])
        ):
            end = start + 1
        else:
            spans.append((start, end))
        start = text.find(form, end)
    return spans


@lru_cache(maxsize=1024)
def _guarded_ends(form: str) -> tuple[bool, bool]:
    return is_spaced_letter(form[:1]), is_spaced_letter(form[-1:]) and not _HANGUL.match(form[-1])


def neighbours(text: str, span: Span) -> tuple[str, str]:
    """Return the word before a span and the word after it, each with its space, or nothing where a sign stands.

    In a script without spaces, two characters count as a word.
    """
    before, after = _WORD_BEFORE.match(text, endpos=span[0]), _WORD_AFTER.match(text, span[1])
    return before[0] if before else "", after[0] if after else ""
