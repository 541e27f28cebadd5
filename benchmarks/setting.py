"""What the benchmarks share."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from hardset.metrics.base import Batch
from hardset.storage.reading import iter_lines

Result = TypeVar("Result")


def data_folder() -> Path:
    """Real data lies beside the checkout, or where HARDSET_DATA says."""
    return Path(os.environ.get("HARDSET_DATA") or Path(__file__).parents[2] / "shared" / "data")


class Wmt(NamedTuple):
    folder: Path
    sources: list[str]
    references: list[str]
    systems: dict[str, list[str]]


def wmt23(pair: str) -> Wmt:
    folder = data_folder() / "wmt23" / pair
    systems = {path.stem: list(iter_lines(path)) for path in sorted((folder / "systems").iterdir())}
    return Wmt(folder, list(iter_lines(folder / "source.txt")), list(iter_lines(folder / "refA.txt")), systems)


def batch_of(hypotheses: list[list[str]], references: list[list[str]], sources: list[str] | None = None) -> Batch:
    """Each source's hypotheses and references, as a metric takes them."""
    flat = [text for texts in hypotheses for text in texts]
    return Batch(sources or [""] * len(references), references, flat, np.cumsum([0, *map(len, hypotheses)]))


def cpu_timed(function: Callable[[], Result]) -> tuple[float, Result]:
    """With the garbage collector off, as timeit has it: its pauses would land on either side by chance."""
    gc.disable()
    try:
        start = time.process_time()
        result = function()
        return time.process_time() - start, result
    finally:
        gc.enable()


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_measured(command: list, environment: dict[str, str] | None = None) -> Cost:
    """Wall time and peak memory of a program in this environment."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        program = Path(sys.executable).with_name(command[0])
        process = subprocess.Popen([program, *command[1:]], stdout=output, stderr=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            output.seek(0)
            raise RuntimeError(f"{command[0]} failed: {output.read()}")
    return Cost(seconds, usage.ru_maxrss / 1024)
