"""`hardset lexicon`."""

from typing import Any

import click

from hardset.cli import options
from hardset.wording import counted


@click.command()
@click.argument("parallel", nargs=-1, required=True)
@click.option("--pair", required=True, help="Source and target, such as en-zh.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The Parquet file to write, or its URL.")
@click.option("--alignments", multiple=True, metavar="FILE", help="Your own Pharaoh alignments, one file a corpus.")
@options.swap
@options.encoding
@options.workers
@options.engine
@options.no_cache
@options.overwrite
def lexicon(
    parallel: tuple[str],
    pair: str,
    alignments: tuple[str],
    no_cache: bool,
    output: str,
    overwrite: bool,
    **arguments: Any,
) -> None:
    """Count words and their translation entropy in parallel data.

    PARALLEL is a TSV file (source TAB target), a source file followed by its target file, or a Hugging Face data
    set, written hf:OWNER/NAME/CONFIG.

    \b
    Examples:
      hardset lexicon train.tsv.gz --pair en-zh -o lexicon.parquet
      hardset lexicon hf:wmt/wmt19/zh-en --pair en-zh -o lexicon.parquet
      hardset lexicon train.zh train.en --pair zh-en --alignments train.align -o lexicon.parquet
    """
    from hardset.lexicon.making import publish_lexicon
    from hardset.lexicon.table import lexicon_size
    from hardset.storage.paths import as_paths
    from hardset.text.languages import get_pair

    # Not make_lexicon, which would load millions of words only to count them.
    links = as_paths(alignments)
    made = publish_lexicon(parallel, get_pair(pair), output, links, overwrite, cache=not no_cache, **arguments)
    words, pairs = lexicon_size(made)
    click.echo(f"{counted(words, 'word')} from {counted(pairs, 'pair')} in {output}")
