"""From a mined pool to items: parse within the budget, find who is eligible, and pick."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from hardset.building.eligibility import Eligibility
from hardset.building.pool import Pool, scores_in
from hardset.building.reranking import Rater
from hardset.building.retention import MiningBudget
from hardset.building.selection import Selection, Selector
from hardset.difficulty.dimension import BatchScores, Dimension
from hardset.difficulty.parsing import CachedParser
from hardset.records import CONTROL
from hardset.suite.recipe import Recipe, parser_table

KEPT_AN_ITEM = 5
SAMPLED_A_KEPT = 3


def mining_budget(recipe: Recipe, has_estimator: bool) -> MiningBudget:
    """Work out how many sentences to keep of the whole corpus, and how many of them to parse."""
    doublings = math.ceil(math.log2(KEPT_AN_ITEM * recipe.size * (1 + recipe.spares) / recipe.keep))
    parses = any(kind.needs_parser and table.enabled for kind, table in recipe.dimension_settings().items())
    candidates, budget = recipe.keep * 2 ** max(0, doublings), recipe.parsing.budget if parses else 0
    if budget == "all":
        return MiningBudget(candidates, 2**60, 2**60, 0)
    shortlist = budget // 2 if has_estimator else 0
    return MiningBudget(candidates, max(SAMPLED_A_KEPT * candidates, budget), budget - shortlist, shortlist)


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
    parsed = eligibility.sample[: budget.parsed_sample]
    shortlist = eligibility.likeliest(np.setdiff1d(everything, parsed), budget.shortlist)
    eligible, about = {}, {"parsed_sample": len(parsed)}
    for dimension in dimensions:
        if not dimension.needs_parser:
            eligible[dimension.name] = eligibility.for_dimension(dimension, scores_in(pool.figures, dimension.name))
            continue
        parses = parser.in_batches(pool.sentence(index).text for index in parsed)
        about |= {"parsed_shortlist": len(shortlist), **dimension.use_parser(parser, parser.name, parses)}
        scores = BatchScores(np.full(len(pool), np.nan), np.zeros(len(pool), bool))
        for group in (parsed, shortlist):
            for start in range(0, len(group), parser.at_once):
                part = group[start : start + parser.at_once]
                measurements = dimension.measure_checked(pool.texts(part))
                scores.values[part], scores.evident[part] = dimension.scores_of(measurements)
        eligible[dimension.name] = eligibility.for_dimension(dimension, scores, parsed)
    if recipe.control:
        eligible[CONTROL] = eligibility.for_control()
    return Selector(pool, eligibility, recipe, parser, raters).select(dimensions, eligible), about


def shortfalls(selection: Selection, dimensions: Sequence[Dimension], mined_in_part: bool) -> list[str]:
    """Say which categories fell short, and why. `mined_in_part` means that the pool kept only part of the corpus."""
    notes, parsed = [], {dimension.name for dimension in dimensions if dimension.needs_parser}
    for name, report in selection.report.items():
        more = f"the {parser_table()} budget" if name in parsed else "`keep`"
        remedy = f"Raise {more} in the recipe" if mined_in_part else "Use a larger corpus"
        remedy += ", or ask for a smaller size."
        if report["items"] < report["wanted"]:
            reasons = ", ".join(f"{reason} {count}" for reason, count in report["passed_over"].items())
            notes.append(
                f"{name} has only {report['items']} of {report['wanted']} items: {report['eligible']} sentences were "
                f"eligible{f' (passed over: {reasons})' if reasons else ''}. {remedy}"
            )
        elif report["from_nearest_stratum"] > report["items"] / 10:
            notes.append(
                f"{name} follows the pool's lengths only in part: for {report['from_nearest_stratum']} of its "
                f"{report['items']} items, a neighbouring length stratum stood in. A larger corpus mends this."
            )
        elif report["from_core"] <= report["items"] / 2:
            notes.append(
                f"Only {report['from_core']} of the {report['items']} {name} items are from the core, the hardest "
                f"by that measure, because it ran out. {remedy}"
            )
    return notes
