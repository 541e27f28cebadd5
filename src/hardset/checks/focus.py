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
    """Return the short hash by which a check knows a whole output, given in its folded form."""
    return hashlib.blake2s(folded_output.encode(errors="replace"), digest_size=8).hexdigest()


def longest_matches(forms: Iterable[str], text: str) -> list[tuple[str, Span]]:
    """Return each occurrence of the forms in a folded text, except those that lie inside a longer one."""
    found = [(form, span) for form in forms if form in text for span in occurrences(form, text)]
    if len(found) < 2:
        return found
    matches, reached = [], 0
    for form, (start, end) in sorted(found, key=lambda match: (match[1][0], -match[1][1])):
        if end > reached:
            matches.append((form, (start, end)))
            reached = end
    return matches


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

    def __call__(self, output: str) -> Finding:
        text = folded(self._target, output)
        if not text:
            return Finding("fail", None)
        if self._check.wholes or self._check.located:
            key = output_key(text)
            if key in self._check.wholes:
                return Finding("pass" if self._check.wholes[key] else "fail", None)
            if key in self._check.located:
                form, start = self._check.located[key]
                return self._finding(output, form, (start, start + len(form)) if start >= 0 else None)
        match = self.match(text)
        return self._finding(output, *match) if match else _UNDECIDED

    def match(self, text: str) -> tuple[str, Span] | None:
        """Return the form that stands for the focus in a folded text, and its place, going by the lists alone."""
        matches = longest_matches(self._outcomes, text)
        if self._elsewhere:
            forms = [form for form, _ in matches]
            phrases = [span for phrase in self._check.phrases if phrase in text for span in occurrences(phrase, text)]
            in_phrase = [
                (form, (start, end))
                for form, (start, end) in matches
                if any(left <= start and end <= right for left, right in phrases)
            ]
            matches = in_phrase + [
                match for match in matches if forms.count(match[0]) > self._elsewhere.get(match[0], 0)
            ]
        if len(matches) > 1 and len({self._outcomes[form] for form, _ in matches}) > 1:
            return None
        return matches[0] if matches else None

    def _finding(self, output: str, form: str, span: Span | None) -> Finding:
        # Folding seldom moves a character, so the slow way back is seldom needed.
        if span and output[span[0] : span[1]].lower() != form:
            span = unfolded_span(self._target, output, span)
        return Finding(self._outcomes.get(form, "undecided"), span)
