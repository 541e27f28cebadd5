"""`hardset import`."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import click

from hardset.cli import options
from hardset.wording import by_number, counted

if TYPE_CHECKING:
    from hardset.exchange.import_references import ImportedReferences

_ROWS_PER_FLAG = 10


@click.command("import")
@click.argument("suite")
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FOLDER", help="For the systems, or for the suite's new version.")
@click.option("--references", is_flag=True, help="The files are references; store them in a new version.")
@options.other_pair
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
    from hardset.report.terminal import print_table
    from hardset.storage.tables import printable

    if references:
        done = import_references(suite, files, output, options=ImportOptions(**settings))
        click.echo("\n".join(map(printable, _reference_lines(done))))
        return
    if not output:
        raise click.UsageError("Name a folder for the systems with -o, or pass --references.")
    systems = import_outputs(suite, files, output, options=ImportOptions(**settings))
    rows = [(*system[:4], system.path or "(none)") for system in systems]
    print_table(["System", "Translated", "Missing", "Empty", "File"], rows, left=(0, 4))
    if any(system.missing and system.path for system in systems):
        click.echo("Some outputs are missing: evaluate with --missing intersect or --missing empty.")


def _reference_lines(done: "ImportedReferences") -> list[str]:
    by_flag = defaultdict(list)
    for row in done.flags:
        by_flag[row.flag].append(f"  {row.file}, {row.place} ({row.id}){': ' if row.detail else ''}{row.detail}")
    lines = []
    for flag, found in by_flag.items():
        lines += [f"{flag}: {len(found):,}", *found[:_ROWS_PER_FLAG]]
        if rest := found[_ROWS_PER_FLAG:]:
            lines.append(f"  ... and {len(rest):,} more, {_where_listed(flag, done)}")
    if done.held_back:
        lines.append(f"Held back {done.held_back:,} (edited_source, wrong_language). --keep-flagged stores them.")
    referenced = sum(bool(item.references) for item in done.suite)
    outcome = (
        f"Added {counted(done.added, 'reference')} in" if done.written else "Nothing new to store, so the suite is"
    )
    share = f"{referenced:,} of {counted(len(done.suite), 'item')} {by_number(referenced, 'has', 'have')} one"
    return [*lines, f"{outcome} {done.suite.path}: {share}."]


def _where_listed(flag: str, done: "ImportedReferences") -> str:
    if flag == "blank":
        return "which export --pending lists"
    if flag == "comment":
        return "in the translators' files"
    return f"in {done.suite.path}/manifest.json" if done.written else "which hardset.import_references returns"
