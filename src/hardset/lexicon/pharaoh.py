"""A user's own alignments. Pharaoh links count tokens between spaces, so those are the words here."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from hardset.errors import HardsetError
from hardset.lexicon.counting import Counted, Ints, TextPair, fingerprints_of, numbered
from hardset.lexicon.parallel import Parallel
from hardset.storage.reading import iter_lines
from hardset.text.chinese import lookup_form
from hardset.text.languages import Pair

BATCH_PAIRS = 10_000
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def linked_batches(bitext: Parallel, path: Path, pair: Pair) -> Iterator[tuple[Counted, Ints, Ints]]:
    """Yield each batch, with its links as places among its distinct source and target words."""
    lines = enumerate(zip_longest(bitext.rows(), iter_lines(path, bitext.encoding)), 1)
    while batch := list(islice(lines, BATCH_PAIRS)):
        rows, sources, targets = [], [], []
        linked: list[TextPair] = []
        for number, (row, line) in batch:
            if (row is None and line.strip()) or (line is None and any(row)):
                raise HardsetError(f"{path}, line {number}: it and {bitext} differ in length. Give one line a pair.")
            if not row or not all(row):
                continue
            left, right = (lookup_form(*side).lower().split() for side in zip(pair, row, strict=True))
            rows.append(row)
            sources.append(list(filter(_is_word, left)))
            targets.append(list(filter(_is_word, right)))
            linked += _linked_words(line, left, right, bitext.swapped, f"{path}, line {number}")
        counted = Counted(numbered(sources), numbered(targets), fingerprints_of(pair.source, rows))
        yield counted, _places(counted.source.words, linked, 0), _places(counted.target.words, linked, 1)


def _places(words: list[str], linked: list[TextPair], side: int) -> Ints:
    places = {word: place for place, word in enumerate(words)}
    return np.fromiter((places[link[side]] for link in linked), np.int32)


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _linked_words(line: str, left: list[str], right: list[str], swapped: bool, place: str) -> Iterator[TextPair]:
    for written in line.split():
        link = _LINK.fullmatch(written)
        if not link:
            raise HardsetError(f"{place}: '{written[:40]}' is not a link. Write Pharaoh links such as 0-0 1-2.")
        i, j = (int(link[2]), int(link[1])) if swapped else (int(link[1]), int(link[2]))
        if i >= len(left) or j >= len(right):
            raise HardsetError(
                f"{place}: the link {written} points past the sentence. Give the tokenised text that was aligned."
            )
        if _is_word(left[i]) and _is_word(right[j]):
            yield left[i], right[j]
