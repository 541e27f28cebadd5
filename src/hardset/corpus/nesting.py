"""Nested brackets, matched in one pass."""

import re

from hardset.records import Span


def outermost(text: str, marks: re.Pattern[str], opener: str) -> list[Span]:
    """The spans of the outermost closed pairs. An unclosed opener is plain text, as it is for MediaWiki."""
    spans: list[Span] = []
    open_at = []
    for mark in marks.finditer(text):
        if mark[0] == opener:
            open_at.append(mark.start())
        elif open_at:
            start = open_at.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, mark.end()))
    return spans
