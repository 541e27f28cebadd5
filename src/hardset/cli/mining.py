"""extract, lexicon and build."""

from collections import Counter
from typing import Any

import click

from hardset.cli import options


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common()) or "none"


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--lang", default="en", show_default=True, help="The corpus's language, such as en, zh, zh-Hant or de.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The JSONL file to write.")
@options.workers
@options.encoding
@options.overwrite
@click.option("--no-cache", is_flag=True, hidden=True, expose_value=False)  # extract keeps no cache
def extract(**arguments: Any) -> None:
    """Write a corpus's whole, undamaged sentences.

    CORPUS is a MediaWiki dump, wikiextractor output, JSONL, Parquet, plain text, or a folder of them.

    \b
    Example:
      hardset extract enwiki-pages-articles.xml.bz2 --lang en -o sentences.jsonl
    """
    from hardset.workflows.extract import extract

    tally = extract(**arguments)
    click.echo(f"Pages: {_counts(tally.pages)}")
    click.echo(f"Refused: {_counts(tally.refused)}")
    click.echo(
        f"Kept {tally.kept:,} of {tally.seen:,} sentences ({tally.kept / tally.seen:.1%}) in {arguments['output']}"
    )


@click.command()
@click.argument("parallel", nargs=-1, required=True)
@click.option("--pair", required=True, help="Source and target, such as en-zh.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The Parquet file to write.")
@click.option("--alignments", multiple=True, metavar="FILE", help="Your own Pharaoh alignments, one file a corpus.")
@options.swap
@options.encoding
@options.no_cache
@options.overwrite
def lexicon(no_cache: bool, **arguments: Any) -> None:
    """Count words and their translation entropy in parallel data.

    PARALLEL is a TSV file (source TAB target), or a source file followed by its target file.

    \b
    Examples:
      hardset lexicon train.tsv.gz --pair en-zh -o lexicon.parquet
      hardset lexicon train.zh train.en --pair zh-en --alignments train.align -o lexicon.parquet
    """
    from hardset.workflows.lexicon import make_lexicon

    made = make_lexicon(cache=not no_cache, **arguments)
    click.echo(f"{len(made.entries):,} words from {made.about['pairs']:,} pairs in {arguments['output']}")


@click.command()
@click.argument("recipe", default="default")
@click.option("--pair", help="Source and target, such as zh-en.  [default: the recipe's, en-zh]")
@click.option("--corpus", multiple=True, metavar="PATH", help="As for extract; repeats.  [default: a sample dump]")
@click.option("--parallel", multiple=True, metavar="PATH", help="As for lexicon; repeats.")
@click.option("--size", type=click.IntRange(1), help="Items a dimension.  [default: 500; 100 from the sample dump]")
@click.option("--seed", type=click.IntRange(0), help="Decides the control, the parsed sample and all ties.")
@click.option("-o", "--output", metavar="FOLDER", help="Where the suite goes.  [default: suites/NAME/VERSION]")
@click.option("--name", help="The suite's name.  [default: RECIPE-PAIR]")
@click.option("--parser", type=click.Choice(["spacy", "benepar"]), help="Override the recipe's parser.")
@click.option("--parser-model", default="", metavar="FOLDER", help="The benepar model, by folder or name.")
@options.spacy_model
@options.lexicon
@options.swap
@options.workers
@options.encoding
@options.no_cache
def build(recipe: str, no_cache: bool, **arguments: Any) -> None:
    """Mine a corpus for hard sentences, and freeze them as a suite.

    RECIPE is default, paper, or a TOML file.

    \b
    Examples:
      hardset build
      hardset build --pair zh-en --corpus zhwiki-pages-articles.xml.bz2 --parallel train.zh-en.tsv
      hardset build paper --parser spacy --corpus extracted/ -o my-suite
    """
    from hardset.report.terminal import print_suite
    from hardset.workflows.build import BuildOptions, build

    main = {name: arguments.pop(name) for name in ("pair", "corpus", "parallel", "size", "seed", "output")}
    suite = build(recipe, **main, options=BuildOptions(cache=not no_cache, **arguments))
    print_suite(suite.manifest, suite.items)
    click.echo(f"Suite: {suite.path}")
    if not main["corpus"]:
        click.echo(
            "\nThis came from a sample of 106 articles. For a whole Wikipedia, download a pages-articles dump from\n"
            "https://dumps.wikimedia.org/ and run:\n"
            "  make suite PAIR=en-zh CORPUS=enwiki-latest-pages-articles.xml.bz2 SIZE=500\n"
            "Add PARALLEL=train.tsv to count words and entropy in your own training data."
        )
