"""How frequent words are, and which frequencies count as rare."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from hardset.text.identification import wordfreq_code
from hardset.text.languages import Language


@dataclass(frozen=True)
class Frequencies:
    """Each word's frequency, and the band from `low` to `high` that counts as rare."""

    values: Mapping[str, float]
    total: float
    """What the values are out of: 1 for wordfreq's shares, the number of tokens for counts."""
    low: float
    high: float
    _frequent: dict[float, frozenset[str]] = field(default_factory=dict, repr=False)

    def is_rare(self, word: str) -> bool:
        return self.low <= self.values.get(word, 0) <= self.high

    def zipf(self, word: str) -> float:
        """Return the base-10 logarithm of occurrences in a billion words; 0 for an unseen word."""
        return self.zipf_of(self.values.get(word, 0))

    def zipf_of(self, value: float) -> float:
        return math.log10(value / self.total) + 9 if value else 0.0

    def of_words(self, words: Sequence[str]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Return `zipf` and `is_rare` of each word."""
        values = np.fromiter(map(self.values.get, words, repeat(0)), float, len(words))
        zipfs = np.log10(values / self.total, out=np.full(len(words), -9.0), where=values > 0) + 9
        return zipfs, (self.low <= values) & (values <= self.high)

    def at_least(self, zipf: float) -> frozenset[str]:
        if zipf not in self._frequent:
            least = 10 ** (zipf - 9) * self.total
            self._frequent[zipf] = frozenset(word for word, value in self.values.items() if value >= least)
        return self._frequent[zipf]

    @cached_property
    def shortened(self) -> dict[str, float]:
        """Frequent words less one inner or last letter, each with the value of the commonest word that it is from."""
        words = sorted((word for word in self.at_least(3) if len(word) > 5), key=self.values.__getitem__)
        return {word[:cut] + word[cut + 1 :]: self.values[word] for word in words for cut in range(1, len(word))}

    def describe(self, word: str) -> str:
        if self.total == 1:
            return f"once in {1e-6 / self.values[word]:.1f} million words"
        return f"count {self.values[word]:.0f} in the parallel data"


def general_frequencies(language: Language, zipf_band: tuple[float, float]) -> Frequencies:
    """Take the frequencies from wordfreq."""
    import wordfreq

    values = wordfreq.get_frequency_dict(wordfreq_code(language))
    return Frequencies(values, 1, 10 ** (zipf_band[0] - 9), 10 ** (zipf_band[1] - 9))


def rescaled_band(band: tuple[int, int], meant_for: int, pairs: int) -> tuple[int, int]:
    """Return the counts that mean in `pairs` sentence pairs what `band` means in `meant_for`."""
    scale = min(1, pairs / meant_for)
    return math.ceil(band[0] * scale), math.ceil(band[1] * scale)
