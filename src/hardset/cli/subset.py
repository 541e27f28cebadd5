"""`hardset subset`."""

from typing import Any

import click

from hardset.cli import options
from hardset.wording import counted


@click.command()
@click.argument("suite")
@click.argument("systems", nargs=-1)
@click.option("--size", type=click.IntRange(1), required=True, help="The number of items kept in each category.")
@click.option("-o", "--output", required=True, metavar="FOLDER", help="The folder of the new suite.")
@options.other_pair
@click.option("--metrics", help="For items with no focus, as in `evaluate`.  [default: chrf, if there are references]")
@options.judge_access
@click.option("--scores", multiple=True, metavar="[NAME=]FILE", help="Segment scores made elsewhere; repeats.")
@click.option("--lower-is-better", multiple=True, metavar="NAME", help="These loaded scores are error scores.")
@click.option("--higher-is-better", multiple=True, metavar="NAME", help="These loaded scores measure quality.")
@click.option("--reference", "references", multiple=True, metavar="FILE", help="For the metric alone; repeats.")
@options.unicode
@options.missing
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=1, show_default=True, help="For control and ties.")
@options.device
@options.encoding
@options.no_cache
def subset(suite: str, systems: tuple[str, ...], no_cache: bool, **arguments: Any) -> None:
    """Keep the items of each category that some systems found hardest.

    An item goes by its check if it has one, and else by how much the systems' renderings of its focus differ.
    SYSTEMS are as in `evaluate`; a folder that `import` wrote stands for its files.

    \b
    Example:
      hardset subset suites/default-en-zh/v1 runs/qwen runs/llama --size 100 -o suites/hard-en-zh/v1
    """
    from hardset.evaluation.options import EvaluateOptions
    from hardset.grading.subset import subset
    from hardset.storage.tables import printable
    from hardset.suite.storage import require_manifest

    main = {name: arguments.pop(name) for name in ("size", "output", "pair", "references", "metrics", "scores")}
    kept = subset(suite, systems, **main, options=EvaluateOptions(cache=not no_cache, **arguments))
    click.echo(printable(f"{kept.path} holds {counted(len(kept), 'item')}."))
    for name, category in require_manifest(kept).categories.items():
        if category.kept_by:
            click.echo(printable(f"  {name}: {category.kept_by}"))
