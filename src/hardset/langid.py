"""Whether text is in the language it should be, judged by script and by function words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex

from hardset.languages import LANGUAGES, UNKNOWN, Language

NEIGHBOURS = {"Latin": ("en", "de", "fr", "es", "it", "pt", "nl"), "Cyrillic": ("ru", "uk")}
"""The languages most often found inside another language's text of the same script."""

COMMON_SHARE = 0.15
"""Running text owes at least this share to its language's 100 commonest words."""

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LETTERS = re.compile(r"[^\W\d_]+")
_JAPANESE = r"\p{Han}\p{Hiragana}\p{Katakana}"


def wordfreq_code(language: Language) -> str:
    return "sh" if language.base == "hr" else language.base


@cache
def common_words(code: str, count: int) -> frozenset[str]:
    import wordfreq

    return frozenset(wordfreq.top_n_list(code, count, wordlist="small"))


@cache
def _script_patterns(script: str) -> tuple[regex.Pattern, regex.Pattern]:
    """One match a word or ideograph: in the script, and outside it."""
    own = _JAPANESE if script == "Japanese" else rf"\p{{{script}}}"
    repeat = "" if script in {"Han", "Japanese"} else "+"
    return regex.compile(f"[{own}]{repeat}"), regex.compile(rf"(?![{own}])(?:[{_JAPANESE}]|[^\P{{L}}{own}]+)")


def in_script(language: Language, text: str, share: float = 0.6) -> bool:
    if not language.script or (language.script == "Latin" and text.isascii()):
        return True
    own, other = (len(pattern.findall(text)) for pattern in _script_patterns(language.script))
    if language.script == "Han":
        other += 4 * len(_KANA.findall(text))  # Japanese is half ideographs
    return own >= share * (own + other)


@cache
def _function_words(language: Language) -> tuple[frozenset[str], frozenset[str]]:
    """Function words that point to this language, and those that point to a neighbour."""
    code = wordfreq_code(language)
    others = [common_words(other, 60) for other in NEIGHBOURS[language.script] if other != code]
    foreign = frozenset(word for word in frozenset().union(*others) if len(word) > 1)
    return common_words(code, 150), foreign - common_words(code, 500)


def in_language(language: Language, text: str) -> bool:
    if not in_script(language, text):
        return False
    if language.script not in NEIGHBOURS:
        return True
    own, foreign = _function_words(language)
    # Case is kept, so that the Los of Los Angeles is no evidence; only the first word is lowered.
    tokens = _LETTERS.findall(text[:1].lower() + text[1:])
    if foreign.isdisjoint(tokens):
        return True
    evidence = sum(token in own for token in tokens)
    return evidence >= sum(token in foreign for token in tokens)


def sample_of(texts: Sequence[str]) -> str:
    return " ".join(text[:500] for text in texts[:: max(1, len(texts) // 200)])


def likeliest_language(texts: Sequence[str]) -> Language | None:
    """A file's language among those in the table: UNKNOWN if only its script is, None if not even that."""
    sample = sample_of(texts)
    fitting = [language for language in LANGUAGES.values() if in_script(language, sample, share=0.5)]
    if not fitting or not _LETTERS.search(sample):
        return None
    script = fitting[0].script
    candidates = [language for language in fitting if language.script == script]
    if script not in NEIGHBOURS:
        return candidates[0]
    counts = Counter(_LETTERS.findall(sample.lower()))
    hits = {one: sum(counts[word] for word in common_words(wordfreq_code(one), 100)) for one in candidates}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] >= COMMON_SHARE * counts.total() else UNKNOWN
