"""What a build says of a category that is not all that was asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hardset.building.admission import PARSER_BUDGET
from hardset.building.selection import Selection
from hardset.difficulty.dimension import Dimension
from hardset.records import CONTROL
from hardset.suite.recipe import Recipe, parser_table
from hardset.wording import by_number, counted


def shortfalls(selection: Selection, recipe: Recipe, dimensions: Sequence[Dimension], mined_in_part: bool) -> list[str]:
    """Say which categories fell short, and why. `mined_in_part` means that the pool kept only part of the corpus."""
    notes, by_name = [], {dimension.name: dimension for dimension in dimensions}
    for name, report in selection.report.items():
        dimension = by_name.get(name)
        is_parsed_ahead = dimension and dimension.needs_parser and not dimension.presumes_scores
        if PARSER_BUDGET in report["passed_over"] or (is_parsed_ahead and mined_in_part):
            remedy = f"Raise the {parser_table()} budget in the recipe"
        else:
            remedy = "Raise `keep` in the recipe" if mined_in_part else "Use a larger corpus"
        cap = _binding_cap(report["passed_over"], recipe.caps, dimension)
        notes.append(_shortfall(name, report, cap, f"{remedy}, or ask for a smaller size."))
    notes.append(_lacking_spares(selection.report, recipe.spare_count))
    control = selection.report.get(CONTROL, {})
    has_articles = any(item.title or item.page_id for item in selection.items)
    if control and has_articles and control["from_core"] <= control["items"] / 2:
        notes.append(
            f"Only {control['from_core']} of the {control['items']} control items are from a hard item's article, "
            "since few articles have another sentence of that length. The others are from the whole corpus."
        )
    return list(filter(None, notes))


def _binding_cap(passed_over: Mapping[str, int], caps: Mapping[str, int], dimension: Dimension | None) -> str:
    """Name the key of the recipe's cap that turned most candidates away, with its value, if there is one."""
    keys = {"article_cap": "article"}
    keys |= {f"{dimension.name}_cap": dimension.cap_key or dimension.name} if dimension else {}
    commonest = [keys[reason] for reason, _ in Counter(passed_over).most_common(1) if reason in keys]
    return f"`{commonest[0]} = {caps[commonest[0]]}`" if commonest else ""


def _lacking_spares(reports: Mapping[str, Mapping[str, Any]], wanted: int) -> str:
    """A category that lacks items has a note of its own."""
    lacking = [
        f"{name} has {report['spares']:,} of {wanted:,}"
        for name, report in reports.items()
        if report["items"] >= report["wanted"] and report["spares"] < 0.9 * wanted
    ]
    return f"The candidates ran out before the spares for review were full: {', '.join(lacking)}." if lacking else ""


def _shortfall(name: str, report: Mapping[str, Any], cap: str, remedy: str) -> str:
    items = report["items"]
    if not report["eligible"]:
        return f"{name} was left out, since no sentence of the corpus qualifies."
    if items < report["wanted"]:
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in Counter(report["passed_over"]).most_common())
        cause = f"The main cause is {cap} under [caps], which a recipe can raise. " if cap else ""
        return (
            f"{name} has only {items:,} of {counted(report['wanted'], 'item')}: "
            f"{counted(report['eligible'], 'sentence was', 'sentences were')} "
            f"eligible{f' (passed over: {reasons})' if reasons else ''}. {cause}{remedy}"
        )
    if report["beyond_topic_cap"]:
        beyond = counted(report["beyond_topic_cap"], "item")
        return f"{name} could be filled only with {beyond} beyond a topic's share. {remedy}"
    if report["from_nearest_stratum"] > items / 10:
        return (
            f"{name} follows the pool's lengths only in part: for {report['from_nearest_stratum']} of its "
            f"{counted(items, 'item')}, a neighbouring length stratum stood in. A larger corpus mends this."
        )
    if name != CONTROL and report["from_core"] <= items / 2:
        return (
            f"Only {report['from_core']} of the {counted(items, f'{name} item')} "
            f"{by_number(report['from_core'], 'is', 'are')} from the core, the hardest by that measure, "
            f"because it ran out. {remedy}"
        )
    return ""
