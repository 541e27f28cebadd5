"""Read the numbers of a text, in digits or in words, with every value that each can stand for."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import pcre2  # type: ignore[import-untyped, unused-ignore]
import regex

from hardset.checks.number_words import FAHRENHEIT, MEASURES, WELL_KNOWN, Kind, Word, exact, number_words
from hardset.text.patterns import one_of

Value = Fraction | int | str
"""A string is a numeral that no arithmetic reads, or that two languages read differently."""

MAX_DIGITS = 40
_MARKER_CHARACTERS = 25
_UNSPACED_LANGUAGES = {"ja", "km", "lo", "my", "th", "yue", "zh"}
_DECIMAL_MARKS = {"en": ".", "zh": ".", "ja": ".", "ko": ".", "de": ",", "fr": ",", "ru": ",", "it": ",", "pt": ","}
_CLOCK = r"[ap]\.? ?m\b\.?|o['’]clock|uhr\b|h(?:eures?|oras|rs)?(?![a-z])|[点點时時시]"
_MEASURE = rf"-?(?:{'|'.join(MEASURES)}|{FAHRENHEIT})(?![a-z])"
_MARKER = rf"{_MEASURE}|{_CLOCK}|世[纪紀]|年代|[年月日折成割]|['’]?s\b|er"
_MARKED = re.compile(rf"\s?({_MARKER})")
_NO_NUMBER = (
    r"(?:星期|周|週|礼拜|禮拜)[一二三四五六](?![十百千万个])|[百千]分[之点點比]|千(?=[米克瓦卡焦帕赫伏兆])"
    r"|(?<![二三四五六七八九几])十分(?![钟鐘之])|百货|百姓|四[处周川]|零[售件食部]"
)
"""Weekdays, units and everyday words that only look like numbers."""
_ROMAN = r"(?<![A-Za-z])(?-i:(?=[IVX]{2}|[VX])X{0,3}(?:IX|IV|V?I{0,3}))(?<=[IVX])(?:e|ème)?(?![A-Za-z])"
_NUMERAL = (
    r"\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d{1,3}(?:['’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"
)
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([,. '’])(?:\d\d\2)*\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_SHORTENED_NAMES = {"covid", "cov", "corona"}
_JOINS = {"", "-", "and", "und", "y", "e", "et", "en", "och", "og", "i", "و", "多", "余", "餘"}
_ARABIC_MARKS = str.maketrans("٫٬·", ".,.")


@dataclass(slots=True)
class Number:
    """A number of a text is kept if another text has one of its `values`, or else all of its `parts`."""

    text: str
    values: set[Value]
    parts: tuple[Value, ...] = ()
    """`15.30` can be a time, and `5 100` two numbers."""
    in_digits: bool = True
    certain: bool = True
    """False for a word that often is no number, such as `one` or `second`."""
    idiomatic: bool = False
    """A good translation may do without it, as with the 19 of `COVID-19` or the minutes of `half past`."""
    name: str = ""
    """The letters before the digits in a name such as `MP3`."""
    scale: Fraction | int = 1
    half_of_day: str = ""
    metric: float = 0
    """What a number of miles, pounds or the like comes to in metric units."""
    marker: str = field(default="", repr=False)


class _Token(NamedTuple):
    start: int
    end: int
    word: Word | None
    """None for digits."""
    whole: bool = True
    """False for the start of a longer word, such as `dreijährig`."""


class NumberReader:
    """This reads one language's numbers.

    PCRE2 cuts the phrases with numbers out of many texts at once. Few of those differ, and each is parsed once.
    """

    def __init__(self, language: str) -> None:
        self.language, self.well_known = language, language in WELL_KNOWN
        self._words = words = number_words(language)
        self._spaced = language not in _UNSPACED_LANGUAGES
        self._decimal_mark = _DECIMAL_MARKS.get(language)
        letter = r"[\p{L}\p{M}]" if self._spaced else "[a-z]"
        # A unit of one or two letters means something only after digits.
        after_digits = [word for word, meaning in words.items() if meaning.kind is Kind.UNIT and len(word) < 3]
        free = words.keys() - after_digits
        beginnings = [word for word in free if not any(word[:end] in free for end in range(1, len(word)))]
        word = _any_of(beginnings)
        word = rf"(?<!{letter}){word}{letter}*+" if self._spaced else word
        core = rf"(?:\d++(?: ?{_any_of(after_digits)}(?!{letter}))?|[¼-¾⅐-⅞①-⑳Ⅰ-Ⅻ]|{word}|{_ROMAN})"
        marked = rf"{core}(?:\s?(?:{_MARKER}))?"
        gap = r"(?:[\p{Zs}\p{Pd}.,:/'’~〜～．，：٫٬·]{1,3}|\s?[到至或和多余餘]\s?| \p{L}{1,4} |)"
        name = r"(?<![a-z])[a-z]++-?(?=\d)|['’](?=\d\d\b)|(?<![\w.])\.(?=\d)"
        no_number = "(?!)" if self._spaced else _NO_NUMBER
        # Passing over what starts no number is far quicker than trying each of its characters.
        initials = "".join(sorted({word[0] for word in free})) + "星周週礼禮"
        passed = "(?!)" if self._spaced else rf"(?-i:[^{initials}\x00-\x{{2fff}}０-９]++)"
        phrase = (
            rf"\n|{passed}(*SKIP)(*F)|(?=[\w.'’\p{{No}}])(?:(?:{no_number})(*SKIP)(*F)|(?:{name})?{marked}"
            rf"(?:{gap}(?!{no_number}){marked})*+|{letter}++(*SKIP)(*F))"
        )
        self._phrase = pcre2.compile(phrase.encode(), pcre2.IGNORECASE | pcre2.UNICODE)
        self._token = regex.compile(
            rf"(?P<digits>{_NUMERAL})|(?P<sign>[¼-¾⅐-⅞①-⑳Ⅰ-Ⅻ])|(?P<roman>{_ROMAN})|(?P<word>{_any_of(words)})",
            regex.IGNORECASE | regex.V0,
        )
        self._rest_of_word = regex.compile(f"{letter}*", regex.IGNORECASE)
        self._parse = lru_cache(maxsize=100_000)(self._numbers_of)

    def phrases(self, texts: Sequence[str]) -> list[bytes]:
        """Return, for each text, all that bears on its numbers. `numbers` reads that."""
        page = "\n".join([text.replace("\n", " ") for text in texts]).encode(errors="replace").replace(b"\0", b" ")
        found: list[bytes] = self._phrase.sub(b"\0$0\0", page).split(b"\0")[1::2]
        return b"\0".join(found).split(b"\n")[: len(texts)]

    def numbers(self, phrases: bytes) -> list[Number]:
        """Return the numbers in one result of `phrases`. They are shared, and must not be changed."""
        return [number for phrase in phrases.split(b"\0") if phrase for number in self._parse(phrase)]

    def _numbers_of(self, encoded: bytes) -> list[Number]:
        phrase = _plain(encoded.decode())
        numbers: list[Number] = []
        end = 0
        for run in self._runs(phrase):
            number = self._number(phrase, run)
            before, end = phrase[end : run[0].start].lower(), run[-1].end
            _read_context(number, before, phrase[end : end + _MARKER_CHARACTERS].lower(), numbers)
            numbers.append(number)
        return _with_dates_and_strings(numbers)

    def _tokens(self, phrase: str) -> Iterator[_Token]:
        """Yield numerals and words. A word may follow another within a compound, but starts nowhere else in one."""
        at = 0
        while match := self._token.search(phrase, at):
            start, end = match.span()
            if match["digits"]:
                yield _Token(start, end, None)
            elif match["sign"]:
                yield _Token(start, end, Word(Kind.HINT, (exact(str(unicodedata.numeric(match[0]))),)))
            elif match["roman"]:
                yield _Token(start, end, Word(Kind.HINT, (_roman(match[0].rstrip("eèm")),)))
            elif word := self._words.get(match[0].lower().replace("-", " ")):
                rest = self._rest_of_word.match(phrase, end)[0]
                starts_word = start == at or not self._spaced or not phrase[start - 1].isalpha()
                follows_number = start > 0 and at > 0 and not phrase[at:start].strip(" -")
                if starts_word and self._fits(word, match[0], rest, follows_number):
                    goes_on = not rest or bool(self._token.match(phrase, end))
                    if word.kind in (Kind.SCALE, Kind.UNIT) and not goes_on:  # inflected, or `millas` and no `mil`
                        word, goes_on = word._replace(kind=Kind.UNIT), True
                    yield _Token(start, end, word, goes_on)
                else:
                    at, phrase = start, phrase[:start] + "\1" * (end - start + len(rest)) + phrase[end + len(rest) :]
                    continue
            at = end

    def _fits(self, word: Word, text: str, rest: str, follows_number: bool) -> bool:
        """Tell whether a word that goes on with `rest` is still that word, and not `ten` in `tennis`."""
        if word.kind is Kind.UNIT and len(text) < 3:
            return follows_number and not rest
        if self.language == "en":
            return rest.lower() in ("", "s", "fold", "th") and not (
                word.kind is Kind.MONTH and text in ("may", "march")
            )
        if word.kind is Kind.MONTH:
            return len(rest) <= (3 if len(text) > 3 else 0)
        return not rest or len(text) > 2 or not text.isascii()

    def _runs(self, phrase: str) -> Iterator[list[_Token]]:
        """Group the tokens that make one number, such as `3`, `万`, `5` and `千`."""
        run: list[_Token] = []
        for token in self._tokens(phrase):
            if run and not self._continues(phrase, run, token):
                yield run
                run = []
            run.append(token)
        if run:
            yield run

    def _continues(self, phrase: str, run: list[_Token], token: _Token) -> bool:
        last = run[-1]
        gap = phrase[last.end : token.start].lower()
        before, kind = (part.word.kind if part.word else None for part in (last, token))
        if before not in (None, Kind.CARDINAL, Kind.SCALE) or not last.whole or gap.strip() not in _JOINS:
            return False
        if token.word and kind in (Kind.SCALE, Kind.UNIT):
            is_repeat = before is Kind.SCALE and last.word == token.word
            return gap.strip() in ("", "-", "多", "余", "餘") and not is_repeat and (token.whole or not last.word)
        if not last.word or kind in (Kind.MONTH, Kind.HINT):
            return False
        size = last.word.values[0]
        if not token.word:  # 3万5000, or 1 million 200 thousand
            digits = phrase[token.start : token.end].replace(",", "")
            goes_on = not gap or (gap == " " and self._scale_after(phrase, token) < size)
            return before is Kind.SCALE and goes_on and digits.isdecimal() and len(digits) < len(str(size))
        if self._spaced and not run[0].word:
            return False  # 1.7 million four years ago
        if size == 0:
            return len(run) > 1  # 一百零五
        room = size if before is Kind.SCALE else 100 if size % 100 == 0 else 10 if size % 10 == 0 else 0
        return token.word.values[0] < room

    def _scale_after(self, phrase: str, token: _Token) -> float:
        match = self._token.match(phrase, token.end + phrase.startswith(" ", token.end))
        word = self._words.get(match[0].lower()) if match else None
        return float(word.values[0]) if word and word.kind is Kind.SCALE else math.inf

    def _number(self, phrase: str, run: list[_Token]) -> Number:
        first, text = run[0], phrase[run[0].start : run[-1].end]
        if not first.word:
            number = self._numeral(phrase[first.start : first.end])
        else:
            kind, values = first.word
            number = Number(text, {*values}, in_digits=False)
            is_plain = kind is Kind.CARDINAL and values[0] > 1
            number.certain = run[-1].whole and (is_plain or len(run) > 1 or (kind is Kind.SCALE and values == (10,)))
            if is_plain and len(run) == 1 and values[0] <= 12:
                number.values.add(f"before {values[0]}")  # 2:30 is "halb drei", and 2:45 "a quarter to three"
            number.marker = "month" if kind is Kind.MONTH else ""
        if len(run) == 1:
            return number
        later = [
            token.word or Word(Kind.CARDINAL, (int(phrase[token.start : token.end].replace(",", "")),))
            for token in run[1:]
        ]
        starts_with_scale = first.word and first.word.kind is Kind.SCALE
        heads = [value for value in number.values if not isinstance(value, str)]
        readings = [[Word(Kind.SCALE if starts_with_scale else Kind.CARDINAL, (head,)), *later] for head in heads]
        if later[-1].kind is Kind.UNIT:
            readings += [words[:-1] for words in readings]
        elif not self._spaced and later[-1].kind is Kind.CARDINAL and len(run) > 2 and later[-2].kind is Kind.SCALE:
            # 三万五 is 35,000.
            readings += [[*words, Word(Kind.SCALE, (later[-2].values[0] // 10,))] for words in readings]
        number.text, number.values, number.parts = text, set(map(_total, readings)) or number.values, ()
        number.scale = exact(Fraction(_total(readings[0])) / heads[0]) if heads and heads[0] else 1
        return number

    def _numeral(self, text: str) -> Number:
        pieces = re.split(r"\D", text)
        if len(text) > MAX_DIGITS:
            return Number(text, {"".join(pieces)})
        if len(pieces) == 1:
            is_buddhist_year = self.language == "th" and 2400 < int(text) < 2700
            return Number(text, {int(text), int(text) - 543 * is_buddhist_year})
        values: set[Value] = {".".join(pieces)}
        parts = tuple(int(piece) for piece in pieces if piece)
        grouped, is_decimal = _GROUPED.fullmatch(text), len(pieces) == 2 and text[len(pieces[0])] in ".,"
        if grouped and not (is_decimal and grouped[2] == self._decimal_mark):
            values.add(exact(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or "0")))
        if is_decimal and not (grouped and self._decimal_mark not in (None, grouped[2])):
            values.add(exact(".".join(pieces)))
        is_list = (
            len(values) == 1
            or len(pieces) > 2
            or " " in text
            or (is_decimal and not grouped and (len(pieces[1]) == 2 or "," in text or self._decimal_mark != "."))
        )
        return Number(text, values, parts if is_list and all(pieces) and not (grouped and 0 in parts) else ())


@cache
def number_reader(language: str) -> NumberReader:
    """Return the reader for a language's code, such as `de`."""
    return NumberReader(language)


