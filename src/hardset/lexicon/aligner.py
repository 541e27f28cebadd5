"""A streaming word aligner: IBM model 2 with fast_align's diagonal prior (Dyer et al., 2013).

Both directions are trained at once and count a link only as far as they agree (Liang et al., 2006), so one table
of counts serves both. Threads only read it. What they find is added in the chunks' order, so their number changes
no sum.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hardset.lexicon.aligner_kernel import AlignmentModel, Floats, Totals, add_counts, expected_counts, likely_links
from hardset.lexicon.counting import Chunk, Ints

Result = TypeVar("Result")

ITERATIONS = 6
MAX_TABLE_BITS = 26
"""Half a gigabyte, and two tables are alive."""
CELLS_A_SLOT = 8
"""Most cells repeat a pair of words, and most pairs drop out after the first iteration."""
MAX_THREADS = 8
"""More would only wait for the one that adds."""
NULL_PRIOR = 0.08
SMOOTHING = 10.0


def align(
    chunks: Callable[[], Iterable[Chunk]],
    source_counts: NDArray[np.int64],
    target_counts: NDArray[np.int64],
    cells: int,
    threads: int = 1,
) -> Iterator[tuple[Ints, Ints]]:
    """Read the chunks ITERATIONS + 1 times, and yield each chunk's links as source and target word ids."""
    slots = 1 << min(MAX_TABLE_BITS, max(16, (cells // CELLS_A_SLOT).bit_length()))
    occurrences, threads = (source_counts, target_counts), min(threads, MAX_THREADS)

    def no_totals() -> list[Totals]:
        return [np.zeros(len(counts)) for counts in occurrences]

    def modelled(table: Floats, totals: list[Totals], untrained: bool = False) -> AlignmentModel:
        source, target = (
            np.stack([1 / (total + SMOOTHING), NULL_PRIOR * counts / max(1, counts.sum())], 1, dtype=np.float32)
            for total, counts in zip(totals, occurrences, strict=True)
        )
        return AlignmentModel(table, source, target, untrained)

    model = modelled(np.zeros((1, 2), np.float32), no_totals(), untrained=True)
    tables = np.empty((2, slots, 2), np.float32)  # one is read while the other fills
    for iteration in range(ITERATIONS):
        table, totals = tables[iteration % 2], no_totals()
        table[:] = 0
        for chunk, expected in _in_order(lambda m, c: expected_counts(m, c, c.cells()), model, chunks(), threads):
            add_counts(chunk, expected, table, totals[0], totals[1])
        model = modelled(table, totals)
    yield from (links for _, links in _in_order(likely_links, model, chunks(), threads))


def _in_order(
    work: Callable[[AlignmentModel, Chunk], Result], model: AlignmentModel, chunks: Iterable[Chunk], threads: int
) -> Iterator[tuple[Chunk, Result]]:
    if threads == 1:
        yield from ((chunk, work(model, chunk)) for chunk in chunks)
        return
    pending: deque[tuple[Chunk, Future[Result]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for chunk in chunks:
            pending.append((chunk, pool.submit(work, model, chunk)))
            if len(pending) > threads:
                yield pending[0][0], pending.popleft()[1].result()
        yield from ((chunk, future.result()) for chunk, future in pending)
