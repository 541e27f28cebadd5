"""Choose each category's items and spares from a measured pool."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.building.admission import NO_EVIDENCE, Admission, Ledger
from hardset.building.control import control_tiers
from hardset.building.eligibility import Eligibility
from hardset.building.filling import Category, Filling
from hardset.building.pool import Pool
from hardset.building.queues import CORE, Queue, Queued
from hardset.building.reranking import Rater, joint_ratings
from hardset.difficulty.dimension import Dimension
from hardset.difficulty.parsing import CachedParser
from hardset.records import CONTROL, PARTNER, Item, Sentence
from hardset.stats.strata import Tiers, quotas
from hardset.storage.hashes import item_id
from hardset.suite.recipe import Recipe

Eligible = tuple[list[Tiers], NDArray[np.uint32]]
"""A category's tiers in each stratum or half, and the kind of each sentence of the pool."""


class _Picks(NamedTuple):
    """The items, or the spares, of one category."""

    items: dict[int, Item]
    """By their places in the pool."""
    borrowed: int
    beyond_topic_cap: int


@dataclass
class Selection:
    """The items and spares of a suite."""

    items: list[Item]
    spares: list[Item]
    report: dict[str, dict[str, Any]]
    """For each category: how many were wanted, eligible and taken, and why others were passed over."""
    examined: dict[str, int]
    """How many candidates each category read and measured."""


