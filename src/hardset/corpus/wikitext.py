"""Wikitext to the paragraphs that a reader sees. What cannot be rendered becomes a HOLE."""

import html
import re
from collections.abc import Collection, Iterator

from hardset.corpus.links import HIDDEN_NAMESPACES, render_links, render_variants
from hardset.corpus.marks import BLOCK, HOLE
from hardset.corpus.sections import is_back_matter
from hardset.corpus.tags import render_html, strip_opaque
from hardset.corpus.templates import UNKNOWN, expand_templates
from hardset.languages import Language

_HEADING = re.compile(r"(={1,6})(.+)\1")
_NOT_PROSE = ("*", "#", ":", ";", "|", "!", "----")
_EMPHASIS = re.compile(r"'{2,}")
_MAGIC_WORD = re.compile(r"__[A-Z]+__")
_ENTITY = re.compile(r"&#?\w{1,10};")
# Directly after a full stop and before a space, a template can only be a note mark.
_NOTE_MARK = re.compile(rf"{UNKNOWN}(?:(?<=[a-z\d)][.!?]{UNKNOWN})|(?<=[.!?][\"”]{UNKNOWN})){UNKNOWN}*(?= +[A-Z]|$)")
_CLOSES_THOUGHT = tuple('.!?:。！？："”」』')


def render_paragraphs(wikitext: str, language: Language, hidden: Collection[str] = HIDDEN_NAMESPACES) -> list[str]:
    text = expand_templates(strip_opaque(wikitext), language.base)
    text = render_links(render_variants(text, language.code), hidden)
    joiner = " " if language.spaced else ""
    return [_render_inline(joiner.join(lines)) for lines in _prose_blocks(text)]


def _outside_tables(text: str) -> Iterator[str]:
    depth = 0
    for line in text.split("\n"):
        if line.lstrip(": \t").startswith("{|"):
            depth += 1
            yield BLOCK
        elif not depth:
            yield line
        elif line.lstrip().startswith("|}"):
            depth -= 1


def _prose_blocks(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    skipped_level = 0
    for line in _outside_tables(text):
        content = line.strip()
        if content.startswith("=") and (heading := _HEADING.match(content)):
            level = len(heading[1])
            if not skipped_level or level <= skipped_level:
                skipped_level = level if is_back_matter(heading[2]) else 0
        elif skipped_level:
            continue
        elif content.strip(f"{UNKNOWN}{BLOCK}{HOLE} ") and not content.startswith(_NOT_PROSE):
            if content := _MAGIC_WORD.sub("", content).strip():
                block.append(content)
                continue
        elif content and block and content[0] not in "*#;" and not block[-1].endswith(_CLOSES_THOUGHT):
            block.append(HOLE)  # the sentence runs on through a formula or box
            continue
        if block:
            yield block
            block = []
    if block:
        yield block


def _render_inline(text: str) -> str:
    if "''" in text:
        text = _EMPHASIS.sub(_apostrophes, text) if "'''" not in text else _render_bold(text)
    text = _NOTE_MARK.sub("", render_html(text)).replace(UNKNOWN, HOLE).replace(BLOCK, HOLE)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _apostrophes(run: re.Match[str]) -> str:
    """Two mark italics, three bold and five both; what is left over is text."""
    return "'" * (1 if len(run[0]) == 4 else max(0, len(run[0]) - 5))


def _render_bold(text: str) -> str:
    runs = list(_EMPHASIS.finditer(text))
    italics = sum(len(run[0]) == 2 or len(run[0]) >= 5 for run in runs)
    bolds = [run for run in runs if len(run[0]) >= 3]
    if italics % 2 and len(bolds) % 2:
        # As in ''Heron'''s: one of the bold marks is an apostrophe and the end of italics.
        start = next((run for run in bolds if text[run.start() - 1 : run.start()].strip()), bolds[0]).start()
        text = f"{text[:start]}&#39;{text[start + 1 :]}"
    return _EMPHASIS.sub(_apostrophes, text)
