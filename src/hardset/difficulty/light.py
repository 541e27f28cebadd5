"""What the `light` estimator reads: hashed words, their shapes and parts, and pairs of neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np

from hardset.difficulty.word_batch import WordBatch
from hardset.stats.arrays import Floats, Indices
from hardset.text.languages import Language

WORD_BUCKETS = 2**19
"""The first weights are those of the words' features. All others are those of pairs."""
PRIOR_WORDS = 2
"""The mean over words is taken as if this many of no weight were added."""
_MIX = 0x9E3779B1


@dataclass(frozen=True)
class LightFeatures:
    """Turns texts into the mean of their words' hashed features."""

    language: Language
    pair_buckets: int

    def features(self, texts: Sequence[str]) -> Any:
        """Return a sparse matrix, for fitting. `ratings` gives its product with the weights without building it."""
        from scipy import sparse

        batch = WordBatch(self.language, texts)
        own, pairs = self.buckets(batch)
        columns = np.column_stack([own[batch.words], WORD_BUCKETS + pairs])
        rows = np.repeat(batch.owners, columns.shape[1])
        shares = 1 / (batch.sizes[rows] + PRIOR_WORDS)
        shape = len(texts), WORD_BUCKETS + self.pair_buckets
        return sparse.csr_array((shares, (rows, columns.ravel())), shape, dtype=np.float32)

    def ratings(self, batch: WordBatch, weights: Floats) -> Floats:
        """Return each text's mean weight a word."""
        own, pairs = self.buckets(batch)
        of_tokens = weights[own].sum(axis=1, dtype=float)[batch.words] + weights[WORD_BUCKETS:][pairs]
        return batch.sums(of_tokens) / (batch.sizes + PRIOR_WORDS)

    def buckets(self, batch: WordBatch) -> tuple[Indices, Indices]:
        """Hash each word of the vocabulary, and each token with the one before it."""
        own = word_buckets(batch.language, batch.vocabulary)
        words = own[batch.words, 0]
        before = np.roll(words, 1)
        before[batch.firsts[batch.sizes > 0]] = WORD_BUCKETS
        return own, _mixed(words, before + own.shape[1]) % self.pair_buckets


def word_buckets(language: Language, written: Sequence[str]) -> Indices:
    """Hash each word to a row: itself in lower case and as written, its start, two endings, and its shape."""
    start, ending, long_ending = (4, 2, 4) if language.spaced else (1, 1, 2)
    lowered = list(map(str.lower, written))
    parts = [
        lowered,
        written,
        [word[:start] for word in lowered],
        [word[-ending:] for word in lowered],
        [word[-long_ending:] for word in lowered],
    ]
    hashes = [np.fromiter(map(crc32, map(str.encode, part)), np.intp, len(part)) for part in parts]
    shapes = np.minimum(np.fromiter(map(len, written), np.intp, len(written)), 15)
    for test in (str.islower, str.istitle, str.isalpha, str.isdigit, str.isascii):
        shapes = 2 * shapes + np.fromiter(map(test, written), bool, len(written))
    return _mixed(np.column_stack([*hashes, shapes]), np.arange(len(parts) + 1)) % WORD_BUCKETS


def _mixed(first: Indices, second: Indices) -> Indices:
    return (((first + second * _MIX) & 0x7FFFFFFF) * _MIX) >> 24
