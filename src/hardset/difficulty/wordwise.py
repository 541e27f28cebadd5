"""What the word and entropy dimensions share: scores for a whole batch, and evidence that points to one word."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from hardset.difficulty.cut import Cut, Scores
from hardset.records import Measurement
from hardset.text.languages import Language


class WordwiseDimension(ABC):
    language: Language

    @abstractmethod
    def scores(self, cut: Cut) -> Scores: ...

    @abstractmethod
    def evidence(self, word: str) -> tuple[str, dict[str, Any]]:
        """What is hard about it, in words and in figures."""

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        cut = Cut(self.language, texts)
        return self.measurements(cut, self.scores(cut))

    def measurements(self, cut: Cut, scores: Scores) -> list[Measurement | None]:
        return [
            self._measurement(cut, token, score) if token >= 0 else None
            for score, token in zip(scores.values.tolist(), scores.triggers.tolist(), strict=True)
        ]

    def _measurement(self, cut: Cut, token: int, score: float) -> Measurement:
        word, (start, end) = cut.lowered[cut.words[token]], cut.span(token)
        description, details = self.evidence(word)
        summary = f"{cut.texts[cut.owners[token]][start:end]}: {description}"
        return Measurement(score, summary, ((start, end),), word, {"word": word, **details})
