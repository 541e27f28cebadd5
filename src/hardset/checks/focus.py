"""Apply an item's stored check to an output. This needs no model."""

import hashlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from hardset.records import Check, Span
from hardset.text.folding import folded, occurrences, unfolded_span
from hardset.text.languages import Language

Outcome = Literal["pass", "fail", "undecided"]


class Finding(NamedTuple):
    """What a check says of one output, and where in the output the form stands that it went by."""

    outcome: Outcome
    span: Span | None


_UNDECIDED = Finding("undecided", None)


def output_key(folded_output: str) -> str:
    """Return the key by which a check knows a whole output, given in its folded form: its length and a short hash."""
    return f"{len(folded_output)}:{hashlib.blake2s(folded_output.encode(errors='replace'), digest_size=8).hexdigest()}"


def longest_matches(forms: Iterable[str], text: str) -> list[tuple[str, Span]]:
    """Return each occurrence of the forms in a folded text, except those that lie inside a longer one."""
    found = []
    for form in forms:
        if form in text:
            for span in occurrences(form, text):
                found.append((form, span))
    if len(found) < 2:
        return found
    found.sort(key=_by_start_and_length)
    matches, reached = [], 0
    for match in found:
        if match[1][1] > reached:
            matches.append(match)
            reached = match[1][1]
    return matches


def _by_start_and_length(match: tuple[str, Span]) -> tuple[int, int]:
    return match[1][0], -match[1][1]


class FocusMatcher:
    """This decides outputs by the forms that one check lists.

    An output passes or fails if all the forms in it that can stand for the focus agree. With no such form, or with
    forms that disagree, it is undecided. An empty output fails.
    """

    def __init__(self, check: Check, target: Language) -> None:
        self._check, self._target = check, target
        listed: dict[Outcome, tuple[str, ...]] = {"undecided": check.unsure, "pass": check.accept, "fail": check.reject}
        self._outcomes = {folded(target, form): outcome for outcome, forms in listed.items() for form in forms}
        self._elsewhere = {folded(target, form): times for form, times in check.elsewhere.items()}
        # Few outputs are as long as a known one, and the others need no hash.
        self._known_lengths = {key.partition(":")[0] for key in (*check.wholes, *check.located)}

    def __call__(self, output: str) -> Finding:
        text = folded(self._target, output)
        if not text:
            return Finding("fail", None)
        key = output_key(text) if self._known_lengths and str(len(text)) in self._known_lengths else ""
        if key in self._check.wholes:
            return Finding("pass" if self._check.wholes[key] else "fail", None)
        if key in self._check.located:
            form, start = self._check.located[key]
            span = (start, start + len(form)) if start >= 0 else None
        elif match := self.match(text):
            form, span = match
        else:
            return _UNDECIDED
        # Folding seldom moves a character, so the slow way back is seldom needed.
        if span and (written := output[span[0] : span[1]]) != form and folded(self._target, written) != form:
            span = unfolded_span(self._target, output, span)
        return Finding(self._outcomes.get(form, "undecided"), span)

    def match(self, text: str) -> tuple[str, Span] | None:
        """Return the form that stands for the focus in a folded text, and its place, going by the lists alone."""
        matches = longest_matches(self._outcomes, text)
        if self._elsewhere and any(form in self._elsewhere for form, _ in matches):
            matches = self._at_focus(matches, text)
        if len(matches) > 1 and len({self._outcomes[form] for form, _ in matches}) > 1:
            return None
        return matches[0] if matches else None

    def _at_focus(self, matches: list[tuple[str, Span]], text: str) -> list[tuple[str, Span]]:
        """Keep the matches in a known phrase, and those of a form that occurs more often than other words explain."""
        forms = [form for form, _ in matches]
        phrases = [span for phrase in self._check.phrases if phrase in text for span in occurrences(phrase, text)]
        in_phrase = [match for match in matches for start, end in phrases if start <= match[1][0] < match[1][1] <= end]
        return in_phrase + [match for match in matches if forms.count(match[0]) > self._elsewhere.get(match[0], 0)]
