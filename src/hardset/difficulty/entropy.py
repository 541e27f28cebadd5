"""Entropy difficulty: how many ways the words of a sentence are translated."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Literal

from hardset.languages import Language
from hardset.records import Measurement, WordEntry
from hardset.words import located_words

Aggregate = Literal["mean", "sum"]

FUNCTION_WORDS = 100
"""The most frequent words align to anything, which says nothing about their meaning."""
MIN_OCCURRENCES = 5
PRIOR_WORDS = 3
"""The mean is taken as if this many words of no entropy were added, so that one word cannot carry it."""


class EntropyDimension:
    """`sum` adds up every word, as the paper may have. `mean` averages the content words."""

    def __init__(self, language: Language, entries: Mapping[str, WordEntry], aggregate: Aggregate = "mean") -> None:
        self._language, self._aggregate = language, aggregate
        self._function_words = frozenset(islice(entries, min(FUNCTION_WORDS, len(entries) // 20)))
        self._entropies = {
            word: entry.entropy
            for word, entry in entries.items()
            if entry.entropy is not None and entry.occurrences >= MIN_OCCURRENCES and not word.isdigit()
        }
        self._translations = {word: entries[word].translations for word in self._entropies}

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        return [self._measure(text) for text in texts]

    def _measure(self, text: str) -> Measurement | None:
        located = [(word.lower(), start) for word, start in located_words(self._language, text)]
        content = [(word, start) for word, start in located if word not in self._function_words]
        known = [(self._entropies[word], word, start) for word, start in content if word in self._entropies]
        if not known:
            return None
        if self._aggregate == "sum":
            score = sum(self._entropies.get(word, 0) for word, _ in located)
        else:
            score = sum(entropy for entropy, _, _ in known) / (len(known) + PRIOR_WORDS)
        entropy, word, start = max(known)
        translations = self._translations[word]
        listed = ", ".join(f"{target} {probability:.0%}" for target, probability in translations)
        details = {"word": word, "entropy": round(entropy, 3), "translations": [target for target, _ in translations]}
        return Measurement(round(score, 4), f"{word}: {listed}", ((start, start + len(word)),), word, details)
