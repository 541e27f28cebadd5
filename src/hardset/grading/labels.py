"""A model's verdicts, which hold only where nothing else decides, and the random sample of them that people audit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from hardset.grading.judgements import OPEN, RIGHT, VOTES, Judgement, Row, judge, subject_of
from hardset.grading.questions import ItemToGrade, Labels, Preset, label_key
from hardset.judging.judge import Judge
from hardset.judging.verdicts import RenderingQuestion
from hardset.records import BY_MODEL, Check
from hardset.review.history import History
from hardset.storage.hashes import seeded_rank
from hardset.text.folding import folded
from hardset.text.languages import Language, Pair, english_name

FOLDER, JOURNAL = "models", "judge"
"""All models share one journal, apart from people's, in which the latest verdict on a rendering holds."""
AUDIT_SIZE = 50

Audits = dict[str, tuple[str, bool]]
"""This has the form of `Check.audits`."""


def ask_judge(
    model: Judge, questions: Sequence[ItemToGrade], rows: Sequence[Mapping[str, Row]], pair: Pair
) -> list[Judgement]:
    """Return the model's verdicts on the renderings that are open, or that only another model has decided."""
    languages, asked = (english_name(pair.source), english_name(pair.target)), []
    for question, own in zip(questions, rows, strict=True):
        for row in own.values():
            if row.rendering and (row.verdict == OPEN or row.model not in ("", model.name)):
                item, text = question.item, "" if row.rendering.whole else row.text
                texts = item.source, item.focus_text, item.reason, row.rendering.example, text
                asked.append((question, row, RenderingQuestion(*languages, *texts)))
    is_proven = any(row.model == model.name for own in rows for row in own.values())
    verdicts = model.ask((put for _, _, put in asked), "rendering", is_proven)
    return [
        judge(pair, JOURNAL, question, row, verdicts[put], row.text).model_copy(update={"model": model.name})
        for question, row, put in asked
        if verdicts.get(put) in VOTES
    ]


def labels_of(question: ItemToGrade, history: History[Judgement], target: Language) -> Labels:
    """Return the models' verdicts on an item: those of its stored check, and over them those of the journal."""
    return question.labels | {
        label_key(target, each.text): Preset(
            "" if each.whole else each.text, each.verdict == RIGHT, BY_MODEL + each.model
        )
        for each in history.about(subject_of(question))
        if each.verdict in VOTES
    }


def audit_sample(questions: Sequence[ItemToGrade], labels: Sequence[Labels], target: Language) -> list[set[str]]:
    """Draw 50 of each model's verdicts, and return each item's keys. Those audited for an earlier version count."""
    by_model: dict[str, list[tuple[object, int, str]]] = {}
    for number, (question, own) in enumerate(zip(questions, labels, strict=True)):
        texts = (each.text for each in question.renderings if folded(target, each.text) not in question.presets)
        models = {key: own[key].model for text in texts if (key := label_key(target, text)) in own}
        models = {key: model for key, (model, _) in stored_audits(question, target).items()} | models
        for key, model in models.items():
            by_model.setdefault(model, []).append((seeded_rank(question.item.source + key, 0), number, key))
    sample: list[set[str]] = [set() for _ in questions]
    for candidates in by_model.values():
        for _, number, key in sorted(candidates)[:AUDIT_SIZE]:
            sample[number].add(key)
    return sample


def stored_audits(question: ItemToGrade, target: Language) -> Audits:
    """Return what the item's check records of earlier audits."""
    return (question.item.check_for(target) or Check()).audits


def audit_results(
    questions: Sequence[ItemToGrade], rows: Sequence[Mapping[str, Row]], target: Language
) -> list[Audits]:
    """Compare people's verdicts with the model's on the sample, and return each item's results, old and new.

    A verdict that someone changed in a table is a disagreement by its nature. Such changes alone are no audit.
    """

    def audited(own: Iterable[Row]) -> Iterator[tuple[Row, Preset, Judgement]]:
        for row in own:
            if row.in_audit and row.label and row.judgement and row.verdict in VOTES:
                yield row, row.label, row.judgement

    found = [list(audited(own.values())) for own in rows]
    results = [dict(stored_audits(question, target)) for question in questions]
    if any(results) or not all(judgement.informed for own in found for _, _, judgement in own):
        for result, own in zip(results, found, strict=True):
            for row, label, _ in own:
                result[label_key(target, row.located)] = label.model, VOTES[row.verdict] == label.is_right
    return results
