"""Why each item is hard, as a report shows it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from hardset.evaluation.load import Inputs
from hardset.evaluation.rare_words import LookUp, RareWords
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


def gather_evidence(inputs: Inputs) -> Evidence:
    """Collect the reasons of a suite's items, or of the sources in the slices by difficulty."""
    test_set, pair, options = inputs.test_set, inputs.pair, inputs.options
    items = test_set.suite.items if test_set.suite is not None else []
    evidence = Evidence({place: item_record(item) for place, item in enumerate(items)})
    of_rare_words = [name for name, dimension in test_set.dimensions().items() if dimension.focus_is_rare_word]
    rare = {
        place: item.evidence["spans"][0]
        for place, item in enumerate(items)
        if item.category in of_rare_words and item.evidence.get("spans") and test_set.references[place]
    }
    if not rare and not options.by_difficulty:
        return evidence
    from hardset.lexicon.table import shipped_table

    own = optional_path(options.lexicon)
    if options.by_difficulty:
        for place, found in inputs.measurements.items():
            evidence.records.setdefault(place, {}).update(spans=found.spans, evidence=found.summary)
        sliced = [place for name in of_rare_words for place in test_set.categories[name].tolist()]
        rare = {place: inputs.measurements[place].spans[0] for place in sliced}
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
