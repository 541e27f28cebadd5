"""CPU seconds on a small input and on a tenfold one, for grading, the checks, the readers and data in memory.

Each axis grows in turn. A ratio over 10 shows work that grows faster than its input, and one near 1 a fixed cost or an
axis that does not matter. Commands are timed as the items grow, and their Python calls on every axis. The encoder
never runs: the cache of alignments is filled beforehand, from stand-in states.
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import hardset as h
from benchmarks.commands import command, cpu_seconds
from benchmarks.growth_inputs import Texts, states_by_position, write_documents, write_table, write_wmt_files
from benchmarks.setting import cpu_timed
from hardset.compute.cache import cache_folder
from hardset.compute.encoder import Encoder
from hardset.exchange.glossaries import read_glossary, read_phrases
from hardset.progress import log
from hardset.storage.reading import iter_lines
from hardset.storage.writing import write_lines
from hardset.text.languages import Pair, get_pair

CALLS = 5


class Step(NamedTuple):
    name: str
    call: Callable[[], object]
    command: str = ""
    """The same on the command line. It runs in a copy of the folder as the call found it."""


def grading(texts: Texts) -> Iterator[Step]:
    texts.write_outputs()
    h.adopt(texts.rows, pair=str(texts.pair), output="v1")
    with patch.object(Encoder, "token_states", states_by_position):
        h.grade("v1", "systems")
    grade = partial(h.grade, "v1", "systems")
    yield Step("grade --export", lambda: grade().export("open.tsv"), "grade v1 systems --export open.tsv")
    header, *rows = (line.split("\t") for line in iter_lines(Path("open.tsv")))
    for cells, verdict in zip(rows, cycle(["right", "right", "wrong"])):
        cells[header.index("verdict")] = verdict
    write_table("done.tsv", header, rows)
    yield Step("grade --import", lambda: grade().import_verdicts("done.tsv"), "grade v1 systems --import done.tsv")
    yield Step("grade, the page's start", lambda: grade().server(port=0).server_close())
    yield Step("grade --finish", lambda: grade().finish(), "grade v1 systems --finish")
    for suite, basis in (("v1", "disagreement"), ("v2", "checks")):
        call = partial(h.subset, suite, "systems", size=5, output=basis)
        yield Step(f"subset by {basis}", call, f"subset {suite} systems --size 5 -o {basis}")
    call = partial(h.evaluate, "v2", "systems", metrics="pass")
    yield Step("evaluate --metrics pass", call, "evaluate v2 systems --metrics pass -o results")


def checks(texts: Texts) -> Iterator[Step]:
    texts.write_outputs()
    h.adopt(texts.rows, pair=str(texts.pair), output="v1")
    write_table("terms.tsv", ["source", "target"], texts.glossary.items())
    evaluate, line = partial(h.evaluate, "v1", "systems", metrics="critical"), "evaluate v1 systems --metrics critical"
    yield Step("evaluate --metrics critical", evaluate, f"{line} -o plain")
    options = h.EvaluateOptions(glossary="terms.tsv")
    yield Step("the same, with --glossary", partial(evaluate, options=options), f"{line} --glossary terms.tsv -o terms")


def own_categories(texts: Texts) -> Iterator[Step]:
    write_lines(Path("source.txt"), texts.sources)
    for name in ("terms.tsv", "terms.jsonl", "terms.xlsx"):
        write_table(name, ["source", "target"], texts.glossary.items())
        yield Step(f"read the glossary {name}", partial(read_glossary, name, texts.pair))
    for name in ("phrases.txt", "phrases.xlsx"):
        write_table(name, [], ([term] for term in texts.glossary))
        yield Step(f"read {name}", partial(read_phrases, Path(name), texts.pair))
    for kind, name in (("phrases", "phrases.txt"), ("glossary", "terms.tsv")):
        write_lines(Path(f"{kind}.toml"), ["[categories.own]", f"{kind} = '{name}'"])
        options = h.RateOptions(recipe=f"{kind}.toml", dimensions=["own"], cache=False)
        line = f"rate source.txt --pair {texts.pair} --recipe {kind}.toml --dimensions own --no-cache -o {kind}.tsv"
        yield Step(f"rate by {kind}", partial(h.rate, "source.txt", str(texts.pair), options=options), line)


def documents(texts: Texts) -> Iterator[Step]:
    write_documents(texts)
    for name in ("text.html", "text.md", "text.docx", "text.tmx", "text.xlf"):
        call = partial(h.extract, name, texts.pair.source.code, f"{name}.jsonl", workers=1)
        yield Step(f"extract {name}", call, f"extract {name} --lang {texts.pair.source.code} -o {name}.jsonl")
    write_table("text.xlsx", list(texts.rows[0]), (list(row.values()) for row in texts.rows))
    call = partial(h.adopt, "text.xlsx", pair=str(texts.pair), output="adopted")
    yield Step("adopt text.xlsx", call, f"adopt text.xlsx --pair {texts.pair} -o adopted")
    h.adopt([row | {"reference": ""} for row in texts.rows], pair=str(texts.pair), output="v1")
    for name in ("text.tmx", "text.xlf", "text.xlsx"):
        call = partial(h.import_references, "v1", name, f"from-{name}")
        yield Step(f"import --references {name}", call, f"import v1 --references {name} -o from-{name}")


def wmt_files(texts: Texts) -> Iterator[Step]:
    write_wmt_files(texts)
    h.adopt(texts.rows, pair=str(texts.pair), output="v1")
    for name in ("wmt.xml", "txt"):
        call = partial(h.import_outputs, "v1", name, f"from-{name}")
        yield Step(f"import {name}", call, f"import v1 {name} -o from-{name}")
    call = partial(h.evaluate, "wmt.jsonl", "submissions", metrics="chrf")
    yield Step("evaluate wmt.jsonl", call, "evaluate wmt.jsonl submissions --metrics chrf -o results")


def in_memory(texts: Texts) -> Iterator[Step]:
    evaluate = partial(h.evaluate, texts.sources, texts.outputs, references=texts.references)
    with_terms = partial(evaluate, pair=str(texts.pair), options=h.EvaluateOptions(glossary=texts.glossary))
    alone = partial(h.evaluate, texts.sources, {"s0": texts.outputs["s0"]}, references=texts.references)
    calls = {
        "evaluate": evaluate,
        "evaluate one system": partial(alone, pair=str(texts.pair)),
        "evaluate with a glossary": with_terms,
    }
    for name, call in calls.items():
        yield Step(f"{CALLS} times {name}", lambda call=call: [call() for _ in range(CALLS)])  # type: ignore[misc]


class Job(NamedTuple):
    steps: Callable[[Texts], Iterator[Step]]
    small: dict[str, int]
    """The size of each axis that matters to the steps."""


JOBS = {
    "grading": Job(grading, {"items": 40, "systems": 2, "samples": 4, "sentences": 1}),
    "checks": Job(checks, {"items": 500, "systems": 2, "samples": 1, "terms": 1_000, "sentences": 1}),
    "categories": Job(own_categories, {"items": 500, "terms": 1_000, "sentences": 1}),
    "documents": Job(documents, {"items": 600, "sentences": 1}),
    "wmt": Job(wmt_files, {"items": 500, "systems": 3, "sentences": 1}),
    "memory": Job(in_memory, {"items": 20, "systems": 2, "samples": 1, "sentences": 1}),
}


def command_seconds(line: str) -> float:
    start = cpu_seconds()
    command(line)
    return cpu_seconds() - start


def measure(job: Job, texts: Texts, with_commands: bool = False) -> dict[str, float]:
    """Return the CPU seconds of each step, in a new folder."""
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for step in job.steps(texts):
            if with_commands and step.command:
                with tempfile.TemporaryDirectory() as copy, chdir(shutil.copytree(scratch, Path(copy, "copy"))):
                    seconds[f"{step.name} (command)"] = command_seconds(step.command)
            seconds[step.name] = cpu_timed(step.call)[0]
    return seconds


def compare(job: Job, pair: Pair, with_commands: bool) -> None:
    texts = Texts(pair, **job.small)
    measure(job, replace(texts, items=10))  # the first call in a process includes its imports
    small = measure(job, texts, with_commands)
    for axis, size in job.small.items():
        print(f"{f'{axis}: {size:,} and {10 * size:,}':<46}  small tenfold  ratio")
        for name, seconds in measure(
            job, replace(texts, **{axis: 10 * size}), with_commands and axis == "items"
        ).items():
            print(f"  {name:<44}{small[name]:7.2f}{seconds:8.2f}{seconds / small[name]:7.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; the default is all")
    parser.add_argument("--pair", default="zh-en", choices=["zh-en", "en-zh"])
    parser.add_argument("--commands", action="store_true", help="also time the command line")
    arguments, receipts = parser.parse_args(), cache_folder("receipts")
    log.setLevel("ERROR")
    with tempfile.TemporaryDirectory() as cache:
        shutil.copytree(receipts, Path(cache, "receipts"))  # they spare a question to the model hub
        os.environ["HARDSET_CACHE"] = cache  # no stand-in alignment may reach the user's cache
        for name in arguments.jobs or JOBS:
            print(f"== {name}, {arguments.pair}")
            compare(JOBS[name], get_pair(arguments.pair), arguments.commands)


if __name__ == "__main__":
    main()
