"""Map a function over shards in local processes. They are spawned, and never import the user's script."""

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cache
from itertools import chain, islice
from typing import Any

import loky

from hardset.compute.engines.base import RETRIES, SHARDS_A_WORKER, Engine, Result, Shard, available_cores
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.wording import counted

_FEWEST_SHARDS = 3
"""Fewer are not worth starting processes for."""
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")

_pickled_function: list[bytes] = []


def _start_worker(pickled: bytes, driver: int) -> None:
    _pickled_function.append(pickled)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the driver ends its workers
    threading.Thread(target=_end_with, args=(driver,), daemon=True).start()


def _end_with(driver: int) -> None:
    """A killed driver would leave its workers waiting for ever."""
    while os.name != "posix" or os.getppid() == driver:
        time.sleep(0.5)
    os._exit(1)


@cache
def _function() -> Callable[[Any], Any]:
    """Unpickled late: workers then import side by side, and a failure reaches the driver as itself."""
    return pickle.loads(_pickled_function.pop())[0]


def _call(shard: object) -> object:
    return _function()(shard)


class LocalEngine(Engine[Shard, Result]):
    """This engine runs shards in a pool of processes, or in this one if they are few."""

    def __init__(self, function: Callable[[Shard], Result], workers: int | None = None) -> None:
        self._function = function
        self._workers = workers
        self._executor: Any = None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
            self._executor = None

    def map(self, shards: Iterable[Shard]) -> Iterator[Result]:
        shards = iter(shards)
        first = list(islice(shards, 0 if self._workers == 1 or self._executor else _FEWEST_SHARDS))
        few = len(first) < _FEWEST_SHARDS and not self._executor
        workers = 1 if few else self._workers or available_cores()
        shards = chain(first, shards)
        del first
        if workers == 1:
            yield from map(self._function, shards)
            return
        pending: deque[tuple[Shard, Future[Result]]] = deque()
        for shard in shards:
            pending.append((shard, self._submit(shard, workers)))
            if len(pending) >= SHARDS_A_WORKER * workers:
                yield self._oldest(pending, workers)
        while pending:
            yield self._oldest(pending, workers)

    def _submit(self, shard: Shard, workers: int) -> Future[Result]:
        if not self._executor:
            wrapped = loky.wrap_non_picklable_objects([self._function], keep_wrapper=False)
            arguments = (pickle.dumps(wrapped), os.getpid())
            self._executor = loky.ProcessPoolExecutor(
                workers, initializer=_start_worker, initargs=arguments, env=_ONE_THREAD
            )
        try:
            return self._executor.submit(_call, shard)
        except BrokenExecutor as error:  # dealt with when the shard's turn comes
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _oldest(self, pending: deque[tuple[Shard, Future[Result]]], workers: int) -> Result:
        """One dead worker takes the pool with it. Deaths in a row suggest too little memory, so the pool shrinks."""
        deaths = 0
        while isinstance(pending[0][1].exception(), BrokenExecutor):
            if deaths == RETRIES:
                raise HardsetError(
                    f"Workers were killed {RETRIES + 1} times on the same input, most likely for memory. "
                    "Free some memory, or try fewer --workers."
                )
            self.close()
            size = max(1, workers >> deaths)
            log.warning("A worker died. Going on with %s.", counted(size, "new one"))
            for place, (shard, future) in enumerate(list(pending)):
                if not future.done() or future.exception():
                    pending[place] = shard, self._submit(shard, size)
            deaths += 1
        return pending.popleft()[1].result()
