"""The categories and documents that users give their items."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from hardset.errors import HardsetError
from hardset.exchange.forms import Data, InputFile, read_input
from hardset.exchange.headerless import keyed_table, unclear_columns
from hardset.exchange.sources import Sources
from hardset.storage.tables import InputTable

Kind = Literal["category", "document"]
_HEADINGS = {"category": ("category", "label", "domain"), "document": ("document",)}


def read_labels(given: Data, kind: Kind, sources: Sources, encoding: str) -> list[list[str]]:
    """Read each source's labels from a file with one a line, or from a table or JSONL with the column `kind`.

    Without a header, a line may start with its item's id, and its cells are as in WMT's `domain TAB document` files.
    """
    file = read_input(given, encoding, f"the {kind} labels")
    table = file.table(_HEADINGS[kind], keep_blanks=True) or _headerless(file, kind, sources)
    column = table.first_of(*_HEADINGS[kind])
    labels: list[list[str]] = [[] for _ in sources.ids]
    for place, line, row in sources.join(table):
        label = unicodedata.normalize("NFC", table.text(line, row, column).strip())
        if label and label not in labels[place]:
            labels[place].append(label)
    if not any(labels):
        raise HardsetError(f"{file.path}: no line has a {kind}. Give one label a line.")
    return labels


def _headerless(file: InputFile, kind: Kind, sources: Sources) -> InputTable:
    table = keyed_table(file, sources, kind)
    rows = table.rows
    # With a line for each source, one that looks like a header is a label.
    if rows and rows[0][1][kind].strip().lower() in _HEADINGS[kind] and len(rows) > len(sources):
        rows = rows[1:]
    split = [(line, row[kind].strip().split("\t")) for line, row in rows]
    if _has_numbering([cells for _, cells in split if len(cells) > 1]):
        raise unclear_columns(file, split, f"`{kind}`, and `id` if its rows name the items")
    for (_, row), (_, cells) in zip(rows, split, strict=True):
        row[kind] = cells[0] if kind == "category" else " ".join(cells)
    return InputTable(table.path, table.columns, rows)


def _has_numbering(rows: list[list[str]]) -> bool:
    """Whether a column counts the lines. Taken for a label, it would put every line in a group of its own."""
    firsts, lasts = [cells[0] for cells in rows], [cells[-1] for cells in rows]
    if len(rows) < 3:
        return False
    counts_up = all(map(str.isdecimal, lasts)) and all(left != right for left, right in pairwise(lasts))
    return counts_up or (len({*firsts}) == len(firsts) and len({*lasts}) < len(lasts))


def category_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to the commonest spelling among those that differ from it only in case or spacing."""
    counts = Counter(labels)
    keys = {label: unicodedata.normalize("NFC", " ".join(label.split())) for label in counts}
    commonest: dict[str, str] = {}
    for label, _ in counts.most_common():
        commonest.setdefault(keys[label].casefold(), keys[label])
    return {label: commonest[key.casefold()] for label, key in keys.items()}
