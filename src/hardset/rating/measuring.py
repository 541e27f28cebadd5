"""Set up the dimensions, lexicon and estimator that a recipe asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardset.compute.cache import remembered_digest
from hardset.difficulty.entropy import EntropyDimension
from hardset.difficulty.estimators import Estimator, open_estimator
from hardset.difficulty.frequencies import Frequencies, counted_frequencies, general_frequencies, rescaled_band
from hardset.difficulty.length import LengthDimension
from hardset.difficulty.word import WordDimension
from hardset.difficulty.wordwise import WordwiseDimension
from hardset.errors import HardsetError
from hardset.lexicon.making import shipped_lexicon
from hardset.lexicon.table import Lexicon, read_lexicon, shipped_table
from hardset.records import Dimension, Measurement
from hardset.storage.hashes import file_digest
from hardset.suite.recipe import Recipe, WordRules
from hardset.text.languages import Language, Pair


@dataclass
class CheapDimensions:
    """Those that need no parser, and so see every sentence."""

    length: LengthDimension
    wordwise: dict[str, WordwiseDimension] = field(default_factory=dict)
    word_frequencies: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def dimensions(self) -> dict[str, Dimension]:
        return {"length": self.length, **self.wordwise}


def scores_of(measurements: Sequence[Measurement | None]) -> NDArray[np.float64]:
    """NaN where the dimension does not apply."""
    return np.array([measurement.score if measurement else np.nan for measurement in measurements], float)


def chosen_lexicon(pair: Pair, path: Path | None) -> tuple[Lexicon | None, dict[str, Any]]:
    """The user's lexicon or the shipped one, and what a manifest says of it."""
    if path:
        lexicon = read_lexicon(path, pair)
        return lexicon, {"shipped": False, "sha256": remembered_digest(path), **lexicon.about}
    if shipped := shipped_lexicon(pair):
        return shipped, {"shipped": True, "sha256": file_digest(shipped_table(pair)), **shipped.about}
    return None, {}


def selecting_estimator(recipe: Recipe, language: Language, notes: list[str]) -> Estimator | None:
    """The one that sees every sentence."""
    estimator = open_estimator(recipe.selection.estimator, language) if recipe.selection.estimator else None
    if estimator and estimator.about["kind"] != "light":
        raise HardsetError(
            f"{recipe.selection.estimator} reads an encoder, which is too slow for every sentence. "
            "Name it as `rerank` under [selection], as the recipe hardest does."
        )
    if recipe.selection.estimator and not estimator:
        notes.append(f"hardset ships no light estimator for {language.name}, so each dimension's own score picks.")
    return estimator


def cheap_dimensions(recipe: Recipe, pair: Pair, lexicon: Lexicon | None) -> CheapDimensions:
    cheap = CheapDimensions(LengthDimension(pair.source))
    if recipe.entropy.enabled:
        entries = _required(lexicon, pair, "entropy", "enabled = false").entries
        cheap.wordwise["entropy"] = EntropyDimension(pair.source, entries, recipe.entropy.aggregate)
    if recipe.word.enabled:
        frequencies = _word_frequencies(recipe.word, pair, lexicon, cheap)
        cheap.wordwise["word"] = WordDimension(
            pair.source, frequencies, recipe.word.skip_names, recipe.word.skip_typos, recipe.word.aggregate
        )
    return cheap


def _required(lexicon: Lexicon | None, pair: Pair, section: str, setting: str) -> Lexicon:
    if not lexicon:
        raise HardsetError(
            f"hardset ships no lexicon for {pair}, only for en-zh, zh-en, en-de and de-en. Pass --parallel or "
            f"--lexicon, or use a recipe with `{setting}` under [{section}]."
        )
    return lexicon


def _word_frequencies(rules: WordRules, pair: Pair, lexicon: Lexicon | None, cheap: CheapDimensions) -> Frequencies:
    large = lexicon and lexicon.about["pairs"] >= rules.min_pairs
    if rules.frequencies == "wordfreq" or (rules.frequencies == "auto" and not large):
        cheap.word_frequencies = {"from": "wordfreq", "zipf": rules.zipf}
        return general_frequencies(pair.source, rules.zipf)
    lexicon = _required(lexicon, pair, "word", 'frequencies = "wordfreq"')
    pairs = lexicon.about["pairs"]
    band = rescaled_band(rules.counts, rules.counts_at_pairs, pairs)
    cheap.word_frequencies = {"from": "parallel", "pairs": pairs, "counts": band}
    if band != rules.counts:
        cheap.notes.append(
            f"The rare-word band of {rules.counts[0]} to {rules.counts[1]} occurrences is meant for "
            f"{rules.counts_at_pairs:,} sentence pairs. For {pairs:,} it was rescaled to {band[0]} to {band[1]}."
        )
    return counted_frequencies({word: entry.occurrences for word, entry in lexicon.entries.items()}, band)
