"""What articles are about.

An article's keywords are the words that it uses far more often than the language does. Two articles on baseball may
share none, so latent semantic analysis places them by which keywords go together in the corpus.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hardset.difficulty.frequencies import general_frequencies
from hardset.difficulty.word_batch import WordBatch
from hardset.records import Sentence
from hardset.stats.arrays import Floats
from hardset.storage.hashes import fingerprint

KEYWORDS = 10
SHARED_KEYWORDS = 2
"""Articles with so many in common are on one topic, wherever they are placed."""
AXES = 24
"""Any topic that is large enough to take over a category gets an axis among so many."""
SAME_TOPIC = 0.6
"""The cosine from which two articles are on one topic. About one random pair in 25 reaches it."""
TOPICAL_ZIPF = (2.5, 5.75)
"""Rarer words are mostly names, and commoner ones belong to no topic."""
STUB_WORDS = 150
"""In a longer article, a word that is used only once is no keyword."""
LEAST_SHARE = 1e-5
"""No word is expected less often than this, so that `baseball` is not outranked by every odd word."""


def article_numbers(sentences: Sequence[Sentence]) -> NDArray[np.uint64]:
    """Number each sentence's article by a hash of its name. A sentence of no known article gets 0."""
    names = [sentence.title or sentence.page_id for sentence in sentences]
    numbers = {name: fingerprint(name) if name else 0 for name in set(names)}
    return np.array([numbers[name] for name in names], np.uint64)


def keywords(batch: WordBatch, articles: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Return, for each text, the hashes of its article's keywords by log-likelihood, and 0 where it has fewer."""
    numbers, owners = np.unique(articles, return_inverse=True)
    shares, token_owners = _general_shares(batch), owners[batch.owners]
    counted = (shares[batch.words] > 0) & (numbers[token_owners] > 0)
    pairs, counts = np.unique(token_owners[counted] * len(shares) + batch.words[counted], return_counts=True)
    sizes = np.bincount(token_owners, minlength=len(numbers))
    telling = (counts > 1) | (sizes[pairs // max(1, len(shares))] <= STUB_WORDS)
    (article, word), counts = np.divmod(pairs[telling], max(1, len(shares))), counts[telling]
    expected = sizes[article] * shares[word]
    order = np.lexsort([-counts * np.log(counts / expected), article])
    ranks = np.arange(len(order)) - np.searchsorted(article, article)
    best, found = order[ranks < KEYWORDS], np.zeros((len(numbers), KEYWORDS), np.uint32)
    found[article[best], ranks[ranks < KEYWORDS]] = [crc32(batch.lowered[at].encode()) for at in word[best].tolist()]
    return found[owners]


class Topic(NamedTuple):
    """What one article is about."""

    keywords: list[int]
    vector: NDArray[np.float32]


class Topics:
    """Places the articles of a pool in a space of topics."""

    def __init__(self, figures: NDArray[Any]) -> None:
        from scipy import sparse
        from scipy.sparse.linalg import svds

        _, firsts, self._articles = np.unique(figures["article"], return_index=True, return_inverse=True)
        self._keywords = figures["keywords"][firsts]
        rows, ranks = np.nonzero(self._keywords)
        _, columns, holders = np.unique(self._keywords[rows, ranks], return_inverse=True, return_counts=True)
        weights = np.where(holders > 1, np.log(len(firsts) / holders), 0)[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows] + 1e-9
        self._vectors = np.zeros((len(firsts), 0))
        if (axes := min(AXES, len(np.unique(rows[weights > 0])) - 1, len(holders) - 1)) > 0:
            table = sparse.csr_array((weights, (rows, columns)), (len(firsts), len(holders)))
            start = np.random.default_rng(0).random(min(table.shape))
            vectors = table @ svds(table, axes, v0=start)[2].T
            self._vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)

    def of(self, place: int) -> Topic:
        """Return the topic of the sentence at this place in the pool."""
        article = self._articles[place]
        return Topic(list(filter(None, self._keywords[article].tolist())), self._vectors[article].astype(np.float32))

    def are_shared(self, place: int, other: int) -> bool:
        """Say whether the sentences at two places in the pool are on one topic."""
        topics = TopicList()
        topics.append(self.of(other))
        return bool(topics.sharing(self.of(place)))


class TopicList:
    """A growing list of topics, which is indexed so that thousands are compared with one at once."""

    def __init__(self) -> None:
        self._vectors, self._count = bytearray(), 0
        self._holders: dict[int, array[int]] = defaultdict(lambda: array("i"))

    def append(self, topic: Topic) -> None:
        for keyword in topic.keywords:
            self._holders[keyword].append(self._count)
        self._vectors += topic.vector.tobytes()
        self._count += 1

    def sharing(self, topic: Topic) -> NDArray[np.bool_]:
        """Say of each topic in the list whether it is the same as this one."""
        holders = np.frombuffer(b"".join(self._holders.get(keyword, b"") for keyword in topic.keywords), np.intc)
        vectors = np.frombuffer(self._vectors, np.float32).reshape(self._count, len(topic.vector))
        cosines = np.einsum("ij,j", vectors, topic.vector)  # `@` would wake BLAS's threads for each candidate
        return (np.bincount(holders, minlength=self._count) >= SHARED_KEYWORDS) | (cosines > SAME_TOPIC)


def _general_shares(batch: WordBatch) -> Floats:
    """How often the language uses each word of the batch, or 0 for a word that tells no topic."""
    if not batch.language.in_table:
        return np.zeros(len(batch.lowered))
    language, frequencies = batch.language, general_frequencies(batch.language, TOPICAL_ZIPF)
    shares = np.fromiter(map(frequencies.values.get, batch.lowered, repeat(0)), float, len(batch.lowered))
    topical = (frequencies.low <= shares) & (shares <= frequencies.high)
    is_word = str.islower if language.cased and not language.capitalises_nouns else lambda word: word[0].isalpha()
    topical &= np.fromiter((len(word) > 1 and is_word(word) for word in batch.vocabulary), bool, len(shares))
    return np.where(topical, np.maximum(shares, LEAST_SHARE), 0)