class Selector:
    """Fills the categories one after another, and the control last."""

    def __init__(
        self, pool: Pool, eligibility: Eligibility, recipe: Recipe, parser: CachedParser, raters: Sequence[Rater]
    ) -> None:
        self._pool, self._eligibility, self._recipe = pool, eligibility, recipe
        self._raters = raters
        self._admission = Admission(pool, recipe, parser)
        self._partners: dict[int, Item] = {}

    def select(self, eligible: Mapping[Dimension, Eligible]) -> Selection:
        """`eligible` has the dimensions in the order of the suite."""
        categories = {dimension.name: self._category(dimension, *found) for dimension, found in eligible.items()}
        in_turn = [categories[dimension.name] for dimension in sorted(eligible, key=self._turn)]
        self._open(in_turn, self._raters)
        # All items come before any spare, so that a spare never costs another category an item.
        items = {category.name: self._fill(category, self._recipe.size) for category in in_turn}
        if self._recipe.control:
            control = categories[CONTROL] = self._control([items[kind.name] for kind in eligible if not kind.halves])
            self._open([control], ())
            items[CONTROL], in_turn = self._fill(control, self._recipe.size), [*in_turn, control]
        report = {name: self._report(category, items[name]) for name, category in categories.items()}
        spares = {category.name: self._fill(category, self._recipe.spare_count) for category in in_turn}
        return Selection(
            [item for name, category in categories.items() for item in _by_half(category, items[name])],
            [item for name, category in categories.items() for item in _by_half(category, spares[name])],
            {name: report[name] | {"spares": len(spares[name].items)} for name in categories},
            {name: len(category.ledger.examined) for name, category in categories.items()},
        )

    def _turn(self, dimension: Dimension) -> float:
        """Without an estimator, a dimension with halves wants the very extremes, and nothing can stand in for those."""
        return -1 if dimension.halves and not self._eligibility.has_estimator else dimension.turn

    def _category(self, dimension: Dimension, tiers: list[Tiers], kinds: NDArray[np.uint32]) -> Category:
        size = self._recipe.size
        if dimension.halves:
            queues = map(Queue, tiers, [size // 2, size - size // 2], [0, 0], dimension.halves)
        else:
            shares = quotas(self._eligibility.strata[self._eligibility.sample], size)
            queues = map(Queue, tiers, shares, [self._recipe.selection.outside_core] * len(shares))
        return Category(dimension.name, list(queues), kinds, Ledger(dimension), dimension.kind_share)

    def _control(self, matched: Sequence[_Picks]) -> Category:
        """Its strata are filled as those of the `matched` categories were."""
        hard = {place: item for picks in matched for place, item in picks.items.items()}
        tiers, partners = control_tiers(self._pool.figures, self._eligibility, [list(picks.items) for picks in matched])
        self._partners = {place: hard[partner] for place, partner in partners.items()}
        shares = quotas(self._eligibility.strata[list(hard) or self._eligibility.sample], self._recipe.size)
        queues = [Queue(own, share, 0) for own, share in zip(tiers, chain(shares, [0] * len(tiers)), strict=False)]
        return Category(CONTROL, queues, np.zeros(len(self._pool), np.uint32), Ledger(None))

    def _open(self, categories: list[Category], raters: Sequence[Rater]) -> None:
        """Have the raters put the head of each queue in order, and open the queue."""
        queues = [(category, queue) for category in categories for queue in category.queues]
        shortlists = [heads for category in categories if raters for heads in self._shortlists(category)]
        ratings = iter(joint_ratings(raters, shortlists) if shortlists else ())
        for category, queue in queues:
            queue.open(self._eligibility.predicted, category.kinds, [next(ratings), next(ratings)] if raters else None)

    def _shortlists(self, category: Category) -> list[list[Item]]:
        """Return the head of each tier of each queue. Candidates without evidence make way for the next ones."""
        recipe, ledger = self._recipe, category.ledger
        factor = (1 + recipe.spare_count / recipe.size) * recipe.selection.shortlist
        while True:
            heads = [
                head for queue in category.queues for head in queue.heads(factor, category.kinds, category.kind_share)
            ]
            self._admission.examine(ledger, places := np.concatenate(heads).tolist())
            if not all(place in ledger.examined for place in places):  # the parser's budget is spent
                lacking = np.setdiff1d(category.eligible, list(ledger.examined)).tolist()
            elif not (lacking := [place for place in places if not ledger.examined[place][1]]):
                return [[self._item(category, place) for place in head.tolist()] for head in heads]
            for queue in category.queues:
                queue.drop(lacking)

    def _fill(self, category: Category, size: int) -> _Picks:
        filling = Filling(category, self._admission, size)
        filling.run()
        items = {found.place: self._finished(category, found, queue.half) for queue, found in filling.picked}
        return _Picks(items, filling.borrowed, filling.beyond_topic_cap)

    def _item(self, category: Category, place: int) -> Item:
        sentence, found = category.ledger.examined[place]
        predicted = float(self._eligibility.predicted[place])
        return Item(
            id=item_id(sentence.text),
            source=sentence.text,
            category=category.name,
            score=np.asarray(found.score).item() if found else None,  # a user's may be NumPy's
            evidence={"summary": found.summary, "spans": found.spans, **found.details} if found else {},
            length=int(self._pool.figures["length"][place]),
            stratum=int(self._eligibility.strata[place]),
            predicted=None if math.isnan(predicted) else round(predicted, 4),
            **{name: getattr(sentence, name) for name in Sentence.__slots__ if name not in ("text", "links")},
        )

    def _finished(self, category: Category, candidate: Queued, half: str) -> Item:
        item = replace(self._item(category, candidate.place), half=half)
        if candidate.reranked:
            item.evidence["reranked"] = round(candidate.rating, 3)
        if dimension := category.ledger.dimension:
            return replace(item, checks=dimension.checks(item))
        if partner := self._partners.get(candidate.place):
            summary = f"random, with the article and length of an item of {partner.category}"
            item.evidence.update({"summary": summary, PARTNER: partner.id})
        return item

    def _report(self, category: Category, picks: _Picks) -> dict[str, Any]:
        reasons = Counter(category.refused.values())
        return {
            "wanted": self._recipe.size,
            "eligible": len(category.eligible) - reasons.pop(NO_EVIDENCE, 0),
            "items": len(picks.items),
            "from_core": sum(queue.taken[CORE] for queue in category.queues),
            "from_nearest_stratum": picks.borrowed,
            "beyond_topic_cap": picks.beyond_topic_cap,
            "passed_over": dict(sorted(reasons.items())),
        }


def _by_half(category: Category, picks: _Picks) -> list[Item]:
    return sorted(picks.items.values(), key=lambda item: item.half == category.queues[-1].half)