def _any_of(words: Iterable[str]) -> str:
    """Return a pattern for the longest of the words. A space may be a hyphen."""
    return one_of(words).replace(re.escape(" "), "[ -]")


def _plain(phrase: str) -> str:
    """Use ASCII digits, spaces and marks. A Chinese comma parts two numbers, unless three digits follow it."""
    if phrase.isascii():
        return phrase
    phrase = re.sub(r"(?<=\d) ?½", ".5", re.sub(r"，(?!\d{3}(?!\d))", "、", phrase.translate(_ARABIC_MARKS)))
    phrase = re.sub(r"[\s．，：～]", lambda mark: unicodedata.normalize("NFKC", mark[0]), phrase)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), phrase)


def _roman(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10}.get(letter, 0) for letter in numeral]
    return sum(-value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True))


def _total(words: list[Word]) -> Fraction | int:
    """A scale multiplies all the smaller amounts before it."""
    amounts: list[Fraction | int] = []
    previous = None
    for kind, (value, *_) in words:
        if kind in (Kind.SCALE, Kind.UNIT):
            smaller = [amounts.pop()] if amounts and previous is not Kind.SCALE else []
            while amounts and amounts[-1] < value:
                smaller.append(amounts.pop())
            value *= sum(smaller) or 1
        amounts.append(value)
        previous = kind
    return exact(Fraction(sum(amounts)))


