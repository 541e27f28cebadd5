"""A program as the engine: a source a line in, and a translation a line out."""

import hashlib
import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hardset.errors import HardsetError, readable
from hardset.storage.hashes import digest, file_digest
from hardset.storage.tables import printable
from hardset.systems.base import RESUMING, Backend, Generation, SampleRequest, Sampling
from hardset.systems.programs import Outcome, run_filter
from hardset.systems.prompts import Context, Prompt
from hardset.wording import by_number, counted

TIMEOUT_SECONDS = 600
FIRST_BATCH, LARGEST_BATCH, GROWTH = 16, 4096, 4
"""A small first batch makes a mistake cheap, and larger ones spare a program that is slow to start."""
_SPARE_BYTES, _MOST_EXPANSION = 2**22, 100
_SCRIPTS = {".py", ".sh", ".bash", ".js", ".mjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".jar", ".awk", ".sed"}
_SHELL_SYNTAX = re.compile(r"\|\|?|&&|;|\d?>.*|<.*|\$\{?\w+\}?|~/.*")
_SECRET_NAME = re.compile(r"key|token|secret|passw|auth|credential", re.IGNORECASE)
_SHORTEST_SECRET = 6


class CommandBackend(Backend):
    """This starts a program for each batch of sources, and closes its input, so that it may buffer as it likes."""

    takes_sampling = False

    def __init__(
        self,
        command: str | Sequence[str] = "",
        model: str = "",
        revision: str = "",
        timeout: float = TIMEOUT_SECONDS,
        batch_size: int | None = None,
    ) -> None:
        self._arguments = _arguments(command)
        scripts = [path for path in map(Path, self._arguments[1:]) if _is_script(path)]
        program = Path(shutil.which(self._arguments[0]) or self._arguments[0])
        self._program = readable((scripts[0] if scripts else program).name)
        self.name, self.revision = "" if model else self._program, revision
        self._timeout, self._grows, self.batch_size = timeout, not batch_size, batch_size or FIRST_BATCH
        files = [path for path in (program, *scripts) if os.access(path, os.R_OK)]
        # Arguments can hold a password, so their hash is one that is slow to guess from.
        slow_hash = hashlib.scrypt(digest(self._arguments).encode(), salt=b"hardset command", n=2**14, r=8, p=1)
        self.run_settings = {
            "command_hash": slow_hash.hex()[:16],
            "code_hash": digest(list(map(file_digest, files)))[:16],
        }

    def generate(
        self, requests: Sequence[SampleRequest], prompt: Prompt, sampling: Sampling
    ) -> Iterator[list[Generation]]:
        if len(prompt.text("source").splitlines()) > 1:
            raise HardsetError("A program gets one line for each source. Use a --template of one line, and no --shots.")
        # Each round of samples keeps the test set's order, for an engine that reads on from line to line.
        waiting = [(request, sample) for request in requests for sample in request.samples]
        waiting.sort(key=lambda job: (job[0].greedy, job[1]))
        while batch := waiting[: self.batch_size]:
            del waiting[: self.batch_size]
            started = time.monotonic()
            lines = [line for request, _ in batch for line in _lines_to_send(request, prompt)]
            translations = iter(self._translated(lines, _items([request for request, _ in batch])))
            if self._grows and time.monotonic() - started < self._timeout / GROWTH / 2:
                self.batch_size = min(LARGEST_BATCH, GROWTH * self.batch_size)
            yield [Generation(*job, _rejoined(job[0].source, translations), False) for job in batch]

    def _translated(self, lines: Sequence[str], items: str) -> list[str]:
        data = "".join(line + "\n" for line in lines).encode()
        try:
            outcome = run_filter(self._arguments, data, self._timeout, _SPARE_BYTES + _MOST_EXPANSION * len(data))
        except OSError as error:
            raise HardsetError(
                f"{self._program} cannot be started ({error.strerror}). A script needs a first line that starts with "
                '#!, or its interpreter, as in --command "python engine.py".'
            ) from None
        translations = _output_lines(outcome.output, len(lines))
        if problem := self._problem(outcome, len(lines), translations):
            fault, remedy = problem
            said = printable(" ".join(self._without_secrets(outcome.last_errors).split())[-500:])
            parts = [f"{self._program}, on {items}: {fault}.", said and f"It said: {said.rstrip('.')}.", remedy]
            if any(map(_SHELL_SYNTAX.fullmatch, self._arguments)):
                parts.append("No shell reads the command, so pipes, redirections and variables belong in a script.")
            raise HardsetError(" ".join(filter(None, [*parts, RESUMING])))
        return translations or []

    def _problem(self, outcome: Outcome, sent: int, translations: list[str] | None) -> tuple[str, str] | None:
        """Name a fault and its remedy. No line of a faulty batch is kept, since any might be another source's."""
        line_for_line = "Make it write one line for each line that it reads, and its messages to standard error."
        if outcome.overflowed:
            return "it writes without end", line_for_line
        if outcome.status is None:
            limit = f"{self._timeout:g} {by_number(self._timeout, 'second', 'seconds')}"
            return f"it timed out after {limit}", "Raise --timeout, or lower --batch-size."
        if outcome.status:
            how = f"exit status {outcome.status}" if outcome.status > 0 else f"signal {-outcome.status}"
            return f"it failed with {how}", "Mend it, or find the source at fault with --batch-size 1."
        if translations is None:
            return "its output is not UTF-8", "Make it read and write UTF-8."
        if len(translations) != sent:
            return f"it wrote {counted(len(translations), 'line')} for the {sent:,} that it was given", line_for_line
        return None

    def _without_secrets(self, text: str) -> str:
        """A program that fails may repeat its arguments, and the message may end up in a CI log."""
        for previous, argument in zip(self._arguments, self._arguments[1:], strict=False):
            name, *values = re.split(r"[=:\s@&]+", argument)
            if previous.startswith("-") and "=" not in previous and _SECRET_NAME.search(previous):
                values.append(name)
            elif not (_SECRET_NAME.search(argument) or "@" in argument):
                continue
            for value in values:
                text = text.replace(value, "***") if len(value) >= _SHORTEST_SECRET else text
        return text


def _arguments(command: str | Sequence[str]) -> list[str]:
    """No message here repeats the command, since it can hold a key."""
    try:
        arguments = shlex.split(command) if isinstance(command, str) else list(command)
    except ValueError as error:
        raise HardsetError(f"--command cannot be read ({str(error).lower()}). Quote it as for a shell.") from None
    if not arguments:
        raise HardsetError('The back end command needs a program. Name it, as in --command "python engine.py".')
    program = os.path.expanduser(arguments[0])  # noqa: PTH111  (a Path would drop the ./ of ./engine)
    if shutil.which(program):
        return [program, *arguments[1:]]
    if "=" in program:
        raise HardsetError("--command starts with a variable, and no shell reads it. Set that before hardset runs.")
    if os.path.isfile(program):  # noqa: PTH113  (Path.is_file raises for a name that is too long)
        remedy = "Make it executable and give its path, as in ./engine, or put its interpreter before it."
        raise HardsetError(f"--command: {readable(program)} cannot be run as it is. {remedy}")
    name = readable(program.partition(" ")[0])
    raise HardsetError(f"--command: the program {name} was not found. Give its path, or put it on PATH.")


def _is_script(path: Path) -> bool:
    """Other files are left out of a run's identity, since a program may write to them."""
    return path.suffix.lower() in _SCRIPTS and os.path.isfile(path)  # noqa: PTH113


def _lines_to_send(request: SampleRequest, prompt: Prompt) -> list[str]:
    """A source is cut at whatever some program takes for a line break, and its blank lines stay here."""
    context = Context(*(" ".join(text.split()) for text in request.context))
    return [prompt.text(line, context) for line in request.source.splitlines() if line.strip()]


def _rejoined(source: str, translations: Iterator[str]) -> str:
    return "\n".join(next(translations) if line.strip() else "" for line in source.splitlines())


def _output_lines(output: bytes, expected: int) -> list[str] | None:
    """Only a line feed ends a line. Blank lines past the last translation do not count."""
    try:
        text = output.decode()
    except UnicodeDecodeError:
        return None
    lines = [line.removeprefix("\ufeff").rstrip("\r") for line in text.split("\n")]
    if not lines[-1]:
        lines.pop()
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    return None if "\0" in text else lines


def _items(requests: Sequence[SampleRequest]) -> str:
    first, last = (pick(request.item for request in requests) + 1 for pick in (min, max))
    return f"item {first}" if first == last else f"items {first} to {last}"
