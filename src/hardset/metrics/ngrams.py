"""Clipped n-gram matches, for BLEU, chrF and ROUGE-N."""

import numpy as np

from hardset.compute.kernels import kernel
from hardset.metrics.base import Indices
from hardset.metrics.pieces import Sequences


def ngram_totals(lengths: Indices, order: int) -> Indices:
    """Count how many 1-grams to `order`-grams each text has."""
    return np.maximum(lengths[:, None] - np.arange(order), 0)


@kernel
def ngram_matches(
    hypotheses: Sequences, starts: Indices, references: Sequences, first: Indices, stop: Indices, order: int
) -> Indices:
    """Count, for each hypothesis and n, its n-grams that a reference holds, each at most as often as in one.

    Source i has the hypotheses `starts[i]` to `starts[i + 1]` and the references `first[i]` to `stop[i]`.
    Their n-grams form a trie, kept in a hash table by (parent, token), so that the counts are exact.
    A text goes through it one level at a time, which lets the processor overlap the look-ups.
    """
    longest = longest_text = 1
    for source in range(len(first)):
        longest = max(longest, references.starts[stop[source]] - references.starts[first[source]])
    for hypothesis in range(len(hypotheses.starts) - 1):
        longest_text = max(longest_text, longest, hypotheses.starts[hypothesis + 1] - hypotheses.starts[hypothesis])
    table = np.zeros(32 * order * longest + 16, np.uint32)  # holds nodes; 0 is both the root and "none"
    keys = np.empty(order * longest + 1, np.uint64)
    allowed, used = np.zeros(len(keys), np.int32), np.zeros(len(keys), np.int32)
    places, parents = np.empty(longest_text + 1, np.uint64), np.empty(longest_text + 1, np.uint64)
    matches = np.zeros((len(hypotheses.starts) - 1, order), np.int64)
    step, half = np.uint64(1), np.uint64(32)

    for source in range(len(first)):
        size = 16
        while size < 16 * order * (references.starts[stop[source]] - references.starts[first[source]]):
            size *= 2
        mask, nodes = np.uint64(size - 1), 1
        table[:size] = 0
        for text in range(first[source] - stop[source], starts[source + 1] - starts[source]):
            learning = text < 0  # the references come first
            ids, bounds = references if learning else hypotheses
            index = text + (stop[source] if learning else starts[source])
            alive, end = bounds[index + 1] - bounds[index], np.uint64(bounds[index + 1])
            used[:nodes] = 0
            for k in range(alive):
                places[k], parents[k] = bounds[index] + k, 0
            for level in range(order):
                kept, matched = np.uint64(0), 0
                for k in range(alive):
                    key = parents[k] << half | np.uint64(ids[places[k]])
                    slot = (key ^ key >> np.uint64(15)) * np.uint64(0x9E3779B97F4A7C15) >> half & mask
                    while (table[slot] != 0) & (keys[table[slot]] != key):
                        slot = slot + step & mask
                    if learning and not table[slot]:
                        table[slot], keys[nodes], allowed[nodes], used[nodes] = nodes, key, 0, 0
                        nodes += 1
                    node = table[slot]
                    used[node] += 1
                    if learning:
                        allowed[node] = max(allowed[node], used[node])
                    matched += used[node] <= allowed[node]
                    places[kept], parents[kept] = places[k] + step, node
                    kept += np.uint64((node != 0) & (places[kept] < end))
                alive = np.int64(kept)
                if not learning:
                    matches[index, level] = matched
    return matches
