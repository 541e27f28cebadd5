"""Which of the metrics that need no reference this machine can run. Nothing is downloaded, and no host is asked."""

import importlib.metadata
import math
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from hardset.compute.devices import chosen_devices
from hardset.errors import install_line

_INSTALL = f"the extra [neural] ({install_line('neural')})"
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
HEADROOM = 1.2
"""A model needs this many times the memory of its weights."""


class _Model(NamedTuple):
    name: str
    parameters: float
    file: str
    """The model counts as downloaded if the hub's cache has this."""
    is_gated: bool


def offers() -> list[str]:
    """Return a line for each of judge, metricx, xcomet and cometkiwi, which says whether it can run here."""
    from hardset.metrics.neural.comet import CHECKPOINT, DEFAULT_MODELS
    from hardset.metrics.neural.metricx import MetricX

    models = {
        "metricx": _Model(MetricX.default_model, 3.7e9, "config.json", is_gated=False),
        "xcomet": _Model(DEFAULT_MODELS["xcomet"], 3.5e9, CHECKPOINT.as_posix(), is_gated=True),
        "cometkiwi": _Model(DEFAULT_MODELS["cometkiwi"], 0.57e9, CHECKPOINT.as_posix(), is_gated=True),
    }
    has_neural = all(map(find_spec, ("torch", "transformers")))
    locally = "and in this process without that option" if has_neural else f"but in this process only with {_INSTALL}"
    return [
        f"judge=MODEL can run on a server that --judge-url names, {locally}.",
        *(
            f"{name} {_prospect(model) if has_neural else f'cannot run: it needs {_INSTALL}'}."
            for name, model in models.items()
        ),
    ]


def _prospect(model: _Model) -> str:
    from huggingface_hub import try_to_load_from_cache

    device, memory = _device()
    needed = 4 * model.parameters * HEADROOM
    if needed / 2 > memory:
        return f"cannot run: {model.name} needs about {needed / 1e9:.0f} GB, and the {device} has {memory / 1e9:.0f} GB"
    how = f"can run on the {device}" + " with --precision bf16" * (needed > memory)
    if isinstance(try_to_load_from_cache(model.name, model.file), str):
        return f"{how}, and {model.name} is downloaded"
    terms = ", which is gated: accept its terms and run `hf auth login`" * model.is_gated
    return f"{how} once it has downloaded {model.name}{terms}"


def _device() -> tuple[str, float]:
    """Return where a model would run, and the bytes of memory there."""
    is_cpu_build = importlib.metadata.version("torch").endswith("+cpu")  # spares importing it
    if not is_cpu_build and (devices := chosen_devices()) != ["cpu"]:
        import torch

        return "GPU", min(torch.cuda.get_device_properties(device).total_memory for device in devices)
    limits = [math.inf]
    with suppress(AttributeError):  # Windows does not tell
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(OSError, ValueError):
        limits.append(int(_CONTAINER_LIMIT.read_text()))
    return "CPU", min(limits)
