"""A grader's verdicts, and the rows that they make of an item's renderings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import model_validator

from hardset.errors import HardsetError
from hardset.grading.questions import ItemToGrade, Labels, Preset, label_key
from hardset.grading.renderings import Rendering
from hardset.records import model_named
from hardset.review.comments import comment_text
from hardset.review.journal import NOTE, UNDO, Entry, now
from hardset.review.reviewers import majority
from hardset.storage.tables import printable
from hardset.text.folding import folded, occurrences
from hardset.text.languages import Language, Pair

OPEN, RIGHT, WRONG, UNSURE, DISPUTED = "", "right", "wrong", "unsure", "disputed"
VERDICTS = (RIGHT, WRONG, UNSURE)
VOTES = {RIGHT: True, WRONG: False}


class Judgement(Entry):
    """This gives a grader's verdict on a rendering of a sentence's focus, or on a form that the grader typed."""

    KIND = "grading verdict"

    source: str
    focus: str
    rendering: str
    corrected: str = ""
    """If set, this is the span that the grader marked in place of `rendering`, and the verdict is on it."""
    whole: bool = False
    """Whether the verdict is on a whole output, which is no form to look for in others."""
    ruling: bool = False
    """Whether it settles a dispute. The grader then saw the others' verdicts, so it is no independent vote."""
    informed: bool = False
    """Whether it was given in a table that showed a model's verdict on the rendering."""
    model: str = ""
    """The model whose verdict it is, if it is no person's."""

    @model_validator(mode="after")
    def _known_verdict(self) -> Self:
        if self.verdict != UNDO and self.verdict not in (known := VERDICTS if self.comment is None else (NOTE,)):
            raise ValueError(f"the verdict must be one of {', '.join(known)}")
        return self

    @property
    def subject(self) -> tuple[str, str]:
        """The sentence and its focus, which is empty for a comment."""
        return self.source, self.focus

    @property
    def text(self) -> str:
        """What the verdict is on."""
        return self.corrected or self.rendering


@dataclass(frozen=True)
class Row:
    """A rendering, or a form that no output has, with its verdict."""

    located: str
    """The text before any correction, which identifies the row."""
    rendering: Rendering | None
    """With the grader's correction, if there is one."""
    verdict: str = OPEN
    decided_by: str = ""
    judgement: Judgement | None = None
    """It is None if no grader has judged the row."""
    votes: Mapping[str, str] = field(default_factory=dict)
    """Each grader's verdict, apart from rulings."""
    label: Preset | None = None
    """A model's verdict on the located text, even where something else decides the row."""
    in_audit: bool = False

    @property
    def model(self) -> str:
        """The model whose verdict the row has, if it has a model's."""
        return model_named(self.decided_by)

    def blind(self) -> "Row":
        """Return the row as an auditor sees it, who must not be led by the model."""
        return replace(self, verdict=OPEN, decided_by="") if self.in_audit and self.model else self

    @property
    def text(self) -> str:
        """What the verdict is on."""
        return self.rendering.text if self.rendering else self.located


def subject_of(question: ItemToGrade) -> tuple[str, str]:
    """Return the subject of the judgements on an item."""
    return question.item.source, question.focus


def comment_subject(question: ItemToGrade) -> tuple[str, str]:
    """Return the subject of the comments on an item."""
    return question.item.source, ""


def _entry(pair: Pair, reviewer: str, question: ItemToGrade, **fields: Any) -> Judgement:
    """Make a journal's entry on an item, with the present time."""
    return Judgement(
        format_version=Judgement.FORMAT_VERSION,
        pair=str(pair),
        reviewer=reviewer,
        time=now(),
        source=question.item.source,
        **fields,
    )


def comment_on(pair: Pair, reviewer: str, question: ItemToGrade, written: str) -> Judgement:
    """Make the entry for a grader's comment on an item."""
    return _entry(pair, reviewer, question, verdict=NOTE, focus="", rendering="", comment=comment_text(written))


def stands_in(text: str, output: str, target: Language) -> bool:
    """Tell whether matching would find the text in the output."""
    return bool(occurrences(folded(target, text), folded(target, output)))


