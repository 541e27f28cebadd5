"""export, import and adopt."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options

if TYPE_CHECKING:
    from hardset.exchange.import_outputs import Coverage
    from hardset.exchange.import_references import ImportedReferences

_FORMATS = ["wmt-xml", "wmt-jsonl", "text", "xlsx", "xliff", "parquet", "mtme"]
_BLANKS_SHOWN = 10
_other_pair = click.option("--pair", help="For another target language than the suite's, such as en-de.")


@click.command()
@click.argument("suite")
@click.option("--format", "form", type=click.Choice(_FORMATS, case_sensitive=False), required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help="A folder for parquet and mtme.")
@_other_pair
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
    click.echo(f"Exported {done.items:,} items: {', '.join(map(str, done.files))}")


@click.command("import")
@click.argument("suite")
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FOLDER", help="For the systems, or for the suite's new version.")
@click.option("--references", is_flag=True, help="The files are references; store them in a new version.")
@_other_pair
@click.option("--sources", metavar="FILE", help="The lines that plain text files were translated from.")
@click.option("--ignore-unknown", is_flag=True, help="Pass over rows and files that are not the suite's.")
@click.option("--system", "systems", multiple=True, metavar="SYSTEM", help="Flag references that copy it. Repeats.")
@click.option("--replace", is_flag=True, help="A delivered reference replaces the item's earlier ones.")
@click.option("--keep-flagged", is_flag=True, help="Store the references that would be held back.")
@options.encoding
@options.overwrite
def import_(suite: str, files: tuple[str, ...], output: str | None, references: bool, **settings: Any) -> None:
    """Join systems' outputs, or translators' references, to a suite by id and source.

    FILES are WMT's XML, JSONL or txt-ts folders; XLSX, CSV, TSV, XLIFF or TMX; or plain text.

    \b
    Examples:
      hardset import suites/default-en-zh/v1 wmttest2024.en-zh.all.xml -o systems
      hardset import suites/default-en-zh/v1 --references translate.xlsx --system systems
    """
    from hardset.exchange.import_outputs import ImportOptions, import_outputs
    from hardset.exchange.import_references import import_references
    from hardset.storage.tables import printable

    if references:
        lines = _reference_lines(import_references(suite, files, output, options=ImportOptions(**settings)))
    elif output:
        lines = _coverage_lines(import_outputs(suite, files, output, options=ImportOptions(**settings)))
    else:
        raise click.UsageError("Name a folder for the systems with -o, or pass --references.")
    click.echo("\n".join(map(printable, lines)))


def _coverage_lines(coverage: list["Coverage"]) -> list[str]:
    rows = [("System", "Translated", "Missing", "Empty", "File")]
    rows += [(one.system, *map(str, one[1:4]), str(one.path or "(none)")) for one in coverage]  # type: ignore[misc]
    width = max(len(row[0]) for row in rows)
    lines = ["{:{width}}  {:>10}  {:>7}  {:>5}  {}".format(*row, width=width) for row in rows]
    if any(one.missing and one.path for one in coverage):
        lines.append("Some outputs are missing: evaluate with --missing intersect or --missing empty.")
    return lines


def _reference_lines(done: "ImportedReferences") -> list[str]:
    by_flag = defaultdict(list)
    for one in done.flags:
        by_flag[one.flag].append(f"  {one.file}, {one.place} ({one.id}){': ' if one.detail else ''}{one.detail}")
    lines = []
    for flag, found in by_flag.items():
        shown = found[:_BLANKS_SHOWN] if flag == "blank" else found
        lines += [f"{flag}: {len(found):,}", *shown, *["  ..."] * (len(shown) < len(found))]
    if done.held_back:
        lines.append(f"Held back {done.held_back:,} (edited_source, wrong_language). --keep-flagged stores them.")
    items = done.suite.items
    outcome = f"Added {done.added:,} references in" if done.written else "Nothing new to store, so the suite is"
    return [
        *lines,
        f"{outcome} {done.suite.path}: {sum(bool(x.references) for x in items):,} of {len(items):,} items have one.",
    ]


@click.command()
@click.argument("table")
@click.option("--pair", required=True, help="Source and target language, such as en-zh.")
@click.option("-o", "--output", metavar="FOLDER", help="[default: the next version under suites/]")
@click.option("--name", help="The suite's name.  [default: the file's, with the pair]")
@click.option("--licence", default="", metavar="TEXT", help="The terms, and whom to credit.")
@options.encoding
def adopt(table: str, **settings: Any) -> None:
    """Make a suite from a TSV, CSV or XLSX table with the columns source and category.

    \b
    Example:
      hardset adopt challenge-set.tsv --pair en-zh -o suites/challenge/v1
    """
    from hardset.exchange.adopt import adopt
    from hardset.storage.tables import printable

    suite = adopt(table, **settings)
    counts = ", ".join(f"{name} {report['items']:,}" for name, report in suite.manifest["categories"].items())
    click.echo(printable(f"{suite.path} holds {len(suite.items):,} items: {counts}"))
