"""Admit only whole, undamaged sentences, and say why the others are refused."""

import re

from hardset.corpus.extractor_holes import has_extractor_hole
from hardset.corpus.marks import HOLE
from hardset.corpus.splitting import OPENERS, abbreviations
from hardset.langid import in_language, in_script
from hardset.languages import Language
from hardset.words import length

MAX_CHARACTERS = 1500

_MARKUP = re.compile(
    r"[{}|\\^~<>=*_#\[\]\x00-\x1f\x7f-\x9f\ufffd\ue000-\uf8ff•§†↑→]|''|&#?\w+;|://|www\.|\d ?px\b|\bISBN\b|\bdoi:"
)
_HARMLESS_BRACKETS = re.compile(r"(?<![\[\w])\[[A-Za-z][a-z']*\]|#(?=\d)|(?<=\()\*(?= )|†(?= \d)")
_EDITORS_NOTE = re.compile(r"\[(?:\w|edit|update|who|when|which|where|why|sic|dubious|vague)\](?!\w)")
_SPACED_END = re.compile(r"(?:[\w%°)”\"’'“»+♭♯][.!?][\"”’'“»]{0,2})$")
_UNSPACED_END = re.compile(r"[\w%％℃）)”’」』》〉\"][。！？][”’」』\"]{0,2}$")
_SPACED_START = re.compile(r"[\"“‘'„«¿¡]{0,2}(\w)")
_UNSPACED_START = re.compile(r"[“「『《〈\"]?(?![的了等])\w")
_ITEM_LABEL = re.compile(
    r"\d{1,2}[.)、．](?!\d)(?! [A-ZÄÖÜ][a-zä]+ \d)|[A-Za-z][.)、](?! ?[A-Za-z])|[一二三四五六七八九十]、|[①-⑳]"
)
_BRACKETS = ("()", "（）", "《》", "「」", "『』", "〈〉", "【】", "«»")
_INNER_STOP = re.compile(r"(?<![^\s(\"“])([^\s(\"“]+[.!?])[\"”']? ?[\"“]?(?=[A-ZÄÖÜА-Я][a-zäöüа-я ])")
_MISSING_STOP = re.compile(
    r"[a-z\d)] (?:The|In|On|At|By|It|He|She|They|This|These|There|His|Her|However|After|Although|Alongside|During"
    r"|While|When|Since),? (?:[a-z]|\d{4}|[A-Z][a-z]+ \d{4},)"
)
_UNSPACED_INNER_STOP = re.compile(r"。.*\w|[！？…](?![”」》』）等])\w")
_SEPARATORS = re.compile(r"[,;] |[，、；]")
_FLATTENED_LIST = re.compile(r"(?:以下|如下|下列)[^：]{0,12}：.{30}|：[^：]+：")
_GLOSS = re.compile(r"[^ :]+(?: [^ :]+){0,3}(?::| [-–—]) [A-Z]")
_UNSPACED_GLOSS = re.compile(r"[^，：《]{1,14}(?<![说道曰云出为是称载示问写说說為稱載問寫])[：:](?![“「])")


def refusal(text: str, language: Language, rendered: bool) -> str:
    """The reason to refuse a sentence, or "". `rendered` text came from our renderer, which marks its holes."""
    if HOLE in text:
        return "unrendered"
    if not in_script(language, text):
        return "wrong_language"
    if len(text) > MAX_CHARACTERS:
        return "too_long"
    if _MARKUP.search(text) and (_MARKUP.search(_HARMLESS_BRACKETS.sub("", text)) or _EDITORS_NOTE.search(text)):
        return "markup"
    if not in_language(language, text):
        return "wrong_language"
    size = length(language, text)
    if _is_fragment(text, language, size):
        return "fragment"
    if _is_unbalanced(text):
        return "unbalanced"
    if has_extractor_hole(text, language, rendered):
        return "hole"
    if _holds_several_sentences(text, language):
        return "several_sentences"
    if _is_enumeration(text, language, size):
        return "enumeration"
    return ""


def _is_fragment(text: str, language: Language, size: int) -> bool:
    if _ITEM_LABEL.match(text):
        return True
    if not language.spaced:
        whole = _UNSPACED_START.match(text) and _UNSPACED_END.search(text[-4:])
        return size < 5 or not whole or bool(_UNSPACED_GLOSS.match(text))
    start = _SPACED_START.match(text)
    if size < 3 or not start or start[1].islower() or not _SPACED_END.search(text[-4:]):
        return True
    return text.rpartition(" ")[2] in abbreviations(language) or bool(_GLOSS.match(text))


def _is_unbalanced(text: str) -> bool:
    if text.count('"') % 2:
        return True
    if text.isascii():
        return text.count("(") != text.count(")") or text.find(")") < text.find("(")
    if text.count("“") != text.count("”") + text.count("„"):  # German closes „ with “
        return True
    return any(text.count(pair[0]) != text.count(pair[1]) for pair in _BRACKETS)


def _holds_several_sentences(text: str, language: Language) -> bool:
    if not language.spaced:
        return bool(_UNSPACED_INNER_STOP.search(text))
    if (unstopped := _MISSING_STOP.search(text)) and not text.count('"', 0, unstopped.end()) % 2:
        return True
    if not any(stop in text[:-3] for stop in ".!?"):
        return False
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


def _is_enumeration(text: str, language: Language, size: int) -> bool:
    """Many short parts in a row, or more figures than words."""
    parts = _SEPARATORS.split(text)
    if len(parts) > 5:
        short = 3 if language.spaced else 5
        listed = sum(length(language, part) <= short for part in parts)
        if (listed >= 6 and listed >= 0.6 * len(parts)) or listed >= 10 or text.count("、") >= 8:
            return True
    if text.count(";") + text.count("；") >= 4 or (not language.spaced and _FLATTENED_LIST.search(text)):
        return True
    return size >= 10 and len(re.findall(r"\d[\d.,]*", text)) > 0.4 * size
