"""What every back end is asked, and what it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from hardset.systems.prompts import Prompt

Mode = Literal["chat", "completion", "seq2seq"]


@dataclass(frozen=True)
class Sampling:
    """Back ends send all of it, and switch off whatever else could bend the distribution."""

    temperature: float = 0.5
    top_p: float = 1.0
    top_k: int = 0
    """0 keeps every token."""
    thinking: bool = False


@dataclass(frozen=True)
class Request:
    """`count` samples of one source, numbered from `first`. Sample j is drawn with the seed `seed + j`."""

    item: int
    source: str
    first: int
    count: int
    seed: int
    max_tokens: int
    greedy: bool = False

    def part(self, first: int, count: int) -> "Request":
        return replace(self, first=first, count=count)

    def temperature(self, sampling: Sampling) -> float:
        return 0.0 if self.greedy else sampling.temperature


class Generation(NamedTuple):
    request: Request
    sample: int
    raw: str | None
    """None only where the token limit ran out before any content."""
    truncated: bool


class Translator(Protocol):
    name: str
    """The model's name as others may see it, and so never a whole path."""
    mode: Mode
    revision: str
    failures: list[str]
    """Why samples were not delivered."""

    def default_template(self) -> str | None:
        """For a model that needs a prompt of its own."""

    def generate(self, requests: Sequence[Request], prompt: Prompt, sampling: Sampling) -> Iterator[list[Generation]]:
        """Yields samples as they finish, in any order. One that fails is left out."""
