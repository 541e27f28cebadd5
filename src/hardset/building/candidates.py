"""From a mined pool to items: parse within the budget, find who is eligible, and pick."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from hardset.building.eligibility import Eligibility
from hardset.building.pool import Pool, ScoreColumns, scores_in
from hardset.building.reranking import Rater
from hardset.building.retention import MiningBudget
from hardset.building.selection import Eligible, Selection, Selector
from hardset.difficulty.dimension import Dimension
from hardset.difficulty.parsing import PARSED_AT_ONCE, CachedParser
from hardset.difficulty.word_batch import BATCH_SENTENCES, WordBatch
from hardset.stats.arrays import Indices
from hardset.suite.recipe import Recipe

KEPT_AN_ITEM = 5
SAMPLED_A_KEPT = 3


def mining_budget(recipe: Recipe, has_estimator: bool, dimensions: Sequence[Dimension] = ()) -> MiningBudget:
    """Work out how many sentences to keep of the whole corpus, and how many of them to parse before any is picked."""
    doublings = math.ceil(math.log2(KEPT_AN_ITEM * (recipe.size + recipe.spare_count) / recipe.keep))
    candidates = recipe.keep * 2 ** max(0, doublings)
    if recipe.parsing.budget == "all" and any(dimension.needs_parser for dimension in dimensions):
        return MiningBudget(2**60, 2**60, 2**60, 0)
    budget = 0 if all(map(is_mined, dimensions)) else recipe.parsing.budget
    shortlist = budget // 2 if has_estimator else 0
    return MiningBudget(candidates, max(SAMPLED_A_KEPT * candidates, budget), budget - shortlist, shortlist)


def expected_parses(recipe: Recipe, budget: MiningBudget, dimensions: Sequence[Dimension]) -> int:
    """Guess how many sentences a large corpus will have parsed, which decides how many workers are worth starting."""
    ahead = 0 if all(map(is_mined, dimensions)) else budget.parsed_sample + budget.shortlist
    return ahead + (recipe.size + recipe.spare_count) * (len(dimensions) + 1)


def select(
    pool: Pool,
    recipe: Recipe,
    budget: MiningBudget,
    dimensions: Sequence[Dimension],
    parser: CachedParser,
    raters: Sequence[Rater],
) -> tuple[Selection, dict[str, Any]]:
    """Return the selection, and what the manifest says of the parsing."""
    sample, everything = np.flatnonzero(pool.figures["sampled"])[: budget.sample], np.arange(len(pool))
    eligibility = Eligibility(pool.figures, sample if len(sample) else everything, recipe.strata, recipe.selection.core)
    eligible: dict[Dimension, Eligible] = {}
    about: dict[str, Any] = {}
    for dimension in dimensions:
        if is_mined(dimension):
            about |= dimension.use_parser(parser, parser.name, None) if dimension.needs_parser else {}
            scores, measured = _surveyed_scores(pool, dimension), None
        else:
            scores, measured = _parsed_scores(pool, eligibility, budget, dimension, parser, about)
        eligible[dimension] = eligibility.for_dimension(dimension, scores, measured), scores.kinds
    selection = Selector(pool, eligibility, recipe, parser, raters).select(eligible)
    searched = [selection.examined[dimension.name] for dimension in dimensions if dimension.presumes_scores]
    return selection, ({"parsed_sample": 0, "parsed_shortlist": sum(searched)} if searched else {}) | about


def _surveyed_scores(pool: Pool, dimension: Dimension) -> ScoreColumns:
    """Mining's scores, brought up to date with what the whole corpus has shown."""
    scores = scores_in(pool.figures, dimension.name)
    if survey := pool.counts["surveys"].get(dimension.name):
        dimension.use_survey(Counter(survey))
        for part in _parts(np.flatnonzero(scores.evident), BATCH_SENTENCES):
            scores.put(part, dimension.scores(WordBatch.of(dimension.language, pool.sentences(part))), dimension)
    return scores


def _parsed_scores(
    pool: Pool,
    eligibility: Eligibility,
    budget: MiningBudget,
    dimension: Dimension,
    parser: CachedParser,
    about: dict[str, Any],
) -> tuple[ScoreColumns, Indices]:
    """Return the scores of as many sentences as the budget allows, and the random sample among them."""
    scores, sample = ScoreColumns.blank(len(pool)), eligibility.sample[: budget.parsed_sample]
    about |= dimension.use_parser(parser, parser.name, parser.in_batches(pool.sentence(at).text for at in sample))
    shortlist = eligibility.likeliest(np.setdiff1d(np.arange(len(pool)), sample), budget.shortlist)
    for part in _parts(np.concatenate([sample, shortlist]), PARSED_AT_ONCE):
        scores.put(part, dimension.scores_of(dimension.measure_mined(pool.sentences(part))), dimension)
    about |= {"parsed_sample": len(sample), "parsed_shortlist": len(shortlist)}
    return scores, sample


def is_mined(dimension: Dimension) -> bool:
    """Say whether a dimension can find its candidates during the mining, where there is no parser."""
    return not dimension.needs_parser or dimension.presumes_scores


def _parts(places: Indices, size: int) -> list[Indices]:
    return [places[start : start + size] for start in range(0, len(places), size)]
