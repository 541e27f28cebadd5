"""How frequent words are, and which frequencies count as rare."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from hardset.langid import wordfreq_code
from hardset.languages import Language


@dataclass(frozen=True)
class Frequencies:
    values: Mapping[str, float]
    total: float
    """What the values are out of: 1 for wordfreq's shares, the number of tokens for counts."""
    low: float
    high: float

    def is_rare(self, word: str) -> bool:
        return self.low <= self.values.get(word, 0) <= self.high

    def zipf(self, word: str) -> float:
        """The base-10 logarithm of occurrences in a billion words; 0 for an unseen word."""
        value = self.values.get(word)
        return math.log10(value / self.total) + 9 if value else 0.0

    def describe(self, word: str) -> str:
        if self.total == 1:
            return f"once in {1e-6 / self.values[word]:.1f} million words"
        return f"count {self.values[word]:.0f} in the parallel data"


def general_frequencies(language: Language, zipf_band: tuple[float, float]) -> Frequencies:
    import wordfreq

    values = wordfreq.get_frequency_dict(wordfreq_code(language))
    return Frequencies(values, 1, *(10 ** (zipf - 9) for zipf in zipf_band))


def rescaled_band(band: tuple[int, int], meant_for: int, pairs: int) -> tuple[int, int]:
    """The counts that mean in `pairs` sentence pairs what `band` means in `meant_for`."""
    scale = min(1, pairs / meant_for)
    return math.ceil(band[0] * scale), math.ceil(band[1] * scale)


def counted_frequencies(counts: Mapping[str, int], band: tuple[int, int]) -> Frequencies:
    return Frequencies(counts, sum(counts.values()), *band)
