"""From the merged verdicts to the suite's next version."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from hardset.checks.focus import FocusMatcher, output_key
from hardset.errors import HardsetError
from hardset.grading.checks import graded_check
from hardset.grading.judgements import RIGHT, VOTES, Row
from hardset.grading.questions import undecided_outputs
from hardset.grading.state import Gradebook
from hardset.records import Check, Item
from hardset.suite.storage import Suite, derive_suite, newest_descendant
from hardset.text.folding import folded
from hardset.text.languages import Language, Pair


def finish(parent: Suite, book: Gradebook, output: Path | None, evaluate_arguments: str) -> tuple[Suite, list[str]]:
    """Write the next version, and return it with what to tell the user of it."""
    target, status = book.pair.target, book.status()
    base = newest_descendant(parent, output)  # it may have gained references or checks while the grading went on
    latest = {(item.id, item.source): item for item in (*base.items, *base.spares)}
    outputs = undecided = 0
    checks = []
    for question, rows in zip(book.questions, book.merged(), strict=True):
        if stored := latest.get(key := (question.item.id, question.item.source)):
            check = _extended_check(replace(question.item, checks=stored.checks), rows.values(), book.pair)
            if check != (stored.check_for(target) or Check()):
                latest[key] = replace(stored, checks=stored.checks | {target.code: check})
            if check != Check():
                checks.append(check)
            outputs += len(question.outputs)
            undecided += len(undecided_outputs(latest[key], question.outputs, target))
    if not checks and not any(item.check_for(target) for item in base.items):
        raise HardsetError(
            f"{status.folder} holds no verdict on {parent.path}. Grade it first, or name the folder with --decisions."
        )
    items, spares = ([latest[item.id, item.source] for item in part] for part in (base.items, base.spares))
    accepted, rejected = sum(len(check.accept) for check in checks), sum(len(check.reject) for check in checks)
    change = {
        "kind": "grading",
        "summary": f"Graded for {book.pair}. The checks of {len(checks):,} items accept {accepted:,} forms and reject "
        f"{rejected:,}. They decide {outputs - undecided:,} of the {outputs:,} outputs that were graded.",
        "target": target.code,
        "outputs": outputs,
        "undecided": undecided,
        "reviewers": len(status.reviewers),
        "agreement": [found.without_names() for found in status.agreements],
    }
    suite, written = derive_suite(base, items, spares, change, output)
    return suite, [
        f"Wrote {suite.path}, with checks for {len(checks):,} items."
        if written
        else f"{suite.path} already holds exactly these checks, so nothing was written.",
        f"Outputs that remain undecided: {undecided:,} of {outputs:,}.",
        f"For the pass rates, run: hardset evaluate {shlex.quote(str(suite.path))} {evaluate_arguments} -o results",
    ]


def _extended_check(item: Item, rows: Collection[Row], pair: Pair) -> Check:
    """The stored check stays exactly as it is unless a verdict says something that it does not."""
    target = pair.target
    stored = item.check_for(target) or Check()
    check = _without([row for row in rows if row.judgement and row.verdict not in VOTES], stored, target)
    listed = {
        folded(target, form): (form in check.accept, check.decided_by.get(form, ""))
        for form in (*check.accept, *check.reject)
    }
    matcher, verdicts, has_news = FocusMatcher(check, target), {}, check != stored
    for row in rows:
        if row.verdict not in VOTES:
            continue
        form, verdict = folded(target, row.text), (row.verdict == RIGHT, row.decided_by)
        # A reference or a glossary never overrules what a newer version has stored.
        verdicts[row.text] = verdict = verdict if row.judgement else listed.get(form, verdict)
        if not (row.rendering and row.rendering.whole):
            has_news |= listed.get(form) != verdict
        if row.rendering:
            outcomes = {matcher(output).outcome for output in row.rendering.members}
            has_news |= outcomes != {"pass" if verdict[0] else "fail"}
    if not has_news:
        return stored
    renderings = [row.rendering for row in rows if row.rendering]
    return graded_check(replace(item, checks={target.code: check}), renderings, verdicts, pair)


def _without(doubted: Collection[Row], check: Check, target: Language) -> Check:
    """A stored verdict is withdrawn once the graders are unsure of it, or tied."""
    forms = {folded(target, row.text) for row in doubted}
    withdrawn = {form for form in (*check.accept, *check.reject) if folded(target, form) in forms}
    withdrawn |= set(map(output_key, forms))
    return replace(
        check,
        accept=tuple(form for form in check.accept if form not in withdrawn),
        reject=tuple(form for form in check.reject if form not in withdrawn),
        decided_by={form: name for form, name in check.decided_by.items() if form not in withdrawn},
        wholes={key: is_right for key, is_right in check.wholes.items() if key not in withdrawn},
    )
