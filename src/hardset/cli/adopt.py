"""`hardset adopt`."""

from collections import Counter
from typing import Any

import click

from hardset.cli import options
from hardset.wording import counted


@click.command()
@click.argument("table")
@click.option("--pair", required=True, help="Source and target language, such as en-zh.")
@click.option("-o", "--output", metavar="FOLDER", help="[default: the next version under suites/]")
@click.option("--name", help="The suite's name.  [default: the file's, with the pair]")
@click.option("--licence", default="", metavar="TEXT", help="The terms, and whom to credit.")
@click.option("--suite", metavar="NAME", help="The one test suite to take out of a txt-ts folder.")
@options.encoding
def adopt(table: str, **settings: Any) -> None:
    """Make a suite from sentences that you have already.

    TABLE is a text file with a source a line; a TSV, CSV, XLSX or JSONL table with the column source, and perhaps
    category; a TMX or XLIFF file; WMT's JSONL; a txt-ts folder; or a test set of sacrebleu's such as wmt23:zh-en.

    \b
    Examples:
      hardset adopt challenge-set.tsv --pair en-zh -o suites/challenge/v1
      hardset adopt txt-ts --pair en-is --suite ami_idioms
    """
    from hardset.exchange.adopt import adopt
    from hardset.storage.tables import printable

    suite = adopt(table, **settings)
    counts = ", ".join(f"{name} {count:,}" for name, count in Counter(item.category for item in suite).items())
    click.echo(printable(f"{suite.path} holds {counted(len(suite.items), 'item')}: {counts}"))
