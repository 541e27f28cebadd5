"""Results and suites as text for a terminal."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain, groupby, starmap, zip_longest

import click
from rich.cells import cell_len

from hardset.records import ALL, Item, category_members
from hardset.report.answer import answer
from hardset.report.cautions import baseline_verdict, cautions
from hardset.report.document import figure, interval, spell
from hardset.report.failures import rule_table
from hardset.report.suite_outline import examples_of
from hardset.report.view import RATES, View, rank_range, standing
from hardset.results import MEAN_OF_SYSTEMS, Evaluation, Score
from hardset.storage.tables import printable
from hardset.suite.storage import Suite, require_manifest
from hardset.wording import counted

MOST_COLUMNS = 20
"""A table with more categories continues below."""
_GAP = "  "


def print_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    footer: Iterable[Sequence[object]] = (),
    *,
    left: Container[int] = (0,),
) -> None:
    """Print a table on standard output, with the rows of `footer` under a rule.

    The columns whose numbers are in `left` are aligned to the left, and the others to the right. A cell is shown as
    plain text, with a count's thousands set apart, and is never cut or wrapped.
    """
    sections = [
        [[f"{value:,}" if isinstance(value, int) else printable(str(value)) for value in row] for row in section]
        for section in ([headings], rows, footer)
    ]
    widths = [max(map(cell_len, column)) for column in zip_longest(*chain(*sections), fillvalue="")]

    def padded(number: int, text: str) -> str:
        room = " " * (widths[number] - cell_len(text))
        return text + room if number in left else room + text

    rule = "─" * (sum(widths) + len(_GAP) * (len(widths) - 1))
    lines = (
        [_GAP.join(starmap(padded, enumerate(row))).rstrip() for row in section] for section in sections if section
    )
    click.echo(f"\n{rule}\n".join(map("\n".join, lines)))


def _print_wide(headings: list[str], rows: list[list[str]], footer: Sequence[list[str]] = ()) -> None:
    """Print a table in parts, each of which repeats the first column."""
    for start in range(1, len(headings), MOST_COLUMNS):
        click.echo(nl=start > 1)
        [part], *others = (
            [[row[0], *row[start : start + MOST_COLUMNS]] for row in own] for own in ([headings], rows, footer)
        )
        print_table(part, *others)


def _bold(text: str) -> str:
    return click.style(printable(text), bold=True)


def print_evaluation(evaluation: Evaluation) -> None:
    """Print a table for each metric, those of sampling, rules and flags, and the answer in sentences."""
    view = View(evaluation)
    for metric, about in sorted(evaluation.about.metrics.items(), key=lambda named: standing(named[0])):
        if scores := [row for row in evaluation.scores if row.metric == metric]:
            kind = "diagnostic" if about.diagnostic else view.direction(metric)
            click.echo(f"\n{_bold(metric)} ({'in %, ' * (metric in RATES)}{kind})  {printable(about.signature)}")
            _print_scores(view, scores)
    if evaluation.comparisons:
        click.echo(
            "\nIn brackets: the 95% interval. #2–5: the ranks that the tests leave open, after Holm's correction. No\n"
            "system is significantly better than one whose range starts at 1. comparisons.tsv has every pair."
        )
    if any(row.unit == "block" for row in evaluation.categories):
        click.echo(
            "Blocks of neighbouring lines stand in for documents where their scores are correlated. If you know the\n"
            "documents, pass --documents."
        )
    if evaluation.variation:
        click.echo("\n" + _bold("Sampling: the mean, and the standard deviation within a source"))
        overall = (row for row in evaluation.variation if row.category == ALL)
        _print_grid(
            "system", {(row.system, row.metric): f"{row.mean:.4g} ± {row.std:.3g} (n={row.n})" for row in overall}
        )
    if rules := next(filter(None, (rule_table(view, category) for category in view.categories)), None):
        click.echo("\n" + _bold(rules.title))
        print_table(["system", *rules.headers[1:]], ([cell.text for cell in row] for row in rules.rows))
    if view.other_flags:
        click.echo("\n" + _bold("Flagged outputs"))
        _print_grid("", {(f"{row.system}: {row.flag}", row.category): f"{row.rate:.1%}" for row in view.other_flags})
    notes = [f"Note: {caution}" for caution in cautions(view)]
    click.echo("\n".join(["", *map(spell, [*answer(view, view.metrics[0]), *notes, *baseline_verdict(view)])]))


def _print_scores(view: View, scores: list[Score]) -> None:
    evaluation, metric, digits = view.evaluation, scores[0].metric, view.digits(scores[0].metric)
    cells = {(row.system, row.category): row for row in scores}
    first, *others = sizes = {row.category: row.items for row in scores}
    leading = sorted((row for row in scores if row.category == first), key=lambda row: row.rank or 0)

    def cell(row: Score) -> str:
        bounds = interval(row.low, row.high, digits) if row.category == first else ""
        ranks = f"#{rank_range(row)}" if row.rank and len(leading) > 1 else ""
        return " ".join(filter(None, (view.bounds(row), bounds, ranks)))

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
    headings = ["system", *(f"{name} ({size})" for name, size in sizes.items())]
    if view.is_open(metric, first):
        headings.insert(2, "undecided")
        shares = [figure(row.undecided, digits) for row in leading] + [""] * len(footer)
        for row, share in zip(rows + footer, shares, strict=True):
            row.insert(2, share)
    _print_wide(headings, rows, footer)


def _print_grid(corner: str, cells: Mapping[tuple[str, str], str]) -> None:
    rows, columns = dict.fromkeys(row for row, _ in cells), dict.fromkeys(column for _, column in cells)
    _print_wide([corner, *columns], [[row, *(cells.get((row, column), "") for column in columns)] for row in rows])


def _with_evidence(item: Item) -> str:
    marked = {place for start, end in item.evidence.get("spans", ()) for place in range(start, end)}
    runs = groupby(enumerate(printable(item.source)), lambda numbered: numbered[0] in marked)
    return "".join(click.style("".join(letter for _, letter in run), bold=hard, underline=hard) for hard, run in runs)


def print_suite(suite: Suite) -> None:
    """Print a few items of each category of a mined suite, with their focus and reason."""
    items, members = suite.items, category_members(suite.items)
    for name, examples in examples_of(items).items():
        click.echo("\n" + _bold(f"{name} ({counted(len(members[name]), 'item')})"))
        for item in examples:
            click.echo(f"  {_with_evidence(item)}")
            reason = item.evidence.get("summary", "random") + (f"  [{item.title}]" if item.title else "")
            click.secho(f"    {printable(reason)}", dim=True)
    counts = require_manifest(suite).sentences
    pool = counted(counts["pool"], "sentence")
    click.echo(f"\n{counted(len(items), 'item')} from a pool of {pool} ({counts['seen']:,} read).")
