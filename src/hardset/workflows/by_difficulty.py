"""`evaluate --by-difficulty`: the four dimensions, on a test set that was not mined."""

from collections.abc import Sequence
from pathlib import Path

from hardset.difficulty.grammar import GrammarDimension
from hardset.languages import Pair, require_minable
from hardset.lexicon.table import read_lexicon
from hardset.stats.arrays import Indices
from hardset.suite.recipe import load_recipe
from hardset.suite.slicing import difficulty_slices
from hardset.workflows.lexicon import shipped_lexicon
from hardset.workflows.measuring import cheap_dimensions, scores_of
from hardset.workflows.parsing import Parsing, open_parser

MAX_PARSED_CHARACTERS = 5_000


def slice_by_difficulty(
    texts: Sequence[str], pair: Pair, lexicon_path: Path | None, spacy_model: Path | None, cache: bool
) -> tuple[dict[str, Indices], list[str]]:
    """The slices, and notes on any dimension that is missing."""
    language = require_minable(pair.source)
    lexicon = read_lexicon(lexicon_path, pair) if lexicon_path else shipped_lexicon(pair)
    recipe = load_recipe(overrides={"entropy": {"enabled": lexicon is not None}})
    scores = {name: scores_of(one, texts) for name, one in cheap_dimensions(recipe, pair, lexicon).dimensions.items()}
    openings = [text[:MAX_PARSED_CHARACTERS] for text in texts]
    with Parsing(open_parser(language, "spacy", spacy_model, ""), None, cache) as parsing:
        # In a few thousand lines, a pattern seen once is simply rare, not noise.
        scores["grammar"] = scores_of(GrammarDimension(parsing, parsing(openings), min_count=1), openings)
    slices = difficulty_slices(scores)
    notes = [f"No line qualifies for the slice '{name}'." for name, members in slices.items() if not len(members)]
    if not lexicon:
        notes.append(f"There is no entropy slice: hardset ships no lexicon for {pair}. Pass --lexicon.")
    return slices, notes
