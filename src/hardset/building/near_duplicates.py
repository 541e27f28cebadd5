"""Near-duplicates, including sentences that one template wrote ("X is a village in Y")."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

from hardset.records import Span
from hardset.text.languages import Language
from hardset.text.words import located_words

SIMILAR = 0.6
"""The Jaccard similarity of word pairs from which two sentences count as one."""
ECHO_PAIRS = 4
"""Any two sentences may share fewer word pairs by chance."""
COMMONPLACE = 3
"""A word pair that more sentences than this have, such as "of the", is no sign of a template."""

Shingles = frozenset[int]
"""The hashes of word pairs."""


def shingles(language: Language, text: str, names: Sequence[Span]) -> Shingles:
    """Return the word pairs of a sentence's skeleton, in which every run of names and numbers is one blank."""
    capitals_mark_names = language.cased and not language.capitalises_nouns
    skeleton = [
        "_"
        if any(map(str.isdigit, word))
        or any(left < start + len(word) and start < right for left, right in names)
        or (capitals_mark_names and index > 0 and word[0].isupper())
        else word.lower()
        for index, (word, start) in enumerate(located_words(language, text))
    ]
    return frozenset(map(hash, pairwise(["^", *(word for word, _ in groupby(skeleton)), "$"])))


class NearDuplicates:
    """Tells whether a sentence is much like one that was added before."""

    def __init__(self) -> None:
        self._added: list[tuple[int, ...]] = []
        self._holders: dict[int, list[int]] = defaultdict(list)

    def holds(self, candidate: Shingles) -> bool:
        """A sentence that has most of the candidate's pairs has one of its rarest, so no other is compared."""
        by_rarity = sorted(candidate, key=lambda pair: len(self._holders.get(pair, ())))
        for number in set(self._holding(by_rarity[: math.ceil((1 - SIMILAR) * len(candidate)) + 1])):
            shared = len(candidate.intersection(self._added[number]))
            if shared >= SIMILAR * (len(candidate) + len(self._added[number]) - shared):
                return True
        return False

    def echoes(self, candidate: Shingles) -> dict[int, float]:
        """Number the sentences whose wording returns in part, and give the share of the shorter one that does."""
        telling = (pair for pair in candidate if len(self._holders.get(pair, ())) <= COMMONPLACE)
        return {
            number: shared / min(len(candidate), len(self._added[number]))
            for number, shared in Counter(self._holding(telling)).items()
            if shared >= ECHO_PAIRS
        }

    def add(self, candidate: Shingles) -> None:
        number = len(self._added)
        for pair in candidate:
            self._holders[pair].append(number)
        self._added.append(tuple(candidate))

    def _holding(self, pairs: Iterable[int]) -> Iterator[int]:
        return chain.from_iterable(self._holders.get(pair, ()) for pair in pairs)
