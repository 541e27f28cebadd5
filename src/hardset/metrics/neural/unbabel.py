"""unbabel-comet itself, for checkpoints that our network does not run. It cannot share our environment."""

import importlib.metadata
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import orjson

from hardset.compute.cache import cache_folder, lock_for
from hardset.errors import HardsetError
from hardset.metrics.neural.base import MetricInput, Scores
from hardset.progress import log

VERSION = "2.2.7"
# With a newer setuptools it silently skips the correction that Kiwi and XCOMET need.
_REQUIREMENTS = (f"unbabel-comet=={VERSION}", "setuptools<82")


def _run(command: Sequence[str | Path], failure: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise HardsetError(failure.format(reason=result.stderr.strip().rpartition("\n")[2][:300]))


def unbabel_python() -> Path:
    """Return the interpreter that HARDSET_COMET_PYTHON names, or that of an environment made on first need."""
    if given := os.environ.get("HARDSET_COMET_PYTHON"):
        return Path(given)
    torch = importlib.metadata.version("torch").partition("+")[0]
    folder = cache_folder("models").resolve() / f"unbabel-comet-{VERSION}-torch-{torch}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with lock_for(folder):
        if not (folder / "ready").exists():
            log.info("Installing unbabel-comet in %s, once.", folder)
            failure = "unbabel-comet did not install ({reason}). Install it yourself, and set HARDSET_COMET_PYTHON."
            _run([sys.executable, "-m", "venv", "--clear", folder], failure)
            _run([python, "-m", "pip", "install", f"torch=={torch}", *_REQUIREMENTS], failure)
            (folder / "ready").touch()
    return python


class UnbabelComet:
    """This scores segments in a process of unbabel-comet's own."""

    def __init__(self, checkpoint: Path, needs_reference: bool) -> None:
        self._checkpoint, self._fields = checkpoint, ("src", "mt", "ref")[: 2 + needs_reference]

    def score(self, inputs: Sequence[MetricInput]) -> Scores:
        with tempfile.TemporaryDirectory() as folder:
            exchange = Path(folder) / "segments.json"
            exchange.write_bytes(orjson.dumps([dict(zip(self._fields, texts, strict=False)) for texts in inputs]))
            # -I keeps our own modules, one of them named comet, off its path.
            worker = Path(__file__).with_name("unbabel_worker.py")
            command: list[str | Path] = [unbabel_python(), "-I", worker, self._checkpoint, exchange]
            _run(command, "unbabel-comet failed ({reason}). Check the checkpoint and the free memory.")
            return [(score, cut) for score, cut in orjson.loads(exchange.read_bytes())]
