"""Distils `encoder` into `light`.

A student that describes each word by its input embedding, and by how familiar it and its pair are, learns from the
encoder's ratings and then from people's. It can rate any word, so its ratings of a whole vocabulary fill the tables.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import wordfreq
from scipy import sparse

from builders.estimators.damage import indifference
from builders.estimators.data import Corpus, RatingSet
from builders.estimators.describing import described
from builders.estimators.teacher import piece_vectors, word_pieces
from hardset.difficulty.estimators import Estimator
from hardset.difficulty.fitting import Examples, ridge
from hardset.difficulty.light import PRIOR_WORDS, WORD_BUCKETS, LightFeatures, word_buckets
from hardset.difficulty.word_batch import BATCH_SENTENCES, WordBatch
from hardset.stats.arrays import Floats
from hardset.text.identification import wordfreq_code

TAUGHT_PENALTY, HUMAN_PENALTY, TABLE_PENALTY = 200, 1500, 0.5
FAMILIARITY_SCALE = 5
"""There are few of these features, and a large scale frees them from the penalty."""
DAMAGED, DAMAGE_WEIGHT = 10_000, 10_000
STEP = 2**-5
"""Weights are rounded to this, so that the files compress well."""
_WHOLE_HASH = 2**39
"""Pairs are counted before they share buckets, or else rare ones would add up to a familiar one."""


class Tables(NamedTuple):
    """How large a language's tables are."""

    words: int
    """So many of the corpus's commonest words get weights, and as many from wordfreq's list."""
    pair_buckets: int
    least_count: int
    """A rarer pair counts as unseen, which keeps more than half of the buckets empty."""


LARGE, SMALL = Tables(200_000, 2**21, 4), Tables(40_000, 2**20, 2)
LARGE_FROM = 1_000_000
"""In sentences."""


class Student:
    """Describes the texts of one language."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.language = corpus, corpus.language
        self.size = LARGE if len(corpus.counted) >= LARGE_FROM else SMALL
        self.light = LightFeatures(self.language, self.size.pair_buckets)
        self.word_counts: Counter[str] = Counter()
        self.lowered_counts: Counter[str] = Counter()
        hashed = []
        for start in range(0, len(corpus.counted), BATCH_SENTENCES):
            batch = WordBatch(self.language, corpus.counted[start : start + BATCH_SENTENCES])
            self.word_counts.update(dict(zip(batch.vocabulary, np.bincount(batch.words).tolist(), strict=True)))
            hashed.append(LightFeatures(self.language, _WHOLE_HASH).buckets(batch)[1])
        for word, count in self.word_counts.items():
            self.lowered_counts[word.lower()] += count
        pairs, counts = np.unique(np.concatenate(hashed), return_counts=True)
        self.pair_counts = np.zeros(self.size.pair_buckets, np.intp)
        np.maximum.at(self.pair_counts, pairs % self.size.pair_buckets, counts * (counts >= self.size.least_count))

    def features(self, texts: Sequence[str]) -> Floats:
        """Return the mean over each text's words of their embeddings, their familiarity and that of their pairs."""
        batch = WordBatch(self.language, texts)
        shares = (1 / (batch.sizes[batch.owners] + PRIOR_WORDS)).astype(np.float32)
        tokens = sparse.csr_array((shares, (batch.owners, np.arange(len(shares)))), (len(texts), len(shares)))
        words = sparse.csr_array((shares, (batch.owners, batch.words)), (len(texts), len(batch.vocabulary)))
        pieces, familiarity = self._described(batch.vocabulary)
        parts = [
            *(words @ own @ piece_vectors() for own in pieces),
            words @ familiarity,
            tokens @ _familiarity(self.pair_counts[self.light.buckets(batch)[1]]),
        ]
        return np.hstack(parts, dtype=np.float32)

    def tables(self, weights: Floats) -> Floats:
        """Return the weights with which `light` rates texts as the student does with these."""
        words, of_pairs = self._vocabulary(), _familiarity(self.pair_counts)
        pieces, familiarity = self._described(words)
        width = piece_vectors().shape[1]
        *embedded, familiar, paired = np.split(weights.astype(np.float32), [width, 2 * width, -of_pairs.shape[1]])
        ratings = familiarity @ familiar
        for own, part in zip(pieces, embedded, strict=True):
            ratings += own @ (piece_vectors() @ part)
        buckets = word_buckets(self.language, words)
        cells = np.ones(buckets.size, np.float32), buckets.ravel(), np.arange(0, buckets.size + 1, buckets.shape[1])
        importance = np.sqrt([1 + self.word_counts[word] for word in words])
        rows = Examples(sparse.csr_array(cells, (len(words), WORD_BUCKETS)), ratings, None, importance)
        return np.concatenate([ridge([rows], TABLE_PENALTY), of_pairs @ paired])

    def _described(self, words: Sequence[str]) -> tuple[list[sparse.csr_array], Floats]:
        """A rare name is less trouble than a rare word, so each feature comes again for words with a capital."""
        has_capital = np.array([word != word.lower() for word in words], np.float32)
        pieces = word_pieces(words)
        familiarity = _familiarity(np.array([self.lowered_counts[word.lower()] for word in words]))
        familiarity = np.column_stack([familiarity, np.full(len(words), FAMILIARITY_SCALE)])
        return (
            [pieces, sparse.diags_array(has_capital) @ pieces],
            np.hstack([familiarity, familiarity * has_capital[:, None]]),
        )

    def _vocabulary(self) -> list[str]:
        counted = sorted(self.word_counts, key=lambda word: (-self.word_counts[word], word))[: self.size.words]
        code = wordfreq_code(self.language)
        listed = wordfreq.top_n_list(code, self.size.words) if code in wordfreq.available_languages() else []
        return list(dict.fromkeys([*counted, *filter(str.isalpha, listed)]))


