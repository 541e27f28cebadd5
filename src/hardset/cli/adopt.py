"""`hardset adopt`."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("table")
@click.option("--pair", required=True, help="Source and target language, such as en-zh.")
@click.option("-o", "--output", metavar="FOLDER", help="[default: the next version under suites/]")
@click.option("--name", help="The suite's name.  [default: the file's, with the pair]")
@click.option("--licence", default="", metavar="TEXT", help="The terms, and whom to credit.")
@options.encoding
def adopt(table: str, **settings: Any) -> None:
    """Make a suite from a TSV, CSV or XLSX table with the columns source and category.

    \b
    Example:
      hardset adopt challenge-set.tsv --pair en-zh -o suites/challenge/v1
    """
    from hardset.exchange.adopt import adopt
    from hardset.storage.tables import printable

    suite = adopt(table, **settings)
    counts = ", ".join(f"{name} {count:,}" for name, count in Counter(item.category for item in suite).items())
    click.echo(printable(f"{suite.path} holds {len(suite.items):,} items: {counts}"))
