"""ROUGE-1, -2 and -L (Lin, 2004): F1 against the best reference, without stemming."""

import re

import numpy as np
import regex

from hardset.compute.kernels import kernel
from hardset.metrics.base import Batch, Indices, Rows, SegmentMetric, ratio
from hardset.metrics.ngrams import ngram_matches
from hardset.metrics.pieces import Boundary, Sequences
from hardset.metrics.tokens import TokenEncoder
from hardset.text.languages import Language

_ENGLISH = re.compile(r"[a-z0-9]+")
"""As the rouge-score package has it, which would delete most other scripts."""
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ANY_SCRIPT = regex.compile(rf"(?V1)[[{_UNSPACED}]--\p{{P}}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")


class Rouge(SegmentMetric):
    """ROUGE counts common n-grams, or as `rouge-l` the longest common subsequence."""

    score_range = (0, 100)

    def __init__(self, name: str, target: Language) -> None:
        pattern = _ENGLISH if target.base == "en" else _ANY_SCRIPT
        self._encode = TokenEncoder(
            lambda text: pattern.findall(text.lower()), Boundary.WORDS if target.spaced else Boundary.IDEOGRAPHS
        )
        self._order = None if name == "rouge-l" else int(name[-1])
        self.name = name
        self.signature = f"case:lc|tok:{'ascii' if target.base == 'en' else 'unicode'}|stem:no|f:1"

    def segment_scores(self, batch: Batch) -> Rows:
        hypotheses, references = self._encode(batch.hypotheses, batch.flat_references)
        shorter_by = (self._order or 1) - 1
        best = np.zeros(len(batch.hypotheses))
        for slot in batch.reference_slots():
            if self._order:
                common = ngram_matches(hypotheses, batch.starts, references, slot, slot + 1, self._order)[:, -1]
            else:
                common = _longest_common(hypotheses, references, slot[batch.owners])
            sizes = np.maximum(
                [hypotheses.lengths - shorter_by, references.lengths[slot][batch.owners] - shorter_by], 0
            )
            best = np.maximum(best, 100 * ratio(2 * common, sizes.sum(axis=0)))
        return best


@kernel
def _longest_common(hypotheses: Sequences, references: Sequences, partners: Indices) -> Indices:
    """The length of each hypothesis's longest common subsequence with its partner."""
    lengths = np.zeros(len(partners), np.int64)
    for i, partner in enumerate(partners):
        reference = references.ids[references.starts[partner] : references.starts[partner + 1]]
        row = np.zeros(len(reference) + 1, np.int64)
        for word in hypotheses.ids[hypotheses.starts[i] : hypotheses.starts[i + 1]]:
            diagonal = 0
            for j in range(len(reference)):
                above = row[j + 1]
                row[j + 1] = diagonal + 1 if word == reference[j] else max(above, row[j])
                diagonal = above
        lengths[i] = row[-1]
    return lengths
