"""Which word of a reference translates an item's rare word, and whether a translation has it."""

import math
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hardset.records import Span
from hardset.text.chinese import lookup_form
from hardset.text.identification import wordfreq_code
from hardset.text.languages import Pair
from hardset.text.words import located_words

LookUp = Callable[[str], dict[str, float]]
"""From a word to its translations, with their probabilities."""

MIN_PROBABILITY = 0.3
"""Of a translation in the lexicon."""
MIN_CONFIDENCE = 0.7
"""Of a guess. Below it, an item names no translation."""
COMMON_ZIPF, UNLISTED_ZIPF = 5.5, 2.5
MAX_WORDS = 400
STEM = 5


class Clues(NamedTuple):
    """What speaks for or against one word of the reference."""

    zipf: float
    distance: float
    """From the rare word's place, as a share of the sentence."""
    beside_neighbours: float
    """How well its place fits the translations of the rare word's neighbours."""
    explained: float
    """How surely it translates another word of the source."""
    known: float
    """How surely it translates a word that is not in the source at all."""
    akin: float
    """Whether it, or a word that it translates, shares a stem or an ideograph with the rare word."""


WEIGHTS = Clues(zipf=-0.5, distance=-2.5, beside_neighbours=1.7, explained=-4.0, known=-1.6, akin=5.0)
"""A conditional logit, which benchmarks/rare_words.py fits."""


class RareWords:
    """Rare words are mostly absent from a lexicon, so the translation is then inferred from the words round it."""

    def __init__(self, pair: Pair, forward: LookUp | None, backward: LookUp | None) -> None:
        self._pair, self._can_guess = pair, forward is not None
        self._forward, self._backward = (one or (lambda _: {}) for one in (forward, backward))

    def translation(self, source: str, span: Span, references: list[str]) -> dict[str, Any] | None:
        """From the first reference that shows one."""
        for number, reference in enumerate(references):
            located = list(located_words(self._pair.target, reference))[:MAX_WORDS]
            if located and (found := self._choose(source, span, [word.lower() for word, _ in located])):
                (word, start), basis = located[found[0]], found[1]
                translation = {"translation": reference[start : start + len(word)], "span": (start, start + len(word))}
                return {"source": source[slice(*span)], "basis": basis, "reference": number, **translation}
        return None

    def _choose(self, source: str, span: Span, target: list[str]) -> tuple[int, str] | None:
        rare = lookup_form(self._pair.source, source[slice(*span)]).lower()
        if rare in target:
            return target.index(rare), "copy"
        for word, chance in self._forward(rare).items():
            if chance >= MIN_PROBABILITY and word in target and self._zipfs.get(word, 0) < COMMON_ZIPF:
                return target.index(word), "lexicon"
        if not self._can_guess:
            return None
        odds = np.exp(np.array(self.clues(source, span, target)) @ WEIGHTS)
        best = int(odds.argmax())
        sure = odds[[word == target[best] for word in target]].sum() >= MIN_CONFIDENCE * odds.sum()
        return (best, "guess") if sure and self._zipfs.get(target[best], 0) < COMMON_ZIPF else None

    def clues(self, source: str, span: Span, target: list[str]) -> list[Clues]:
        located = list(located_words(self._pair.source, source))[:MAX_WORDS]
        rare, own = lookup_form(self._pair.source, source[slice(*span)]).lower(), sum(at < span[0] for _, at in located)
        others = {place: word.lower() for place, (word, _) in enumerate(located) if word.lower() != rare}
        back = [self._backward(word) for word in target]
        links = np.zeros((len(located) + 1, len(target)))
        for place, word in others.items():
            onward = self._forward(word) | {word: 1.0}
            links[place] = [
                max(onward.get(one, 0), its.get(word, 0)) ** 0.5 for one, its in zip(target, back, strict=True)
            ]
        steps, places = np.arange(len(links)) - own, np.arange(len(target))
        anchors = links / np.maximum(1, links.sum(axis=1, keepdims=True)) * np.exp(-np.abs(steps) / 2)[:, None]
        fit = np.zeros(len(target))
        for row in np.flatnonzero(np.abs(steps) <= 6):
            fit += anchors[row] @ np.exp(-np.abs(places - places[:, None] + steps[row]) / 2)
        return [
            Clues(
                self._zipfs.get(word, UNLISTED_ZIPF),
                abs((place + 0.5) / len(target) - (own + 0.5) / max(1, len(located))),
                math.log(0.05 + fit[place]),
                links[:, place].max(),
                max((chance for one, chance in its.items() if one != rare), default=0),
                any(self._akin(rare, one) for one in (word, *its) if one != rare),
            )
            for place, (word, its) in enumerate(zip(target, back, strict=True))
        ]

    def _akin(self, rare: str, word: str) -> bool:
        size = STEM if self._pair.source.spaced else 1
        return any(rare[start : start + size] in word for start in range(len(rare) - size + 1))

    @cached_property
    def _zipfs(self) -> dict[str, float]:
        import wordfreq

        code = wordfreq_code(self._pair.target)
        bands = wordfreq.get_frequency_list(code, "small") if code in wordfreq.available_languages() else []
        return {word: 9 - band / 100 for band, found in enumerate(bands) for word in found}

    def appears(self, translation: str, texts: list[str]) -> list[bool]:
        """Whatever the case; and where words are spaced, also with another short ending."""
        target = self._pair.target
        wanted = lookup_form(target, translation).lower()
        stem = wanted[: max(STEM, len(wanted) - 2)]
        inflected = rf"(?<!\w){re.escape(stem)}\w{{0,{len(wanted) - len(stem) + 2}}}(?!\w)"
        pattern = re.compile(inflected if target.spaced else re.escape(wanted))
        return [bool(pattern.search(lookup_form(target, text).lower())) for text in texts]
