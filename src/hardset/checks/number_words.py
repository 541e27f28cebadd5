"""The words in which languages write numbers and months: CLDR's, and everyday ones that it lacks."""

import gzip
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import orjson

WELL_KNOWN = frozenset(["de", "en", "ja", "zh"])
"""We know these languages' number words in all their forms, so a number that none of them spells is lost."""


class Kind(Enum):
    """These are the parts that a word can play in a number."""

    CARDINAL = auto()
    ORDINAL = auto()
    SCALE = auto()
    """It multiplies the number before it, as `million` does."""
    UNIT = auto()
    """It may multiply the number before it: the `m` of `5m` can be metres."""
    MONTH = auto()
    HINT = auto()
    """It can stand for a number, as `twice` does, but need not become one."""


class Word(NamedTuple):
    """A word has a part to play, and one value, or several if it is a hint."""

    kind: Kind
    values: tuple[Fraction | int, ...]


_IDEOGRAPHS = {
    Kind.CARDINAL: "〇:0 零:0 一:1 壹:1 二:2 两:2 兩:2 贰:2 三:3 叁:3 四:4 五:5 六:6 七:7 八:8 九:9 廿:20 卅:30",
    Kind.SCALE: "十:10 百:100 千:1e3 万:1e4 萬:1e4 亿:1e8 億:1e8",
    Kind.UNIT: "兆:1e12 w:1e4 打:12 世纪:100 世紀:100",
    Kind.HINT: "半:.5,50,30,6 双:2 雙:2 俩:2 倆:2 仨:3 首:1 元旦:1 翻:2 对:2 次日:2 季:3,4 刻:15,45 全天:24,7 "
    "午夜:12,0 中午:12 正午:12 ひと:1 ふた:2",
}
_EVERYDAY = {
    "en": {
        Kind.SCALE: "hundred:100 lakh:1e5 crore:1e7 bn:1e9 bln:1e9 mln:1e6 mn:1e6 tn:1e12 trn:1e12",
        Kind.UNIT: "dozen:12 decade:10 century:100 centuries:100 grand:1e3 mil:1e6",
        Kind.HINT: "once:1 single:1 twice:2 both:2 double:2,100 doubled:2,100 dual:2 couple:2 pair:2 twin:2 thrice:3 "
        "triple:3 tripled:3 trio:3 quadruple:4 quadrupled:4 half:.5,50,30,6 halved:.5,50 quarter:.25,25,15,45,3,4 "
        "fortnight:2,14 week:7 noon:12 midday:12 midnight:12,0,24 nil:0 twenties:20 thirties:30 forties:40 fifties:50 "
        "sixties:60 seventies:70 eighties:80 nineties:90 teens:10 centenary:100 millennium:1e3",
        Kind.MONTH: "sept:9",
    },
    "de": {
        Kind.CARDINAL: "zwo:2 dreissig:30 anderthalb:1.5 eineinhalb:1.5",
        Kind.SCALE: "hundert:100 mio:1e6 mrd:1e9 tsd:1e3",
        Kind.UNIT: "dutzend:12 jahrzehnt:10 jahrhundert:100",
        Kind.HINT: "beide:2 doppel:2,100 verdoppel:2,100 zwilling:2 paar:2 verdreifach:3 dritt:3 siebt:7 "
        "halb:.5,50,30,6 hälfte:.5,50 viertel:.25,25,15,45,4 quartal:3,4 woche:7 mittag:12 "
        "mitternacht:12,0,24 jahrtausend:1e3",
        Kind.MONTH: "jänner:1",
    },
    "es": {Kind.SCALE: "millardo:1e9"},
    "ko": {Kind.SCALE: "십:10 백:100"},
    "th": {Kind.SCALE: "สิบ:10 ร้อย:100"},
    **dict.fromkeys(("ja", "yue", "zh"), _IDEOGRAPHS),
}  # fmt: skip
WORDINGS: dict[tuple[str, object], str] = {
    ("en", 1): r"\b(?:an?|per|each|every|top|last|next|\w+(?:day|week|month|year|hour|annual)ly|daily|annual)\b",
    ("en", 0): r"\b(?:no|not|none|nothing|free|without|\w+less)\b",
    ("de", 1): r"\b(?:ein\w{0,2}|pro|je|jede\w?|\w+lich\w*)\b",
    ("de", 0): r"\b(?:kein\w*|nicht|ohne|\w+(?:los|frei)\w*)\b",
    ("en", 100): r"\b(?:completely|entirely|fully|totally|pure)\b",
    ("de", 100): r"\b(?:rein|völlig|vollständig|komplett|absolut)",
    ("zh", 100): "完全|全部|所有|绝对|纯",
    **{(language, 1): "[每毎单單元头初冠]" for language in ("zh", "ja")},
    **{(language, 0): "[无無没沒不免]" for language in ("zh", "ja")},
}
"""Words that can take the place of 1, 0 or 100%, and are far too common to count as numbers."""
MEASURES = {
    "miles?|meilen?|mph|英里|マイル": 1.609, "f(?:ee|oo)?t|fu(?:ß|ss)|英尺": 0.3048, "yards?|码": 0.9144,
    "inch(?:es)?|zoll|英寸|インチ": 2.54, "pounds?|lbs?|pfund|磅": 0.4536, "ounces?|oz|unzen?|盎司": 28.35,
    "gallon(?:s|en?)?|加仑": 3.785, "acres?|英亩": 0.4047, "斤": 0.5, "亩": 1 / 15,
}  # fmt: skip
"""Measures that a translator may convert, each with its size in the usual metric unit."""
FAHRENHEIT = r"°\s?f|℉|(?:degrees |grad )?fahrenheit|degrees|华氏度"
_ANYWHERE = {Kind.UNIT: "k:1e3 m:1e6 b:1e9 bn:1e9"}


