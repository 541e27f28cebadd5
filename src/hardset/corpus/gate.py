"""Admit only whole, undamaged sentences, and say why the others are refused.

Each rule scans many sentences at once. Where a rule must count, its pattern finds suspects and a function judges them.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from hardset.corpus.extractor_holes import lines_with_holes
from hardset.corpus.marks import GLUE, HOLE
from hardset.corpus.splitting import abbreviations
from hardset.corpus.stops import OPENERS, SENTENCE_START
from hardset.text.identification import foreign_words, in_language, in_script, script_class
from hardset.text.languages import Language
from hardset.text.patterns import Lines, Regex, one_of
from hardset.text.words import length

MAX_CHARACTERS = 1500

_EDITORS_NOTE = r"(?:\w|edit|update|who|when|which|where|why|sic|dubious|vague)\](?!\w)"
_INSERTION = r"(?<![\[\w])\[[A-Za-z][a-z']{0,40}\]"
_LIFE_DATE = r" (?:(?:um|vor|nach|wohl|vermutlich|ca\.|[A-Z][a-zä]++) )?\d"
# Here and below, a branch starts at its rarest character and looks back, so that the scan stops less often.
_MARKUP = (
    r"[{}|\\^~<>=_\x01-\x09\x0b-\x19\x1b-\x1f\x7f-\x9f\ufffd\ue000-\uf8ff•§↑→]|''|&#?\w+;|://|#(?!\d)"
    rf"|{GLUE}(?<![.:!?。：！？].)|\*(?!(?<=\(.) |(?<=[;,] .){_LIFE_DATE})|†(?!{_LIFE_DATE})"
    rf"|\[(?:{_EDITORS_NOTE}|(?<!(?={_INSERTION}).))|\](?<!{_INSERTION})"
    r"|\.(?<=www\.)|x(?<=\d px|\dpx)\b|N(?<=\bISBN)\b|:(?<=\bdoi:)"
)
_ITEM_LABEL = (
    rf"\d{{1,2}}[.)、．](?![\d{GLUE}])(?! [A-ZÄÖÜ][a-zä]+ \d)|[A-Za-z][.)、](?!{GLUE}| ?[A-Za-z])"
    r"|[一二三四五六七八九十]、|[①-⑳]"
)
_SPACED_START = r"(?:« )?[\"“‘'„«»¿¡]{0,2}+(?![\p{Ll}ªº])\w"
_UNSPACED_START = r"[“「『《〈\"]?(?![的了等])\w"
_SPACED_END = r"[\w%°)”\"’'“»+♭♯«](?:\.| ?[!?])(?:[\"”’'“»«]{0,2}| »)"
_UNSPACED_END = r"[\w%％℃）)”’」』》〉\"][。！？][”’」』\"]{0,2}"
_THREE_WORDS = r"(?:[^\p{L}\p{N}\n]*+[\p{L}\p{N}]\S*+){3}"
_FIVE_CHARACTERS = r"(?:[^\p{L}\p{N}\n]*+(?>[A-Za-zÀ-ɏ0-9]++(?:[.,][0-9]++)*+|.)){5}"
_FINITE_VERB = r"(?:is|are|was|were|has|had|said|says|wrote|ist|sind|war|waren|hat|hatte|gilt|lautete?|sagte|schrieb)"
_CLAUSE = rf"(?:[^ :\n]++ ){{1,3}}?{_FINITE_VERB}[ :]|(?:He|She|It|They|Er|Sie|Es) "
_GLOSS = rf"(?=[^ :\n]++(?: [^ :\n]++){{0,3}}(?::| [-–—]) [A-Z])(?!{_CLAUSE})"
_TITLE_WORD = r"[A-Z\d][^ :\n]*+"
_SUBTITLED = (
    rf"(?!See )(?:[^ :\n]++ ){{1,3}}{_TITLE_WORD}: (?:(?:The|An?) )?+"
    rf"(?!{SENTENCE_START})(?:{_TITLE_WORD}(?<=,)|{_TITLE_WORD} (?:[A-Z(]|(?:was|is|of|and)\b|[a-z]+ed\b))"
)
"""Capitalised words on both sides of a colon, as in "Harbor Kings: Last Round"."""
_UNSPACED_CLAUSE = (
    r"[^，：:\n]{1,10}?(?:[是了着はが]|(?<![所国私稀持含])有|[分成]为|包括|存在|采用|位于|在于)[^，：:\n]{2}"
    r"|(?:[该这此他她它]|全[县市省国]|当地)[^，：:\n]{6}"
)
_UNSPACED_GLOSS = (
    rf"(?=[^，：《\n]{{1,14}}(?<![说道曰云出为是称载示问写說為稱載問寫])[：:](?![“「{GLUE}]))(?!{_UNSPACED_CLAUSE})"
)
_BRACKETS = ("()", "（）", "《》", "「」", "『』", "〈〉", "【】", "«»")
_PLAIN = rf"[^\"“”„{''.join(_BRACKETS)}\n]*+"
_PAIRS = "|".join(rf"\{pair[0]}{_PLAIN}\{pair[1]}" for pair in (*_BRACKETS, '""', "“”"))
_UNPAIRED = rf"^{_PLAIN}(?:(?:{_PAIRS}){_PLAIN})*+."
_STOP = r"[\"”']? ?[\"“]?(?=[A-ZÄÖÜА-Я][a-zäöüа-я ])"
_INNER_STOP = re.compile(rf"(?<![^\s(\"“])([^\s(\"“]+[.!?]){_STOP}")
_MISSING_STOP = re.compile(
    r"(?=[ABDHIOSTW])(?<=[a-z\d)] )"
    r"(?:The|In|On|At|By|It|He|She|They|This|These|There|His|Her|However|After|Although|Alongside|During"
    r"|While|When|Since),? (?:[a-z]|\d{4}|[A-Z][a-z]+ \d{4},)"
)
_UNSPACED_TITLE = r"《[^》\n]*+》|〈[^〉\n]*+〉|[“「『][^”」』。\n]{1,16}+(?<![！？])[”」』]"
_UNSPACED_INNER_STOP = rf"(?:{_UNSPACED_TITLE})(*SKIP)(*FAIL)|。(?!{GLUE}).*\w|[！？…](?![”」》』）等])\w"
_SEPARATORS = re.compile(r"[,;] |[，、；]")
_IDEOGRAPH_BYTES = r"(?:[\xe4-\xe9]..)"
_FIGURE = re.compile(r"\d(?<![A-Za-z\d]\d)[\d.,]*+")
_FLATTENED_LIST = r"：(?:(?<=(?:以下|如下|下列)[^：\n]{0,12}：).{30}|[^：\n]++：)"


class _Rule(NamedTuple):
    reason: str
    suspects: Callable[[Lines], set[int]]
    judge: Callable[[str], bool] | None = None


def refusal(text: str, language: Language, rendered: bool) -> str:
    """Return the reason to refuse a sentence, or "". `rendered` text came from our renderer, which marks its holes."""
    return refusals([text.replace("\n", "\r") or " "], language, rendered).get(0, "")


def refusals(sentences: Sequence[str], language: Language, rendered: bool) -> dict[int, str]:
    """Return the reason for each refused sentence, by its place. Empty ones are passed over."""
    reasons = {place: "too_long" for place, text in enumerate(sentences) if len(text) > MAX_CHARACTERS}
    bounded = ["" if place in reasons else text for place, text in enumerate(sentences)] if reasons else sentences
    lines = Lines(map(str.encode, bounded))
    for reason, suspects, judge in _rules(language, rendered):
        for place in suspects(lines).difference(reasons):
            if not judge or judge(sentences[place]):
                reasons[place] = reason
    return reasons


def _matching(source: str, unicode: bool = True) -> Callable[[Lines], set[int]]:
    return Regex(f"(?:{source}).*+", unicode).lines


@cache
def _rules(language: Language, rendered: bool) -> list[_Rule]:
    """In order: a sentence is counted under the first reason that applies."""
    rules = [
        _Rule("unrendered", _matching(HOLE, unicode=False)),
        _Rule("wrong_language", _matching(_other_script(language)), lambda text: not in_script(language, text)),
        _Rule("markup", _matching(_MARKUP)),
    ]
    if foreign := foreign_words(language):
        word = rf"(?:[ (\"-]{one_of(foreign)}|^{one_of(word.capitalize() for word in foreign)})(?![A-Za-z])"
        rules += [_Rule("wrong_language", _matching(word, unicode=False), lambda text: not in_language(language, text))]
    rules += [
        _Rule("fragment", _matching(_fragment(language))),
        _Rule("unbalanced", _matching(_UNPAIRED), _is_unbalanced),
        _Rule("hole", partial(lines_with_holes, language=language, rendered=rendered)),
    ]
    if language.spaced:
        rules += [
            _Rule("several_sentences", _matching(_MISSING_STOP.pattern, unicode=False), _lacks_a_stop),
            _Rule("several_sentences", _matching(f"[.!?]{_STOP}"), partial(_has_inner_stop, language)),
        ]
    else:
        rules += [
            _Rule("several_sentences", _matching(_UNSPACED_INNER_STOP)),
            _Rule("enumeration", _matching(_FLATTENED_LIST)),
        ]
    long_part = "(?:[A-Za-z]++ ){3}[A-Za-z]" if language.spaced else f"{_IDEOGRAPH_BYTES}{{6}}"
    short_parts = _times(5, f"(?:[,;] |，|、|；)(?!{long_part})")
    return [
        *rules,
        _Rule("enumeration", _matching(_times(4, ";|；"), unicode=False)),
        _Rule("enumeration", _matching(_times(8, "、"), unicode=False)),
        _Rule("enumeration", _matching(short_parts, unicode=False), partial(_has_short_parts, language)),
        _Rule(
            "enumeration", _matching(_times(5, _FIGURE.pattern), unicode=False), partial(_is_mostly_figures, language)
        ),
    ]


def _times(count: int, part: str) -> str:
    return f"(?:{part})(?:(?>.*?(?:{part})){{{count - 1}}}|.*+(*SKIP)(*FAIL))"


def _other_script(language: Language) -> str:
    letter = rf"[^\x00-\x7f](?<=[^\P{{L}}{script_class(language.script)}])"
    if language.script == "Han":  # nine ideographs outweigh six Latin words
        outweighed = rf"(?=.*?[一-鿿]{{9}})(?!(?>.*?[A-Za-z]++){{6}}|.*?{letter})"
        return rf"{letter}|[A-Za-z]++(?:{outweighed}.*+(*SKIP)(*FAIL))?"
    return letter if language.script == "Latin" else f"{letter}|[A-Za-z]"


def _fragment(language: Language) -> str:
    if not language.spaced:
        start, size, gloss, end = _UNSPACED_START, _FIVE_CHARACTERS, _UNSPACED_GLOSS, f"(?<!{_UNSPACED_END})"
    else:
        start, size, gloss, end = _SPACED_START, _THREE_WORDS, _GLOSS, f"(?<!{_SPACED_END})"
        gloss = gloss if language.capitalises_nouns else f"{gloss}(?!{_SUBTITLED})"
        end += f"|(?<= {one_of(abbreviations(language))})" if language.abbreviations else ""
    return f"^(?=.)(?:{_ITEM_LABEL}|(?!{start})|(?!{size})|{gloss}|.*+(?:{end}))"


def _is_unbalanced(text: str) -> bool:
    if text.count('"') % 2:
        return True
    if text.isascii():
        return text.count("(") != text.count(")") or text.find(")") < text.find("(")
    if text.count("“") != text.count("”") + text.count("„"):  # German closes „ with “
        return True
    return any(text.count(pair[0]) != text.count(pair[1]) for pair in _BRACKETS)


def _lacks_a_stop(text: str) -> bool:
    return bool((found := _MISSING_STOP.search(text)) and not text.count('"', 0, found.end()) % 2)


def _has_inner_stop(language: Language, text: str) -> bool:
    for stop in _INNER_STOP.finditer(text):
        word = stop[1]
        if word in abbreviations(language) or (word[-1] != "." and not word.islower()):  # Yahoo! Mail
            continue
        if word.endswith(("...", "!", "?")) or (word not in ("e.g.", "i.e.") and OPENERS.match(text, stop.end())):
            return True
        ordinal = language.dotted_ordinals and re.fullmatch(r"\d{1,3}\.|[IVX]+\.", word)
        if len(word) > 3 and "." not in word[:-1] and not ordinal:
            return True
    return False


def _has_short_parts(language: Language, text: str) -> bool:
    parts = _SEPARATORS.split(text)
    short = 3 if language.spaced else 5
    allowed = len(parts) - max(6, min(10, 0.6 * len(parts)))
    long_parts = (part for part in parts if length(language, part) > short)
    return allowed >= 0 and next(islice(long_parts, int(allowed), None), None) is None


def _is_mostly_figures(language: Language, text: str) -> bool:
    size = length(language, text)
    return size >= 10 and len(_FIGURE.findall(text)) > 0.4 * size
