"""Set up the dimensions that a recipe asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardset.difficulty.entropy import EntropyDimension
from hardset.difficulty.frequencies import Frequencies, counted_frequencies, general_frequencies, rescaled_band
from hardset.difficulty.length import LengthDimension
from hardset.difficulty.word import WordDimension
from hardset.errors import HardsetError
from hardset.languages import Pair
from hardset.lexicon.table import Lexicon
from hardset.records import Dimension
from hardset.suite.recipe import Recipe, WordRules


@dataclass
class CheapDimensions:
    """Those that need no parser, and so see every sentence."""

    dimensions: dict[str, Dimension] = field(default_factory=dict)
    word_frequencies: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def scores_of(dimension: Dimension | None, texts: Sequence[str]) -> NDArray[np.float32]:
    """NaN where the dimension does not apply."""
    measurements = dimension.measure(texts) if dimension else [None] * len(texts)
    return np.array([measurement.score if measurement else np.nan for measurement in measurements], np.float32)


def cheap_dimensions(recipe: Recipe, pair: Pair, lexicon: Lexicon | None) -> CheapDimensions:
    cheap = CheapDimensions({"length": LengthDimension(pair.source)})
    if recipe.entropy.enabled:
        entries = _required(lexicon, pair, "entropy", "enabled = false").entries
        cheap.dimensions["entropy"] = EntropyDimension(pair.source, entries, recipe.entropy.aggregate)
    if recipe.word.enabled:
        frequencies = _word_frequencies(recipe.word, pair, lexicon, cheap)
        cheap.dimensions["word"] = WordDimension(
            pair.source, frequencies, recipe.word.skip_names, recipe.word.skip_typos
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
