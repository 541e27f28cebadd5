"""From a review's merged verdicts to the suite's next version."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from hardset.errors import HardsetError
from hardset.records import PARTNER, Item
from hardset.review.corrections import EDITED_FROM, corrected_item
from hardset.review.decisions import ACCEPT
from hardset.review.state import Review
from hardset.review.status import ReviewStatus
from hardset.suite.manifest import Manifest
from hardset.suite.storage import Suite, derive_suite, newest_descendant
from hardset.wording import by_number, counted

_KIND = "review"


def finish(parent: Suite, review: Review, output: Path | None, accepted_only: bool) -> tuple[Suite, list[str]]:
    """Write the next version, and return it with what to tell the user of it."""
    status = review.status()
    if not (status.reviewers or status.corrections):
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
    candidates = _final_candidates(review, base)
    items, unused = ([candidates[number] for number in numbers] for numbers in (kept, spares))
    change = _change(status, accepted_only, items)
    held = by_number(len(items), "this item", f"these {len(items):,} items")
    suite, written = derive_suite(base, items, unused, change, output, lambda other: _is_recorded(change, other))

    undecided = sum(count.undecided for count in status.counts)
    notes = [
        f"Wrote {suite.path}, with {counted(len(items), 'item')}."
        if written
        else f"{suite.path} already holds exactly {held}, so nothing was written."
    ]
    if undecided:
        notes.append(f"Undecided items {'left out' if accepted_only else 'kept unchecked'}: {undecided:,}.")
    if corrected := sum(review.candidates[number].id in status.corrections for number in kept):
        notes.append(f"Corrected items: {corrected:,}. They have new ids, so translate them again with each system.")
    notes += [
        f"{count.group} is {count.unfilled:,} short of {count.quota:,}: its spares ran out. Build with more `spares`; "
        "the decisions carry over."
        for count in status.counts
        if count.unfilled
    ]
    if any(item.references for item in base.items) and (bare := sum(not item.references for item in items)):
        notes.append(f"Items without a reference: {bare:,}. Export them for translation.")
    return suite, notes


def _final_candidates(review: Review, base: Suite) -> list[Item]:
    """The candidates with their corrections, and with what the newest version `base` has added to them."""
    latest = {(item.id, item.source): item for item in (*base.items, *base.spares)}
    corrected = {item.id: review.corrected(number) for number, item in enumerate(review.candidates)}
    final = []
    for named in review.candidates:
        wanted = corrected[named.id]
        item = latest.get((wanted.id, wanted.source)) or corrected_item(
            latest.get((named.id, named.source), named), wanted.source, review.language
        )
        if partner := corrected.get(named.evidence.get(PARTNER, "")):
            item = replace(item, evidence=item.evidence | {PARTNER: partner.id})
        final.append(item)
    return final


def _is_recorded(change: dict[str, Any], manifest: Manifest) -> bool:
    """Whether a version's last review says that as many reviewers accepted as many items."""

    def extent(review: dict[str, Any]) -> tuple[int, list[int]]:
        return review["reviewers"], [count["accepted"] for count in review["counts"] if count["accepted"]]

    reviews = [earlier.as_json() for earlier in manifest.changes if earlier.kind == _KIND]
    return bool(reviews) and extent(reviews[-1]) == extent(change)


def _change(status: ReviewStatus, accepted_only: bool, items: list[Item]) -> dict[str, Any]:
    """Describe the review for the manifest. It names no reviewer, since a suite gets published."""
    is_vetted = sum(count.accepted for count in status.counts) == len(items)
    edited = sum(EDITED_FROM in item.evidence for item in items)
    sentences = [
        "Reviewed and vetted: every item was accepted." if is_vetted else "Reviewed.",
        status.totals(),
        "Only accepted items were kept." * accepted_only,
        f"Disputes settled by a ruling: {status.rulings:,}." * bool(status.rulings),
        f"Items whose text was edited: {edited:,}; their evidence has the original as `{EDITED_FROM}`." * bool(edited),
    ]
    return {
        "kind": _KIND,
        "summary": " ".join(filter(None, sentences)),
        "vetted": is_vetted,
        "rulings": status.rulings,
        "edited": edited,
        "reviewers": len(status.reviewers),
        "accepted_only": accepted_only,
        "counts": [asdict(count) for count in status.counts],
        "reasons": status.reasons,
        "agreement": [found.without_names() for found in status.agreements],
    }
