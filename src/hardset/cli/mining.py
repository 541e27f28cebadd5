"""extract."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import click

from hardset.cli import options

Command = TypeVar("Command", bound=Callable[..., object])


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common()) or "none"


def corpus_options(command: Command) -> Command:
    """The options that choose what part of a corpus is read."""
    for option in (
        click.option("--revised-before", metavar="DATE", help="Keep pages last revised before this day."),
        click.option(
            "--revised-after", metavar="DATE", help="Keep pages last revised on this day (YYYY-MM-DD) or later."
        ),
        click.option(
            "--parts", type=click.IntRange(1), help="Read only the first files of a wikipedia: or hf: corpus."
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--lang", default="en", show_default=True, help="The corpus's language, such as en, zh, zh-Hant or de.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The JSONL file to write, or its URL.")
@corpus_options
@options.workers
@options.engine
@options.encoding
@options.overwrite
@click.option("--no-cache", is_flag=True, hidden=True, expose_value=False)  # extract keeps no cache
def extract(**arguments: Any) -> None:
    """Write a corpus's whole, undamaged sentences.

    CORPUS is a MediaWiki dump, wikiextractor output, JSONL, Parquet, plain text or a folder of them, by path or URL.
    It can also be wikipedia:LANG[:DATE], which is downloaded, or hf:NAME/CONFIG, which is streamed.

    \b
    Examples:
      hardset extract enwiki-pages-articles.xml.bz2 --lang en -o sentences.jsonl
      hardset extract wikipedia:de --lang de --parts 1 --revised-after 2026-01-01 -o sentences.jsonl
    """
    from hardset.corpus.extract import extract

    tally = extract(**arguments)
    click.echo(f"Pages: {_counts(tally.pages)}")
    click.echo(f"Refused: {_counts(tally.refused)}")
    click.echo(
        f"Kept {tally.kept:,} of {tally.seen:,} sentences ({tally.kept / tally.seen:.1%}) in {arguments['output']}"
    )
