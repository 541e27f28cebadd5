"""rate and validate."""

from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options
from hardset.cli.mining import Command

if TYPE_CHECKING:
    from hardset.stats.hardness import Estimate

_pair = click.option("--pair", required=True, help="Source and target, such as en-zh.")
_recipe = click.option("--recipe", default="default", show_default=True, help="Whose dimensions to measure.")
_dimensions = click.option(
    "--dimensions",
    default="word,length,grammar,entropy",
    show_default=True,
    callback=lambda _, __, names: [name.strip().lower() for name in names.split(",") if name.strip()],
    help="Leave out grammar to save the parsing, which is nearly all of the time.",
)


def _measuring(command: Command) -> Command:
    shared = (options.lexicon, options.spacy_model, options.workers, options.encoding, options.no_cache)
    for option in reversed((_dimensions, _recipe, *shared, options.overwrite)):
        command = option(command)
    return command


@click.command()
@click.argument("sources", metavar="FILE")
@_pair
@click.option("--estimator", default="light", show_default=True, help="light, encoder, or a file from validate.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The TSV file to write.")
@_measuring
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
    click.echo(f"Rated {len(ratings.sources):,} lines in {output}")


def _shown(estimate: "Estimate", digits: int) -> str:
    return "{:.{n}f} [{:.{n}f}, {:.{n}f}]".format(*estimate, n=digits)


@click.command()
@click.argument("sources", metavar="FILE")
@_pair
@click.option("--scores", metavar="TABLE", help="Segment scores, as for evaluate. Then FILE is a test set.")
@click.option("--column", help="The column of FILE that has the scores.  [default: score, or da_z]")
@click.option("--lower-is-better", is_flag=True, help="The scores are penalties, such as MetricX's.")
@click.option("--estimator", "estimators", multiple=True, default=["light"], help="As for rate; repeats.")
@click.option("--refit", metavar="FILE", help="Fit the last estimator to these scores, and write it here.")
@click.option("-o", "--output", metavar="FILE", help="Also write the figures as TSV.")
@_measuring
def validate(sources: str, pair: str, output: str | None, estimators: list[str], no_cache: bool, **rest: Any) -> None:
    """Measure how well each dimension and estimator finds the sources that were translated badly.

    FILE is a table with the columns source and score, and perhaps system and document.

    \b
    Examples:
      hardset validate mqm.tsv --pair zh-en --estimator light --estimator encoder
      hardset validate source.txt --scores comet.tsv --pair de-en --refit mine.npz
    """
    from hardset.rating.validate import ValidateOptions, validate
    from hardset.storage.tables import printable

    found = validate(sources, pair, output, estimators=estimators, options=ValidateOptions(cache=not no_cache, **rest))
    rows = [["", "DEC", "drop", "drop at equal length", "pairs separated"]]
    rows += [[printable(name), *map(_shown, one, (3, 2, 2, 0))] for name, one in found.measures.items()]
    rows += [["random", "", "", "", _shown(found.random_pairs, 0)]] * (found.systems > 1)
    columns = list(zip(*rows, strict=True))[: 5 if found.systems > 1 else 4]
    click.echo(f"{found.sources:,} sources, {found.systems} system{'s' * (found.systems > 1)}; 95% intervals")
    for row in zip(*([cell.rjust(max(map(len, column))) for cell in column] for column in columns), strict=True):
        click.echo("  ".join(row))
    if rest["refit"]:
        click.echo(f"refit is cross-validated. To use it, pass --estimator {rest['refit']}")
