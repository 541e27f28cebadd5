"""Where a table of parallel sentences keeps them: its separator, its title and headings, and the two columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hardset.errors import HardsetError
from hardset.storage.delimited import DELIMITERS, split_line
from hardset.storage.reading import uncompressed_name
from hardset.text.languages import Language, Pair, find_language

TITLE_LINES = 6
_TAG = re.compile(r"[a-z]{2,3}(?:-\w{2,4})*")
_ROLES = ({"source", "src"}, {"target", "tgt", "trg", "reference", "ref", "translation"})
_NUMBER = re.compile(r"\s*[0-9]+(?:[.,][0-9]+)?\s*")


@dataclass(frozen=True)
class Layout:
    """This says where a table keeps its two columns of sentences."""

    separator: str
    columns: int = 2
    top: int = 0
    """Lines of title and headings."""
    left: int = 0
    right: int = 1
    target_first: bool | None = None
    """None unless the headings name the languages."""


def _plain(heading: str) -> str:
    return heading.strip().strip('"').lower()


def language_columns(headings: Sequence[str], pair: Pair, file: str) -> list[int] | None:
    """Return the places of the source and the target, among headings such as `en`, `zh-CN` or `German`."""
    names = [_plain(heading).replace("_", "-") for heading in headings]

    def place(language: Language) -> int | None:
        if language.code.lower() in names:
            return names.index(language.code.lower())
        if language.name.lower() in names:
            return names.index(language.name.lower())
        columns = [find_language(name) if _TAG.fullmatch(name) else None for name in names]
        offered = list(dict.fromkeys(filter(None, columns)))
        # Another variety's text still tells how ambiguous the source's words are.
        found = language.closest(offered) or [other for other in offered if other.base == language.base]
        if len(found) > 1:
            choices = " or ".join(variety.code for variety in found)
            raise HardsetError(f"{file}: several columns hold '{language.code}'. Name {choices} in --pair.")
        return columns.index(found[0]) if found else None

    places = [at for language in pair if (at := place(language)) is not None]
    return places if len(set(places)) == 2 else None


def role_columns(headings: Sequence[str]) -> list[int] | None:
    """Return the places of the columns that are headed `source` and `target`, or the like."""
    names = [_plain(heading) for heading in headings]
    places = [next((at for at, name in enumerate(names) if name in role), -1) for role in _ROLES]
    return None if -1 in places else places


def find_layout(path: Path, head: Sequence[str], pair: Pair) -> Layout | None:
    """Return None for plain sentences. Commas and semicolons separate only under headings, or in a .csv file."""
    is_csv = uncompressed_name(path).suffix.lower() == ".csv"
    unheaded = []
    for separator in DELIMITERS:
        rows = [split_line(line, separator) for line in head]
        widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
        columns, lines = widths.most_common(1)[0] if widths else (1, 0)
        if columns == 1:
            continue
        for top, row in enumerate(rows, 1):
            if len(row) == columns and sum(bool(cell.strip()) for cell in row) > 1:  # neither a title nor empty
                if places := language_columns(row, pair, str(path)):
                    return Layout(separator, columns, top, min(places), max(places), places[0] > places[1])
                if places := role_columns(row):
                    return Layout(separator, columns, top, places[0], places[1])
                if separator == "\t" or is_csv:
                    title = top - 1 if top <= TITLE_LINES else 0
                    unheaded.append((separator == "\t", lines, Layout(separator, columns, title)))
                break
    return _with_text_columns(max(unheaded, key=lambda found: found[:2])[2], path, head) if unheaded else None


def _with_text_columns(layout: Layout, path: Path, head: Sequence[str]) -> Layout:
    """The first two columns that are neither empty nor numbers, such as ids or scores."""
    if layout.columns == 2:
        return layout
    rows = [row for line in head if len(row := split_line(line, layout.separator)) == layout.columns]
    texts = [
        place
        for place, column in enumerate(zip(*rows, strict=True))
        if 2 * sum(bool(cell.strip()) and not _NUMBER.fullmatch(cell) for cell in column) > len(rows)
    ]
    if len(texts) < 2:
        raise HardsetError(f"{path}: no two columns hold sentences. Write source TAB target on every line.")
    return replace(layout, left=texts[0], right=texts[1])