@cache
def _cldr() -> dict[str, dict[str, dict[str, int]]]:
    """`builders/number_words.py` makes this table."""
    table = files("hardset.checks").joinpath("tables/number_words.json.gz")
    return orjson.loads(gzip.decompress(table.read_bytes()))["languages"]


def _listed(lists: dict[Kind, str]) -> dict[str, Word]:
    entries = ((kind, entry.split(":")) for kind, text in lists.items() for entry in text.split())
    return {word: Word(kind, tuple(map(exact, values.split(",")))) for kind, (word, values) in entries}


def exact(number: str | Fraction) -> Fraction | int:
    """Return a number without rounding, and as an integer if it is whole, since those are faster to compare."""
    fraction = Fraction(number)
    return fraction.numerator if fraction.denominator == 1 else fraction


@cache
def number_words(language: str) -> dict[str, Word]:
    """Return a language's words by their lower-case form. It is next to empty for a language that we do not know."""
    kinds = {
        "short_scales": Kind.UNIT, "short_months": Kind.MONTH, "months": Kind.MONTH, "ordinals": Kind.ORDINAL,
        "cardinals": Kind.CARDINAL, "scales": Kind.SCALE,
    }  # fmt: skip
    table, words = _cldr().get(language, {}), _listed(_ANYWHERE)
    for part, kind in kinds.items():
        for word, value in table.get(part, {}).items():
            multiplies = kind is Kind.CARDINAL and value in (100, 1000)
            words[word] = Word(Kind.SCALE if multiplies else kind, (value,))
    words |= _listed(_EVERYDAY.get(language, {}))
    # "Two hundred" is read word by word, so that it can go on as "two hundred thousand" or start as "twenty-two".
    scales = tuple(word for word, meaning in words.items() if meaning.kind is Kind.SCALE and meaning.values == (100,))
    return {
        word: meaning
        for word, meaning in words.items()
        if not any(word.removesuffix(scale).strip() in words for scale in scales if word.endswith(scale))
    }
