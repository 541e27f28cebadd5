"""A first build beside that of another checkout, and at ten times the size.

    python -m benchmarks.first_build [OTHER_CHECKOUT/src] [--sizes 100 1000]

Every build has the default options and an empty cache. HARDSET_LARGE_CORPUS names another English corpus.
"""

import argparse
import json
import os
import resource
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.setting import data_folder, run_measured
from hardset.compute.cache import cache_folder
from hardset.records import CONTROL
from hardset.storage.reading import iter_lines


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_build(label: str, size: int, source: Path | None = None) -> tuple[float, float]:
    """Print and return the wall and CPU seconds of a build, with its workers, from the code in `source`."""
    corpus = os.environ.get("HARDSET_LARGE_CORPUS") or data_folder() / "wikipedia-text/en.jsonl.xz"
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "models").symlink_to(cache_folder("models"))
        environment = os.environ | {"HARDSET_CACHE": scratch} | ({"PYTHONPATH": str(source)} if source else {})
        suite, before = Path(scratch) / "suite", children_cpu()
        cost = run_measured(["hardset", "build", "--corpus", corpus, "--size", str(size), "-o", suite], environment)
        cpu, items = children_cpu() - before, list(map(json.loads, iter_lines(suite / "items.jsonl")))
    hardness = fmean(item["predicted"] for item in items if item["category"] != CONTROL)
    print(
        f"{label}, size {size:,}: {cost.seconds:.0f} s, {cpu:.0f} CPU-s; {len(items):,} items, hardness {hardness:.2f}",
        flush=True,
    )
    return cost.seconds, cpu


def ratio(costs: tuple[float, float], others: tuple[float, float]) -> str:
    return f"{costs[0] / others[0]:.2f} times the wall time and {costs[1] / others[1]:.2f} times the CPU time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=Path, help="the src folder of the checkout to compare with")
    parser.add_argument("--sizes", nargs=2, type=int, default=[500, 5000])
    given = parser.parse_args()
    small, large = given.sizes
    usual = first_build("This checkout", small)
    if given.other:
        print(f"The other takes {ratio(first_build('The other', small, given.other), usual)}.")
    print(f"Size {large:,} takes {ratio(first_build('This checkout', large), usual)} of size {small:,}.")


if __name__ == "__main__":
    main()
