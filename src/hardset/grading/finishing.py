"""From the merged verdicts to the suite's next version."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from hardset.checks.focus import FocusMatcher
from hardset.checks.model_labels import describe_labels, model_labels
from hardset.errors import HardsetError
from hardset.grading.checks import graded_check, withdrawn, without_labels
from hardset.grading.judgements import RIGHT, VOTES, Row
from hardset.grading.labels import audit_results
from hardset.grading.questions import label_key, stored_verdicts, undecided_outputs
from hardset.grading.state import Gradebook
from hardset.records import Check, Item
from hardset.suite.storage import Suite, derive_suite, newest_descendant
from hardset.text.languages import Language, Pair
from hardset.wording import counted


def finish(parent: Suite, book: Gradebook, output: Path | None, evaluate_arguments: str) -> tuple[Suite, list[str]]:
    """Write the next version, and return it with what to tell the user of it."""
    target, status = book.pair.target, book.status()
    base = newest_descendant(parent, output)  # it may have gained references or checks while the grading went on
    latest = {(item.id, item.source): item for item in (*base.items, *base.spares)}
    outputs = undecided = 0
    checks, merged = [], book.merged()
    for question, rows, audits in zip(
        book.questions, merged, audit_results(book.questions, merged, target), strict=True
    ):
        if stored := latest.get(key := (question.item.id, question.item.source)):
            check = _extended_check(replace(question.item, checks=stored.checks), rows.values(), book.pair)
            check = replace(check, audits=dict(sorted((check.audits | audits).items())))
            if check != (stored.check_for(target) or Check()):
                latest[key] = replace(stored, checks=stored.checks | {target.code: check})
            if check != Check():
                checks.append(check)
            outputs += len(question.outputs)
            undecided += len(undecided_outputs(check, question.outputs, target))
    if not checks and not any(item.check_for(target) for item in base.items):
        raise HardsetError(
            f"{status.folder} holds no verdict on {parent.path}. Grade it first, or name the folder with --decisions."
        )
    items, spares = ([latest[item.id, item.source] for item in part] for part in (base.items, base.spares))
    accepted, rejected = sum(len(check.accept) for check in checks), sum(len(check.reject) for check in checks)
    change = {
        "kind": "grading",
        "summary": f"Graded for {book.pair}. The checks of {counted(len(checks), 'item')} accept "
        f"{counted(accepted, 'form')} and reject {rejected:,}. They decide {outputs - undecided:,} of the "
        f"{counted(outputs, 'output that was', 'outputs that were')} graded."
        + "".join(f" {describe_labels(labels)}" for labels in model_labels(checks)),
        "target": target.code,
        "outputs": outputs,
        "undecided": undecided,
        "reviewers": len(status.reviewers),
        "agreement": [found.without_names() for found in status.agreements],
    }
    suite, written = derive_suite(base, items, spares, change, output)
    return suite, [
        f"Wrote {suite.path}, with checks for {counted(len(checks), 'item')}."
        if written
        else f"{suite.path} already holds exactly these checks, so nothing was written.",
        f"Outputs that remain undecided: {undecided:,} of {outputs:,}.",
        f"For the pass rates, run: hardset evaluate {shlex.quote(str(suite.path))} {evaluate_arguments} -o results",
    ]


def _extended_check(item: Item, rows: Collection[Row], pair: Pair) -> Check:
    """The stored check stays exactly as it is unless a verdict says something that it does not."""
    target = pair.target
    stored = item.check_for(target) or Check()
    check = _without_doubted(rows, stored, target)
    listed, settled = stored_verdicts(check, target), FocusMatcher(without_labels(check), target)
    matcher, verdicts, has_news = FocusMatcher(check, target), {}, check != stored
    for row in rows:
        members = row.rendering.members if row.rendering else {}
        if row.verdict not in VOTES or (row.model and any(settled(text).outcome != "undecided" for text in members)):
            continue
        earlier, verdict = listed.get(label_key(target, row.text)), (row.verdict == RIGHT, row.decided_by)
        # Only a person overrules what a newer version has stored, unless that is a model's verdict.
        if earlier and not (row.judgement or earlier.model):
            verdict = earlier.is_right, earlier.decided_by
        verdicts[row.text] = verdict
        if earlier or not (row.rendering and row.rendering.whole):
            has_news |= not earlier or (earlier.is_right, earlier.decided_by) != verdict
        has_news |= any(matcher(text).outcome != ("pass" if verdict[0] else "fail") for text in members)
    if not has_news:
        return stored
    renderings = [row.rendering for row in rows if row.rendering]
    return graded_check(replace(item, checks={target.code: check}), renderings, verdicts, pair)


def _without_doubted(rows: Collection[Row], check: Check, target: Language) -> Check:
    """A stored verdict goes once the graders are unsure of it or tied, and a model's once they correct its span."""
    stored, judged = stored_verdicts(check, target), [row for row in rows if row.judgement]
    doubted = {label_key(target, row.text) for row in judged if row.verdict not in VOTES}
    misplaced = {label_key(target, row.located) for row in judged if row.text != row.located}
    names = [
        preset.text or key for key, preset in stored.items() if key in doubted or (key in misplaced and preset.model)
    ]
    return withdrawn(check, {*names, *doubted})
