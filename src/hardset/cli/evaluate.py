"""`hardset evaluate`."""

import math
import shlex
from pathlib import Path
from typing import Any

import click

from hardset.cli import options
from hardset.metrics.registry import DEFAULT, METRICS

WORSE_STATUS = 3


def _differences(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        differences = {name: float(value) for name, value in (entry.rsplit("=", 1) for entry in given)}
        if all(1e-9 < value < math.inf for value in differences.values()):
            return differences
    except ValueError:
        pass
    raise click.BadParameter("write a metric and a positive difference, such as chrf=0.5")


@click.command()
@click.argument("testset")
@click.argument("systems", nargs=-1)
@click.option("-o", "--output", metavar="FOLDER", help="Where the tables and report.html go.  [default: only print]")
@click.option("--pair", help="Source and target, such as zh-en.  [default: the suite's, or a guess from the text]")
@click.option("--reference", "references", multiple=True, metavar="FILE", help="Text, a table or JSONL; repeats.")
@click.option(
    "--metrics",
    help=f"Any of {', '.join(METRICS)}, or your own as module:Name. judge needs =MODEL, and a neural one takes it.  "
    f"[default: {','.join(DEFAULT)}, and pass where the suite has checks]",
)
@options.judge_access
@click.option("--glossary", metavar="FILE", help="Source terms, and the translations that outputs must use.")
@click.option("--precision", type=click.Choice(["fp32", "bf16", "fp16"]), default="fp32", help="Of neural metrics.")
@click.option("--scores", multiple=True, metavar="[NAME=]FILE", help="Segment scores made elsewhere; repeats.")
@click.option("--lower-is-better", multiple=True, metavar="NAME", help="These loaded scores are error scores.")
@click.option("--higher-is-better", multiple=True, metavar="NAME", help="These loaded scores measure quality.")
@options.unicode
@click.option("--by-difficulty", is_flag=True, help="Slice the test set by the dimensions.")
@click.option("--recipe", default="default", show_default=True, help="Whose dimensions and categories give the slices.")
@click.option("--categories", metavar="FILE", help="Your own label for each line.")
@click.option("--documents", metavar="FILE", help="Each line's document; a document's lines are resampled together.")
@options.missing
@click.option("--draws", type=click.IntRange(10_000), help="Draws for every pair.  [default: as many as each needs]")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=1, show_default=True, help="Seeds all resampling.")
@click.option("--detect", multiple=True, metavar="METRIC=D", callback=_differences, help="Plan for this difference.")
@click.option("--baseline", metavar="NAME", help="Test every system against this one, in every metric and category.")
@click.option("--fail-if-worse", is_flag=True, help="Exit with status 3 if one is significantly worse than it.")
@click.option("--critical/--no-critical", default=True, help="Whether the baseline's tests include critical errors.")
@options.engine
@options.lexicon
@options.spacy_model
@options.device
@options.encoding
@options.no_cache
@options.overwrite
def evaluate(testset: str, systems: tuple[str, ...], no_cache: bool, fail_if_worse: bool, **arguments: Any) -> None:
    """Score systems overall and by category, and test every pair.

    TESTSET is a suite, a file with a source a line, WMT's JSONL, a TMX or XLIFF file, or a name such as wmt23:zh-en.
    Each of the SYSTEMS is a line-aligned text file, a JSONL file with a `samples` list a line or with WMT's documents,
    or a run's folder; write NAME=PATH to name it yourself.

    \b
    Examples:
      hardset evaluate suites/default-en-zh/v1 a.txt b.jsonl --reference ref.txt -o results
      hardset evaluate source.txt systems/*.txt --pair zh-en --reference ref.txt --by-difficulty -o results
      hardset evaluate source.txt a.txt b.txt --metrics judge=my-model --judge-url http://localhost:8000/v1
      hardset evaluate source.txt --scores comet=comet.tsv --documents docs.tsv -o results
      hardset evaluate suites/default-en-zh/v2 old.txt new.txt --baseline old --fail-if-worse
    """
    if fail_if_worse and arguments["baseline"] is None:
        raise click.UsageError("--fail-if-worse needs --baseline NAME, the system to compare with.")
    from hardset.evaluation.evaluate import evaluate
    from hardset.evaluation.options import EvaluateOptions
    from hardset.report.storage import PAGE
    from hardset.report.terminal import print_evaluation

    main = {name: arguments.pop(name) for name in ("pair", "references", "metrics", "scores", "output")}
    evaluation = evaluate(testset, systems, **main, options=EvaluateOptions(cache=not no_cache, **arguments))
    print_evaluation(evaluation)
    if any(row.undecided for row in evaluation.scores):
        pair = ["--pair", main["pair"]] if main["pair"] else []
        click.echo(f"To grade what is left: {shlex.join(['hardset', 'grade', testset, *systems, *pair])}")
    if main["output"]:
        click.echo(f"Results: {main['output']}\nReport: {Path(main['output'], PAGE)}")
    if fail_if_worse and any(row.outcome == "worse" for row in evaluation.regressions):
        raise SystemExit(WORSE_STATUS)
