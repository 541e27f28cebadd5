"""INNER, ExpectoSample's measure of how much a source's samples share their words."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import regex

from hardset.metrics.base import ExternalMetric
from hardset.metrics.registry import INNER
from hardset.metrics.tokenisers import bleu_tokeniser
from hardset.text.languages import Language

_PUNCTUATION = regex.compile(r"\p{P}+")


class Inner(ExternalMetric):
    """INNER is a diagnostic of n samples, and so is not computed from a batch."""

    score_range = (0, 100)

    def __init__(self, target: Language, n: int) -> None:
        self._cut: Callable[[str], list[str]] = str.split
        cutter = "spaces"
        if target.segmenter == "jieba":
            import rjieba

            self._cut, cutter = rjieba.cut, "jieba"
        elif (tokeniser := bleu_tokeniser(target)).signature != "13a":
            self._cut, cutter = tokeniser.tokenise, tokeniser.signature
        self._spaced = cutter == "spaces"
        super().__init__(INNER, f"n:{n}|case:lc|punct:no|tok:{cutter}", diagnostic=True)

    def of_samples(self, samples: Sequence[str]) -> list[float]:
        """For each sample, the share of all the samples' words that its distinct words account for."""
        words = [self._words(text) for text in samples]
        frequency = Counter(chain.from_iterable(words))
        total = frequency.total()
        # Samples without a word between them agree completely.
        return [100 * sum(map(frequency.__getitem__, set(own))) / total if total else 100.0 for own in words]

    def _words(self, text: str) -> list[str]:
        if self._spaced:
            return _PUNCTUATION.sub("", text.lower()).split()
        # Punctuation goes after cutting, since it shows where words end.
        return _PUNCTUATION.sub("", " ".join(self._cut(text.lower()))).split()
