"""From a mined pool to items: parse within the budget, find who is eligible, and pick."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hardset.building.eligibility import Measured
from hardset.building.pool import Pool
from hardset.building.reranking import Rater, joint_ratings
from hardset.building.retention import Allowance
from hardset.building.selection import Selection, Selector
from hardset.difficulty.parsing import Parsing, grammar_dimension
from hardset.rating.measuring import scores_of
from hardset.records import CONTROL, DIMENSIONS, Dimension
from hardset.stats.strata import Indices, Tiers, Values
from hardset.suite.recipe import Recipe
from hardset.text.languages import Language


def select(
    pool: Pool,
    recipe: Recipe,
    allowed: Allowance,
    language: Language,
    dimensions: dict[str, Dimension],
    parsing: Parsing,
    raters: Sequence[Rater],
) -> tuple[Selection, dict[str, Any]]:
    """The selection, and what the manifest says of the parsing."""
    sample = np.flatnonzero(pool.figures["sampled"])[: allowed.sample]
    measured = Measured.of(pool.figures, sample if len(sample) else np.arange(len(pool)), recipe.strata)
    wanted = [name for name in DIMENSIONS if getattr(recipe, name).enabled] + [CONTROL] * recipe.control
    eligible: dict[str, list[Tiers]] = {name: measured.lanes(name, recipe) for name in wanted if name != "grammar"}
    about: dict[str, Any] = {"parsed_sample": 0}
    if recipe.grammar.enabled:
        sample = measured.sample[: allowed.parsed_sample]
        shortlist = measured.likeliest(np.setdiff1d(np.arange(len(pool)), sample), allowed.shortlist)
        texts = (pool.sentence(index).text for index in sample)
        grammar, origin = grammar_dimension(recipe.grammar, language, parsing, texts)
        scores, evident = np.full(len(pool), np.nan), np.zeros(len(pool), bool)
        for group in (sample, shortlist):
            for start in range(0, len(group), parsing.at_once):
                part = group[start : start + parsing.at_once]
                rated = grammar.rate(pool.texts(part))
                scores[part], evident[part] = scores_of(rated), list(map(grammar.is_evident, rated))
        measured.scores["grammar"], measured.evident["grammar"] = scores, evident
        eligible["grammar"], dimensions = measured.lanes("grammar", recipe, sample), dimensions | {"grammar": grammar}
        about = {"parsed_sample": len(sample), "parsed_shortlist": len(shortlist), "grammar_counts": origin}

    def rerank(groups: Sequence[Indices]) -> list[Values]:
        return list(joint_ratings(raters, [pool.texts(group) for group in groups]))

    selector = Selector(pool, measured, recipe, language, dimensions, parsing)
    return selector.select(eligible, rerank if raters else None), about


def shortfalls(selection: Selection, mined_in_part: bool) -> list[str]:
    """`mined_in_part` says that the corpus has more sentences than the pool kept."""
    notes = []
    for name, report in selection.report.items():
        more = "the grammar budget" if name == "grammar" else "`keep`"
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
