"""The sources of a test set, and the one way in which other files join to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

from hardset.errors import HardsetError
from hardset.exchange.delivery import source_key
from hardset.exchange.headings import KEYS
from hardset.storage.hashes import digest
from hardset.storage.tables import InputTable, printable
from hardset.text.languages import Pair
from hardset.wording import by_number

CANARY = "CANARY GUID"
"""How the first line of WMT24's files starts. It marks the file as test data, and is no item."""

Line = TypeVar("Line")


class JoinedRow(NamedTuple):
    """A table's row, with the place of its item."""

    place: int
    line: int
    cells: dict[str, Any]


@dataclass
class Sources:
    """What outputs, references, labels and scores are joined to. Each list has an entry for every item, or none."""

    name: str
    ids: list[str]
    texts: list[str]
    references: list[list[str]] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    segments: list[str] = field(default_factory=list)
    """Where these are not given, an item's segment is its line, counted from 0."""
    ancestors: list[str] = field(default_factory=list)
    """The `identity` of each earlier version whose runs still hold, for the items that remain."""
    supersets: list[dict[str, int]] = field(default_factory=list)
    """Each suite that this one is a subset of, as the line of each id. Files made for it serve here too."""
    with_canary: "Sources | None" = None
    """The whole file, if its first line was a canary and has been taken out."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """These two hold the text around each source, where it does not lie in the neighbouring lines."""
    pair: Pair | None = None
    """The languages, where the test set itself names them."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def identity(self) -> str:
        """The hash by which a run records what it translated."""
        return digest(self.ids, self.texts)

    def without_canary(self) -> Self:
        """The items alone. They keep their ids and segments, and other files may keep their canary."""
        if len(self) < 2 or not self.texts[0].startswith(CANARY):
            return self
        lists = ("ids", "texts", "references", "categories", "documents", "before", "after")
        rest: dict[str, Any] = {name: getattr(self, name)[1:] for name in lists}
        return replace(self, **rest, segments=list(self._places["segment"])[1:], with_canary=self)

    def numbered(self) -> "Sources":
        """The same lines as a plain text file gives them, with ids that count from 1."""
        texts = (self.with_canary or self).texts
        return Sources(self.name, [str(number) for number in range(1, len(texts) + 1)], texts)

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        names = self.ids, self.segments or map(str, range(len(self)))
        return {key: {name: place for place, name in enumerate(own)} for key, own in zip(KEYS, names, strict=True)}

    def find(self, key: str, value: object) -> int | None:
        """The place of the item with this `id` or `segment`, if there is one."""
        places = self._places[key]
        if (place := places.get(str(value))) is None:
            name = str(value).strip().removesuffix(".0")  # a spreadsheet or data frame may have made it a float
            return places.get(name.lstrip("0") or name[:1] if key == "segment" else name)
        return place

    def place(self, key: str, value: object, where: str) -> int | None:
        """As `find`, but an unknown item is the mistake of the row at `where`.

        The canary has no place, and nor has an item that a subset left out.
        """
        place = self.find(key, value)
        if place is not None or (self.with_canary and self.with_canary.find(key, value) == 0):
            return place
        if key == "id" and any(str(value) in superset for superset in self.supersets):
            return None
        if key == "segment" and not (self.with_canary or self).segments:
            raise HardsetError(
                f"{where}: segment '{value}' is not a line of {self.name}. "
                f"Segments run from 0 to {len(self.with_canary or self) - 1}."
            )
        raise HardsetError(
            f"{where}: {self.name} has no item with the {key} '{printable(str(value))}'. Check the test set."
        )

    def aligned(self, name: object, lines: Sequence[Line], texts: Sequence[str]) -> Sequence[Line]:
        """The `lines` of the file `name`, one for each item. `texts` has what they say.

        A canary goes, and so do blank lines past the last item. Blank lines before it are content.
        """
        first, filled = texts[0].strip() if texts else "", len(texts)
        while filled and not texts[filled - 1].strip():
            filled -= 1
        # Some systems translate the canary or leave it blank, and a file of labels calls it `canary`.
        is_canary = first.startswith(CANARY) or bool(
            self.with_canary
            and (filled > len(self) or "canary" in first.lower() or (not first and len(texts) > len(self)))
        )
        expected = len(self) + is_canary
        for superset in self.supersets:
            if expected < filled <= len(superset) + is_canary <= len(texts) and superset.keys() >= {*self.ids}:
                return [lines[superset[name] + is_canary] for name in self.ids]
        if not filled <= expected <= len(texts):
            found = max(filled, min(len(texts), expected))
            raise HardsetError(
                f"{name} has {found} {by_number(found, 'line', 'lines')}, but {self.name}"
                f"{' with the canary' * is_canary} has {expected}. Give one line for each source, in the same order."
            )
        return lines[is_canary:expected]

    def join(self, table: InputTable, strictly: bool = False) -> list[JoinedRow]:
        """Each row with its item: by `id`, by `segment`, or else by order.

        A `source` column must agree. Unless `strictly`, one that holds none of our texts means something else.
        """
        if key := table.first_of(*KEYS):
            places = (self.place(key, row.get(key), f"{table.path}, {table.place(line)}") for line, row in table.rows)
            rows = [JoinedRow(at, *row) for at, row in zip(places, table.rows, strict=True) if at is not None]
        else:
            said = [" ".join(filter(None, map(_as_text, row.values()))) for _, row in table.rows]
            rows = [JoinedRow(at, *row) for at, row in enumerate(self.aligned(table.path, table.rows, said))]
        sourced = [row for row in rows if row.cells.get("source")]
        differing = [row for row in sourced if not self.has_text(row.place, str(row.cells["source"]))]
        if differing and (strictly or self.holds_any(str(row.cells["source"]) for row in sourced)):
            raise HardsetError(
                f"{table.path}, {table.place(differing[0].line)}: its source differs from item "
                f"{self.ids[differing[0].place]} of {self.name}. Check both."
            )
        return rows

    def has_text(self, place: int, text: str) -> bool:
        """Whether `text` is that item's source, but for spacing."""
        return text == self.texts[place] or source_key(text) == source_key(self.texts[place])

    @cached_property
    def source_keys(self) -> frozenset[str]:
        """The `source_key` of every text."""
        return frozenset(map(source_key, self.texts))

    def holds_any(self, texts: Iterable[str]) -> bool:
        """Whether one of `texts` is a source."""
        return not self.source_keys.isdisjoint(map(source_key, texts))


def _as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else str(cell)
