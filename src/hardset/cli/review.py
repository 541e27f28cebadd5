"""`hardset review`."""

from contextlib import suppress
from typing import Any

import click

from hardset.cli import options


@click.command()
@click.argument("suite")
@click.option("--reviewer", metavar="NAME", help="Who decides.  [default: your login; for --import, the file's]")
@click.option("--decisions", metavar="FOLDER", help="Where decisions are kept.  [default: reviews/PAIR beside SUITE]")
@click.option("--port", type=click.IntRange(0, 65535), help="The page's port.  [default: 8642, or any free one]")
@click.option("--export", metavar="FILE.xlsx", help="Write a workbook for reviewing offline.")
@click.option("--import", "imports", multiple=True, metavar="FILE", help="Read a workbook or decision file; repeats.")
@click.option("--status", is_flag=True, help="Show the counters, the reviewers' agreement and their disputes.")
@click.option("--finish", is_flag=True, help="Write the next version, with spares in place of rejected items.")
@click.option("--accepted-only", is_flag=True, help="With --finish: leave out the items that nobody decided.")
@click.option("-o", "--output", metavar="FOLDER", help="Where the finished suite goes.  [default: beside SUITE]")
@options.overwrite
def review(suite: str, reviewer: str | None, decisions: str | None, overwrite: bool, **asked: Any) -> None:
    """Check a suite's candidates by keyboard, on a local page.

    Each decision is saved at once, and spares take the places of rejected items.

    \b
    Examples:
      hardset review suites/default-en-zh/v1
      hardset review suites/default-en-zh/v1 --reviewer ana --export ana.xlsx
      hardset review suites/default-en-zh/v1 --import ana.xlsx --finish
    """
    from hardset.review import review as work

    offline = any(asked[name] for name in ("imports", "export", "status", "finish"))
    if asked["accepted_only"] and not asked["finish"]:
        raise click.UsageError("--accepted-only goes with --finish.")
    if asked["output"] and offline and not asked["finish"]:
        raise click.UsageError("-o names the finished suite, so it goes with --finish.")
    if not offline:
        _serve(suite, reviewer=reviewer, decisions=decisions, port=asked["port"], output=asked["output"])
    whose: dict[str, Any] = {"reviewer": reviewer, "decisions": decisions, "overwrite": overwrite}
    if asked["imports"]:
        for name, count in work.import_review(suite, asked["imports"], **whose).items():
            click.echo(f"New decisions by {name}: {count:,}.")
    if asked["export"]:
        click.echo(f"Wrote {asked['export']}. Rows to do: {work.export_review(suite, asked['export'], **whose):,}.")
    if asked["status"] or asked["imports"] or asked["finish"]:
        _show_status(suite, decisions, disputes=asked["status"])
    if asked["finish"]:
        how = {name: asked[name] for name in ("output", "accepted_only")}
        click.echo(f"Suite: {work.finish_review(suite, decisions=decisions, **how).path}")


def _serve(suite: str, **arguments: Any) -> None:
    from hardset.review.review import review_server

    with review_server(suite, **arguments) as server, suppress(KeyboardInterrupt):
        click.echo(f"Open {server.url}")
        click.echo(
            f"Decisions by {server.about['reviewer']} are saved at once in {server.about['folder']}. Ctrl+C stops."
        )
        server.serve_forever()


def _show_status(suite: str, decisions: str | None, disputes: bool) -> None:
    from hardset.report.terminal import print_table
    from hardset.review.review import review_status
    from hardset.storage.tables import printable

    status = review_status(suite, decisions=decisions)
    print_table(*status.table())
    lines = ["", *status.summary(), *(status.disputes() if disputes else [])]
    click.echo("\n".join(map(printable, [*lines, f"Decisions: {status.folder}"])))