def _familiarity(counts: Any) -> Floats:
    """Ramps over the logarithm of a count, whose sum can bend as the ratings demand."""
    doublings = np.log2(np.maximum(counts, 1)).astype(np.float32).round()
    return FAMILIARITY_SCALE * np.column_stack([np.minimum(doublings, most) / most for most in (1, 3, 6, 12)])


def fit_lights(
    students: Mapping[str, Student], teachers: Mapping[str, Estimator], sets: Sequence[RatingSet]
) -> dict[str, Estimator]:
    """Fit a `light` for each student's language. They begin from shared weights, so that little text is enough."""
    taught: dict[str, list[Examples]] = {}
    human: dict[str, list[Examples]] = {}
    for code, student in students.items():
        corpus, teacher = student.corpus, teachers[code].weights
        rated = [(own, student.features(own.texts)) for own in sets if own.language.code == code]
        read = [(corpus, student.features(corpus.texts)), *rated]
        taught[code] = [Examples(features, own.states @ teacher, own.lengths) for own, features in read]
        human[code] = [own.examples(features) for own, features in rated]
    shared = ridge([part for parts in taught.values() for part in parts], TAUGHT_PENALTY)
    lights = {}
    for code, student in students.items():
        corpus = student.corpus
        sample = corpus.counted[:DAMAGED]
        undamaged = indifference(sample, corpus.language, student.features, DAMAGE_WEIGHT)
        weights = ridge([*taught[code], undamaged], TAUGHT_PENALTY, shared)
        weights = ridge([*human[code], undamaged], HUMAN_PENALTY, weights)
        tables = (student.tables(weights) / STEP).round() * STEP + 0.0  # a negative zero would not compress
        typical = student.light.ratings(WordBatch(corpus.language, corpus.texts), tables), corpus.lengths
        lights[code] = described({"kind": "light", "languages": [code]}, tables, sets, [code], [typical])
    return lights
