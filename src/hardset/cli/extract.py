"""`hardset extract`."""

from collections import Counter
from typing import Any

import click

from hardset.cli import options
from hardset.wording import counted


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common()) or "none"


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--lang", default="en", show_default=True, help="The corpus's language, such as en, zh, zh-Hant or de.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The JSONL file to write, or its URL.")
@options.corpus_options
@click.option("--interface-strings", is_flag=True, help="Keep each line or segment whole, with placeholders and tags.")
@options.workers
@options.engine
@options.encoding
@options.overwrite
@click.option("--no-cache", is_flag=True, hidden=True, expose_value=False)  # extract keeps no cache
def extract(**arguments: Any) -> None:
    """Write a corpus's whole, undamaged sentences.

    CORPUS is a MediaWiki dump, wikiextractor output, HTML, Markdown, DOCX, TMX, XLIFF, JSONL, Parquet, plain text or a
    folder of them, by path or URL. It can also be wikipedia:LANG[:DATE], which is downloaded, or hf:NAME/CONFIG,
    which is streamed.

    \b
    Examples:
      hardset extract enwiki-pages-articles.xml.bz2 --lang en -o sentences.jsonl
      hardset extract wikipedia:de --lang de --parts 1 --revised-after 2026-01-01 -o sentences.jsonl
    """
    from hardset.corpus.extract import extract

    tally = extract(**arguments)
    click.echo(f"Pages: {_counts(tally.pages)}")
    click.echo(f"Refused: {_counts(tally.refused)}")
    seen = counted(tally.seen, "sentence")
    click.echo(f"Kept {tally.kept:,} of {seen} ({tally.kept / tally.seen:.1%}) in {arguments['output']}")
