"""`hardset report`."""

from typing import Any

import click

from hardset.cli import options
from hardset.report.formats import REPORT_FORMATS


@click.command()
@click.argument("results")
@click.option("-o", "--output", metavar="FILE", help="Ends in .html, .md or .tex.  [default: RESULTS/report.html]")
@click.option(
    "--format",
    type=click.Choice(list(REPORT_FORMATS), case_sensitive=False),
    help="Markdown and LaTeX are printed, unless -o names a file.  [default: by the output's name]",
)
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Show only this metric; repeats.")
@click.option(
    "--category",
    "categories",
    multiple=True,
    metavar="NAME",
    help="The category of leaderboards and matrices; repeats.  [default: every one on a page, otherwise `all`]",
)
@click.option("--figures", metavar="FOLDER", help="Also write each chart and heat map as SVG and PDF.")
@options.overwrite
def report(results: str, **arguments: Any) -> None:
    """Render stored results as HTML, Markdown or LaTeX, without scoring again.

    RESULTS is a folder that `hardset evaluate -o` wrote. Given a suite instead, it describes the suite, in a page in
    the current folder.

    \b
    Examples:
      hardset report results
      hardset report results -o tables.tex --metric comet --category all --category word --figures figures
      hardset report suites/default-en-zh/v1 -o suite.html
    """
    from hardset.report.report import make_report

    made = make_report(results, **arguments)
    click.echo(made if isinstance(made, str) else f"Report: {made}\n", nl=False)
