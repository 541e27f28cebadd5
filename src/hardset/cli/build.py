"""`hardset build`."""

from typing import Any

import click

from hardset.cli import options


@click.command()
@click.argument("recipe", default="default")
@click.option("--pair", help="Source and target, such as zh-en.  [default: the recipe's, en-zh]")
@click.option("--corpus", multiple=True, metavar="PATH", help="As for extract; repeats.  [default: a sample dump]")
@click.option("--parallel", multiple=True, metavar="PATH", help="As for lexicon; repeats.")
@click.option("--size", type=click.IntRange(1), help="Items a dimension.  [default: 500; 100 from the sample dump]")
@click.option("--seed", type=click.IntRange(0), help="Decides the control, the parsed sample and all ties.")
@click.option("-o", "--output", metavar="FOLDER", help="Where the suite goes.  [default: suites/NAME/VERSION]")
@click.option("--name", help="The suite's name.  [default: RECIPE-PAIR]")
@click.option(
    "--licence", default="", metavar="TEXT", help="The terms of text that is not Wikipedia's, and whom to credit."
)
@click.option("--parser", type=click.Choice(["spacy", "benepar", "none"]), help="Override the recipe's parser.")
@click.option("--parser-model", default="", metavar="FOLDER", help="The benepar model, by folder or name.")
@click.option("--estimator", metavar="FILE", help="Pick with a light estimator from `hardset validate --refit`.")
@click.option("--dimension", "dimensions", multiple=True, metavar="MODULE:NAME", help="One of your own; repeats.")
@options.corpus_options
@options.spacy_model
@options.lexicon
@options.swap
@options.workers
@options.engine
@options.device
@options.encoding
@options.no_cache
def build(recipe: str, no_cache: bool, **arguments: Any) -> None:
    """Mine a corpus for hard sentences, and freeze them as a suite.

    RECIPE is default, hardest, paper, paper-en-zh, paper-zh-en, or a TOML file. The recipes example-idioms,
    example-units and example-glossary show categories of your own.

    \b
    Examples:
      hardset build
      hardset build --pair zh-en --corpus zhwiki-pages-articles.xml.bz2 --parallel train.zh-en.tsv
      hardset build hardest --corpus wikipedia:en --parts 1
      hardset build paper --parser spacy --corpus extracted/ -o my-suite
    """
    from hardset.building.build import BuildOptions, build
    from hardset.report.terminal import print_suite
    from hardset.suite.recipe import load_recipe
    from hardset.suite.storage import require_manifest

    main = {name: arguments.pop(name) for name in ("pair", "corpus", "parallel", "size", "seed", "output")}
    suite = build(recipe, **main, options=BuildOptions(cache=not no_cache, **arguments))
    print_suite(suite)
    click.echo(f"Suite: {main['output'] or suite.path}")
    if not main["corpus"] and not load_recipe(recipe, {"dimensions": arguments["dimensions"]}).corpus:
        pair = require_manifest(suite).pair
        click.echo(
            "\nThis came from a sample of 106 articles. To download and mine a whole Wikipedia, run:\n"
            f"  hardset build --pair {pair} --corpus wikipedia:en --size 500\n"
            "or, in a checkout:\n"
            f"  make suite PAIR={pair} CORPUS=wikipedia:en SIZE=500\n"
            "The corpus can also be a dump from https://dumps.wikimedia.org/. Add --parallel train.tsv\n"
            "(make: PARALLEL=train.tsv) to count words and entropy in your own training data."
        )
