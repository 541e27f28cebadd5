"""Sentence splitting: sentencex, with its known mistakes mended."""

import re
import unicodedata
from functools import cache

import sentencex

from hardset.languages import Language

MAX_PARAGRAPH_CHARACTERS = 20_000
"""Longer paragraphs are split in pieces, which keeps the splitter's time linear."""

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_SPACE_BESIDE_IDEOGRAPH = re.compile(r" (?:(?<=[，。、；：！？（）《》] )|(?=[，。、；：！？（）《》]))")
_UNSPACED_END = re.compile(r"[。！？!?][”’」』\"）)]*$")
_STOP_BEFORE_FIGURE = re.compile(r"(?<=[。！？])(?=[\da-zA-Z])")  # sentencex takes this for a decimal point
_QUOTED_PHRASE = re.compile(r"(?:^|[^：:，,说道曰云])[“「][^“”「」]*[！？!?][”」]$")
_ORDINAL = re.compile(r"(?:^|[ (–/-])(?:\d{1,3}|[IVX]{1,5})\.$")
_INITIAL = re.compile(r"(?:^|[ (.-])[A-Z]\.$")
_NAME_FOLLOWS = re.compile(r"[A-Z]\.|[A-Z][a-z]+(?:[,.;)]|'s| [A-Z(]| and\b| of\b)")
OPENERS = re.compile(
    r"(?:The|A|An|In|On|At|It|Its|He|She|They|We|This|That|These|There|His|Her|Their|However|As|For|After|When|While"
    r"|By|But|If|During|Although|Some|With)\b(?!\.)"
)
"""English words that start a sentence, and seldom a name."""


def tidy(text: str, language: Language) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = " ".join(text.split())
    return text if language.spaced else _SPACE_BESIDE_IDEOGRAPH.sub("", text)


def split_sentences(paragraph: str, language: Language) -> list[str]:
    sentences: list[list[str]] = []
    for start in range(0, len(paragraph), MAX_PARAGRAPH_CHARACTERS):
        pieces = sentencex.segment(language.base, paragraph[start : start + MAX_PARAGRAPH_CHARACTERS])
        if not language.spaced:
            pieces = [part for piece in pieces for part in _STOP_BEFORE_FIGURE.split(piece)]
        for index, piece in enumerate(pieces):
            if sentences and (index == 0 or _runs_on(sentences[-1][-1].rstrip(), piece.lstrip(), language)):
                sentences[-1].append(piece)
            else:
                sentences.append([piece])
    return [text for pieces in sentences if (text := "".join(pieces).strip())]


@cache
def abbreviations(language: Language) -> frozenset[str]:
    return frozenset(word + "." for word in language.abbreviations.split())


def _runs_on(left: str, right: str, language: Language) -> bool:
    tail = left[-60:]
    if not language.spaced:
        return not _UNSPACED_END.search(tail) or right[:1] in "，、；。）”」》的" or bool(_QUOTED_PHRASE.search(tail))
    if right[:1].islower() or right[:1] in ",;:)":
        return True
    if tail.rpartition(" ")[2].lstrip("(") in abbreviations(language):
        return True
    if language.dotted_ordinals and _ORDINAL.search(tail[-8:]):
        return True
    return bool(_INITIAL.search(tail[-3:]) and _NAME_FOLLOWS.match(right) and not OPENERS.match(right))
