"""Clipped n-gram matches, for BLEU, chrF and ROUGE-N."""

import numpy as np
from numpy.typing import NDArray

from hardset.kernels import kernel
from hardset.metrics.base import Indices
from hardset.metrics.tokens import Sequences


def ngram_totals(lengths: Indices, order: int) -> Indices:
    """How many 1-grams to `order`-grams each text has."""
    return np.maximum(lengths[:, None] - np.arange(order), 0)


@kernel
def _slot(keys: NDArray[np.int64], mask: np.uint64, key: int) -> np.uint64:
    """Where `key` is in an open-addressing table, or would go."""
    slot = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(34) & mask
    while keys[slot] != key and keys[slot] != -1:
        slot = slot + np.uint64(1) & mask
    return slot


@kernel
def ngram_matches(
    hypotheses: Sequences, starts: Indices, references: Sequences, first: Indices, stop: Indices, order: int
) -> Indices:
    """For each hypothesis and n, its n-grams that a reference holds, each counted at most as often as in one.

    Source i has the hypotheses `starts[i]` to `starts[i + 1]` and the references `first[i]` to `stop[i]`.
    Their n-grams form a trie, kept in a hash table by (parent, token), so that the counts are exact.
    """
    longest = 1
    for source in range(len(first)):
        longest = max(longest, references.starts[stop[source]] - references.starts[first[source]])
    keys = np.empty(8 * order * longest + 8, np.int64)
    nodes = np.empty(len(keys), np.int32)
    allowed, used = np.empty(order * longest + 1, np.int32), np.empty(order * longest + 1, np.int32)
    matches = np.zeros((len(hypotheses.starts) - 1, order), np.int64)

    for source in range(len(first)):
        size = 4
        while size < 4 * order * (references.starts[stop[source]] - references.starts[first[source]]):
            size *= 2
        mask, count = np.uint64(size - 1), 1
        keys[:size] = -1
        for reference in range(first[source], stop[source]):
            used[:count] = 0
            end = references.starts[reference + 1]
            for start in range(references.starts[reference], end):
                node = 0
                for at in range(start, min(start + order, end)):
                    key = node << 32 | references.ids[at]
                    slot = _slot(keys, mask, key)
                    if keys[slot] != key:
                        keys[slot], nodes[slot], allowed[count], used[count] = key, count, 0, 0
                        count += 1
                    node = nodes[slot]
                    used[node] += 1
                    allowed[node] = max(allowed[node], used[node])

        for hypothesis in range(starts[source], starts[source + 1]):
            used[:count] = 0
            end = hypotheses.starts[hypothesis + 1]
            for start in range(hypotheses.starts[hypothesis], end):
                node = 0
                for at in range(start, min(start + order, end)):
                    key = node << 32 | hypotheses.ids[at]
                    slot = _slot(keys, mask, key)
                    if keys[slot] != key:
                        break
                    node = nodes[slot]
                    used[node] += 1
                    matches[hypothesis, at - start] += used[node] <= allowed[node]
    return matches