def judge(pair: Pair, reviewer: str, question: ItemToGrade, row: Row, verdict: str, text: str) -> Judgement:
    """Make the judgement of a row. A `text` other than the located one corrects the span."""
    if (verdict := verdict.strip().lower()) not in VERDICTS:
        raise HardsetError(f"'{printable(verdict)}' is not a verdict. Write right, wrong or unsure.")
    if not (form := folded(pair.target, text)):
        raise HardsetError("The rendering is empty. Write the words that translate the focus.")
    rendering = row.rendering
    if rendering and text != row.text and not stands_in(text, rendering.example, pair.target):
        raise HardsetError(
            f"'{printable(text)}' is not part of the example. Mark whole words of it, or add this as a further form."
        )
    is_corrected = form != folded(pair.target, row.located)
    return _entry(
        pair,
        reviewer,
        question,
        verdict=verdict,
        focus=question.focus,
        rendering=row.located,
        corrected=text.strip() if is_corrected else "",
        whole=bool(rendering and form == folded(pair.target, rendering.example) and (rendering.whole or is_corrected)),
    )


def rows_of(
    question: ItemToGrade,
    judgements: Sequence[Judgement],
    target: Language,
    labels: Labels | None = None,
    audit: Collection[str] = (),
) -> dict[str, Row]:
    """Return an item's rows as one grader sees them, by their folded located texts. The renderings come first.

    A form has one verdict, the latest, whether it was located, marked or typed. One of the models' `labels` holds
    only where nothing else decides, and `audit` has the keys of those that were drawn for the audit.
    """
    labels = labels or {}
    corrections = {folded(target, judgement.rendering): judgement.corrected for judgement in judgements}
    latest = {folded(target, judgement.text): judgement for judgement in judgements}
    votes = {folded(target, judgement.text): judgement.verdict for judgement in judgements if not judgement.ruling}
    rows = {}
    for rendering in question.renderings:
        key = folded(target, rendering.text)
        rows[key] = Row(rendering.text, rendering)
        # A correction says nothing of other outputs, in which only the same wrong span was located.
        if (text := corrections.get(key)) and any(stands_in(text, output, target) for output in rendering.members):
            rows[key] = Row(rendering.text, rendering.corrected(text, target))
    shown = {folded(target, row.text) for row in rows.values()}
    forms = {form: preset.text for form, preset in question.presets.items()}
    forms |= {form: label.text for label in labels.values() if (form := folded(target, label.text)) not in {"", *forms}}
    forms |= {form: each.text for form, each in latest.items() if not each.whole and not corrections.get(form)}
    rows |= {form: Row(text, None) for form, text in forms.items() if form not in shown and form not in rows}
    for key, row in rows.items():
        if labels and (label := labels.get(labelled := label_key(target, row.located))):
            rows[key] = row = replace(row, label=label, in_audit=labelled in audit)
        if judgement := latest.get(form := folded(target, row.text)):
            name = judgement.reviewer
            own = {name: vote} if (vote := votes.get(form) or votes.get(key)) else {}
            rows[key] = replace(row, verdict=judgement.verdict, decided_by=name, judgement=judgement, votes=own)
        elif preset := question.presets.get(form) or row.label:
            rows[key] = replace(row, verdict=RIGHT if preset.is_right else WRONG, decided_by=preset.decided_by)
    return rows


def merged_row(rows: Sequence[Row]) -> Row:
    """Merge the graders' views of one row. The latest ruling holds, and else the majority. A tie decides nothing."""
    judged = [(row.judgement, row) for row in rows if row.judgement]
    votes = {name: vote for row in rows for name, vote in row.votes.items()}
    if rulings := [(judgement.time, row) for judgement, row in judged if judgement.ruling]:
        return replace(max(rulings, key=lambda ruling: ruling[0])[1], votes=votes)
    if not judged:
        return rows[0]
    if (is_right := majority(map(VOTES.get, votes.values()))) is None:
        return replace(judged[0][1], verdict=DISPUTED if RIGHT in votes.values() else UNSURE, votes=votes)
    winners = [row for _, row in judged if VOTES.get(row.verdict) == is_right]
    chosen = next((row for row in winners if row.text != row.located), winners[0])
    return replace(chosen, decided_by=", ".join(row.decided_by for row in winners), votes=votes)
