"""Reviewers' names, and how their answers to a question of yes or no are merged and compared."""

import getpass
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from hardset.errors import HardsetError
from hardset.wording import counted

_NAME = re.compile(r"\w[\w.@-]{0,59}")

Vote = bool | None
"""None means that the reviewer has not decided."""


def reviewer_name(written: str | None) -> str:
    """Return a name that is the same file name on every system. The default is the user's login."""
    if written is None:
        with suppress(KeyError, OSError, HardsetError):  # a container may have no user's name
            return reviewer_name(getpass.getuser())
        return "reviewer"
    name = "-".join(unicodedata.normalize("NFKC", written).lower().split()) if isinstance(written, str) else ""
    if not _NAME.fullmatch(name):
        raise HardsetError(f"{written!r} cannot name a reviewer. Use up to 60 letters, digits, dots and hyphens.")
    return name


def majority(votes: Iterable[Vote]) -> Vote:
    """Return the vote of most of those who decided, or None if they are tied or nobody did."""
    lead = sum(1 if vote else -1 for vote in votes if vote is not None)
    return lead > 0 if lead else None


@dataclass(frozen=True)
class Agreement:
    """This says how far two reviewers agree on what both of them decided."""

    reviewers: tuple[str, str]
    shared: int
    agreed: int
    kappa: float | None
    """Cohen's; None if both gave one and the same answer throughout."""

    def without_names(self) -> dict[str, float | None]:
        """Return the figures for a manifest, which may be published."""
        return {"shared": self.shared, "agreed": self.agreed, "kappa": self.kappa}


def agreements(votes: Mapping[str, Sequence[Vote]]) -> list[Agreement]:
    """Compare each pair of reviewers. All of them list their votes in the same order."""
    found = []
    for first, second in combinations(sorted(votes), 2):
        both = [pair for pair in zip(votes[first], votes[second], strict=True) if None not in pair]
        if shared := len(both):
            agreed = sum(left == right for left, right in both)
            left_rate, right_rate = (sum(column) / shared for column in zip(*both, strict=True))
            chance = left_rate * right_rate + (1 - left_rate) * (1 - right_rate)
            kappa = (agreed / shared - chance) / (1 - chance) if chance < 1 else None
            found.append(Agreement((first, second), shared, agreed, kappa))
    return found


def describe_reviewers(decided: Mapping[str, int], compared: Iterable[Agreement], thing: str) -> list[str]:
    """Return lines that say who decided how often on a `thing`, and how far each two of them agree."""
    lines = [f"Decided by: {', '.join(f'{name} ({count:,})' for name, count in decided.items()) or 'nobody yet'}."]
    for found in compared:
        kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
        lines.append(
            f"{' and '.join(found.reviewers)} agree on {found.agreed:,} of the {counted(found.shared, thing)} that "
            f"both decided ({found.agreed / found.shared:.0%}; Cohen's kappa {kappa})."
        )
    return lines
