"""Put questions to a chat model: each distinct one once, through the cache, and again if its answer is unreadable."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic

from hardset.compute.cache import cache_folder, recall_rows, remember_rows
from hardset.errors import HardsetError
from hardset.judging.access import JudgeAccess
from hardset.judging.question import Finding, Question
from hardset.progress import Bar, log, progress_bar
from hardset.storage.hashes import digest
from hardset.storage.tables import printable
from hardset.systems.chat import Answer, open_chat
from hardset.wording import counted

ATTEMPTS = 3
RETRY_TEMPERATURE = 0.5
"""A greedy answer would be as unreadable the second time."""
REASONING_TOKENS = 4096
TRIAL_QUESTIONS = 16
"""A model that answers none of so many is not asked the rest."""
_MISSED = b""
"""The cache holds this for a question that was asked in vain."""


class Judge:
    """A judge is a chat model whose answers are read, checked and kept."""

    def __init__(self, model: str, access: JudgeAccess, cache: bool = True) -> None:
        if not (model := model.strip()):
            raise HardsetError(
                "The judge needs a model. Name it as in --metrics judge=MODEL or grade --judge MODEL, and pass "
                "--judge-url for a server."
            )
        with _naming_the_judges_options():
            self.chat = open_chat(model, access.backend, access.url, api_key_env=access.api_key_env)
        self.name, self.uses_cache = self.chat.name, cache
        # Two servers may give one name to different models. No code is hashed, since answers cost money.
        scope = digest(self.name, self.chat.revision, (access.url or "").rstrip("/"))
        self.database = cache_folder("judgements") / f"{scope[:32]}.sqlite"

    def ask(
        self, questions: Iterable[Question[Finding]], thing: str, is_proven: bool = False
    ) -> dict[Question[Finding], Finding]:
        """Return what the model finds, for each question that gets a readable answer.

        The log first says how many requests it will take, and calls a question a `thing`. Each answer is cached as
        it comes, so a run that is cut short loses none. A model that gives no readable answer at all raises a
        HardsetError, unless it `is_proven` by its answers to other questions.
        """
        hearing = _Hearing(self, list(dict.fromkeys(questions)), is_proven)
        waiting = hearing.waiting()
        log.info(
            "The judge %s needs %s for %s%s.",
            self.name,
            counted(len(waiting), "request"),
            counted(len(hearing.keys), f"distinct {thing}"),
            f", of which {counted(len(hearing.found), 'is', 'are')} cached" * bool(hearing.found),
        )
        with progress_bar("Judging", len(waiting), f" {thing}s", show=bool(waiting)) as bar:
            trial = [] if hearing.has_answered else waiting[:TRIAL_QUESTIONS]
            hearing.hear(trial, bar)
            if trial and not hearing.found:
                raise HardsetError(
                    f"The judge {self.name} gave no readable answer in {ATTEMPTS} attempts at each of the first "
                    f"{thing}s ({hearing.commonest_failure()}). Name a model that can answer in JSON, or a server "
                    "that has structured output."
                )
            rest = waiting[len(trial) :]
            missed_before = [question for question in rest if question in hearing.missed]
            hearing.hear([question for question in rest if question not in hearing.missed], bar)
            hearing.hear(missed_before, bar)
        if missed := hearing.waiting():
            log.warning(
                "The judge gave no readable answer on %s of them (%s). The same command asks about those again.",
                f"{len(missed):,}",
                hearing.commonest_failure(),
            )
        return hearing.found


class _Hearing(Generic[Finding]):
    """A hearing follows some questions from the cache through all their attempts."""

    def __init__(self, judge: Judge, questions: Sequence[Question[Finding]], is_proven: bool) -> None:
        self._judge, self._is_proven = judge, is_proven
        self.keys = {
            question: bytes.fromhex(digest(question.conversation(), question.schema)) for question in questions
        }
        stored = recall_rows(judge.database, self.keys.values()) if judge.uses_cache else {}
        answers = {question: stored[key] for question, key in self.keys.items() if key in stored}
        findings = {question: question.read(answer.decode()) for question, answer in answers.items()}
        self.found = {question: finding for question, finding in findings.items() if finding is not None}
        self.missed = answers.keys() - self.found.keys()
        self._failures: dict[Question[Finding], str] = {}
        self._needs_room_to_reason = False

    @property
    def has_answered(self) -> bool:
        return self._is_proven or bool(self.found)

    def waiting(self) -> list[Question[Finding]]:
        """They are shuffled, so that one source that a server filters does not make a long run of failures."""
        return sorted(self.keys.keys() - self.found, key=self.keys.__getitem__)

    def commonest_failure(self) -> str:
        return Counter(self._failures[question] for question in self._failures.keys() - self.found).most_common(1)[0][0]

    def hear(self, questions: list[Question[Finding]], bar: Bar) -> None:
        """Ask until each question has a finding or no attempt left."""
        for attempt in range(ATTEMPTS):
            if not (questions := [question for question in questions if question not in self.found]):
                return
            are_known_to_fail = self.missed.issuperset(questions)
            try:
                self._attempt(questions, attempt, bar)
            except HardsetError as error:
                # A server that filters the same few texts again looks broken, though all the rest is answered.
                if not (self.has_answered and are_known_to_fail):
                    raise
                self._failures |= dict.fromkeys(questions, str(error))
                return

    def _attempt(self, questions: list[Question[Finding]], attempt: int, bar: Bar) -> None:
        with _naming_the_judges_options():
            for answers in self._judge.chat.ask(
                [question.conversation(reminded=attempt > 0) for question in questions],
                max_tokens=max(question.max_tokens for question in questions)
                + REASONING_TOKENS * self._needs_room_to_reason,
                temperature=RETRY_TEMPERATURE if attempt else 0.0,
                seed=attempt,
                schema=questions[0].schema,
            ):
                rows = dict(self._take(questions[answer.conversation], answer) for answer in answers)
                remember_rows(self._judge.database, rows)
                bar.update(sum(text != _MISSED for text in rows.values()))

    def _take(self, question: Question[Finding], answer: Answer) -> tuple[bytes, bytes]:
        """Read an answer, and return its row for the cache."""
        if answer.text and (finding := question.read(answer.text)) is not None:
            self.found[question] = finding
            return self.keys[question], answer.text.encode(errors="replace")
        self.missed.add(question)
        self._failures[question] = answer.failure or f"it answers such as '{printable(answer.text or '')[:80]}'"
        self._needs_room_to_reason |= answer.truncated and not answer.text
        return self.keys[question], _MISSED


@contextmanager
def _naming_the_judges_options() -> Iterator[None]:
    """A back end's remedies name the options of `translate`."""
    try:
        yield
    except HardsetError as error:
        message = re.sub(r"(?:translate's )?--(url|backend|api-key-env)\b", r"--judge-\1", str(error))
        raise HardsetError(message.replace("--model", "the judge's name")) from None
