"""Length: both ends of the scale are hard."""

from collections.abc import Sequence
from dataclasses import dataclass

from hardset.records import Measurement
from hardset.text.languages import Language
from hardset.text.words import length, length_unit


@dataclass(frozen=True)
class LengthDimension:
    language: Language

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        sizes = (length(self.language, text) for text in texts)
        return [Measurement(size, f"{size} {length_unit(self.language)}") for size in sizes]
