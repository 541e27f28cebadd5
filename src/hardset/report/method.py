"""How the figures were made: enough to repeat them, and a paragraph for a paper."""

from typing import Any

from hardset.compute.models import public_name
from hardset.metrics.registry import JUDGE
from hardset.records import CONTROL
from hardset.report.document import Block, Cell, TableBlock, Text, listed
from hardset.report.rates import explanations
from hardset.report.significance import TESTS
from hardset.report.view import RATES, View, heading, spelled, standing
from hardset.wording import counted

_MISSING = {"error": "none", "intersect": "left out for all systems", "empty": "counted as failures"}
_JUDGED = (
    "The judge's scores and error spans are model-labelled: a language model saw each translation with its source, "
    "and with the item's focus and reason where it has them, but with no reference."
)
_UNITS = {
    "source": "single sources",
    "block": "blocks of neighbouring sources",
    "document": "whole documents",
    "article": "whole articles",
}


def _describe_units(view: View) -> str:
    """Say what the tests resampled, such as "whole documents"."""
    used = dict.fromkeys(_UNITS.get(row.unit, row.unit) for row in view.evaluation.categories)
    return " or ".join(used) + ", depending on the metric and category" * (len(used) > 1)


def _describe_draws(view: View) -> str:
    """Say how many draws there were, and where smaller p-values come from."""
    statistics, tests = view.about.statistics, {row.test for row in view.evaluation.categories}
    ways = {
        "bootstrap": (statistics.resamples, "resamples, with small p-values by a saddlepoint approximation"),
        "randomisation": (statistics.swaps, "swaps at most, with small p-values by importance sampling"),
    }
    used = [(count, way) for test, (count, way) in ways.items() if test in tests and count]
    parts = [f"{count:,} {way if count < statistics.draws else 'resamples'}" for count, way in used]
    return f"{'; '.join(parts) or f'{statistics.draws:,} draws'}, seed {statistics.seed}"


def method_blocks(view: View) -> list[Block]:
    """Return the section on the method."""
    about = view.about
    testset, statistics, suite = about.testset, about.statistics, about.testset.suite
    facts = {
        "Test set": f"{testset.name}, {about.pair}, {counted(testset.items, 'item')}",
        **({"Suite": f"{suite.name} {suite.version}", "Suite hash": suite.content_hash} if suite else {}),
        **({"Suite seed": str(suite.seed)} if suite and suite.seed is not None else {}),
        "Hash of sources and references": testset.sha256,
        "Resampling": _describe_draws(view),
        **({"Unit of resampling": units} if (units := _describe_units(view)) else {}),
        "Missing outputs": _MISSING.get(statistics.missing, statistics.missing),
        **{heading(metric): about.metrics[metric].signature for metric in sorted(about.metrics, key=standing)},
        "hardset": about.hardset,
    }
    blocks: list[Block] = [
        Text(key="paragraph", title="For your paper", kind="quote", sentences=[_paragraph(view)]),
        settings_table("settings", "Signatures, hashes and seeds", facts),
    ]
    if runs := {name: _run(system.run) for name, system in about.systems.items() if system.run}:
        blocks.append(settings_table("runs", "How the systems were sampled", runs))
    return blocks


def settings_table(key: str, title: str, facts: dict[str, str]) -> TableBlock:
    """Return a table of names and values."""
    return TableBlock(key=key, title=title, words=2, headers=(), rows=[list(map(Cell, row)) for row in facts.items()])


def _run(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}: {public_name(value) if name == 'model' else value}" for name, value in settings.items())


def _paragraph(view: View) -> str:
    about, evaluation = view.about, view.evaluation
    testset, suite = about.testset, about.testset.suite
    where = f"the suite {suite.name} {suite.version}" if suite else testset.name
    identity = suite.content_hash if suite else testset.sha256
    metrics = [
        f"{'the ' * (metric in RATES)}{spelled(metric)} ({about.metrics[metric].signature})" for metric in view.metrics
    ]
    sentences = [
        f"We evaluated {counted(len(view.systems), 'system')} on {where} ({about.pair}, "
        f"{counted(testset.items, 'item')}, hash {identity[:12]}) with hardset {about.hardset}.",
        f"We report {listed(metrics)}.",
        *explanations(view),
        *[_JUDGED] * (JUDGE in view.metrics),
    ]
    if CONTROL in view.categories:
        sentences.append("Overall scores leave out the control items.")
    if (n := max(row.n for row in evaluation.scores)) > 1:
        even = all(row.n == n for row in evaluation.scores)
        sentences.append(
            f"Following ExpectoSample, scores are expectations over {'' if even else 'up to '}{n} sampled translations "
            "of each source, and a source is resampled with all its samples."
        )
    if units := _describe_units(view):
        sentences.append(f"We resampled {units}.")
    if any(row.unit == "block" for row in evaluation.categories):
        sentences.append("Blocks stand in for unlabelled documents where the scores of neighbours are correlated.")
    used = [TESTS.get(test, test) for test in sorted({row.test for row in evaluation.comparisons})]
    resampling = _describe_draws(view)
    if used:
        how = f"{used[0]}, or by {used[1]} in categories with few independent units" if used[1:] else used[0]
        sentences.append(
            f"We tested every pair of systems by {how} ({resampling}), at a level of {view.alpha:g} with Holm's "
            "correction within each metric and category."
        )
    if set(view.metrics) - set(RATES):
        sentences.append(f"Intervals are 95% bootstrap intervals{'' if used else f' ({resampling})'}.")
    if set(view.metrics) & set(RATES):
        sentences.append("A rate has a 95% Wilson interval, which allows for the dependence within each unit.")
    return " ".join(sentences)
