"""From a review's merged verdicts to the suite's next version."""

from dataclasses import asdict
from pathlib import Path

from hardset.errors import HardsetError
from hardset.review.decisions import ACCEPT
from hardset.review.state import Review
from hardset.review.status import ReviewStatus
from hardset.suite.storage import Suite, derive_suite, newest_descendant


def finish(parent: Suite, review: Review, output: Path | None, accepted_only: bool) -> tuple[Suite, list[str]]:
    """Write the next version, and return it with what to tell the user of it."""
    status = review.status()
    if not status.reviewers:
        raise HardsetError(
            f"{review.folder} holds no decision on {parent.path}. Review it first, or name the folder with --decisions."
        )
    assignments = [quota.fill(review.merged) for quota in review.quotas.values()]
    holders = [number for _, number in sorted(place for group in assignments for place in group.holders.items())]
    kept = [number for number in holders if review.merged[number] == ACCEPT or not accepted_only]
    if not kept:
        raise HardsetError(f"No item of {parent.path} would be left. Accept some first.")
    spares = sorted({*holders, *(number for group in assignments for number in group.spares)} - {*kept})
    base = newest_descendant(parent, output)  # it may have gained references while the review went on
    latest = {(item.id, item.source): item for item in (*base.items, *base.spares)}
    candidates = [latest.get((item.id, item.source), item) for item in review.candidates]
    items, unused = ([candidates[number] for number in numbers] for numbers in (kept, spares))
    suite, written = derive_suite(base, items, unused, _change(status, accepted_only), output)

    undecided = sum(count.undecided for count in status.counts)
    notes = [
        f"Wrote {suite.path}, with {len(items):,} items."
        if written
        else f"{suite.path} already holds exactly these {len(items):,} items, so nothing was written."
    ]
    if undecided:
        notes.append(f"Undecided items {'left out' if accepted_only else 'kept unchecked'}: {undecided:,}.")
    notes += [
        f"{count.group} is {count.unfilled:,} short of {count.quota:,}: its spares ran out. Build with more `spares`; "
        "the decisions carry over."
        for count in status.counts
        if count.unfilled
    ]
    if any(item.references for item in base.items) and (bare := sum(not item.references for item in items)):
        notes.append(f"Items without a reference: {bare:,}. Export them for translation.")
    return suite, notes


def _change(status: ReviewStatus, accepted_only: bool) -> dict[str, object]:
    """Describe the review for the manifest. It names no reviewer, since a suite gets published."""
    return {
        "kind": "review",
        "summary": f"Reviewed. {status.totals()}{' Only accepted items were kept.' * accepted_only}",
        "reviewers": len(status.reviewers),
        "accepted_only": accepted_only,
        "counts": [asdict(count) for count in status.counts],
        "reasons": status.reasons,
        "agreement": [found.without_names() for found in status.agreements],
    }
