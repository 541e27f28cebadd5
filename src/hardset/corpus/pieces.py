"""Cut a stream of bytes into runs of whole records, so that byte ranges of one file never lose or share a record."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

MAX_RECORD_BYTES = 64_000_000
_REACH = 128
"""No boundary's match is longer."""


class Piece(NamedTuple):
    """A run of whole records, with what ended it."""

    data: bytes
    line: int
    """How many line ends came before it."""
    ending: Literal["boundary", "end of file", "overlong record"]


def whole_records(
    chunks: Iterable[tuple[bool, bytes]], boundary: re.Pattern[bytes], size: int, at_start: bool = True
) -> Iterator[Piece]:
    """Yield pieces of about `size` bytes, cut at the first group of `boundary`.

    `chunks` runs from the start of a range to the end of the file, and says of each chunk whether it is in the range.
    The range owns what lies between the first boundary that starts in it, and the first that starts after it.
    """
    buffer, line, scanned = bytearray(), 0, 0
    begin = 0 if at_start else None  # where the records not yet given out start
    end = None  # where the range ends, once that is known

    for in_range, chunk in chunks:
        if end is None and not in_range:
            end = len(buffer)
        buffer += chunk
        while found := boundary.search(buffer, max(scanned, 0 if begin is None else size if end is None else end)):
            if begin is not None:
                yield Piece(bytes(buffer[begin : found.start(1)]), line + buffer.count(b"\n", 0, begin), "boundary")
            if end is not None and found.start() >= end:
                return
            begin, scanned = found.start(1), 0
            if end is None:
                line += buffer.count(b"\n", 0, begin)
                del buffer[:begin]
                begin = 0
        scanned = max(0, len(buffer) - _REACH)
        if begin is not None and len(buffer) > size + MAX_RECORD_BYTES:
            yield Piece(bytes(buffer[begin:]), line + buffer.count(b"\n", 0, begin), "overlong record")
            begin = None
        if begin is None and end is not None and scanned >= end:
            return
        if begin is None and end is None:
            line += buffer.count(b"\n", 0, scanned)
            del buffer[:scanned]
            scanned = 0
    if begin is not None:
        yield Piece(bytes(buffer[begin:]), line + buffer.count(b"\n", 0, begin), "end of file")
