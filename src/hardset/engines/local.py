"""Map a function over shards in local processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Generic, Self, TypeVar

from hardset.errors import HardsetError

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_worker_function: Callable[[Any], Any]


def available_cores() -> int:
    """Respects the CPU limit of a container or batch job."""
    import loky

    return int(loky.cpu_count())


def batched(items: Iterable[Shard], size: int) -> Iterator[list[Shard]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def _install(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function


def _call(shard: object) -> object:
    return _worker_function(shard)


class LocalEngine(Generic[Shard, Result]):
    """Sends `function` to each worker once. Results keep the shards' order, so workers never change them."""

    def __init__(self, function: Callable[[Shard], Result], workers: int | None = None) -> None:
        self._function = function
        self._workers = workers or available_cores()
        self._executor: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def map(self, shards: Iterable[Shard]) -> Iterator[Result]:
        shards = iter(shards)
        first = list(islice(shards, 3))
        if self._workers == 1 or (len(first) < 3 and not self._executor):  # not worth starting processes
            yield from map(self._function, chain(first, shards))
            return
        import loky

        if not self._executor:
            self._executor = loky.ProcessPoolExecutor(
                self._workers, initializer=_install, initargs=(self._function,), env={"OMP_NUM_THREADS": "1"}
            )
        pending: deque[Any] = deque()
        try:
            for shard in chain(first, shards):
                pending.append(self._executor.submit(_call, shard))
                if len(pending) > 2 * self._workers:  # bounds the memory held by shards in flight
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except loky.BrokenProcessPool:
            raise HardsetError("A worker was killed, most likely for memory. Try fewer --workers.") from None
