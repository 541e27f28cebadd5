"""`hardset export`."""

from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options
from hardset.exchange.formats import FORMATS
from hardset.wording import counted

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("suite")
@click.option("--format", "form", required=True, metavar="FORMAT", help=f"{', '.join(FORMATS)}, or module:Name.")
@click.option("-o", "--output", required=True, metavar="FILE", help="A folder for parquet and mtme.")
@options.other_pair
@click.option("--seed", type=int, default=0, show_default=True, help="Of a WMT submission's shuffle.")
@click.option("--with-references", is_flag=True, help="Put the references into a WMT submission.")
@click.option("--pending", is_flag=True, help="Give translators only the items without a reference.")
@click.option("--system", "systems", multiple=True, metavar="SYSTEM", help="Outputs to lay out for mtme. Repeats.")
@options.encoding
@options.overwrite
def export(suite: str, form: str, output: str, **settings: Any) -> None:
    """Write a suite for WMT, for translators or for other tools.

    wmt-xml and wmt-jsonl are blind and shuffled, so their outputs come back through `hardset import`. xlsx and
    xliff are for translators. text keeps the order of items.jsonl. parquet is for Hugging Face datasets, and mtme
    for mt-metrics-eval.

    \b
    Examples:
      hardset export suites/default-en-zh/v1 --format wmt-xml -o submission.xml
      hardset export suites/default-en-zh/v1 --format xlsx -o translate.xlsx
    """
    from hardset.exchange.export import ExportOptions, export

    done = export(suite, form, output, options=ExportOptions(**settings))
    click.echo(f"Exported {counted(done.items, 'item')}: {', '.join(map(str, done.files))}")
