"""Near-duplicates, including sentences that one template wrote ("X is a village in Y")."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from hardset.languages import Language
from hardset.records import Span
from hardset.words import located_words

SIMILAR = 0.6
"""The Jaccard similarity of word pairs from which two sentences count as one."""

Shingles = frozenset[tuple[str, str]]


def shingles(language: Language, text: str, names: Sequence[Span]) -> Shingles:
    """Word pairs of the sentence's skeleton, in which every run of names and numbers is one blank."""
    capitals_mark_names = language.cased and not language.capitalises_nouns
    skeleton = [
        "_"
        if any(map(str.isdigit, word))
        or any(left < start + len(word) and start < right for left, right in names)
        or (capitals_mark_names and index > 0 and word[0].isupper())
        else word.lower()
        for index, (word, start) in enumerate(located_words(language, text))
    ]
    return frozenset(pairwise(["^", *(word for word, _ in groupby(skeleton)), "$"]))


class NearDuplicates:
    def __init__(self) -> None:
        self._sizes: list[int] = []
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)

    def holds(self, candidate: Shingles) -> bool:
        shared: Counter[int] = Counter()
        for shingle in candidate:
            shared.update(self._holders.get(shingle, ()))
        least = SIMILAR * len(candidate)
        return any(
            count >= SIMILAR * (len(candidate) + self._sizes[other] - count)
            for other, count in shared.items()
            if count >= least
        )

    def add(self, candidate: Shingles) -> None:
        for shingle in candidate:
            self._holders[shingle].append(len(self._sizes))
        self._sizes.append(len(candidate))
