"""Length: both ends of the scale are hard."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from hardset.difficulty.dimension import BatchScores, Dimension
from hardset.difficulty.word_batch import WordBatch
from hardset.records import Measurement
from hardset.stats.arrays import Floats
from hardset.text.words import length, length_unit


class LengthDimension(Dimension):
    """The score is the number of words, or of characters in a script without spaces."""

    name, description, turn, is_baseline = "length", "is short or very long", 3, True
    reads_parses = False
    halves = {  # noqa: RUF012
        "short": "is short, and so gives a system little context",
        "long": "is among the longest sentences of the corpus",
    }

    class Settings(Dimension.Settings):
        short: float = Field(gt=0, le=0.5)
        """The very shortest sentences are easier than the rest, so the estimator needs more of them to pick from."""

    def cores_of_halves(self, core: float) -> tuple[float, float]:
        return self.settings.short, core / 2

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        sizes = (length(self.language, text) for text in texts)
        return [Measurement(size, f"{size} {length_unit(self.language)}") for size in sizes]

    def scores(self, batch: WordBatch) -> BatchScores:
        return BatchScores(batch.lengths, np.ones(len(batch.texts), bool))

    def rate(self, batch: WordBatch) -> tuple[Floats, list[Measurement | None]]:
        return batch.lengths, []  # a baseline shows no evidence