def _amounts(number: Number) -> list[Fraction | int]:
    return [value for value in number.values if not isinstance(value, str)]


def _read_context(number: Number, before: str, after: str, earlier: list[Number]) -> None:
    """Add the values that a number has as a time, a year, a decade, a discount or the end of a range."""
    previous = earlier[-1] if earlier else None
    marker = match[1] if (match := _MARKED.match(after)) else ""
    number.marker = number.marker or marker
    value = max(_amounts(number), default=-1)
    is_short = number.in_digits and len(number.text) == 2
    if before and re.fullmatch("[a-z]+-?", before) and number.in_digits and not (previous and previous.marker):
        number.name = before.rstrip("-")
        number.idiomatic = number.name in _SHORTENED_NAMES
    if previous and not before and len(previous.text) == 1 and not (previous.in_digits or number.in_digits):
        previous.certain = number.certain = False  # 三四 is "three or four", and 九二 the year 1992
    if previous and is_short and previous.in_digits and (before == ":" or re.fullmatch(_CLOCK, before)):
        _as_hour(previous, marker)  # these are the minutes
        number.idiomatic = value in (0, 15, 30, 45)
        if value >= 30 and previous.marker == "hour":
            previous.values.add(f"before {int(min(_amounts(previous))) % 12 + 1}")
    elif marker and re.fullmatch(_MEASURE, marker):
        for measured in (number, previous) if previous and not previous.marker else (number,):
            amount = float(max(_amounts(measured), default=0))
            sizes = (size for names, size in MEASURES.items() if re.fullmatch(names, marker.lstrip("-")))
            measured.metric = next((amount * size for size in sizes), (amount - 32) / 1.8)
    elif marker and re.fullmatch(_CLOCK, marker):
        _as_hour(number, marker)
        if previous and previous.in_digits and not previous.marker and len(previous.text) < 3:
            _as_hour(previous, "")
    elif marker in ("s", "'s", "’s", "er", "年代") and value % 10 == 0 and 1000 <= value <= 2100:
        number.values |= {value % 100 or value // 100 + 1}
    elif marker == "年代" and previous and previous.text.endswith(("世纪", "世紀")):
        number.values.add(max(_amounts(earlier.pop())) - 100 + value)
    elif marker == "折" and 0 < value < 100:
        share = value * 10 if value < 10 else value
        if previous and not before and not number.in_digits:  # 八五折
            share, number.certain = 10 * max(_amounts(earlier.pop())) + value, True
        number.values |= {share, 100 - share}
    elif marker in ("成", "割") and 0 < value <= 10:
        number.values.add(value * 10)
    elif is_short and (marker == "年" or before in ("'", "’", "fy") or (previous and before in ("-", "–", "/"))):
        number.values |= {1900 + value, 2000 + value}
    if previous and previous.scale == 1 and number.scale != 1 and not previous.marker and before.strip() not in ",.":
        previous.values |= {amount * number.scale for amount in _amounts(previous)}  # 2 to 3 million


def _as_hour(number: Number, marker: str) -> None:
    hour = number.parts[0] if number.parts else min(_amounts(number), default=99)
    hour = int(number.text) if number.text.isdecimal() and len(number.text) < 3 else hour
    if isinstance(hour, int) and hour <= 24:
        number.values |= {hour, (hour + 12) % 24, hour + 12 if hour == 12 else hour}
        number.half_of_day = marker[0] if marker[:1] in ("a", "p") else "p" if 12 < hour < 24 else ""
        number.marker = "hour"


def _with_dates_and_strings(numbers: list[Number]) -> list[Number]:
    """A month's name is surely one beside digits, and single digits in words may spell a year, as 二〇一九 does."""
    has_digits = any(number.in_digits for number in numbers)
    for number in numbers:
        if number.marker == "month":
            number.certain = has_digits
        elif number.marker == "月":
            number.idiomatic = True
        elif len(number.parts) == 3 and isinstance(year := number.parts[2], int) and year < 100:
            number.values |= {2000 + year}
        elif len(numbers) == 1 and re.fullmatch("0[1-9]", number.text) and not number.marker:
            number.idiomatic = True  # it numbers a heading
    digits = [_amounts(number)[0] for number in numbers if not number.in_digits and len(number.text) == 1]
    if 2 < len(digits) <= MAX_DIGITS and max(digits) < 10:
        spelled = [number for number in numbers if not number.in_digits and len(number.text) == 1]
        for number in spelled:
            number.certain = False
        for size in {len(digits), 4}:
            value = int("".join(str(int(digit)) for digit in digits[:size]))
            numbers.append(Number("".join(number.text for number in spelled), {value}, in_digits=False, certain=False))
    return numbers
