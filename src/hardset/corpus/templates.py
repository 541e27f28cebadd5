"""Find `{{templates}}` and put what a reader sees in their place."""

import re
from functools import lru_cache

from hardset.corpus.inline_templates import Call, Renderer, renderer_for
from hardset.corpus.marks import HOLE
from hardset.corpus.nesting import outermost

MAX_DEPTH = 20
UNKNOWN = "\x1f"
"""An unknown template, until its place on the line shows whether it is a box or a hole."""

_BRACES = re.compile(r"\{\{|\}\}")
_NAME = re.compile(r"[^|{}]{0,80}")
_ARGUMENT_MARKS = re.compile(r"\[\[|\]\]|-\{|\}-|\|")
_OPTION = re.compile(r"\s*([\w -]{1,30})=")


def expand_templates(text: str, wiki: str, depth: int = 0) -> str:
    if "{{" not in text:
        return text
    pieces, position = [], 0
    for start, end in outermost(text, _BRACES, "{{"):
        pieces += [text[position:start], _expand(text, start + 2, end - 2, wiki, depth)]
        position = end
    return "".join(pieces) + text[position:]


@lru_cache(maxsize=20_000)
def _look_up(written: str) -> tuple[str, Renderer | str | None]:
    name = " ".join(written.replace("_", " ").lower().split()).removeprefix("template:")
    return name, renderer_for(name)


def _expand(text: str, start: int, end: int, wiki: str, depth: int) -> str:
    written = _NAME.match(text, start, end)
    assert written
    name, renderer = _look_up(written[0])
    if isinstance(renderer, str):
        return renderer
    if renderer is None or depth >= MAX_DEPTH:
        return HOLE if depth else UNKNOWN
    arguments: list[str] = []
    options = {}
    for argument in _split_arguments(expand_templates(text[start:end], wiki, depth + 1))[1:]:
        option = _OPTION.match(argument)
        if not option:
            arguments.append(argument.strip())
        elif option[1].strip() == str(len(arguments) + 1):
            arguments.append(argument[option.end() :].strip())
        else:
            options[option[1].strip()] = argument[option.end() :].strip()
    return renderer(Call(name, arguments, options, wiki))


def _split_arguments(body: str) -> list[str]:
    arguments, depth, position = [], 0, 0
    for mark in _ARGUMENT_MARKS.finditer(body):
        if mark[0] != "|":
            depth = depth + 1 if mark[0] in ("[[", "-{") else max(0, depth - 1)
        elif not depth:
            arguments.append(body[position : mark.start()])
            position = mark.end()
    return [*arguments, body[position:]]
