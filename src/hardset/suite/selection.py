"""Choose each category's items and spares from a measured pool."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardset.identity import digest
from hardset.languages import Language
from hardset.records import CATEGORIES, CONTROL, LENGTH_HALVES, Dimension, Item, Measurement, Parse, Sentence
from hardset.suite.near_duplicates import NearDuplicates, shingles
from hardset.suite.pool import Pool
from hardset.suite.recipe import Recipe
from hardset.suite.strata import Indices, hardest_first, length_strata, quotas, rankings

LOOKAHEAD = 64
"""Candidates are parsed this many at a time, as selection reaches them."""


@dataclass
class _Lane:
    """One stratum of a category, or one half of `length`."""

    waiting: Iterator[int]
    quota: int
    half: str = ""


@dataclass
class _Category:
    name: str
    lanes: list[_Lane]
    eligible: int
    trigger_cap: int
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)


@dataclass
class Selection:
    items: list[Item]
    spares: list[Item]
    report: dict[str, dict[str, Any]]
    """For each category: how many were wanted, eligible and taken, and why others were passed over."""


class Selector:
    def __init__(
        self,
        pool: Pool,
        recipe: Recipe,
        language: Language,
        dimensions: Mapping[str, Dimension],
        parse: Callable[[Sequence[str]], list[Parse]],
    ) -> None:
        self._pool, self._recipe, self._language = pool, recipe, language
        self._dimensions, self._parse = dimensions, parse
        self._strata = length_strata(pool.figures["length"], recipe.strata)
        self._taken: set[int] = set()
        self._near = NearDuplicates()

    def select(self, scores: Mapping[str, NDArray[np.floating]]) -> Selection:
        """`scores` has one array for each enabled dimension."""
        # The control goes early, while the pool is still whole; then the scarcest first.
        order = ["length", CONTROL, "grammar", "word", "entropy"]
        wanted = [name for name in order if (self._recipe.control if name == CONTROL else name in scores)]
        categories = [self._category(name, scores) for name in wanted]
        # All items come before any spare, so that a spare never costs another category an item.
        items = {category.name: self._fill(category, 1) for category in categories}
        report = {
            category.name: {
                "wanted": self._recipe.size,
                "eligible": category.eligible,
                "items": len(items[category.name][0]),
                "from_nearest_stratum": items[category.name][1],
                "passed_over": dict(sorted(category.refused.items())),
            }
            for category in categories
        }
        spares = {category.name: self._fill(category, self._recipe.spares)[0] for category in categories}
        names = [name for name in CATEGORIES if name in wanted]
        return Selection(
            [item for name in names for item in items[name][0]],
            [item for name in names for item in spares[name]],
            {name: report[name] | {"spares": len(spares[name])} for name in names},
        )

    def _category(self, name: str, scores: Mapping[str, NDArray[np.floating]]) -> _Category:
        size, caps = self._recipe.size, self._recipe.caps
        if name == "length":
            everything = np.arange(len(self._pool))
            ranked = [hardest_first(sign * scores[name], everything, self._recipe.length.eligible) for sign in (-1, 1)]
            shares, halves = [size // 2, size - size // 2], list(LENGTH_HALVES)
        else:
            if name == CONTROL:
                ranked = rankings(np.zeros(len(self._pool)), self._strata, 1)
            else:
                ranked = rankings(scores[name], self._strata, getattr(self._recipe, name).eligible)
            shares, halves = quotas(self._strata, size), [""] * len(ranked)
        lanes = list(map(_Lane, map(self._prefetched, ranked), shares, halves))
        cap = {"word": caps.word, "grammar": caps.pattern, "entropy": caps.ambiguous_word}.get(name, 0)
        return _Category(name, lanes, sum(map(len, ranked)), cap)

    def _prefetched(self, ranked: Indices) -> Iterator[int]:
        for start in range(0, len(ranked), LOOKAHEAD):
            batch = ranked[start : start + LOOKAHEAD].tolist()
            self._parse([self._pool.sentence(index).text for index in batch])
            yield from batch

    def _fill(self, category: _Category, share: float) -> tuple[list[Item], int]:
        """The items, and how many of them stand in for a stratum that ran dry. Lanes take turns at the caps."""
        lanes, found, borrowed = category.lanes, [], 0
        turns = [
            ((turn + 0.5) / lane.quota, at)
            for at, lane in enumerate(lanes)
            for turn in range(round(lane.quota * share))
        ]
        dry = []
        for _, at in sorted(turns):
            if item := self._next(category, lanes[at]):
                found.append(item)
            elif category.name != "length":
                dry.append(at)
        for at in dry:
            nearest = sorted(range(len(lanes)), key=lambda other: abs(other - at))
            if item := next(filter(None, (self._next(category, lanes[other]) for other in nearest)), None):
                found.append(item)
                borrowed += 1
        return sorted(found, key=lambda item: item.half == "long"), borrowed

    def _next(self, category: _Category, lane: _Lane) -> Item | None:
        for index in lane.waiting:
            sentence = self._pool.sentence(index)
            dimension = self._dimensions.get(category.name)
            measurement = dimension.measure([sentence.text])[0] if dimension else None
            reason = "in_another_category" if index in self._taken else self._admit(category, sentence, measurement)
            if not reason:
                self._taken.add(index)
                return self._item(index, sentence, category.name, lane.half, measurement)
            category.refused[reason] += 1
        return None

    def _admit(self, category: _Category, sentence: Sentence, measurement: Measurement | None) -> str:
        """Book the sentence against every cap, or say why it cannot be taken."""
        [parsed] = self._parse([sentence.text])
        if parsed.flaw:
            return parsed.flaw
        if category.name == "word" and self._recipe.word.skip_names and measurement:
            start, end = measurement.spans[0]
            if any(left < end and start < right for left, right in parsed.names):
                return "name"
            if parsed.cuts and [cut for cut in parsed.cuts if start <= cut <= end] != [start, end]:
                return "doubtful_word_boundary"  # two segmenters disagree on it
        uses = [
            (("article_cap", sentence.title or sentence.page_id), self._recipe.caps.article),
            ((f"{category.name}_cap", measurement.trigger if measurement else ""), category.trigger_cap),
        ]
        for use, cap in uses:
            if use[1] and category.uses[use] >= cap:
                return use[0]
        skeleton = shingles(self._language, sentence.text, parsed.names)
        if self._near.holds(skeleton):
            return "near_duplicate"
        self._near.add(skeleton)
        category.uses.update(use for use, _ in uses)
        return ""

    def _item(self, index: int, sentence: Sentence, category: str, half: str, measurement: Measurement | None) -> Item:
        evidence = (
            {"summary": measurement.summary, "spans": measurement.spans, **measurement.details} if measurement else {}
        )
        return Item(
            id="h" + digest(sentence.text)[:15],  # the letter keeps spreadsheets from reading a number
            source=sentence.text,
            category=category,
            half=half,
            score=measurement.score if measurement else None,
            evidence=evidence,
            length=int(self._pool.figures["length"][index]),
            stratum=int(self._strata[index]),
            title=sentence.title,
            page_id=sentence.page_id,
            revision_id=sentence.revision_id,
            url=sentence.url,
            before=sentence.before,
            after=sentence.after,
            converted=sentence.converted,
        )
