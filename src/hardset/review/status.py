"""Where a review stands, in figures and in words for the terminal, the page and the suite's card."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

from hardset.records import Item
from hardset.review.comments import describe_comments
from hardset.review.decisions import spoken
from hardset.review.quotas import QuotaCount
from hardset.review.reviewers import Agreement, describe_reviewers
from hardset.wording import counted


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
    """Candidates that one reviewer accepted and another rejected, with the verdicts. A ruling takes one off."""
    rulings: int
    corrections: dict[str, str]
    """The corrected sentences, by id."""
    comments: dict[str, dict[str, str]]
    """The comments, by id and reviewer."""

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
            f"Of {counted(quota, 'place')}: {accepted:,} accepted, {undecided:,} undecided, "
            f"{unfilled:,} without a spare. "
            f"Rejected: {rejected:,}{f' ({reasons})' if reasons else ''}."
            + (f" Spares from another length stratum: {borrowed:,}." if borrowed else "")
        )

    def summary(self) -> list[str]:
        """Return lines that give the totals, who decided how much, and how far the reviewers agree."""
        counts = {
            "Open disputes": len(self.disputed),
            "Rulings": self.rulings,
            "Corrected sentences": len(self.corrections),
            "Candidates with comments": len(self.comments),
        }
        further = " ".join(f"{name}: {count:,}." for name, count in counts.items() if count)
        people = describe_reviewers(self.reviewers, self.agreements, "candidate")
        return [self.totals(), *people, *filter(None, [further])]

    def remarks(self) -> list[str]:
        """Return a line for each correction and each comment."""
        corrections = [f"Corrected {item_id}: {text}" for item_id, text in self.corrections.items()]
        return corrections + describe_comments(self.comments.items())

    def disputes(self) -> list[str]:
        """Return a line for each disputed candidate."""
        return [
            f"Disputed {item.id} ({', '.join(f'{name}: {spoken(said)}' for name, said in by.items())}): {item.source}"
            for item, by in self.disputed
        ]
