"""Grammar difficulty: how unusual a sentence's tree is."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import orjson

from hardset.difficulty.dimension import Dimension, Parses, UnavailableError, WholeNumber
from hardset.records import Attachment, Measurement, Parse
from hardset.storage.reading import open_bytes
from hardset.text.languages import Language

RAREST = 3
"""So many attachments make a sentence's score. One alone is too often a slip of the parser."""
_UNSEEN, _KINDS = 0.5, 100


class GrammarDimension(Dimension):
    """`pattern` is the paper's score: the rarity of the whole pattern. `attachments` is the mean surprisal of the
    least expected attachments: of a word's class, role and side, given its head's.

    A third of all whole patterns are seen once, so their counts cannot rank the rare ones. Attachments recur.
    """

    name, description, cap_key, turn, needs_parser = "grammar", "has a rare parse pattern", "pattern", 2, True
    foci = "rare constructions"

    class Settings(Dimension.Settings):
        score: Literal["auto", "attachments", "pattern"]
        parser: Literal["spacy", "benepar"]
        budget: WholeNumber | Literal["all"]
        min_count: WholeNumber
        """What was counted fewer times is taken for a parser's error, and is no evidence."""

        @property
        def by_pattern(self) -> bool:
            return self.score == "pattern" or (self.score == "auto" and self.parser == "benepar")

    def use_parser(self, parse: Parses, model: str, sample: Iterable[Parse] | None) -> dict[str, Any]:
        self.parse = parse
        shipped = None if self.settings.by_pattern else _shipped_counts(self.language, model)
        if not shipped and sample is None:
            raise UnavailableError(f"hardset ships no counts for {model} and this recipe.")
        if self.settings.by_pattern:
            self._patterns = Counter(parsed.pattern for parsed in sample or () if parsed.pattern and not parsed.flaw)
            self._parsed = self._patterns.total()
        else:
            self._attachments, self._heads = shipped or count_attachments(sample or ()), Counter[str]()
            for (head, _), count in self._attachments.items():
                self._heads[head] += count
        return {"grammar_counts": "shipped" if shipped else "sample"}

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        if self.settings.by_pattern:
            return [self._by_pattern(parsed.pattern) for parsed in self.parse(texts)]
        return list(map(self._by_attachments, texts, self.parse(texts)))

    def is_evident(self, measurement: Measurement) -> bool:
        return bool(measurement.details["count"] >= self.settings.min_count)

    def _by_pattern(self, pattern: str) -> Measurement | None:
        if (count := self._patterns[pattern]) < self.settings.min_count:
            return None
        summary = f"{pattern}: {count} of {self._parsed:,} parsed sentences"
        details = {"pattern": pattern, "count": count}
        return Measurement(round(math.log2(self._parsed / count), 4), summary, (), pattern, details)

    def _by_attachments(self, text: str, parsed: Parse) -> Measurement | None:
        if not (rarest := heapq.nsmallest(RAREST, parsed.attachments, key=self._share)):
            return Measurement(0, "one word", details={"count": 0}) if text else None
        score, counts = -sum(math.log2(self._share(attachment)) for attachment in rarest) / RAREST, self._attachments
        # The evidence is the rarest one that is known to occur.
        shown = next((rare for rare in rarest if counts[rare[0], rare[1]] >= self.settings.min_count), rarest[0])
        head, dependent, start, end = shown
        summary = f"{text[start:end]}: {dependent} its head, {head}; once in {1 / self._share(shown):,.0f} times"
        details = {"pattern": parsed.pattern, "attachment": [head, dependent], "count": counts[head, dependent]}
        return Measurement(round(score, 4), summary, ((start, end),), parsed.pattern, details)

    def _share(self, attachment: Attachment) -> float:
        head, dependent, _, _ = attachment
        return (self._attachments[head, dependent] + _UNSEEN) / (self._heads[head] + _UNSEEN * _KINDS)


def count_attachments(parses: Iterable[Parse]) -> Counter[tuple[str, str]]:
    """Count attachments by their head and dependent."""
    return Counter((head, dependent) for parsed in parses for head, dependent, _, _ in parsed.attachments)


def shipped_attachments(language: Language) -> Path:
    """Return where the counts that come with hardset lie, if there are any."""
    return Path(__file__).with_name("tables") / f"attachments-{language.base}.json.xz"


def _shipped_counts(language: Language, model: str) -> Counter[tuple[str, str]] | None:
    """They hold only for the model that they were counted with."""
    if not (path := shipped_attachments(language)).is_file():
        return None
    with open_bytes(path) as stream:
        stored = orjson.loads(stream.read())
    counts = Counter({(head, dependent): count for head, dependent, count in stored["counts"]})
    return counts if stored["parser"] == model else None
