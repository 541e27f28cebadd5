"""`hardset translate`."""

import os
import signal
import sys
from typing import Any

import click

from hardset.cli import options
from hardset.systems.registry import BACKENDS
from hardset.wording import counted


@click.command(context_settings={"show_default": True})
@click.argument("testset")
@click.option("--backend", required=True, metavar="NAME", help=f"{', '.join(BACKENDS)}, or your own as module:Name.")
@click.option("--model", default="", help="A Hugging Face name or a folder; for openai, the server's name for it.")
@click.option("-o", "--output", required=True, metavar="FOLDER", help="The run. An unfinished one is resumed.")
@click.option("--pair", help="Source and target, such as zh-en.  [default: the suite's]")
@click.option("--url", help="The server's address, ending in /v1.")
@click.option("--command", metavar='"PROGRAM ARG..."', help="Reads a source a line, and writes a translation a line.")
@click.option("-n", type=click.IntRange(1), help="Samples for each source.  [default: 10; for a command, 1]")
@click.option("--temperature", type=click.FloatRange(0, 100), default=0.5)
@click.option("--top-p", type=click.FloatRange(0, 1, min_open=True), default=1.0)
@click.option("--top-k", type=click.IntRange(0), default=0, help="0 keeps every token.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=1)
@click.option("--greedy", is_flag=True, help="Also make one greedy output for each source.")
@click.option("--thinking/--no-thinking", default=False, help="Let a reasoning model think, and give it room to.")
@click.option("--max-tokens", type=click.IntRange(1), help="[default: follows the source's length]")
@click.option("--mode", type=click.Choice(["chat", "completion"]), help="[default: chat, if the model has a template]")
@click.option(
    "--template",
    metavar="FILE",
    help="The prompt, with {source}, {source_language}, {target_language}, {before}, {after}.",
)
@click.option("--shots", metavar="FILE", help="Examples, source TAB target.  [default: five, in completion mode]")
@click.option("--clean/--no-clean", default=True, help="Remove reasoning, preambles, notes and added quotes.")
@click.option("--revision", help="The model's branch or commit on the hub, or your program's version.")
@click.option("--precision", type=click.Choice(["auto", "fp32", "bf16", "fp16"]), default="auto")
@click.option("--tensor-parallel", type=click.IntRange(1), default=1, help="vllm: GPUs to spread the model over.")
@click.option("--concurrency", type=click.IntRange(1), default=8, help="openai: requests at once.")
@click.option(
    "--api-key-env",
    metavar="NAME",
    help="openai: the variable with the key.  [default: OPENAI_API_KEY, for OpenAI or OPENAI_BASE_URL only]",
)
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), help="command: seconds for each batch.  [default: 600]"
)
@click.option("--batch-size", type=click.IntRange(1), help="command: sources at a time.  [default: from 16 to 4,096]")
@options.device
@options.encoding
@click.option("--no-cache", is_flag=True, hidden=True, expose_value=False)  # a run is no cache
def translate(testset: str, **arguments: Any) -> None:
    """Sample translations of a suite, or of any other test set that `evaluate` takes.

    \b
    Examples:
      hardset translate suites/default-en-zh/v1 --backend vllm --model Qwen/Qwen3-8B -o runs/qwen3
      hardset translate source.txt --pair en-de --backend transformers --model google-t5/t5-small -n 5 -o runs/t5
      hardset translate source.txt --pair zh-en --backend openai --url http://localhost:8000/v1 --model m -o runs/m
      hardset translate source.txt --pair en-de --backend command --command "python engine.py" -o runs/mine
    """
    from hardset.systems.translate import TranslateOptions, translate

    if arguments["command"] and os.name == "posix":
        # The program has a process group of its own, which must end with us when a job is cancelled.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores one
                signal.signal(number, lambda received, _: sys.exit(128 + received))
    main = {name: arguments.pop(name) for name in ("backend", "model", "output", "pair", "url", "n")}
    run = translate(testset, **main, options=TranslateOptions(**arguments))
    click.echo(f"{counted(run.samples, 'sample')} in {run.path} ({run.added:,} new)")
    if run.flags:
        click.echo(
            "Flags: " + ", ".join(f"{flag} {count / run.samples:.1%}" for flag, count in run.flags.most_common())
        )
    # Only a server can hide a thought; a local model that writes nothing is just failing.
    if run.flags["unclosed_reasoning"] or (run.unanswered and main["backend"] == "openai"):
        remedy = "a larger --max-tokens" if arguments["thinking"] else "--thinking"
        click.echo(f"Some samples ended while the model was thinking. Start a new run with {remedy} to give it room.")
