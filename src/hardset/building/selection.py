"""Choose each category's items and spares from a measured pool."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from hardset.building.eligibility import Measured
from hardset.building.near_duplicates import NearDuplicates, shingles
from hardset.building.pool import Pool
from hardset.building.queues import Candidate, Lane, Rerank
from hardset.records import CATEGORIES, CONTROL, LENGTH_HALVES, Dimension, Item, Measurement, Parse, Sentence
from hardset.stats.strata import Indices, Tiers, quotas
from hardset.storage.hashes import item_id
from hardset.suite.recipe import Recipe
from hardset.text.languages import Language

EXPECTED_TRIES = 1.5
"""So many candidates an item are parsed ahead, by all workers at once."""


class Parsing(Protocol):
    block: int

    def __call__(self, texts: Sequence[str]) -> list[Parse]: ...

    def fetch(self, groups: Sequence[Sequence[str]]) -> list[list[Parse]]: ...


@dataclass
class _Category:
    name: str
    lanes: list[Lane]
    trigger_cap: int
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    examined: dict[int, tuple[Sentence, Measurement | None]] = field(default_factory=dict)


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
        measured: Measured,
        recipe: Recipe,
        language: Language,
        dimensions: Mapping[str, Dimension],
        parse: Parsing,
    ) -> None:
        self._pool, self._measured, self._recipe, self._language = pool, measured, recipe, language
        self._dimensions, self._parse = dimensions, parse
        self._taken: set[int] = set()
        self._near = NearDuplicates()

    def select(self, eligible: Mapping[str, list[Tiers]], rerank: Rerank | None) -> Selection:
        """`eligible` has the lanes of each category that is wanted."""
        # The control goes early, while the pool is still whole; then the scarcest first. Without an estimator,
        # length wants the very extremes, and no other sentence can stand in for those.
        order = [CONTROL, "word", "grammar", "entropy"]
        order.insert(0 if np.isnan(self._measured.predicted[0]) else len(order), "length")
        categories = [self._category(name, eligible[name]) for name in order if name in eligible]
        self._open(categories, rerank)
        # All items come before any spare, so that a spare never costs another category an item.
        items = {category.name: self._fill(category, 1) for category in categories}
        report = {
            category.name: {
                "wanted": self._recipe.size,
                "eligible": sum(len(tier) for lane in category.lanes for tier in lane.tiers),
                "items": len(items[category.name][0]),
                "from_core": sum(lane.taken[0] for lane in category.lanes),
                "from_nearest_stratum": items[category.name][1],
                "passed_over": dict(sorted(category.refused.items())),
            }
            for category in categories
        }
        spares = {category.name: self._fill(category, self._recipe.spares)[0] for category in categories}
        names = [name for name in CATEGORIES if name in eligible]
        return Selection(
            [item for name in names for item in items[name][0]],
            [item for name in names for item in spares[name]],
            {name: report[name] | {"spares": len(spares[name])} for name in names},
        )

    def _category(self, name: str, eligible: list[Tiers]) -> _Category:
        size, caps = self._recipe.size, self._recipe.caps
        if name == "length":
            lanes = list(map(Lane, eligible, [size // 2, size - size // 2], [0, 0], LENGTH_HALVES))
        else:
            shares = quotas(self._measured.strata[self._measured.sample], size)
            lanes = list(map(Lane, eligible, shares, [self._recipe.selection.outside_core] * len(shares)))
        cap = {"word": caps.word, "grammar": caps.pattern, "entropy": caps.ambiguous_word}.get(name, 0)
        return _Category(name, lanes, cap)

    def _open(self, categories: list[_Category], rerank: Rerank | None) -> None:
        recipe = self._recipe
        lanes = [lane for category in categories for lane in category.lanes]
        reranked = [lane for one in categories for lane in one.lanes if rerank and one.name != CONTROL]
        factor = (1 + recipe.spares) * (recipe.selection.shortlist if rerank else EXPECTED_TRIES)
        heads = [(tier, len(head)) for lane in lanes for tier, head in zip(lane.tiers, lane.heads(factor), strict=True)]
        block = self._parse.block
        self._parse.fetch([self._pool.texts(tier[: math.ceil(count / block) * block]) for tier, count in heads])
        ratings = iter(rerank([head for lane in reranked for head in lane.heads(factor)]) if rerank else ())
        for lane in lanes:
            is_reranked = any(lane is other for other in reranked)
            lane.open(self._measured.predicted, [next(ratings), next(ratings)] if is_reranked else None)

    def _examine(self, category: _Category, tier: Indices, index: int) -> None:
        """Read, parse and measure the block of `tier` that holds a candidate."""
        start = int(np.argmax(tier == index)) // self._parse.block * self._parse.block
        block = tier[start : start + self._parse.block].tolist()
        sentences, dimension = list(map(self._pool.sentence, block)), self._dimensions.get(category.name)
        self._parse.fetch([texts := [sentence.text for sentence in sentences]])
        measurements = dimension.measure(texts) if dimension else [None] * len(texts)
        category.examined.update(zip(block, zip(sentences, measurements, strict=True), strict=True))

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

    def _next(self, category: _Category, lane: Lane) -> Item | None:
        while turn := lane.next():
            tier, candidate = turn
            if (index := candidate.place) in self._taken:
                category.refused["in_another_category"] += 1
                continue
            if index not in category.examined:
                self._examine(category, lane.tiers[tier], index)
            sentence, measurement = category.examined[index]
            if reason := self._admit(category, sentence, measurement):
                category.refused[reason] += 1
                continue
            self._taken.add(index)
            lane.taken[tier] += 1
            return self._item(candidate, sentence, category.name, lane.half, measurement)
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

    def _item(
        self, candidate: Candidate, sentence: Sentence, category: str, half: str, measurement: Measurement | None
    ) -> Item:
        evidence = (
            {"summary": measurement.summary, "spans": measurement.spans, **measurement.details} if measurement else {}
        )
        if candidate.reranked:
            evidence["reranked"] = round(candidate.rating, 3)
        predicted = float(self._measured.predicted[candidate.place])
        return Item(
            id=item_id(sentence.text),
            source=sentence.text,
            category=category,
            half=half,
            score=measurement.score if measurement else None,
            evidence=evidence,
            length=int(self._measured.scores["length"][candidate.place]),
            stratum=int(self._measured.strata[candidate.place]),
            predicted=None if math.isnan(predicted) else round(predicted, 4),
            **{name: getattr(sentence, name) for name in Sentence.__slots__ if name != "text"},
        )
