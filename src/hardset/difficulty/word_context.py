"""Whether a rare word is a word of its sentence, or there belongs to a name, a quotation or an address."""

import re
from dataclasses import dataclass
from functools import cache

import regex

from hardset.difficulty.frequencies import Frequencies
from hardset.records import Link, Sentence, Span
from hardset.text.chinese import lookup_form
from hardset.text.identification import common_words, wordfreq_code
from hardset.text.languages import Language
from hardset.text.morphemes import morphemes
from hardset.text.words import words

NEAR, NEAR_SYLLABLES = 60, 8
"""So many characters on each side of a word are read."""

_JOINED_OR_QUOTED = frozenset("\xad-‐‑–/\\\"“”„‘’'«»《》「」『』〈〉·・＝=@#_<>{}")
_GLUED = re.compile(r"\w\.\w|[a-z][()\[\]][a-z]")
"""A word goes on after the dot of an address, and after a bracket as in (un)likely."""
_QUOTATION = re.compile(r'"(?<!\w")(?=\w)[^"]*"|“[^“”]*”|„[^“”]*[“”]|«[^«»]*»')
_WORK_TITLE = re.compile(r"《[^》]*》|〈[^〉]*〉|『[^』]*』")
_WORD_BEFORE = regex.compile(r"(?r)([\p{L}\p{M}]+)(\.?) $")
_QUALIFIER = re.compile(r"\s*[(（][^)）]*[)）]$|, .*")
_JIEBA_NOUNS = ("n", "g", "k", "zg")
"""Nouns, bound morphemes and suffixes. After a word, what jieba calls a measure word (q) is a noun too."""
_JAPANESE_NOUNS = ("名詞,一般,", "名詞,サ変接続,", "名詞,形容動詞語幹,")
_JAPANESE_NAMES = ("名詞,固有名詞,", "名詞,接尾,人名,", "名詞,接尾,地域,")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{2}")
_HANJA_GLOSS = regex.compile(r" ?\(\p{Han}")


@dataclass(frozen=True)
class WordContext:
    """Reads what stands around a word: its neighbours, its links and its article's title."""

    language: Language
    frequencies: Frequencies

    def is_name_or_fragment(self, sentence: Sentence, span: Span) -> bool:
        """Say whether the word in `span` is left untranslated, or is only a part of what is translated."""
        text, (start, end) = sentence.text, span
        return (
            _is_joined(text, span)
            or self._is_in_title_or_foreign_quotation(text, span)
            or self._is_part_of_linked_name(sentence, span)
            or (self._has_no_case(text[start:end]) and self._is_part_of_a_title(sentence, span))
            or self._neighbours_tell_a_name(text, span)
        )

    def _has_no_case(self, written: str) -> bool:
        """Only a word in lower case shows by itself that it is no name."""
        return not (self.language.cased and written.islower())

    def _is_in_title_or_foreign_quotation(self, text: str, span: Span) -> bool:
        if not self.language.cased:
            return bool(_enclosing(_WORK_TITLE, text, span))
        quoted = _enclosing(_QUOTATION, text, span)
        function_words = common_words(wordfreq_code(self.language), 100)
        return bool(quoted) and not any(
            len(word) > 2 and word in function_words for word in words(self.language, quoted)
        )

    def _is_part_of_linked_name(self, sentence: Sentence, span: Span) -> bool:
        if not (link := link_at(sentence, span)):
            return False
        before, after = sentence.text[link[0] : span[0]], sentence.text[span[1] : link[1]]
        if self._has_no_case(sentence.text[slice(*span)]):
            return bool(before or after)
        return not self.language.capitalises_nouns and (before + after) != (before + after).lower()

    def _is_part_of_a_title(self, sentence: Sentence, span: Span) -> bool:
        """A text goes on to call 王安石 just 安石, and Jean-Martin Charcot just Charcot."""
        written, link = lookup_form(self.language, sentence.text[slice(*span)]), link_at(sentence, span)
        own, linked = (
            lookup_form(self.language, _QUALIFIER.sub("", title)) for title in (sentence.title, link[2] if link else "")
        )
        names = own if written == linked else f"{own} {linked}"
        return written in (re.split(r"[\s-]", names) if self.language.spaced else names)

    def _neighbours_tell_a_name(self, text: str, span: Span) -> bool:
        language, (start, end) = self.language, span
        near = NEAR if language.cased else NEAR_SYLLABLES
        opening = max(0, start - near)
        before, written, after = text[opening:start], text[start:end], text[end : end + near]
        if language.segmenter == "jieba":
            before, after = lookup_form(language, before), lookup_form(language, after)
            return bool(_beside_a_name(language).search(f"{before}\n{after}")) or _touches_lone_noun(before, after)
        if language.base == "ja":
            return not _is_japanese_noun(language, before + written + after, (start - opening, end - opening))
        if language.base == "ko":
            return not _is_korean_stem(language, before + written + after, (start - opening, end - opening))
        if language.capitalises_nouns:
            return written[0].isupper() and not _is_common_noun(language, before, written, after)
        # The second half of a Latin name: Homo habilis, H. habilis.
        previous = language.cased and _WORD_BEFORE.search(before)
        return bool(previous and previous[1].istitle() and (previous[2] or self._is_uncommon(previous[1])))

    def _is_uncommon(self, written: str) -> bool:
        return self.frequencies.zipf(written.lower()) < 3.5


