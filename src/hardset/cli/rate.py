"""`hardset rate`."""

from typing import Any

import click

from hardset.cli import options
from hardset.wording import counted


@click.command()
@click.argument("sources", metavar="FILE")
@options.pair
@click.option("--estimator", default="light", show_default=True, help="light, encoder, or a file from validate.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The TSV file to write.")
@options.device
@options.measuring
def rate(sources: str, pair: str, estimator: str, output: str, no_cache: bool, overwrite: bool, **rest: Any) -> None:
    """Score each line's difficulty, with evidence.

    FILE has a sentence a line, or is a suite. Higher is harder, and no line's scores depend on the others.

    \b
    Example:
      hardset rate sources.txt --pair en-zh -o ratings.tsv
    """
    from hardset.rating.rate import RateOptions, rate

    settings = RateOptions(cache=not no_cache, **rest)
    ratings = rate(sources, pair, output, estimator=estimator, overwrite=overwrite, options=settings)
    click.echo(f"Rated {counted(len(ratings.sources), 'line')} in {output}")
