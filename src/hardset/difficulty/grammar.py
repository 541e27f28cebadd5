"""Grammar difficulty: a rare construction with a name or, as in the paper, a rare parse pattern."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import orjson
from pydantic import field_validator

from hardset.difficulty.constructions import TABLES, constructions_digest, constructions_of
from hardset.difficulty.dimension import BatchScores, Dimension, Parses, UnavailableError, WholeNumber
from hardset.difficulty.word_batch import WordBatch
from hardset.records import Measurement, Parse
from hardset.stats.arrays import Floats
from hardset.text.languages import Pair

if TYPE_CHECKING:
    from hardset.lexicon.table import Lexicon

SHIPPED_COUNTS = TABLES / "construction-counts.json"
"""For each language: how many sentences of Wikipedia were searched, and how many had each construction."""


class GrammarDimension(Dimension):
    """The score is −log₂ of the share of sentences with this one's rarest construction or, by `pattern`, with its
    level-3 pattern."""

    name, description, cap_key, turn, needs_parser = "grammar", "has a rare construction", "pattern", 2, True
    foci, kind_share = "rare constructions", 0.08

    class Settings(Dimension.Settings):
        score: Literal["auto", "constructions", "pattern"]
        parser: Literal["spacy", "benepar", "none"]
        budget: WholeNumber | Literal["all"]
        min_count: WholeNumber
        """A pattern that was counted fewer times is taken for a parser's error."""

        @field_validator("score", mode="before")
        @classmethod
        def _explain_attachments(cls, score: object) -> object:
            if score == "attachments":
                raise ValueError('named constructions have replaced "attachments". Write score = "constructions"')
            return score

        @property
        def by_pattern(self) -> bool:
            return self.score == "pattern" or (self.score == "auto" and self.parser == "benepar")

    def __init__(self, settings: Settings, pair: Pair, lexicon: "Lexicon | None") -> None:
        super().__init__(settings, pair, lexicon)
        if settings.by_pattern:
            self.description = "has a rare parse pattern"
            return
        self.kinds = {name: found.description for name, found in constructions_of(self.language).by_name.items()}
        if not self.kinds:
            reason = f"hardset names no constructions for {self.language.name}."
            raise UnavailableError(reason, f'{reason} Use a recipe with `score = "pattern"` under [{self.name}].')
        shipped = orjson.loads(SHIPPED_COUNTS.read_bytes())[self.language.base]
        # One that was never counted is taken as seen once, so that its rarity is finite.
        self._counts = Counter({name: shipped["counts"].get(name) or 1 for name in self.kinds})
        self._sentences = shipped["sentences"]
        self.about, self.presumes_scores = {"constructions": constructions_digest()[:12]}, True

    def presumed_scores(self, texts: Sequence[str]) -> BatchScores:
        possible = constructions_of(self.language).possible(texts)
        rarest = {names: max(sorted(names), key=self._rarity) for names in set(possible) if names}
        found = {names: Measurement(self._rarity(name), "", kind=name) for names, name in rarest.items()}
        return self.scores_of(list(map(found.get, possible)))

    def use_parser(self, parse: Parses, model: str, sample: Iterable[Parse] | None) -> dict[str, Any]:
        self.parse = parse
        if not self.settings.by_pattern:
            return {"grammar_counts": "shipped"}
        if sample is None:
            raise UnavailableError(f"hardset ships no counts for {model} and this recipe.")
        self._counts = Counter(parsed.pattern for parsed in sample if parsed.pattern and not parsed.flaw)
        self._sentences = self._counts.total()
        return {"grammar_counts": "sample"}

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        if self.settings.by_pattern:
            return [self._by_pattern(parsed.pattern) for parsed in self.parse(texts)]
        possible = constructions_of(self.language).possible(texts)
        hopeful = [text for text, kinds in zip(texts, possible, strict=True) if kinds]
        found = dict(zip(hopeful, map(self._by_construction, hopeful, self.parse(hopeful)), strict=True))
        return list(map(found.get, texts))

    def rate(self, batch: WordBatch) -> tuple[Floats, list[Measurement | None]]:
        """A text without a rare construction has no evidence, and the score 0."""
        values, measurements = super().rate(batch)
        if not self.settings.by_pattern:
            values = np.where([not text.strip() for text in batch.texts], np.nan, np.nan_to_num(values))
        return values, measurements

    def _by_pattern(self, pattern: str) -> Measurement | None:
        if (count := self._counts[pattern]) < self.settings.min_count:
            return None
        summary = f"{pattern}: {count} of {self._sentences:,} parsed sentences"
        return Measurement(self._rarity(pattern), summary, (), pattern, {"pattern": pattern, "count": count})

    def _by_construction(self, text: str, parsed: Parse) -> Measurement | None:
        if not parsed.constructions:
            return None
        name, parts = max(parsed.constructions, key=lambda occurrence: self._rarity(occurrence[0]))
        construction = constructions_of(self.language).by_name[name]
        spans = tuple((parts[end][0], parts[end][1]) for end in construction.ends)
        details = {"construction": name, "one_in": round(self._sentences / self._counts[name])}
        # Items that share their construction and their whole pattern tend to come from one template.
        trigger = f"{name}: {parsed.pattern}"
        return Measurement(self._rarity(name), construction.explain(text, parts), spans, trigger, details, name)

    def _rarity(self, counted: str) -> float:
        return round(math.log2(self._sentences / self._counts[counted]), 4)