def link_at(sentence: Sentence, span: Span) -> Link | None:
    """Return the link whose text overlaps a span of the sentence."""
    return next((link for link in sentence.links if link[0] < span[1] and span[0] < link[1]), None)


def _is_joined(text: str, span: Span) -> bool:
    start, end = span
    edges = text[start - 1 : start], text[end : end + 1]
    is_elided = edges[0] in ("'", "’") and text[start - 2 : start - 1].isalpha()
    is_glued = _GLUED.fullmatch(text, max(0, start - 2), start + 1) or _GLUED.fullmatch(text, end - 1, end + 2)
    return bool(is_glued) or not _JOINED_OR_QUOTED.isdisjoint(edges[is_elided:])


def _enclosing(pattern: re.Pattern[str], text: str, span: Span) -> str:
    nearby = pattern.finditer(text, max(0, span[0] - 2 * NEAR), span[1] + 2 * NEAR)
    return next((found[0] for found in nearby if found.start() < span[0] < found.end()), "")


def _is_common_noun(language: Language, before: str, written: str, after: str) -> bool:
    """Where every noun has a capital, a common one shows by its ending or its determiner, and stands by no other."""
    previous = _WORD_BEFORE.search(before)
    if (previous and previous[1].istitle() and len(before) > len(previous[0])) or after[1:2].isupper():
        return False
    return written.endswith(language.facts.rare_words.noun_endings) or bool(_determined(language).search(before))


@cache
def _determined(language: Language) -> re.Pattern[str]:
    """A determiner, and perhaps adjectives, at the end of a text."""
    facts = language.facts.rare_words
    return re.compile(rf"\b(?i:{'|'.join(facts.determiners)})(?: (?:{'|'.join(facts.adjectives)}),?){{0,2}} $")


@cache
def _beside_a_name(language: Language) -> re.Pattern[str]:
    """It reads the two sides of a word, with a line break in the word's place."""
    facts = language.facts.rare_words
    return re.compile(
        "|".join(
            [
                *(f"(?:{sign})\n" for sign in facts.before_names),
                *(f"\n(?:{sign})" for sign in facts.after_names),
                "(?!)",
            ]
        )
    )


def _touches_lone_noun(before: str, after: str) -> bool:
    """A noun of one character beside a Chinese word is mostly the rest of it, or of a name: 腾越道, or 归天 and 水."""
    import rjieba

    sides = (rjieba.tag(before, False)[-1:], _JIEBA_NOUNS), (rjieba.tag(after, False)[:1], (*_JIEBA_NOUNS, "q"))
    return any(len(word) == 1 and tag.startswith(nouns) for neighbour, nouns in sides for word, tag in neighbour)


def _is_japanese_noun(language: Language, text: str, span: Span) -> bool:
    """A noun that the dictionary lists, and that neither touches a name nor goes on in more katakana."""
    found = [part for part in morphemes(language, text) if part.start <= span[1] and span[0] <= part.end]
    noun = next((part for part in found if (part.start, part.end) == span), None)
    return (
        bool(noun and noun.features.startswith(_JAPANESE_NOUNS) and not noun.features.endswith("*"))
        and not any(part.features.startswith(_JAPANESE_NAMES) for part in found)
        and not any(_KATAKANA.fullmatch(text, max(0, edge - 1), edge + 1) for edge in span)
    )


def _is_korean_stem(language: Language, text: str, span: Span) -> bool:
    """The sentence must bear out what the word seemed to be on its own. A gloss in hanja often marks a name."""
    is_glossed = _HANJA_GLOSS.match(text, span[1])
    return not is_glossed and any((part.start, part.end) == span for part in morphemes(language, text))
