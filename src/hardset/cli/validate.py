"""`hardset validate`."""

from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options
from hardset.wording import counted

if TYPE_CHECKING:
    from hardset.stats.arrays import Estimate


def _shown(estimate: "Estimate", digits: int) -> str:
    return "{:.{n}f} [{:.{n}f}, {:.{n}f}]".format(*estimate, n=digits)


@click.command()
@click.argument("sources", metavar="FILE")
@options.pair
@click.option("--scores", metavar="TABLE", help="Segment scores, as for evaluate. Then FILE is a test set.")
@click.option("--column", help="The column of FILE that has the scores.  [default: score, or da_z]")
@click.option("--lower-is-better", is_flag=True, help="The scores are penalties, such as MetricX's.")
@click.option("--estimator", "estimators", multiple=True, default=["light"], help="As for rate; repeats.")
@click.option("--refit", metavar="FILE", help="Fit the last estimator to these scores, and write it here.")
@click.option("-o", "--output", metavar="FILE", help="Also write the figures as TSV.")
@options.device
@options.measuring
def validate(sources: str, pair: str, output: str | None, estimators: list[str], no_cache: bool, **rest: Any) -> None:
    """Measure how well each dimension and estimator finds the sources that were translated badly.

    FILE is a table with the columns source and score, and perhaps system and document.

    \b
    Examples:
      hardset validate mqm.tsv --pair zh-en --estimator light --estimator encoder
      hardset validate source.txt --scores comet.tsv --pair de-en --refit mine.npz
    """
    from hardset.rating.validate import ValidateOptions, validate
    from hardset.report.terminal import print_table

    found = validate(sources, pair, output, estimators=estimators, options=ValidateOptions(cache=not no_cache, **rest))
    headings = ["", "DEC", "drop", "drop at equal length", *["pairs separated"] * (found.systems > 1)]
    rows = [[name, *map(_shown, figures, (3, 2, 2, 0))] for name, figures in found.measures.items()]
    rows += [["random", "", "", "", _shown(found.random_pairs, 0)]] * (found.systems > 1)
    click.echo(f"{found.sources:,} sources, {counted(found.systems, 'system')}; 95% intervals")
    print_table(headings, [row[: len(headings)] for row in rows])
    if rest["refit"]:
        click.echo(f"refit is cross-validated. To use it, pass --estimator {rest['refit']}")
