"""The rule that a translation keeps its source's numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from hardset.checks.glossary import Glossary
from hardset.checks.markup import difference
from hardset.checks.number_words import WORDINGS
from hardset.checks.numerals import Number, Value, number_reader
from hardset.checks.rule import Rule, RuleBatch, Verdict
from hardset.text.languages import Language, Pair
from hardset.text.markup import without_markup

ROUNDING = 0.1
_SCALES = [10**power for power in range(2, 13)]


class ChangedNumbers(Rule):
    """A number of the source is changed or lost, in whatever form the two languages write it.

    A number in digits must be in the output. One that a good translation may do without, or that the output may spell
    in words that we do not know, fails only if the output has a number that the source does not explain.
    """

    def __init__(self, pair: Pair, glossary: Glossary | None = None) -> None:
        super().__init__(pair, glossary)
        self._source, self._target = (number_reader(language.base) for language in pair)

    def verdicts(self, batch: RuleBatch) -> Iterator[Verdict]:
        plain = list(map(without_markup, batch.sources))
        read = enumerate(map(self._source.numbers, self._source.phrases(plain)))
        wanted = {at: numbers for at, numbers in read if any(number.certain for number in numbers)}
        texts: list[str] = []
        for at in wanted:
            texts += batch.by_source[at] if plain[at] == batch.sources[at] else map(without_markup, batch.by_source[at])
        phrases = iter(self._target.phrases(texts))
        for at, numbers in wanted.items():
            own = list(islice(phrases, len(batch.by_source[at])))
            faults = {found: self._fault(numbers, self._target.numbers(found)) for found in set(own)}
            kept = ", ".join(number.text for number in numbers if number.certain)
            for place, (lost, strays) in enumerate(map(faults.__getitem__, own), batch.starts[at]):
                if lost and not strays:
                    lost = [number for number in lost if not self._is_reworded(number, plain[at], batch.outputs[place])]
                yield place, not lost, self._describe(lost, strays) if lost else kept

    def _describe(self, lost: list[Number], strays: list[Number]) -> str:
        """Where both sides write a number alike, say what it means in each language."""
        alike = {number.text.lower() for number in lost} & {number.text.lower() for number in strays}

        def texts(numbers: list[Number], language: Language) -> list[str]:
            shown = (number.text + _meaning(number, language) * (number.text.lower() in alike) for number in numbers)
            return list(dict.fromkeys(shown))

        return difference(texts(lost, self.pair.source), texts(strays, self.pair.target))

    def _fault(self, wanted: list[Number], found: list[Number]) -> tuple[list[Number], list[Number]]:
        """Return the numbers that are lost, and those that have come instead."""
        spare, unpaired = [number for number in found if number.certain], []
        for number in wanted:
            for at, other in enumerate(spare if number.certain else ()):
                if _is_same(number, other):
                    del spare[at]
                    break
            else:
                if number.certain:
                    unpaired.append(number)
        if not unpaired:
            return [], []
        strays = [number for number in spare if not self._is_among(number, wanted, is_output=True)]
        lost, instead = [], []
        for number in unpaired:
            is_there = self._is_among(number, found, is_output=False)
            rivals = [stray for stray in strays if self._may_replace(number, stray, is_there)]
            is_missing = self._is_required(number) and (not is_there or self._is_short(number, wanted, found))
            # One of "300 km (190 miles)" is enough.
            if rivals or (is_missing and not any(_is_converted(other, number) for other in wanted)):
                lost.append(number)
                instead += rivals
        return lost, instead

    def _is_short(self, number: Number, wanted: list[Number], found: list[Number]) -> bool:
        """Tell whether the output has the number less often than the source. A date need not be said again."""
        if not self._target.well_known or _is_year(number) or number.marker == "日":
            return False
        given = sum(other.in_digits and _is_same(number, other) for other in wanted)
        return bool(number.name) or 0 < sum(_is_same(number, other) for other in found) < given

    def _is_required(self, number: Number) -> bool:
        if not number.in_digits or number.idiomatic:
            return False
        return self._target.well_known or not _is_easily_spelled(number)

    def _is_reworded(self, number: Number, source: str, output: str) -> bool:
        """A name may be translated with its digits (CO2, 二氧化碳), and 1 may become an article."""
        if number.name:
            return output.lower().count(number.name) < source.lower().count(number.name)
        wordings = (WORDINGS.get((self._target.language, value)) for value in number.values)
        return any(re.search(pattern, output, re.IGNORECASE) for pattern in wordings if pattern)

    def _may_replace(self, number: Number, stray: Number, is_there: bool) -> bool:
        if not stray.in_digits:
            return not is_there and self._source.well_known and self._target.well_known
        if number.in_digits:
            # In an unknown language, the source may have spelled the stray number, and the output this one.
            return self._source.well_known or not is_there
        # Translators add the year to a date, and `:00` to an hour.
        return self._source.well_known and not (stray.name or _is_year(stray) or 0 in stray.values)

    def _is_among(self, number: Number, others: list[Number], is_output: bool) -> bool:
        own, theirs = (self._target, self._source) if is_output else (self._source, self._target)
        for other in others:
            if (
                _is_same(number, other)
                or not number.values.isdisjoint(other.parts)
                or (number.metric != other.metric and _is_converted(number, other))
                or (not theirs.well_known and _may_lack_scale(other, number))
                or (not own.well_known and _may_lack_scale(number, other))
            ):
                return True
        if not number.parts:
            return False
        offered = {value for other in others for value in (*other.values, *other.parts)}
        return all(_with_years(part) & offered or part == 0 for part in number.parts)


def _is_same(number: Number, other: Number) -> bool:
    return not number.values.isdisjoint(other.values) and {number.half_of_day, other.half_of_day} != {"a", "p"}


def _is_converted(number: Number, other: Number) -> bool:
    """Tell whether one is the other in metric units, as roughly as translators convert."""
    if bool(number.metric) == bool(other.metric):
        return False
    metric, values = (number.metric, other.values) if number.metric else (other.metric, number.values)
    return any(not isinstance(value, str) and abs(value - metric) <= ROUNDING * abs(metric) for value in values)


def _is_year(number: Number) -> bool:
    return len(number.text) == 4 and "1900" <= number.text < "2100"


def _with_years(part: Value) -> set[Value]:
    return {part, part + 1900, part + 2000} if isinstance(part, int) and part < 100 else {part}


def _is_easily_spelled(number: Number) -> bool:
    """Writers spell out numbers with one or two figures, such as 7, 45 and 3,000."""
    return any(not isinstance(value, str) and len(str(int(value * 10)).strip("0")) <= 2 for value in number.values)


def _may_lack_scale(bare: Number, full: Number) -> bool:
    """Tell whether `bare` would be `full` if a word for thousands or millions, unknown to us, stood beside it."""
    amounts: list[Fraction | int] = [value for value in bare.values if not isinstance(value, str)]
    scales = _SCALES[1:] if bare.in_digits else _SCALES
    return bare.scale == 1 and any(amount * scale in full.values for amount in amounts for scale in scales)


def _meaning(number: Number, language: Language) -> str:
    """The least value is the plainest, as when the `m` of `36,000 m` is metres and not millions."""
    if number.half_of_day:
        return f" ({number.half_of_day}.m.)"
    amounts = [value for value in number.values if not isinstance(value, str)]
    return f" ({float(min(amounts)):.15g} in {language.name})" if amounts else f" (no number in {language.name})"
