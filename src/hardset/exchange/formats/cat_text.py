"""The text of a segment in XLIFF or TMX, as its translator sees it once every tracked change is accepted."""

import html
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from hardset.exchange.formats.safe_xml import Element

_CODES = frozenset("bpt ept ph it ut x bx ex sc ec".split())
"""They stand for the original document's markup. A `sub` inside one is another text, such as a footnote."""
_DELETED = re.compile(r"(?:^|[-:_])del(?:eted?|etion)?$", re.IGNORECASE)
_MEMOQ_VALUE = re.compile(r'</?mq:[^>]*?\bval="([^"]*)"')
_BREAK = re.compile(r"\s+|<(?:\w+:)?(?:br|tab)\b[^>]*>|&nbsp;|\\(?:n|t|line|tab) ?", re.IGNORECASE)
_BREAK_TYPES = {"lb", "pb", "xlf:lb", "xlf:pb", "x-br", "x-tab"}
_CODE_POINT = re.compile("0*[0-9A-Fa-f]{1,4}")
_GAP = "\0"
"""Where something was left out. XML cannot hold this character."""
_SPACE_AROUND_GAPS = re.compile(f"[ {_GAP}]{{2,}}")


@dataclass(frozen=True)
class Inline:
    """How to read the inline elements of a unit."""

    locked: Mapping[str, Element] = field(default_factory=dict)
    """Trados moves locked words to a unit of their own, and leaves a code with its id."""
    literal: Collection[str] = ()
    """The codes that are text after all, because the item's source spells them out."""

    def text(self, element: Element | None) -> str:
        """Return the element's text without deleted words and without native codes."""
        if element is None:
            return ""
        return _SPACE_AROUND_GAPS.sub(_closed_gap, "".join(self._pieces(element, set()))).replace(_GAP, "")

    def _pieces(self, element: Element, open_deletions: set[str]) -> Iterator[str]:
        yield _GAP if open_deletions else element.text or ""
        for child in element:
            name = _local(child.tag)
            if name == "em":
                open_deletions.discard(child.get("startRef", ""))
            elif _is_deletion(child):
                open_deletions.update([child.get("id", "")] if name == "sm" else [])
                yield _GAP
            elif name in _CODES or name == "cp":
                yield _GAP if open_deletions else self._in_place_of(child)
            else:
                yield from self._pieces(child, open_deletions)
            yield _GAP if open_deletions else child.tail or ""

    def _in_place_of(self, code: Element) -> str:
        if _CODE_POINT.fullmatch(number := code.get("hex", "")):
            character = chr(int(number, 16))
            return character if character.isprintable() else f"{_GAP} {_GAP}" if character.isspace() else _GAP
        if code.get("xid") in self.locked:
            return Inline().text(self.locked[code.get("xid")])
        native = _native(code)
        if native in self.literal:
            return native
        kinds = {code.get("ctype"), code.get("type"), code.get("subType")}
        return f"{_GAP} {_GAP}" if kinds & _BREAK_TYPES or _BREAK.fullmatch(native) else _GAP


def native_codes(element: Element) -> set[str]:
    """Return the markup that the codes inside an element stand for."""
    return {_native(code) for code in element.iter() if _local(code.tag) in _CODES} - {""}


def _native(code: Element) -> str:
    written: str = "".join(code.itertext()) or code.get("equiv-text") or code.get("equiv") or ""
    return html.unescape(value[1]) if (value := _MEMOQ_VALUE.match(written)) else written


def _is_deletion(element: Element) -> bool:
    """Trados writes `mtype="x-sdl-deleted"`, memoQ `mq:tctype="del"`, and an XLIFF 2 annotation has a `type`."""
    return _local(element.tag) in {"mrk", "sm"} and any(
        _local(key) in {"mtype", "tctype", "type"} and _DELETED.search(value) for key, value in element.items()
    )


def _closed_gap(run: re.Match[str]) -> str:
    return run[0] if _GAP not in run[0] else " " if " " in run[0] else ""


def _local(name: str) -> str:
    return name.rpartition("}")[2]
