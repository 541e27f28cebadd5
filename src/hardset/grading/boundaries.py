"""Settle where each rendering starts and ends, from the weighed words of all the outputs of one item.

Outputs are compared only to agree on boundaries. How many share a rendering says nothing of whether it is right.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hardset.grading.alignment import WeighedWord
from hardset.records import Span
from hardset.text.folding import folded
from hardset.text.languages import Language

CERTAIN = -1.0
"""A run of words that weighs less than this locates nothing by itself."""
PLAUSIBLE = -4.0
"""A run needs only this weight if its words are the certain rendering of another output."""
MAY_DROP, MAY_ADD, REACH = 0.5, 3.0, 3
"""To agree with others, a rendering may lose the first weight, or take in the second with up to `REACH` words."""
NEEDED_PARTICLE = 1.0
"""A particle at the edge stays if it weighs this much, as a negation does that carries part of the focus."""
STRAY = 2.0
"""Another word of this weight outside the run shows that the rendering is in pieces, which no span can hold."""


class _Run(NamedTuple):
    weight: float
    span: Span


def settle_spans(weighed: Mapping[str, Sequence[WeighedWord]], target: Language) -> dict[str, Span]:
    """Return the span of the rendering in each output in which it can be located."""
    holders: dict[str, dict[str, _Run]] = defaultdict(dict)
    certain = set()
    for output, words in weighed.items():
        for rank, run in enumerate(_possible_runs(output, words)):
            form = folded(target, output[slice(*run.span)])
            holders[form].setdefault(output, run)
            if rank == 0 and run.weight >= CERTAIN:
                certain.add(form)
    spans: dict[str, Span] = {}

    def support(form: str) -> tuple[int, float, str]:
        weights = [run.weight for output, run in holders[form].items() if output not in spans]
        return len(weights), sum(weights), form

    while certain:
        certain.remove(form := max(certain, key=support))
        spans = {output: run.span for output, run in holders[form].items()} | spans
    return spans


def _possible_runs(output: str, words: Sequence[WeighedWord]) -> list[_Run]:
    """Return the runs of words that differ little from the heaviest, the likeliest first."""
    edges = [not word.is_particle or word.weight >= NEEDED_PARTICLE for word in words]
    if not any(edges):
        return []
    weights = [word.weight for word in words]
    first, last = _with_compounds(output, words, *_heaviest_run(weights, edges))
    span = words[first].start, words[last].end
    text = output[slice(*span)].lower()
    if any(word.weight >= STRAY and output[word.start : word.end].lower() not in text for word in words):
        return []
    # The rest of a compound may weigh little, which makes its location no less certain.
    runs = [_Run(max(sum(weights[first : last + 1]), *weights[first : last + 1]), span)]
    for left in range(max(0, first - REACH), min(last, first + REACH) + 1):
        added_before = sum(weights[left:first])
        for right in range(max(left, first, last - REACH), min(len(words), last + REACH + 1)):
            if added_before + sum(weights[last + 1 : right + 1]) < -MAY_ADD:
                continue
            dropped = sum(max(0, weight) for weight in (*weights[first:left], *weights[right + 1 : last + 1]))
            if dropped <= MAY_DROP and _with_compounds(output, words, left, right) == (left, right):
                runs.append(_Run(sum(weights[left : right + 1]), (words[left].start, words[right].end)))
    return [run for run in runs if run.weight >= PLAUSIBLE]


def _heaviest_run(weights: Sequence[float], edges: Sequence[bool]) -> tuple[int, int]:
    """Return the first and last place of the run with the greatest sum, among those that start and end at `edges`."""
    runs, total, start = [], float("-inf"), 0
    for at, (weight, is_edge) in enumerate(zip(weights, edges, strict=True)):
        if is_edge and total <= 0:
            total, start = 0, at
        total += weight
        if is_edge:
            runs.append((total, start, at))
    return max(runs)[1:]


def _with_compounds(output: str, words: Sequence[WeighedWord], first: int, last: int) -> tuple[int, int]:
    """Extend a run over the words that a hyphen joins to it, as in `co-star`."""

    def joined(left: int) -> bool:
        return 0 <= left < len(words) - 2 and output[words[left].end : words[left + 2].start] == "-"

    while joined(first - 2):
        first -= 2
    while joined(last):
        last += 2
    return first, last
