"""Decisions on disk: one file a reviewer, which is only appended to."""

import codecs
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

import orjson
from pydantic import ValidationError

from hardset.compute.cache import lock_for
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.review.decisions import FORMAT_VERSION, Decision, Ledger
from hardset.storage.reading import open_bytes
from hardset.storage.writing import json_line

SUFFIX = ".jsonl"


def read_decisions(path: Path, pair: str) -> list[tuple[int, Decision]]:
    """Each with its line number. Read as bytes, because a power cut can end the file inside a character."""
    with open_bytes(path) as stream:
        lines = stream.read().removeprefix(codecs.BOM_UTF8).split(b"\n")
    if _is_torn(lines[-1]):
        log.warning("%s, line %d: cut off, so that one decision is left out.", path, len(lines))
        lines.pop()
    return [(at, _parse(f"{path}, line {at}", line, pair)) for at, line in enumerate(lines, 1) if line.strip()]


def _is_torn(tail: bytes) -> bool:
    """Whether what follows the last line feed is a write that never finished, and so was never confirmed."""
    return tail.startswith((b"{", b"\0")) and not tail.rstrip().endswith(b"}")


def _parse(place: str, line: bytes, pair: str) -> Decision:
    try:
        record = orjson.loads(line)
        version = record.get("format_version") if isinstance(record, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise HardsetError(f"{place}: decisions format {version} is newer than this hardset reads. Upgrade it.")
        decision = Decision.model_validate(record)
    except orjson.JSONDecodeError as error:
        raise HardsetError(f"{place}: not JSON in UTF-8 ({error.msg}). Mend or remove that line.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        cause = ": ".join([*map(str, problem["loc"]), problem["msg"]])
        raise HardsetError(f"{place}: not a review decision ({cause}). Mend or remove that line.") from None
    if decision.pair != pair:
        raise HardsetError(f"{place}: a decision for {decision.pair}, but the suite is {pair}. Name the right suite.")
    return decision


class Journal:
    """A reviewer's file and what it says. Other processes may write to it too."""

    def __init__(self, folder: Path, pair: str, reviewer: str) -> None:
        self.path, self._pair, self._reviewer = folder / (reviewer + SUFFIX), pair, reviewer
        self.ledger = Ledger()
        self._seen: tuple[int, int] | None = None
        self._lock = lock_for(self.path)

    def _stamp(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return (status.st_size, status.st_mtime_ns) if status else None

    def refresh(self) -> None:
        """Replace the ledger if the file changed behind our back."""
        if (stamp := self._stamp()) == self._seen:
            return
        numbered = read_decisions(self.path, self._pair) if stamp else []
        for number, decision in numbered:
            if decision.reviewer != self._reviewer:
                raise HardsetError(
                    f"{self.path}, line {number}: a decision by {decision.reviewer}, who belongs in "
                    f"{decision.reviewer}{SUFFIX}. Move the file out of this folder, and merge it with --import."
                )
        self.ledger, self._seen = Ledger(decision for _, decision in numbered), stamp

    def append(self, decisions: Sequence[Decision]) -> None:
        """Returns once they are on the disk. If that fails, the file is as it was."""
        lines = "".join(json_line(one.model_dump(exclude_defaults=True)) + "\n" for one in decisions).encode()
        with self._opened() as stream:
            self.refresh()
            lines = _end_last_line(stream) + lines
            size = stream.seek(0, os.SEEK_END)
            try:
                while lines:
                    lines = lines[stream.write(lines) :]
                os.fsync(stream.fileno())
            except OSError:
                stream.truncate(size)
                raise
            self._seen = self._stamp()
        for decision in decisions:
            self.ledger.add(decision)

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, FileIO(self.path, "a+") as stream:
                yield stream
        except OSError as error:
            raise HardsetError(
                f"{self.path}: cannot be written ({error.strerror or error}). "
                "Check the free space, or name another folder with --decisions."
            ) from None


def _end_last_line(stream: FileIO) -> bytes:
    """Cut off a torn last line; for a whole one, give the line feed that an editor dropped."""
    size = stream.seek(0, os.SEEK_END)
    stream.seek(max(0, size - 1))
    if stream.read(1) in (b"", b"\n"):
        return b""
    stream.seek(0)
    tail = stream.readall().rpartition(b"\n")[2]
    if _is_torn(tail):
        stream.truncate(size - len(tail))
        return b""
    return b"\n"


def reviewers_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!.]*" + SUFFIX))
