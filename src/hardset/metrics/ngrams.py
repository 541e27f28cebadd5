"""Clipped n-gram matches, for BLEU, chrF and ROUGE-N."""

from itertools import pairwise

import numpy as np

from hardset.compute.kernels import kernel
from hardset.metrics.base import Indices
from hardset.metrics.pieces import Sequences


def ngram_totals(lengths: Indices, order: int) -> Indices:
    """How many 1-grams to `order`-grams each text has."""
    return np.maximum(lengths[:, None] - np.arange(order), 0)


def sorted_ngram_matches(
    hypotheses: Sequences, starts: Indices, references: Sequences, first: Indices, stop: Indices, order: int
) -> Indices:
    """The same counts as `ngram_matches`, by sorting: slower, but done with a few lines before numba has loaded."""
    count = len(hypotheses.starts) - 1
    texts = [hypotheses.ids[start:end] for start, end in pairwise(hypotheses.starts)]
    for low, high in zip(first, stop, strict=True):
        texts += [references.ids[start:end] for start, end in pairwise(references.starts[low : high + 1])]
    ids, lengths = np.concatenate(texts), np.array(list(map(len, texts)))
    owners = np.repeat(np.tile(np.arange(len(first)), 2), np.concatenate([np.diff(starts), stop - first]))
    text_at, places = np.repeat(np.arange(len(texts)), lengths), np.arange(len(ids))
    ends, grams, matches = np.cumsum(lengths)[text_at], owners[text_at], np.zeros((count, order), np.int64)
    for level in range(order):
        fits = places + level < ends[places]
        places = places[fits]
        grams = np.unique(grams[fits] << 32 | ids[places + level], return_inverse=True)[1]
        cells, used = np.unique(grams * len(texts) + text_at[places], return_counts=True)
        gram, text = np.divmod(cells, len(texts))
        allowed = np.zeros(len(grams), np.int64)
        np.maximum.at(allowed, gram, used * (text >= count))
        matches[:, level] = np.bincount(text, np.minimum(used, allowed[gram]), len(texts))[:count]
    return matches


@kernel
def ngram_matches(
    hypotheses: Sequences, starts: Indices, references: Sequences, first: Indices, stop: Indices, order: int
) -> Indices:
    """For each hypothesis and n, its n-grams that a reference holds, each counted at most as often as in one.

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
    one, half = np.uint64(1), np.uint64(32)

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
                        slot = slot + one & mask
                    if learning and not table[slot]:
                        table[slot], keys[nodes], allowed[nodes], used[nodes] = nodes, key, 0, 0
                        nodes += 1
                    node = table[slot]
                    used[node] += 1
                    if learning:
                        allowed[node] = max(allowed[node], used[node])
                    matched += used[node] <= allowed[node]
                    places[kept], parents[kept] = places[k] + one, node
                    kept += np.uint64((node != 0) & (places[kept] < end))
                alive = np.int64(kept)
                if not learning:
                    matches[index, level] = matched
    return matches
