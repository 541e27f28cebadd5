"""The questions with every grader's verdicts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

from hardset.checks.model_labels import count_labels, describe_labels
from hardset.errors import HardsetError
from hardset.grading.judgements import (
    DISPUTED,
    RIGHT,
    VOTES,
    WRONG,
    Judgement,
    Row,
    comment_subject,
    merged_row,
    rows_of,
    subject_of,
)
from hardset.grading.labels import FOLDER, JOURNAL, audit_results, audit_sample, labels_of
from hardset.grading.questions import ItemToGrade, Labels
from hardset.results import ModelLabels
from hardset.review.comments import comments_on, describe_comments
from hardset.review.history import History, Journals
from hardset.review.reviewers import Agreement, agreements, describe_reviewers
from hardset.storage.tables import printable
from hardset.text.languages import Pair

Rows = dict[str, Row]


@dataclass(frozen=True)
class GradingCount:
    """This counts a category's items, the renderings that are asked about, and its outputs."""

    category: str
    items: int = 0
    right: int = 0
    wrong: int = 0
    open: int = 0
    """These renderings have no verdict, or are unsure or disputed."""
    outputs: int = 0
    undecided: int = 0
    """These are the outputs of the open renderings."""


@dataclass(frozen=True)
class GradingStatus:
    """This sums up a grading, with all graders' verdicts merged."""

    folder: Path
    counts: list[GradingCount]
    reviewers: dict[str, int]
    """How many renderings and forms each one decided."""
    agreements: list[Agreement]
    disputed: list[tuple[str, str, dict[str, str]]]
    """Each tie that no ruling has settled, as the item's id, the rendering and the verdicts."""
    models: list[ModelLabels]
    """How many verdicts are each model's, and how its audit stands."""
    comments: dict[str, dict[str, str]]
    """The comments, by the item's id and the grader."""

    def table(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Return the headings and the rows of the counters."""
        headings = ["category", "items", "right renderings", "wrong", "open", "outputs", "undecided"]
        return headings, list(map(astuple, self.counts))

    def summary(self) -> list[str]:
        """Return lines that give the totals, who decided how much, and how far the graders agree."""
        _, right, wrong, waiting, outputs, undecided = (
            sum(getattr(count, counter.name) for count in self.counts) for counter in fields(GradingCount)[1:]
        )
        totals = (
            f"Renderings: {right:,} right, {wrong:,} wrong, {waiting:,} open"
            + (f" ({len(self.disputed):,} disputed)" if self.disputed else "")
            + f". Undecided outputs: {undecided:,} of {outputs:,}."
        )
        people = describe_reviewers(self.reviewers, self.agreements, "rendering")
        return [totals, *(people if self.reviewers or not self.models else []), *map(describe_labels, self.models)]

    def remarks(self) -> list[str]:
        """Return a line for each comment."""
        return describe_comments(self.comments.items())

    def disputes(self) -> list[str]:
        """Return a line for each disputed rendering."""
        return [
            f"Disputed {item_id} ({', '.join(map(': '.join, votes.items()))}): {text}"
            for item_id, text, votes in self.disputed
        ]


class Gradebook:
    """This holds the questions, and follows the graders' journals in `folder`."""

    def __init__(self, questions: list[ItemToGrade], pair: Pair, folder: Path) -> None:
        self.questions, self.pair = questions, pair
        self.numbers = {question.item.id: number for number, question in enumerate(questions)}
        self.journals = Journals(Judgement, folder, str(pair))
        self._subjects = list(map(subject_of, questions))
        self._rows: dict[tuple[str, int], tuple[list[Judgement], Rows]] = {}
        self._model_journals = Journals(Judgement, folder / FOLDER, str(pair))
        self._labelled_from: History[Judgement] | None = None
        self._labels: list[tuple[Labels, set[str]]] = []

    def record_labels(self, judgements: Sequence[Judgement]) -> None:
        """Save a model's verdicts."""
        self._model_journals.record(JOURNAL, judgements)
        self._labelled_from = None

    def _current_labels(self) -> list[tuple[Labels, set[str]]]:
        """Each item's labels, with the keys of those that are in the audit."""
        if (history := self._model_journals.history(JOURNAL)) is not self._labelled_from:
            labels = [labels_of(question, history, self.pair.target) for question in self.questions]
            self._labels = list(zip(labels, audit_sample(self.questions, labels, self.pair.target), strict=True))
            self._labelled_from, self._rows = history, {}
        return self._labels

    def number_of(self, item_id: str) -> int:
        """Return the place of an item among the questions, or refuse its id."""
        if item_id not in self.numbers:
            raise HardsetError(
                f"No item '{printable(item_id)}' with a focus is being graded. Check the id, the suite and --category."
            )
        return self.numbers[item_id]

    def rows(self, reviewer: str, numbers: Iterable[int] | None = None) -> Iterator[Rows]:
        """Yield the rows of some items, or of all, as one grader sees them. Others' verdicts stay hidden."""
        history, labels = self.journals.history(reviewer), self._current_labels()
        for number in range(len(self.questions)) if numbers is None else numbers:
            judgements, known = history.about(self._subjects[number]), self._rows.get((reviewer, number))
            if not known or known[0] != judgements:
                known = [*judgements], rows_of(self.questions[number], judgements, self.pair.target, *labels[number])
                self._rows[reviewer, number] = known
            yield known[1]

    def merged(self, numbers: Sequence[int] | None = None) -> list[Rows]:
        """Return the rows of some items, or of all, with all graders' verdicts merged."""
        numbers = range(len(self.questions)) if numbers is None else numbers
        if not (reviewers := self.journals.reviewers()):
            labels = self._current_labels()
            return [rows_of(self.questions[number], [], self.pair.target, *labels[number]) for number in numbers]
        merged = []
        for views in zip(*(self.rows(name, numbers) for name in reviewers), strict=True):
            keys = dict.fromkeys(key for view in views for key in view)
            merged.append({key: merged_row([view[key] for view in views if key in view]) for key in keys})
        return merged

    def comments(self, number: int) -> dict[str, str]:
        """Return the comments on an item in the journals that have been read, by grader."""
        return comments_on(self.journals.histories(), comment_subject(self.questions[number]))

    def status(self) -> GradingStatus:
        """Sum up what all graders have decided."""
        counts: dict[str, Counter[str]] = {}
        everything, merged = [], self.merged()
        for question, rows in zip(self.questions, merged, strict=True):
            count = counts.setdefault(question.item.category, Counter())
            count.update(items=1, outputs=len(question.outputs))
            for row in rows.values():
                everything.append((question.item.id, row))
                if row.rendering and row.verdict in (RIGHT, WRONG):
                    count[row.verdict] += 1
                elif row.rendering:
                    count.update(open=1, undecided=row.rendering.count)
        votes = {
            name: [VOTES.get(row.votes.get(name, "")) for _, row in everything] for name in self.journals.reviewers()
        }
        audits = audit_results(self.questions, merged, self.pair.target)
        return GradingStatus(
            self.journals.folder,
            [GradingCount(category, **count) for category, count in counts.items()],
            {name: decided for name, own in votes.items() if (decided := len(own) - own.count(None))},
            agreements(votes),
            [(item_id, row.text, dict(row.votes)) for item_id, row in everything if row.verdict == DISPUTED],
            count_labels(
                Counter(row.decided_by for _, row in everything if row.verdict in VOTES),
                Counter(audit for own in audits for audit in own.values()),
            ),
            {item_id: comments for item_id, number in self.numbers.items() if (comments := self.comments(number))},
        )
