"""Where a review stands, in figures and in words for the terminal, the page and the suite's card."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

from hardset.records import Item
from hardset.review.decisions import spoken
from hardset.review.quotas import QuotaCount
from hardset.review.reviewers import Agreement, describe_reviewers


@dataclass(frozen=True)
class ReviewStatus:
    """This sums up a review, with all reviewers' decisions merged."""

    folder: Path
    counts: list[QuotaCount]
    reviewers: dict[str, int]
    """How many candidates each one decided."""
    reasons: dict[str, int]
    agreements: list[Agreement]
    disputed: list[tuple[Item, dict[str, str]]]
    """Candidates that one reviewer accepted and another rejected, with the verdicts."""

    def table(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Return the headings and the rows of the counters. `totals` tells of the last counter, `borrowed`."""
        headings = ["category", *(counter.name for counter in fields(QuotaCount)[1:-1])]
        return headings, [astuple(count)[:-1] for count in self.counts]

    def totals(self) -> str:
        """Return the counters' sums in words. They name nobody, since they go into a suite that may be published."""
        quota, accepted, undecided, unfilled, rejected, borrowed = (
            sum(getattr(count, name) for count in self.counts)
            for name in ("quota", "accepted", "undecided", "unfilled", "rejected", "borrowed")
        )
        reasons = ", ".join(f"{spoken(reason)} {count:,}" for reason, count in self.reasons.items())
        return (
            f"Of {quota:,} places: {accepted:,} accepted, {undecided:,} undecided, {unfilled:,} without a spare. "
            f"Rejected: {rejected:,}{f' ({reasons})' if reasons else ''}."
            + (f" Spares from another length stratum: {borrowed:,}." if borrowed else "")
        )

    def summary(self) -> list[str]:
        """Return lines that give the totals, who decided how much, and how far the reviewers agree."""
        return [self.totals(), *describe_reviewers(self.reviewers, self.agreements, "candidates")]

    def disputes(self) -> list[str]:
        """Return a line for each disputed candidate."""
        return [
            f"Disputed {item.id} ({', '.join(f'{name}: {spoken(said)}' for name, said in by.items())}): {item.source}"
            for item, by in self.disputed
        ]
