"""What every engine is."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, Self, TypeVar

import loky

Shard = TypeVar("Shard")
Result = TypeVar("Result")

RETRIES = 3
"""How often a shard is run again after its worker died."""
SHARDS_A_WORKER = 3
"""In flight at once. This bounds the memory, and lets workers go on while one slow shard holds up the order."""


class Engine(ABC, Generic[Shard, Result]):
    """An engine maps one function over shards, on workers that last until it is closed."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def map(self, shards: Iterable[Shard]) -> Iterator[Result]:
        """Results keep the shards' order, so workers never change them."""

    @abstractmethod
    def close(self) -> None: ...


def available_cores() -> int:
    """Count the usable cores, within the CPU limit of a container or batch job."""
    # Slurm does not always bind a job to its cores, and then only these variables tell.
    granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE") or ""
    cores = int(loky.cpu_count())
    return max(1, min(cores, int(granted))) if granted.isdecimal() else cores


def workers_worth(work: int, least_each: int) -> int:
    """Return as many workers as get `least_each` of the work."""
    return max(1, min(work // least_each, available_cores()))


def batched(items: Iterable[Shard], size: int) -> Iterator[list[Shard]]:
    """Yield lists of `size` items, of which the last may be shorter."""
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
