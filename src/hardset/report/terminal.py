"""Results and suites as text for a terminal."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

import click
from rich.cells import cell_len

from hardset.records import ALL, Item, category_members
from hardset.report.answer import answer, baseline_verdict, cautions
from hardset.report.document import counted, figure, interval, spell
from hardset.report.suite_outline import examples_of
from hardset.report.view import View, rank_range
from hardset.results import MEAN_OF_SYSTEMS, Evaluation, Score
from hardset.storage.tables import printable


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], footer: Iterable[Sequence[str]] = ()) -> str:
    """Never cut to fit. Laid out here, because loading rich's tables takes a tenth of a small evaluation."""
    parts = [[list(map(printable, row)) for row in part] for part in ([headers], rows, footer)]
    widths = [max(map(cell_len, column)) for column in zip(*chain(*parts), strict=True)]

    def line(row: list[str]) -> str:
        first, *rest = ((text, " " * (width - cell_len(text))) for text, width in zip(row, widths, strict=True))
        return "  ".join(["".join(first), *(padding + text for text, padding in rest)]).rstrip()

    rule = "─" * (sum(widths) + 2 * len(widths) - 2)
    return f"\n{rule}\n".join("\n".join(map(line, part)) for part in parts if part)


def _bold(text: str) -> str:
    return click.style(printable(text), bold=True)


def print_evaluation(evaluation: Evaluation) -> None:
    view, lines = View(evaluation), []
    for metric, about in evaluation.about["metrics"].items():
        if scores := [row for row in evaluation.scores if row.metric == metric]:
            kind = "diagnostic" if about["diagnostic"] else view.direction(metric)
            lines += ["", f"{_bold(metric)} ({kind})  {printable(about['signature'])}", _score_table(view, scores)]
    if evaluation.comparisons:
        lines.append(
            "\nIn brackets: the 95% interval. #2–5: the ranks that the tests leave open, after Holm's correction. No\n"
            "system is significantly better than one whose range starts at 1. comparisons.tsv has every pair."
        )
    if any(row.unit == "block" for row in evaluation.categories):
        lines.append(
            "Blocks of neighbouring lines stand in for documents where their scores are correlated. If you know the\n"
            "documents, pass --documents."
        )
    if evaluation.variation:
        title = _bold("Sampling: the mean, and the standard deviation within a source")
        lines += ["", title, _variation_table(evaluation)]
    if evaluation.flags:
        lines += ["", _bold("Flagged outputs"), _flag_table(evaluation)]
    sentences = [*answer(view, view.metrics[0]), *(f"Note: {one}" for one in cautions(view)), *baseline_verdict(view)]
    click.echo("\n".join([*lines, "", *map(spell, sentences)]))


def _score_table(view: View, scores: list[Score]) -> str:
    evaluation, metric, digits = view.evaluation, scores[0].metric, view.digits(scores[0].metric)
    cells = {(row.system, row.category): row for row in scores}
    first, *others = sizes = {row.category: row.items for row in scores}
    leading = sorted((row for row in scores if row.category == first), key=lambda row: row.rank or 0)

    def cell(row: Score) -> str:
        bounds = interval(row.low, row.high, digits) if row.category == first else ""
        ranks = f"#{rank_range(row)}" if row.rank and len(leading) > 1 else ""
        return " ".join(filter(None, (figure(row.score, digits), bounds, ranks)))

    rows = [[row.system, cell(row), *(cell(cells[row.system, name]) for name in others)] for row in leading]
    footer = []
    summary = {row.category: row for row in evaluation.categories if row.metric == metric}
    if len(leading) > 1 and summary:
        footer.append(["spread", *(figure(summary[name].spread, digits + 1) for name in sizes)])
        footer.append(["detectable", *(figure(summary[name].detectable, digits + 1) or "none" for name in sizes)])
    if summary:
        footer.append(["resampled", *(counted(summary[name].clusters, summary[name].unit) for name in sizes)])
    if means := [row for row in view.of_segments(metric, evaluation.gaps) if row.system == MEAN_OF_SYSTEMS]:
        gaps, label = {row.category: row.gap for row in means}, " (by sentence)" * (means[0].metric != metric)
        footer.append([f"gap to control{label}", *(figure(gaps.get(name, math.nan), digits) for name in sizes)])
    return _table(["system", *(f"{name} ({size})" for name, size in sizes.items())], rows, footer)


def _variation_table(evaluation: Evaluation) -> str:
    overall = [row for row in evaluation.variation if row.category == ALL]
    cells = {(row.system, row.metric): f"{row.mean:.4g} ± {row.std:.3g} (n={row.n})" for row in overall}
    metrics = list(dict.fromkeys(row.metric for row in overall))
    systems = dict.fromkeys(row.system for row in overall)
    return _table(["system", *metrics], ([name, *(cells.get((name, one), "") for one in metrics)] for name in systems))


def _flag_table(evaluation: Evaluation) -> str:
    categories = list(dict.fromkeys(row.category for row in evaluation.flags))
    rates: dict[str, dict[str, str]] = {}
    for row in evaluation.flags:
        rates.setdefault(f"{row.system}: {row.flag}", {})[row.category] = f"{row.rate:.1%}"
    return _table(["", *categories], ([name, *(row.get(one, "") for one in categories)] for name, row in rates.items()))


def _with_evidence(item: Item) -> str:
    marked = {place for start, end in item.evidence.get("spans", ()) for place in range(start, end)}
    runs = groupby(enumerate(printable(item.source)), lambda one: one[0] in marked)
    return "".join(click.style("".join(one for _, one in run), bold=hard, underline=hard) for hard, run in runs)


def print_suite(manifest: dict[str, Any], items: Sequence[Item]) -> None:
    members = category_members(items)
    for name, examples in examples_of(items).items():
        click.echo("\n" + _bold(f"{name} ({len(members[name])} items)"))
        for item in examples:
            click.echo(f"  {_with_evidence(item)}")
            reason = item.evidence.get("summary", "random") + (f"  [{item.title}]" if item.title else "")
            click.secho(f"    {printable(reason)}", dim=True)
    counts = manifest["sentences"]
    click.echo(f"\n{len(items):,} items from a pool of {counts['pool']:,} sentences ({counts['seen']:,} read).")
