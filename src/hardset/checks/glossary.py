"""A glossary, and where its terms stand in a source."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from hardset.records import Span
from hardset.text.chinese import lookup_form
from hardset.text.languages import Pair
from hardset.text.words import located_words

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
"""The scripts without spaces between words, for the inside of a character class."""
TOKEN = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|[^\s\p{{Pd}}]", regex.V1)
"""A word, a character of a script without spaces, or a mark. A hyphen counts as a space."""

_NOUN_ENDINGS = {
    "en": "s es ies:y", "de": "e en er ern es n s", "nl": "s en", "fr": "s x aux:al", "es": "s es", "ca": "s",
    "pt": "s es ões:ão", "ko": "은 는 이 가 을 를 의 에 에서 로 으로 와 과 도",
}  # fmt: skip
"""What a source may add to a term, and after a colon what that replaces. A wrong guess would raise a false alarm."""


class Term(NamedTuple):
    """An entry of a glossary. With an `item_id` it holds for that item alone."""

    source: str
    translations: tuple[str, ...]
    item_id: str = ""


class FoundTerm(NamedTuple):
    """A term as the glossary writes it, its place in a source, and the translations that are allowed there."""

    term: str
    span: Span
    translations: tuple[str, ...]


class Glossary:
    """A glossary holds source terms with their allowed translations. Entries for one term are joined."""

    def __init__(self, terms: Iterable[Term], pair: Pair) -> None:
        self.pair = pair
        self._by_key: dict[tuple[str, ...], Term] = {}
        """A term's key is its `item_id`, followed by its tokens."""
        for term in terms:
            key = term.item_id, *map(_key, TOKEN.findall(self._plain(unicodedata.normalize("NFC", term.source))))
            source, translations, item_id = self._by_key.get(key, term)
            self._by_key[key] = Term(source, tuple(dict.fromkeys(translations + term.translations)), item_id)
        self.terms = list(self._by_key.values())
        self._beginnings = {key[:end] for key in self._by_key for end in range(1, len(key))}

    def __len__(self) -> int:
        return len(self.terms)

    def terms_in(self, source: str, item_id: str = "") -> list[FoundTerm]:
        """Return each term of the source once, at its first place, in the order of the source.

        Terms stand on word boundaries, in any case but for acronyms. Where they overlap, an item's own term wins, and
        then the longest.
        """
        taken: set[int] = set()
        found: dict[Term, FoundTerm] = {}
        for (start, end), term in sorted(self._whole_words(self._plain(source), item_id), key=_precedence):
            if term.item_id or taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                here = FoundTerm(term.source, (start, end), term.translations)
                found[term] = min(found.get(term, here), here)
        return sorted(found.values(), key=lambda term: term.span)

    def _plain(self, text: str) -> str:
        return lookup_form(self.pair.source, text)

    def _whole_words(self, source: str, item_id: str) -> list[tuple[Span, Term]]:
        """和服 (kimono) is no word of 产品和服务 (products and services), nor is 京都 (Kyoto) of 東京都 (Tokyo)."""
        matches = list(self._matches(source, item_id))
        if self.pair.source.spaced or all(term.item_id for _, term in matches):
            return matches
        words = located_words(self.pair.source, source)
        inside = {edge for word, start in words for edge in range(start + 1, start + len(word))}
        return [(span, term) for span, term in matches if term.item_id or inside.isdisjoint(span)]

    def _matches(self, source: str, item_id: str) -> Iterator[tuple[Span, Term]]:
        """One pass follows every term that has begun, so its cost does not grow with the glossary."""
        scopes = [key for key in dict.fromkeys([("",), (item_id,)]) if key in self._beginnings]
        language, cased = self.pair.source.base, self.pair.source.cased
        begun: list[tuple[int, tuple[str, ...]]] = []
        for token in TOKEN.finditer(source) if scopes else ():
            forms, (here, end) = _base_forms(token[0], language, cased), token.span()
            continued, begun = begun + [(here, scope) for scope in scopes], []
            for start, beginning in continued:
                for form in forms:
                    if term := self._by_key.get(key := (*beginning, form)):
                        yield (start, end), term
                    if key in self._beginnings:
                        begun.append((start, key))


def _precedence(match: tuple[Span, Term]) -> tuple[bool, int, int, int]:
    """The length of the term as it is written puts `Windows` before an inflected `window`."""
    (start, end), term = match
    return not term.item_id, start - end, -len(term.source), start


@lru_cache(maxsize=50_000)
def _base_forms(token: str, language: str, has_case: bool) -> tuple[str, ...]:
    """Return the token in each form in which a term may have it."""
    cased = token, token.casefold()
    endings = [ending.partition(":")[::2] for ending in _NOUN_ENDINGS.get(language, "").split()]
    shortest = 3 if token[0].islower() and has_case else 2  # "bus" is no plural, but "IDs" is
    stems = (form.removesuffix(new) + old for form in cased for new, old in endings if form.endswith(new))
    return tuple(dict.fromkeys([*cased, *(stem for stem in stems if len(stem) >= shortest)]))


def _key(token: str) -> str:
    """An acronym keeps its case, so that `IT` is not found in `it`."""
    return token if token.isupper() and 1 < len(token) <= 4 else token.casefold()
