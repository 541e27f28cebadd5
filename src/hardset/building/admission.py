"""Whether a candidate may become an item: it must be whole, new to the suite, and within every cap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hardset.building.near_duplicates import NearDuplicates, Shingles, shingles
from hardset.building.pool import Pool
from hardset.building.spread import TopicCap
from hardset.building.topics import Topics
from hardset.corpus.whole_sentences import proven_whole, shows_predicate
from hardset.difficulty.clauses import IMPERATIVE
from hardset.difficulty.dimension import Dimension
from hardset.difficulty.parsing import CachedParser
from hardset.difficulty.registry import DIMENSIONS
from hardset.records import Measurement, Parse, Sentence
from hardset.suite.recipe import Recipe
from hardset.text.languages import get_pair
from hardset.text.markup import lies_in_markup

NO_EVIDENCE = "no_evidence"
"""Mining's quick score promised what a closer look did not find."""
PARSER_BUDGET = "parser_budget"
PUT_OFF = ("topic_cap", "template")
"""These reasons can lapse when the cap on topics gives way."""
TEMPLATE, TEMPLATE_ON_ONE_TOPIC = 0.5, 0.2
"""Sentences of two articles are from one template if they share so much of the shorter one's wording."""


@dataclass
class Ledger:
    """What one category has examined and taken."""

    dimension: Dimension | None
    """The control has none."""
    topics: TopicCap | None = None
    uses: Counter[tuple[str, object]] = field(default_factory=Counter)
    examined: dict[int, tuple[Sentence, Measurement | None]] = field(default_factory=dict)


class Admission:
    """Admits sentences to the categories of one suite, which share no sentence and no near-duplicate."""

    def __init__(self, pool: Pool, recipe: Recipe, parser: CachedParser) -> None:
        self._pool, self._caps, self._parse = pool, recipe.caps, parser
        self._language, self._topic_share = get_pair(recipe.pair).source, recipe.selection.topic
        self._topics = Topics(pool.figures) if self._topic_share < 1 else None
        self._takes_strings = recipe.interface_strings
        self._budget = None if recipe.parsing.budget == "all" else recipe.parsing.budget
        self._own = recipe.categories.keys()
        self._taken: list[int] = []
        self._is_taken = np.zeros(len(pool), bool)
        self._near = NearDuplicates()

    def topic_cap(self, size: int) -> TopicCap | None:
        """Return a new cap for so many items, if the recipe wants one."""
        return TopicCap(self._topics, self._topic_share * size) if self._topics else None

    def examine(self, ledger: Ledger, places: Sequence[int]) -> None:
        """Read and measure candidates, though no more than the budget allows if that takes the parser."""
        places, dimension = [place for place in places if place not in ledger.examined], ledger.dimension
        if dimension and dimension.needs_parser and self._budget:
            places = places[: self._budget - len(ledger.examined)]
        sentences = list(map(self._pool.sentence, places))
        measurements = dimension.measure_mined(sentences) if dimension and sentences else [None] * len(sentences)
        ledger.examined.update(zip(places, zip(sentences, measurements, strict=True), strict=True))

    def refusal_by_figures(self, ledger: Ledger, place: int) -> str:
        """Say why a sentence cannot be taken, as far as that shows without reading it."""
        if self._is_taken[place]:
            return "in_another_category"
        article = int(self._pool.figures["article"][place])
        if article and ledger.uses["article", article] >= self._caps["article"]:
            return "article_cap"
        return "topic_cap" if ledger.topics and not ledger.topics.allows(place) else ""

    def admit(self, ledger: Ledger, places: Sequence[int]) -> list[str]:
        """Book each sentence in turn against every cap, or say why it cannot be taken.

        They are measured together, and those that still have a chance are parsed together.
        """
        self.examine(ledger, places)
        texts = {at: ledger.examined[at][0].text for at in places if not self._refusal_by_measurement(ledger, at)}
        parses = dict(zip(texts, self._parses(ledger.dimension, list(texts.values())), strict=True))
        return [
            self._refusal_by_measurement(ledger, place)
            or self.refusal_by_figures(ledger, place)  # an earlier one may have reached a cap
            or self._admit_parsed(ledger, place, parses[place])
            for place in places
        ]

    def _refusal_by_measurement(self, ledger: Ledger, place: int) -> str:
        if not (dimension := ledger.dimension):
            return ""
        if place not in ledger.examined:
            return PARSER_BUDGET
        if not (measurement := ledger.examined[place][1]):
            return NO_EVIDENCE
        cap = self._caps.get(dimension.cap_key or dimension.name) if measurement.trigger else None
        return f"{dimension.name}_cap" if cap and ledger.uses["trigger", measurement.trigger] >= cap else ""

    def _parses(self, dimension: Dimension | None, texts: list[str]) -> list[Parse]:
        """Where the parser would only say whether a sentence is whole, its wording can often answer instead."""
        proven = {} if dimension and dimension.reads_parses else proven_whole(self._language, texts)
        doubtful = [text for text in texts if text not in proven]
        parses = dict(zip(doubtful, self._parse(doubtful), strict=True))
        return [Parse("", "", proven[text], []) if text in proven else parses[text] for text in texts]

    def _admit_parsed(self, ledger: Ledger, place: int, parsed: Parse) -> str:
        (sentence, measurement), dimension = ledger.examined[place], ledger.dimension
        flaw = _string_flaw(sentence.text, dimension, measurement) if self._takes_strings else parsed.flaw
        if flaw and dimension and dimension.name in self._own and self._is_instruction(sentence.text, flaw):
            flaw = ""
        if reason := flaw or (dimension.refusal(measurement, parsed) if dimension and measurement else ""):
            return reason
        skeleton = shingles(self._language, sentence.text, parsed.names)
        if self._near.holds(skeleton):
            return "near_duplicate"
        if self._topics and self._is_from_a_used_template(place, skeleton, self._topics if ledger.topics else None):
            return "template"
        self._near.add(skeleton)
        self._taken.append(place)
        self._is_taken[place] = True
        ledger.uses["article", int(self._pool.figures["article"][place])] += 1
        ledger.uses["trigger", measurement.trigger if measurement else ""] += 1
        if ledger.topics:
            ledger.topics.add(place)
        return ""

    def _is_instruction(self, text: str, flaw: str) -> bool:
        """A manual has many of its terms only in instructions, whose first verb a parser often takes for a noun."""
        return flaw == IMPERATIVE or (
            flaw in ("no_finite_verb", "no_subject") and shows_predicate(self._language, text)
        )

    def _is_from_a_used_template(self, place: int, skeleton: Shingles, topics: Topics | None) -> bool:
        """Stubs fill a template with so many odd words that only its fixed phrases are left to see."""
        articles = self._pool.figures["article"]
        echoes = ((self._taken[number], share) for number, share in self._near.echoes(skeleton).items())
        return any(
            share >= (TEMPLATE_ON_ONE_TOPIC if topics and topics.are_shared(place, other) else TEMPLATE)
            for other, share in echoes
            if articles[other] != articles[place]
        )


def _string_flaw(text: str, dimension: Dimension | None, measurement: Measurement | None) -> str:
    """An interface string need not be a clause. But a placeholder's name is not translated, so it is no hard word."""
    is_built_in = dimension is not None and dimension.name in DIMENSIONS
    spans = measurement.spans if measurement and is_built_in else ()
    return "focus_in_markup" if spans and lies_in_markup(text, spans[0]) else ""
