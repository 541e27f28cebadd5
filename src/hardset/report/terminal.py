"""Results and suites as text for a terminal."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hardset.records import ALL, Item, category_members
from hardset.results import MEAN_OF_SYSTEMS, Evaluation, Score
from hardset.tables import printable

UNLIMITED_WIDTH = 1000
EXAMPLES = 2


def _console() -> Console:
    """Users' text is never markup, and a table is never cut to fit."""
    return Console(markup=False, emoji=False, highlight=False, width=UNLIMITED_WIDTH)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], breaks: Iterable[int] = ()) -> Table:
    table, ends = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True), set(breaks)
    for column, header in enumerate(headers):
        table.add_column(printable(header), justify="right" if column else "left")
    for number, row in enumerate(rows):
        table.add_row(*map(printable, row), end_section=number in ends)
    return table


def _figure(value: float, digits: int) -> str:
    return "" if math.isnan(value) else f"{value:.{digits}f}"


def _interval(value: float, low: float, high: float, digits: int) -> str:
    return _figure(value, digits) + ("" if math.isnan(low) else f" [{low:.{digits}f}, {high:.{digits}f}]")


def print_evaluation(evaluation: Evaluation) -> None:
    console = _console()
    for metric, about in evaluation.about["metrics"].items():
        if scores := [row for row in evaluation.scores if row.metric == metric]:
            direction = "higher is better" if about["higher_is_better"] else "lower is better"
            kind = "diagnostic" if about["diagnostic"] else direction
            console.print(Text.assemble("\n", (printable(metric), "bold"), f" ({kind})  {about['signature']}"))
            console.print(_score_table(evaluation, scores))
    if evaluation.comparisons:
        console.print(
            "\nIn brackets: the 95% interval. #k: the rank cluster within a category; systems in different clusters\n"
            "differ significantly after Holm's correction. comparisons.tsv has every pair."
        )
    if evaluation.variation:
        console.print("\nSampling: the mean, and the standard deviation within a source", style="bold")
        console.print(_variation_table(evaluation))
    if evaluation.flags:
        console.print("\nFlagged outputs", style="bold")
        console.print(_flag_table(evaluation))
    for note in evaluation.about["notes"]:
        console.print(f"Note: {printable(note)}")


def _score_table(evaluation: Evaluation, scores: list[Score]) -> Table:
    metric, digits = scores[0].metric, 3 if max(abs(row.score) for row in scores) < 2 else 1
    cells = {(row.system, row.category): row for row in scores}
    first, *others = sizes = {row.category: row.items for row in scores}
    leading = sorted((row for row in scores if row.category == first), key=lambda row: row.rank or 0)

    def cell(row: Score) -> str:
        shown = _interval(row.score, row.low, row.high, digits) if row.category == first else _figure(row.score, digits)
        return shown + (f" #{row.cluster}" if row.cluster and len(leading) > 1 else "")

    rows = [[row.system, cell(row), *(cell(cells[row.system, name]) for name in others)] for row in leading]
    summary = {row.category: row for row in evaluation.categories if row.metric == metric}
    if len(leading) > 1 and summary:
        rows.append(["spread", *(_figure(summary[name].spread, digits + 1) for name in sizes)])
        rows.append(["detectable", *(_figure(summary[name].detectable, digits + 1) for name in sizes)])
    if gaps := {
        row.category: row.gap for row in evaluation.gaps if (row.metric, row.system) == (metric, MEAN_OF_SYSTEMS)
    }:
        rows.append(["gap to control", *(_figure(gaps.get(name, math.nan), digits) for name in sizes)])
    return _table(["system", *(f"{name} ({size})" for name, size in sizes.items())], rows, [len(leading) - 1])


def _variation_table(evaluation: Evaluation) -> Table:
    overall = [row for row in evaluation.variation if row.category == ALL]
    cells = {(row.system, row.metric): f"{row.mean:.4g} ± {row.std:.3g} (n={row.n})" for row in overall}
    metrics = list(dict.fromkeys(row.metric for row in overall))
    systems = dict.fromkeys(row.system for row in overall)
    return _table(["system", *metrics], ([name, *(cells.get((name, one), "") for one in metrics)] for name in systems))


def _flag_table(evaluation: Evaluation) -> Table:
    categories = list(dict.fromkeys(row.category for row in evaluation.flags))
    rates: dict[str, dict[str, str]] = {}
    for row in evaluation.flags:
        rates.setdefault(f"{row.system}: {row.flag}", {})[row.category] = f"{row.rate:.1%}"
    return _table(["", *categories], ([name, *(row.get(one, "") for one in categories)] for name, row in rates.items()))


def print_suite(manifest: dict[str, Any], items: Sequence[Item]) -> None:
    console = _console()
    members = category_members(items)
    members.pop("length", None)  # its halves are shown
    for name, places in members.items():
        console.print(f"\n{name} ({len(places)} items)", style="bold")
        for item in (items[place] for place in places[len(places) // 2 :][:EXAMPLES]):
            text = Text(printable(item.source))
            for start, end in item.evidence.get("spans", ()):
                text.stylize("bold underline", start, end)
            console.print(Text("  ") + text, soft_wrap=True)
            reason = item.evidence.get("summary", "random")
            console.print(printable(f"    {reason}" + (f"  [{item.title}]" if item.title else "")), style="dim")
    counts = manifest["sentences"]
    console.print(f"\n{len(items):,} items from a pool of {counts['pool']:,} sentences ({counts['seen']:,} read).")
