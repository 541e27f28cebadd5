"""The rule that a translation uses the glossary's terms, in whatever form its sentence needs."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from hardset.checks.glossary import TOKEN, UNSPACED
from hardset.checks.rule import Rule, RuleBatch, Verdict
from hardset.text.folding import folded
from hardset.text.languages import Language

MIN_STEM = 4
"""A shorter word turns up inside others by chance."""
MAX_ENDING = 4
_SPACED_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]", regex.V1)
_IN_WORD = regex.compile(rf"[{_SPACED_LETTER.pattern}\d]", regex.V1)
_UNSPACED_RUN = regex.compile(rf"[[{UNSPACED}]--\d]+", regex.V1)
_LETTER, _LETTER_OR_DIGIT = r"[\pL\pM]", r"[\pL\pM\d]"
"""A term's pattern need not name the scripts without spaces, which are slow to compile: `_plain` sets them apart."""
_COMPOUNDING = {"af", "da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"}
_AGGLUTINATING = {"az", "eu", "kk", "kn", "ko", "ky", "ml", "mn", "ta", "te", "tr", "uz"}
_PREFIXING = {"am", "ar", "he"}
"""They write articles and prepositions as part of the next word."""
_ENDING = regex.compile(r"(?:e[nmrs]|[aeiouyаеёиійоуыьэюяїєάέήίόύώαεηιουωáéíóúýąęěůăةه\p{M}]{1,2}σ?)$")
_UMLAUTS = {"a": "[aä]", "o": "[oö]", "u": "[uü]"}


class MissingTerm(Rule):
    """The source has a term of the glossary, and the output none of its translations. Each term has a verdict."""

    def verdicts(self, batch: RuleBatch) -> Iterator[Verdict]:
        if not self.glossary:
            return
        for source, item_id, texts, start in zip(batch.sources, batch.ids, batch.by_source, batch.starts, strict=False):
            if terms := self.glossary.terms_in(source, item_id):
                plain = [_plain(text, self.pair.target) for text in texts]
                for term in terms:
                    search = _pattern(term.translations, self.pair.target).search
                    detail = f"{term.term} → {' | '.join(term.translations)}"
                    yield from ((place, bool(search(text)), detail) for place, text in enumerate(plain, start))


def _plain(text: str, language: Language) -> str:
    text = folded(language, text).replace("ß", "ss")  # as Switzerland writes it
    return text if text.isascii() else _UNSPACED_RUN.sub(r" \g<0> ", text)


@lru_cache(maxsize=10_000)
def _pattern(translations: tuple[str, ...], language: Language) -> regex.Pattern:
    """Words may be joined by a space, a hyphen or nothing."""
    forms = (_form(TOKEN.findall(_plain(text, language)), language.base) for text in translations)
    return regex.compile("|".join(filter(None, forms)) or "(?!)", regex.V1)


def _form(tokens: list[str], language: str) -> str:
    if not tokens:
        return ""
    pattern = r"[\s\p{Pd}]*+".join(_inflected(token, language) for token in tokens)
    may_be_inside = language in _COMPOUNDING and len("".join(tokens)) >= MIN_STEM
    if _IN_WORD.match(tokens[0]) and not may_be_inside:
        pattern = rf"(?<!{_LETTER_OR_DIGIT}){pattern}"
    return pattern + rf"(?!{_LETTER_OR_DIGIT})" * bool(_IN_WORD.match(tokens[-1]))


def _inflected(word: str, language: str) -> str:
    """Return a pattern for the forms that a word can take, as far as they keep its stem."""
    if not _SPACED_LETTER.match(word[-1]):
        return regex.escape(word)
    if language == "en":
        if len(word) < 3:
            return f"{word}s?"
        stem, last = word[:-1], word[-1]
        return stem + {"y": "(?:ys?|ies|ied|yed|ying)", "e": "(?:e[sd]?|ing)"}.get(
            last, f"{last}(?:e?s|{last}?(?:ed|ing))?"
        )
    stem = _ENDING.sub("", word)
    if len(stem) < MIN_STEM:
        stem = word[:-1] if len(word) >= MIN_STEM and stem != word else word
    endless = language in _AGGLUTINATING or (language in _COMPOUNDING and len(word) >= MIN_STEM)
    room = MAX_ENDING if len(stem) >= MIN_STEM else len(word) - len(stem) + min(2, len(stem) - 1)
    ending = _LETTER + ("*" if endless else f"{{0,{room}}}")
    if language == "de":
        stem = "".join(_UMLAUTS.get(letter, letter) for letter in stem)
    return f"{_LETTER}{{0,3}}" * (language in _PREFIXING) + stem + ending
