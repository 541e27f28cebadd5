"""Why each item is hard, as a report shows it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.rare_words import LookUp, RareWords
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.records import Item
from hardset.report.listing import item_record
from hardset.storage.paths import optional_path
from hardset.text.languages import Pair


@dataclass
class Evidence:
    records: dict[int, dict[str, Any]] = field(default_factory=dict)
    """By an item's place."""
    rare_words: RareWords | None = None

    def word_found(self, place: int, systems: Sequence[list[str]]) -> list[list[bool]] | None:
        """Whether each system's samples have the reference's translation of the item's rare word."""
        word = self.records.get(place, {}).get("word")
        if not word or not self.rare_words:
            return None
        return [self.rare_words.appears(word["translation"], samples) for samples in systems]


def gather_evidence(test_set: EvaluationSet, items: Sequence[Item], pair: Pair, options: EvaluateOptions) -> Evidence:
    """`items` is empty unless the test set is a suite."""
    evidence = Evidence({place: item_record(item) for place, item in enumerate(items)})
    rare = {
        place: item.evidence["spans"][0]
        for place, item in enumerate(items)
        if item.category == "word" and item.evidence.get("spans") and test_set.references[place]
    }
    if not rare and not options.by_difficulty:
        return evidence
    from hardset.lexicon.table import shipped_table

    own = optional_path(options.lexicon)
    if options.by_difficulty:
        rare = _measure_slices(test_set, pair, own, evidence)
    forward = own or shipped_table(pair)
    evidence.rare_words = RareWords(pair, look_up(forward), look_up(shipped_table(Pair(pair.target, pair.source))))
    for place, span in rare.items():
        if word := evidence.rare_words.translation(test_set.sources.texts[place], span, test_set.references[place]):
            evidence.records[place]["word"] = word
    return evidence


def look_up(lexicon: Path) -> LookUp | None:
    """Only the words that are asked for are unpacked: a whole lexicon would take longer than the scoring."""
    if not lexicon.is_file():
        return None
    import pyarrow.parquet as pq

    words, *columns = (
        pq.ParquetFile(io.BytesIO(lexicon.read_bytes())).read(["word", "translations", "probabilities"]).columns
    )
    rows = {word: row for row, word in enumerate(words.to_pylist())}

    @cache
    def translations(word: str) -> dict[str, float]:
        return dict(zip(*(one[rows[word]].as_py() for one in columns), strict=True)) if word in rows else {}

    return translations


def _measure_slices(
    test_set: EvaluationSet, pair: Pair, lexicon_file: Path | None, evidence: Evidence
) -> dict[int, Any]:
    """Adds the evidence of the word and entropy slices, and gives the rare words' spans."""
    from hardset.rating.measuring import cheap_dimensions, chosen_lexicon
    from hardset.suite.recipe import load_recipe

    lexicon, _ = chosen_lexicon(pair, lexicon_file)
    recipe = load_recipe(overrides={"entropy": {"enabled": lexicon is not None}})
    dimensions, rare = cheap_dimensions(recipe, pair, lexicon).dimensions, {}
    for name in ("entropy", "word"):  # a line in both shows its rare word
        places = test_set.categories[name].tolist() if name in test_set.categories else []
        measured = dimensions[name].measure([test_set.sources.texts[place] for place in places]) if places else []
        for place, found in zip(places, measured, strict=True):
            if found:
                evidence.records.setdefault(place, {}).update(spans=found.spans, evidence=found.summary)
            if found and name == "word":
                rare[place] = found.spans[0]
    return rare
