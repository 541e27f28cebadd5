"""Comments, extension tags and HTML in wikitext."""

import html
import re
from functools import cache

from hardset.corpus.marks import BLOCK, HOLE, lowered, raised

_DROPPED = "ref|references|includeonly|templatestyles|indicator|section"
_BOXES = "gallery|imagemap|timeline|table|poem|pre|blockquote|graph|mapframe|inputbox|categorytree|ul|ol|dl|h[1-6]"
_HOLES = "math|chem|ce|score|hiero|syntaxhighlight|source|code|tt|kbd|samp|maplink|ruby|del|s|strike"
_OPENER = re.compile(
    rf"<!--|<(?:(?P<dropped>{_DROPPED})|(?P<box>{_BOXES})|(?P<hole>{_HOLES})|(?P<nowiki>nowiki))"
    r"(?:[\s/][^<>]{0,2000})?>",
    re.IGNORECASE,
)
_SHIFTED = re.compile(r"<(su[pb])\b[^<>]{0,200}>(.{0,200}?)</\1\s*>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"</?br\b[^<>]{0,50}>", re.IGNORECASE)
_FORMATTING = re.compile(
    r"</?(?:b|i|u|em|strong|small|big|span|font|abbr|cite|dfn|var|bdi|time|ins|mark|wbr|div|p|center|noinclude"
    r"|onlyinclude)(?:[\s/][^<>]{0,2000})?>",
    re.IGNORECASE,
)
_MARKUP_CHARACTER = re.compile(r"[\[\]{}|'<>*#:;=!_-]")


@cache
def _closer(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*>" if name else "-->", re.IGNORECASE)


def strip_opaque(text: str) -> str:
    """Remove what hides its content from the rest of the markup: comments, references, formulas."""
    pieces, position = [], 0
    never_closed = set()  # so that a page of unclosed tags is searched once, not once a tag
    while opener := _OPENER.search(text, position):
        pieces.append(text[position : opener.start()])
        position, kind = opener.end(), opener.lastgroup
        if opener[0].endswith("/>"):
            continue
        name = opener[kind].lower() if kind else ""
        closer = None if name in never_closed else _closer(name).search(text, position)
        if not closer:
            never_closed.add(name)
            if not kind:
                return "".join(pieces)  # an unclosed comment hides the rest of the page
            line_end = text.find("\n", position)
            position = len(text) if line_end < 0 else line_end
            pieces.append(HOLE)
            continue
        if kind == "nowiki":
            pieces.append(_MARKUP_CHARACTER.sub(lambda mark: f"&#{ord(mark[0])};", text[position : closer.start()]))
        elif kind in ("box", "hole"):
            pieces.append(BLOCK if kind == "box" else HOLE)
        position = closer.end()
    return "".join(pieces) + text[position:]


def render_html(text: str) -> str:
    """Unknown tags stay, and the gate refuses their sentence."""
    if "<" not in text:
        return text
    text = _SHIFTED.sub(lambda tag: (raised if tag[1].lower() == "sup" else lowered)(html.unescape(tag[2])), text)
    return _FORMATTING.sub("", _LINE_BREAK.sub(" ", text))
