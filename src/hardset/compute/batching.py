"""Run a model over sequences: in batches of like length, on every device, within its memory."""

import copy
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

import torch

from hardset.errors import HardsetError

Input = TypeVar("Input")
Output = TypeVar("Output")

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def all_devices() -> list[str]:
    """List every GPU, or else the CPU."""
    return [f"cuda:{index}" for index in range(torch.cuda.device_count())] or ["cpu"]


class _OneDnnLinear(torch.nn.Linear):  # type: ignore[misc]
    def forward(self, inputs: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs.contiguous(), self.weight, self.bias, "none", [], "")


def tuned_for_device(model: Any) -> Any:
    """On a CPU, fp32 layers go through oneDNN as torch.compile's do: on AMD it is twice as fast as the default."""
    if platform.machine() in ("x86_64", "AMD64") and hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        for module in model.modules():
            if type(module) is torch.nn.Linear and module.weight.is_cpu and module.weight.dtype == torch.float32:
                module.__class__ = _OneDnnLinear
    return model.eval()


def by_token_budget(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Group places, longest first, in batches of at most `budget` tokens with their padding."""
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        if batches and (len(batches[-1]) + 1) * lengths[batches[-1][0]] <= budget:
            batches[-1].append(place)
        else:
            batches.append([place])
    return batches


def halving(run: Callable[[Sequence[Input]], Sequence[Output]], batch: Sequence[Input]) -> list[Output]:
    """Run a batch, and each of its halves if memory runs out."""
    try:
        return list(run(batch))
    except (MemoryError, RuntimeError) as error:
        if not isinstance(error, MemoryError | torch.OutOfMemoryError) and "can't allocate memory" not in str(error):
            raise
    # Outside the handler, whose traceback would keep the failed batch's tensors alive.
    torch.cuda.empty_cache()
    if len(batch) == 1:
        raise HardsetError("The model runs out of memory on one sentence. Use a smaller model or a lower --precision.")
    return halving(run, batch[: len(batch) // 2]) + halving(run, batch[len(batch) // 2 :])


def padded(rows: Sequence[Sequence[int]], pad: int, device: Any, left: bool = False) -> tuple[Any, Any]:
    """Return token ids, and the mask that is 1 on real tokens."""
    width = max(map(len, rows))
    ids = [[pad] * (width - len(row)) + list(row) if left else list(row) + [pad] * (width - len(row)) for row in rows]
    mask = (torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]).long()
    return torch.tensor(ids, device=device), (mask.flip(1) if left else mask).to(device)


class Replicas:
    """This keeps a copy of a model on each device. Each batch goes to whichever is free."""

    CPU_TOKENS, GPU_TOKENS = 1024, 16_384

    def __init__(self, model: Any, devices: Sequence[str] = ()) -> None:
        devices = devices or all_devices()
        self._count, self._budget = len(devices), self.CPU_TOKENS if devices[0] == "cpu" else self.GPU_TOKENS
        self._free: SimpleQueue[tuple[Any, str]] = SimpleQueue()
        for device in devices[1:]:
            self._free.put((tuned_for_device(copy.deepcopy(model).to(device)), device))
        self._free.put((tuned_for_device(model.to(devices[0])), devices[0]))

    def map(
        self,
        run: Callable[[Any, str, Sequence[Input]], Sequence[Output]],
        inputs: Sequence[Input],
        lengths: Sequence[int],
    ) -> list[Output]:
        """`run` takes a model, its device and a batch. Outputs come back in the order of the inputs."""

        def work(places: list[int]) -> Iterator[tuple[int, Output]]:
            model, device = self._free.get()
            try:
                with torch.inference_mode():
                    outputs = halving(lambda batch: run(model, device, batch), [inputs[place] for place in places])
                return zip(places, outputs, strict=True)
            finally:
                self._free.put((model, device))

        with ThreadPoolExecutor(self._count) as threads:
            batches = (threads.map if self._count > 1 else map)(work, by_token_budget(lengths, self._budget))
            found = {place: output for batch in batches for place, output in batch}
        return [found[place] for place in range(len(inputs))]
