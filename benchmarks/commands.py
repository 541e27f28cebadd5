"""Every command and its Python call, on a tiny input and on ten times the usual one."""

import os
import resource
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import hardset as h
from benchmarks.setting import data_folder, run_measured, wmt23
from hardset.compute.cache import cache_folder
from hardset.difficulty.registry import CATEGORIES
from hardset.storage.reading import open_bytes
from hardset.storage.writing import json_line, write_lines

TINY, LARGE = 50, 25_000
"""Items, lines or pairs. A usual suite has 2,500 items."""
DUMP_BYTES_AN_ITEM = 2_500
PAIR, SYSTEMS = "en-zh", ["a.txt", "b.txt", "c.txt"]
UNPARSED = ["word", "length", "entropy"]
MODEL = "google-t5/t5-small"
NO_GRAMMAR = f"--pair {PAIR} --dimensions {','.join(UNPARSED)}"

# In order, since a step reads what earlier ones wrote. A call's first use in this process includes its imports.
STEPS: dict[str, Callable[[], object]] = {
    "extract dump.xml -o sentences.jsonl": lambda: h.extract("dump.xml", "en", "sentences.jsonl"),
    f"lexicon source.txt ref.txt --pair {PAIR} -o l": lambda: h.make_lexicon(["source.txt", "ref.txt"], PAIR, "l"),
    f"rate source.txt {NO_GRAMMAR} -o r.tsv": lambda: h.rate(
        "source.txt", PAIR, "r.tsv", options=h.RateOptions(dimensions=UNPARSED)
    ),
    f"validate table.tsv {NO_GRAMMAR}": lambda: h.validate(
        "table.tsv", PAIR, options=h.ValidateOptions(dimensions=UNPARSED)
    ),
    f"adopt table.tsv --pair {PAIR} -o v1": lambda: h.adopt("table.tsv", pair=PAIR, output="v1"),
    "verify v1": lambda: h.verify("v1"),
    "export v1 --format wmt-xml -o e.xml": lambda: h.export("v1", "wmt-xml", "e.xml"),
    "export v1 --format xlsx -o e.xlsx": lambda: h.export("v1", "xlsx", "e.xlsx"),
    f"import v1 {' '.join(SYSTEMS)} -o systems": lambda: h.import_outputs("v1", SYSTEMS, "systems"),
    "import v1 --references ref.txt": lambda: h.import_references("v1", "ref.txt"),
    "diff v1 v2": lambda: h.diff("v1", "v2"),
    "review v1 --export r.xlsx": lambda: h.export_review("v1", "r.xlsx"),
    "review v1 --import ana.jsonl": lambda: h.import_review("v1", "ana.jsonl"),
    "review v1 --status": lambda: h.review_status("v1"),
    "review v1 --finish -o done": lambda: h.finish_review("v1", output="done"),
    f"evaluate v2 {' '.join(SYSTEMS)} -o results": lambda: h.evaluate("v2", SYSTEMS, output="results"),
    "report results -o r.html": lambda: h.make_report("results", "r.html"),
    "report results -o r.tex": lambda: h.make_report("results", "r.tex"),
    "report v1 -o s.html": lambda: h.make_report("v1", "s.html"),
}
ONLY_TINY: dict[str, Callable[[], object]] = {
    f"rate source.txt --pair {PAIR} -o parsed.tsv": lambda: h.rate("source.txt", PAIR, "parsed.tsv"),
    "build --corpus dump.xml --size 4 -o built": lambda: h.build(corpus="dump.xml", size=4, output="built"),
    f"translate one.txt --pair en-de --backend transformers --model {MODEL} -o run": lambda: h.translate(
        "one.txt", pair="en-de", backend="transformers", model=MODEL, output="run"
    ),
}


def write_inputs(size: int) -> None:
    """WMT23's lines over and over, each made distinct by a number."""
    real = wmt23(PAIR)

    def stretched(lines: list[str]) -> list[str]:
        return [f"{n} {line}".replace("\t", " ") for n, line in enumerate(islice(cycle(lines), size))]

    texts = [real.sources, real.references, *real.systems.values()]
    for name, lines in zip(["source.txt", "ref.txt", *SYSTEMS], texts, strict=False):
        write_lines(Path(name), stretched(lines))
    write_lines(Path("one.txt"), real.sources[:1])
    rows = (f"{CATEGORIES[n % len(CATEGORIES)]}\t{n % 13}\t{text}" for n, text in enumerate(stretched(real.sources)))
    write_lines(Path("table.tsv"), ["category\tscore\tsource", *rows])
    about = {"format_version": 1, "pair": PAIR, "reviewer": "ana", "time": "2026-01-01T00:00:00Z", "category": "word"}
    verdicts = zip(stretched(real.sources), cycle(["fragment", *["accept"] * 9]))
    write_lines(
        Path("ana.jsonl"), (json_line(about | {"source": text, "verdict": verdict}) for text, verdict in verdicts)
    )
    with open_bytes(data_folder() / "wikipedia/enwiki-2022.xml.bz2") as stream:
        head, start, rest = stream.read().partition(b"<page>")
    pages, length = start + rest.rpartition(b"</mediawiki>")[0], size * DUMP_BYTES_AN_ITEM
    pages = (pages * (1 + length // len(pages)))[:length].rpartition(b"</page>")[0]
    Path("dump.xml").write_bytes(head + pages + b"</page></mediawiki>")


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def timed(action: Callable[[], object]) -> str:
    wall, cpu = time.perf_counter(), cpu_seconds()
    action()
    return f"{time.perf_counter() - wall:6.2f} ({cpu_seconds() - cpu:5.2f})"


def command(line: str) -> None:
    run_measured(["hardset", *line.split()])


def measure(size: int, steps: dict[str, Callable[[], object]], scratch: Path, models: Path) -> None:
    print(f"{size:,} items: seconds (of CPU)\n{'command':>14}  {'Python':>14}")
    folders = scratch / "command", scratch / "python"
    folders[0].mkdir()
    with chdir(folders[0]):
        write_inputs(size)
    shutil.copytree(*folders)
    for folder in folders:
        (folder / "cache").mkdir()
        (folder / "cache/models").symlink_to(models)
    for line, call in steps.items():
        cells = []
        for folder, action in zip(folders, (partial(command, line), call), strict=True):
            os.environ["HARDSET_CACHE"] = str(folder / "cache")
            with chdir(folder):
                cells.append(timed(action))
        print(*cells, line, sep="  ")


def main() -> None:
    models = cache_folder("models")
    for line in ("--help", "doctor"):
        print(timed(partial(command, line)), line)
    for size, steps in ((TINY, STEPS | ONLY_TINY), (LARGE, STEPS)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(size, steps, Path(scratch), models)


if __name__ == "__main__":
    main()
