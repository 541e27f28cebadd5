"""Grammar difficulty: how unusual a sentence's tree is."""

import heapq
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import orjson

from hardset.records import Attachment, Measurement, Parse
from hardset.storage.reading import open_bytes
from hardset.text.languages import Language

RAREST = 3
"""So many attachments make a sentence's score. One alone is too often a slip of the parser."""
_UNSEEN, _KINDS = 0.5, 100


class GrammarDimension(ABC):
    """What was counted fewer than `min_count` times is taken for a parser's error, and is no evidence."""

    min_count: int

    @abstractmethod
    def rate(self, texts: Sequence[str]) -> list[Measurement | None]: ...

    def is_evident(self, rated: Measurement | None) -> bool:
        return rated is not None and rated.details["count"] >= self.min_count

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        return [rated if self.is_evident(rated) else None for rated in self.rate(texts)]


@dataclass
class AttachmentCounts:
    counts: Counter[tuple[str, str]]
    """By head and dependent."""
    parser: str = ""

    @classmethod
    def of(cls, parses: Iterable[Parse]) -> Self:
        return cls(Counter((head, dependent) for parsed in parses for head, dependent, _, _ in parsed.attachments))

    @classmethod
    def shipped(cls, language: Language) -> Self | None:
        if not (path := shipped_attachments(language)).is_file():
            return None
        with open_bytes(path) as stream:
            stored = orjson.loads(stream.read())
        return cls(Counter({(head, dependent): count for head, dependent, count in stored["counts"]}), stored["parser"])


def shipped_attachments(language: Language) -> Path:
    return Path(__file__).with_name("tables") / f"attachments-{language.base}.json.xz"


class AttachmentDimension(GrammarDimension):
    """The mean surprisal of the least expected attachments: of a word's class, role and side, given its head's.

    A third of all whole patterns are seen once, so their counts cannot rank the rare ones. Attachments recur.
    """

    def __init__(
        self, parse: Callable[[Sequence[str]], list[Parse]], counts: AttachmentCounts, min_count: int = 2
    ) -> None:
        self._parse, self._counts, self.min_count = parse, counts.counts, min_count
        self._heads: Counter[str] = Counter()
        for (head, _), count in counts.counts.items():
            self._heads[head] += count

    def rate(self, texts: Sequence[str]) -> list[Measurement | None]:
        return list(map(self._measure, texts, self._parse(texts)))

    def _share(self, attachment: Attachment) -> float:
        head, dependent, _, _ = attachment
        return (self._counts[head, dependent] + _UNSEEN) / (self._heads[head] + _UNSEEN * _KINDS)

    def _measure(self, text: str, parsed: Parse) -> Measurement | None:
        if not (rarest := heapq.nsmallest(RAREST, parsed.attachments, key=self._share)):
            return Measurement(0, "one word", details={"count": 0}) if text else None
        score = -sum(math.log2(self._share(attachment)) for attachment in rarest) / RAREST
        # The evidence is the rarest one that is known to occur.
        shown = next((one for one in rarest if self._counts[one[0], one[1]] >= self.min_count), rarest[0])
        head, dependent, start, end = shown
        summary = f"{text[start:end]}: {dependent} its head, {head}; once in {1 / self._share(shown):,.0f} times"
        details = {"pattern": parsed.pattern, "attachment": [head, dependent], "count": self._counts[head, dependent]}
        return Measurement(round(score, 4), summary, ((start, end),), parsed.pattern, details)


class PatternDimension(GrammarDimension):
    """The paper's score: the rarity of the whole pattern."""

    def __init__(
        self, parse: Callable[[Sequence[str]], list[Parse]], sample: Iterable[Parse], min_count: int = 2
    ) -> None:
        self._parse, self.min_count = parse, min_count
        self.counts = Counter(parsed.pattern for parsed in sample if parsed.pattern)
        self._total = self.counts.total()

    def rate(self, texts: Sequence[str]) -> list[Measurement | None]:
        return [self._measure(parsed.pattern) for parsed in self._parse(texts)]

    def _measure(self, pattern: str) -> Measurement | None:
        count = self.counts[pattern]
        if count < self.min_count:
            return None
        summary = f"{pattern}: {count} of {self._total:,} parsed sentences"
        details = {"pattern": pattern, "count": count}
        return Measurement(round(math.log2(self._total / count), 4), summary, (), pattern, details)
