"""What a rule is: a test of translations that needs neither a reference nor a grader."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.checks.glossary import Glossary
from hardset.checks.profiles import Profiles, profiles
from hardset.text.languages import Pair


class RuleOutcome(NamedTuple):
    """What one rule says of one output. `detail` names the number, placeholder or term in question."""

    rule: str
    passed: bool
    detail: str = ""


Verdict = tuple[int, bool, str]
"""An output's place in its batch, whether it passed, and the detail."""


@dataclass
class RuleBatch:
    """A batch holds some sources with their outputs, and what several rules need to know of them."""

    pair: Pair
    sources: Sequence[str]
    by_source: Sequence[Sequence[str]]
    ids: Sequence[str]

    @cached_property
    def outputs(self) -> list[str]:
        """The outputs of all sources, in order."""
        return list(chain.from_iterable(self.by_source))

    @cached_property
    def starts(self) -> list[int]:
        """The place of each source's first output."""
        return [0, *accumulate(map(len, self.by_source))]

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The place of each output's source."""
        return np.repeat(np.arange(len(self.sources)), np.diff(self.starts))

    @cached_property
    def of_output(self) -> Profiles:
        """The outputs' profiles."""
        return profiles(self.outputs, self.pair.target)

    @cached_property
    def of_source(self) -> Profiles:
        """For each output, the profile of its source."""
        return Profiles(*(column[self.owners] for column in profiles(self.sources, self.pair.target)))

    def where(self, mask: NDArray[np.bool_]) -> Iterator[tuple[int, str, str]]:
        """Yield the place, the source and the text of each output that `mask` selects."""
        for place, owner in zip(np.flatnonzero(mask).tolist(), self.owners[mask].tolist(), strict=True):
            yield place, self.sources[owner], self.outputs[place]


class Rule(ABC):
    """A rule judges a batch at a time. A subclass defines `verdicts`, and is listed in `RULES`."""

    def __init__(self, pair: Pair, glossary: Glossary | None = None) -> None:
        self.pair, self.glossary = pair, glossary

    @abstractmethod
    def verdicts(self, batch: RuleBatch) -> Iterable[Verdict]:
        """Yield every failure, and a pass only where the source calls for something that the output has."""
