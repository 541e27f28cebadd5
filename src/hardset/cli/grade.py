"""`hardset grade`."""

from typing import Any

import click

from hardset.cli import options
from hardset.cli.review import is_offline, port_option, serve, show_status


@click.command()
@click.argument("suite")
@click.argument("systems", nargs=-1, required=True)
@click.option("--export", metavar="FILE.tsv|xlsx", help="Write a row for each rendering, for grading offline.")
@click.option("--import", "imports", multiple=True, metavar="FILE", help="Read a filled-in export or journal; repeats.")
@click.option("--judge", metavar="MODEL", help="Let a language model decide what nobody has decided.")
@options.judge_access
@click.option("--audit", is_flag=True, help="With --export: write only a random 50 of the model's verdicts, unfilled.")
@click.option("--status", is_flag=True, help="Show the counters, the graders' agreement and their disputes.")
@click.option("--finish", is_flag=True, help="Write the next version, with the verdicts as its checks.")
@click.option("-o", "--output", metavar="FOLDER", help="Where the finished suite goes.  [default: beside SUITE]")
@options.other_pair
@click.option("--category", "categories", multiple=True, metavar="NAME", help="Grade only these items; repeats.")
@click.option("--glossary", metavar="FILE", help="Accept its terms for the focus at the start.")
@click.option("--reviewer", metavar="NAME", help="Who grades.  [default: your login; for --import, the file's]")
@click.option("--decisions", metavar="FOLDER", help="Where verdicts are kept.  [default: gradings/PAIR beside SUITE]")
@port_option
@click.option("--encoder", metavar="MODEL", help="The multilingual encoder that locates renderings.  [default: LaBSE]")
@options.device
@options.encoding
@options.overwrite
def grade(suite: str, systems: tuple[str, ...], reviewer: str | None, overwrite: bool, **asked: Any) -> None:
    """Say which renderings of each item's focus are right, on a local page.

    Each distinct rendering is graded once, and without the systems' names. The finished suite gives pass rates, with
    no references. Each of the SYSTEMS is a run, a file as `evaluate` takes it, or a folder of such files.

    \b
    Examples:
      hardset grade suites/default-en-zh/v1 runs/*
      hardset grade suites/default-en-zh/v1 runs/* --export renderings.xlsx
      hardset grade suites/default-en-zh/v1 runs/* --import renderings.xlsx --finish
      hardset grade suites/default-en-zh/v1 runs/* --judge my-model --judge-url http://localhost:8000/v1 --finish
    """
    from hardset.grading import grade as work
    from hardset.judging.access import JudgeAccess
    from hardset.judging.judge import Judge
    from hardset.review.review import checked_destination
    from hardset.review.reviewers import reviewer_name
    from hardset.suite.storage import load_suite

    # Locating can take minutes, so a mistake in these shows first.
    offline, opened = is_offline(asked), load_suite(suite)
    output = checked_destination(opened, asked["output"])
    access = {name: asked[f"judge_{name}"] for name in ("url", "backend", "api_key_env")}
    if is_judged := asked["judge"] is not None:
        Judge(asked["judge"], JudgeAccess(**access))
    elif any(access.values()):
        raise click.UsageError("--judge-url and the judge's other options go with --judge MODEL.")
    if asked["audit"] and not asked["export"]:
        raise click.UsageError("--audit goes with --export. The page offers the audit by itself.")
    export = asked["export"] and work.table_path(asked["export"], overwrite)
    reviewer = reviewer and reviewer_name(reviewer)
    names = ("pair", "categories", "glossary", "decisions", "encoder", "encoding")
    grading = work.grade(opened, systems, **{name: asked[name] for name in names})
    if not offline:
        serve(grading.server(reviewer=reviewer, port=asked["port"], output=output))
    if asked["imports"]:
        for name, count in grading.import_verdicts(asked["imports"], reviewer=reviewer, overwrite=overwrite).items():
            click.echo(f"New verdicts by {name}: {count:,}.")
    if is_judged:
        click.echo(f"New verdicts by the judge: {grading.judge(asked['judge'], **access):,}.")
    if export:
        waiting = grading.export(export, reviewer=reviewer, overwrite=overwrite, audit=asked["audit"])
        click.echo(f"Wrote {export}. Rows to do: {waiting:,}.")
    if asked["status"] or asked["imports"] or asked["finish"] or is_judged:
        show_status(grading.status(), details=asked["status"])
    if is_judged:
        click.echo("To audit the judge, run hardset grade without --judge and --finish, and press A on the page.")
    if asked["finish"]:
        click.echo("\n".join(grading.finish_with_notes(output)[1]))
