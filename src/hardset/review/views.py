"""A candidate as the review page draws it, in full or as a line of the list."""

from collections.abc import Iterable

from hardset.records import CONTROL
from hardset.review.corrections import original_source
from hardset.review.decisions import (
    ACCEPT,
    DECIDED,
    OPEN,
    RESTORE,
    SKIP,
    WORD,
    Decision,
    spoken,
    trigger_word,
)
from hardset.review.quotas import group_of
from hardset.review.server import Reply, marked
from hardset.review.state import Review
from hardset.storage.hashes import digest
from hardset.wording import counted

_OUTCOMES = {OPEN: "", ACCEPT: "accepted", SKIP: "skipped"}


def outcome(verdict: str) -> str:
    """Return what a verdict makes of a candidate, such as `rejected: not hard`."""
    return _OUTCOMES.get(verdict, f"rejected: {spoken(verdict)}")


def state_of(review: Review, reviewer: str, number: int) -> str:
    """Return a hash of everything that the reviewer could overwrite on a candidate."""
    verdict, ruling = review.verdicts(reviewer)[number], review.rulings.get(number)
    own_comment = review.comments(number).get(reviewer)
    return digest(verdict, ruling and ruling.verdict, review.corrected(number).source, own_comment)


def shown_item(review: Review, reviewer: str, number: int, as_dispute: bool) -> Reply:
    """Describe the candidate on screen. Others' verdicts show only on a dispute, open or settled."""
    stored, item, ruling = review.candidates[number], review.corrected(number), review.rulings.get(number)
    word, original = trigger_word(item), original_source(item)
    is_ruling = as_dispute or bool(ruling)
    verdict = ruling.verdict if ruling else OPEN if as_dispute else review.verdicts(reviewer)[number]
    return {
        "id": stored.id,
        "state": state_of(review, reviewer, number),
        "group": group_of(item),
        "pieces": marked(item.source, item.evidence.get("spans") or ()),
        "original": original if original != item.source else "",
        "referenced": bool(stored.references),
        "evidence": item.reason,
        "meaning": review.explain(item),
        "before": item.before,
        "after": item.after,
        "title": item.title,
        "url": item.url if item.url.startswith(("https://", "http://")) else "",
        "word": word,
        "relying": len(review.affected((WORD, word))),
        "control": item.category == CONTROL,
        "spare": number >= review.size,
        "verdict": verdict,
        "decided": verdict in DECIDED,
        "outcome": outcome(verdict) + (f", by {ruling.reviewer}'s ruling" if ruling else ""),
        "ruling": is_ruling,
        "votes": _votes(review, number) if is_ruling else "",
        "comments": review.comments(number),
    }


def _votes(review: Review, number: int) -> str:
    return ", ".join(f"{name}: {spoken(verdict)}" for name, verdict in review.votes(number).items())


def listed_items(review: Review, reviewer: str, numbers: Iterable[int]) -> list[Reply]:
    """Describe candidates for the list, with the reviewer's own verdicts."""
    verdicts, disputes, listed = review.verdicts(reviewer), set(review.disputes()), []
    waiting = {number for progress in review.progress(reviewer) for number in progress.waiting}
    for number in numbers:
        item, ruling = review.corrected(number), review.rulings.get(number)
        verdict = ruling.verdict if ruling else verdicts[number]
        flags = {"spare": number >= review.size, "edited": item.source != original_source(item), "ruling": ruling}
        tags = [[outcome(verdict) or "to do", verdict]] if verdict or number in waiting else []
        listed.append(
            {
                "id": review.candidates[number].id,
                "label": group_of(item),
                "source": item.source,
                "tags": tags + [[name, "flag"] for name, applies in flags.items() if applies],
                "dispute": _votes(review, number) if number in disputes else "",
                "comments": list(review.comments(number).values()),
            }
        )
    return listed


def receipt(review: Review, decision: Decision, undone: bool = False) -> Reply:
    """Say what was saved or undone."""
    kind, subject = decision.subject
    if kind == WORD:
        count, is_restored = len(review.affected(decision.subject)), (decision.verdict == RESTORE) != undone
        what = f"the word “{subject}”, and {counted(count, 'candidate')} with it"
        text = f"Restored {what}" if is_restored else f"Saved: rejected {what}"
        return {"text": text, "verdict": "" if is_restored else decision.verdict}
    is_verdict = not decision.corrected and decision.comment is None
    what = "ruling, " * decision.ruling + outcome(decision.verdict) if is_verdict else kind
    text = f"{'Undone' if undone else 'Saved'} ({what}): {decision.corrected or subject}"
    return {"text": text, "verdict": decision.verdict if is_verdict and not undone else ""}
