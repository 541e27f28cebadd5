"""The metric `judge=MODEL`."""

import math
from collections.abc import Iterable

from hardset.judging.access import JudgeAccess
from hardset.judging.error_spans import Assessment, QualityQuestion
from hardset.judging.judge import Judge
from hardset.metrics.base import Batch, ErrorSpan, Runtime, SegmentMetric
from hardset.metrics.registry import JUDGE
from hardset.storage.hashes import digest
from hardset.text.languages import UNKNOWN, Language, english_name

_UNANSWERED = Assessment(math.nan, [])
_ALL_LEFT_OUT = Assessment(0, [ErrorSpan(0, 0, "major")])


class JudgeMetric(SegmentMetric):
    """A language model marks each output's errors, and scores it from 0 to 100. It sees no reference."""

    name = JUDGE
    score_range = (0, 100)
    needs_reference = False
    may_miss = True

    def __init__(
        self,
        target: Language,
        runtime: Runtime,
        model: str = "",
        source: Language = UNKNOWN,
        judge_access: JudgeAccess | None = None,
    ) -> None:
        self._judge = Judge(model, judge_access or JudgeAccess(), runtime.cache)
        self._languages = english_name(source), english_name(target)
        self._assessed: dict[QualityQuestion, Assessment] = {}
        prompt = digest(QualityQuestion("", "", "", "").conversation(), QualityQuestion.schema)
        self.signature = f"model:{self._judge.name}|rev:{self._judge.chat.revision[:12]}|prompt:{prompt[:8]}"

    @property
    def runs_a_model(self) -> bool:
        return True

    def preview(self, batches: Iterable[Batch]) -> None:
        self._assess([question for batch in batches for question in self._questions(batch)])

    def segment_scores(self, batch: Batch) -> list[float]:
        self._assess(questions := self._questions(batch))
        assessments = [self._assessed[question] for question in questions]
        batch.mark_errors(self, [assessment.errors for assessment in assessments])
        return [assessment.score for assessment in assessments]

    def _questions(self, batch: Batch) -> list[QualityQuestion]:
        return [
            QualityQuestion(*self._languages, batch.sources[owner], text, *batch.foci.get(owner, ()))
            for owner, text in zip(batch.owners.tolist(), batch.hypotheses, strict=True)
        ]

    def _assess(self, questions: list[QualityQuestion]) -> None:
        for question in questions:
            if not question.translation.strip():
                self._assessed[question] = _ALL_LEFT_OUT if question.source.strip() else Assessment(100, [])
        if new := [question for question in questions if question not in self._assessed]:
            found = self._judge.ask(new, "output")
            self._assessed |= {question: found.get(question, _UNANSWERED) for question in new}
