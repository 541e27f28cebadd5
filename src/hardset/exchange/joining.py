"""Which row belongs to which item: by id, then by source text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hardset.errors import HardsetError
from hardset.exchange.blind import OWN_ID, blind_id
from hardset.exchange.delivery import DeliveredRow, Delivery, ImportRequest, source_key
from hardset.storage.tables import printable

_NEIGHBOURS = 10
_WMT_SEPARATOR = "#_"
"""The ids of 2025 are joined with `_#_`, and those of 2026 with `_###_`."""


@dataclass
class Joined:
    """A delivery whose rows have found their items."""

    delivery: Delivery
    rows: dict[int, DeliveredRow]
    """By the item's place in the suite, in the order of the file."""
    edited: set[int]
    """Items whose row has their id, but another source."""
    foreign: int
    """Rows that were passed over."""

    def where(self, place: int) -> str:
        return f"{self.delivery.path}, {self.rows[place].place}"


class Joiner:
    """This joins deliveries to the items of one request."""

    def __init__(self, request: ImportRequest, ignore_unknown: bool) -> None:
        self._request, self._items, self._ignore_unknown = request, request.items, ignore_unknown
        self._keys = [source_key(item.source) for item in self._items]
        self._by_id = {name: at for at, item in enumerate(self._items) for name in (blind_id(item), item.id.strip())}
        self._by_source: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self._keys):
            self._by_source[key].append(place)

    def join(self, delivery: Delivery) -> Joined:
        rows = [row for row in delivery.rows if not row.other_language]
        keys = [None if row.source is None else source_key(row.source) for row in rows]
        numbers = self._join_ids(delivery, rows, keys)
        ids_kept = any(rows[number].id in self._by_id for number in numbers.values())
        merged = delivery.mixed or any(rows[number].id not in self._by_id for number in numbers.values())
        edited = {place for place, number in numbers.items() if keys[number] not in (None, self._keys[place])}

        def may_be_foreign(row: DeliveredRow) -> bool:
            return self._ignore_unknown or (not OWN_ID.fullmatch(row.id) and (merged or _WMT_SEPARATOR in row.id))

        taken = set(numbers.values())
        rest = [number for number in range(len(rows)) if number not in taken]
        strict = [number for number in rest if not may_be_foreign(rows[number])]
        for number in strict:
            if keys[number] not in self._by_source or (ids_kept and rows[number].id):
                raise self._unknown(delivery, rows[number])
        numbers |= self._join_sources(rest, keys, numbers)
        taken = set(numbers.values())
        if (again := next((number for number in strict if number not in taken), None)) is not None:
            raise HardsetError(f"{delivery.path}, {rows[again].place}: this source has a row already. Remove one.")
        joined = {place: rows[number] for place, number in sorted(numbers.items(), key=lambda pair: pair[1])}
        self._check(delivery, joined, edited)
        return Joined(delivery, joined, edited, len(delivery.rows) - len(taken))

    def _place(self, row: DeliveredRow) -> int | None:
        names = (row.id, *OWN_ID.findall(row.id))
        return next((self._by_id[name] for name in names if name in self._by_id), None)

    def _join_ids(self, delivery: Delivery, rows: Sequence[DeliveredRow], keys: Sequence[str | None]) -> dict[int, int]:
        numbers: dict[int, int] = {}
        for number, row in enumerate(rows):
            if (place := self._place(row)) is None:
                continue
            if delivery.mixed and not OWN_ID.search(row.id) and keys[number] not in (None, self._keys[place]):
                continue  # other suites have a document 1 too
            if place in numbers:
                raise HardsetError(
                    f"{delivery.path}, {row.place}: the id '{printable(row.id)}' is also in "
                    f"{rows[numbers[place]].place}. Remove one of the two."
                )
            numbers[place] = number
        return numbers

    def _join_sources(self, free: Sequence[int], keys: Sequence[str | None], done: dict[int, int]) -> dict[int, int]:
        """A repeated source's k-th row goes to its k-th item. Of too many rows, those amid our others are taken."""
        ours = {number for number, key in enumerate(keys) if key in self._by_source}

        def company(number: int) -> float:
            steps = range(1, _NEIGHBOURS + 1)
            return sum(((number - step in ours) + (number + step in ours)) / step for step in steps)

        found: dict[str, list[int]] = defaultdict(list)
        for number in free:
            if number in ours:
                found[keys[number] or ""].append(number)
        numbers: dict[int, int] = {}
        for key, candidates in found.items():
            places = [place for place in self._by_source[key] if place not in done]
            if len(candidates) > len(places):
                candidates = sorted(sorted(candidates, key=company, reverse=True)[: len(places)])
            numbers |= {place: candidates[min(turn, len(candidates) - 1)] for turn, place in enumerate(places)}
        return numbers

    def _check(self, delivery: Delivery, joined: dict[int, DeliveredRow], edited: set[int]) -> None:
        for place, row in joined.items():
            if row.fault:
                raise HardsetError(f"{delivery.path}, {row.fault}")
            if place in edited and (not self._request.references or source_key(row.source or "") in self._by_source):
                raise HardsetError(
                    f"{delivery.path}, {row.place}: the source is not that of the id '{printable(row.id)}'. "
                    "Restore the row; if one column was sorted alone, undo that."
                )
        if self._ignore_unknown:
            return
        for row in (row for row in delivery.rows if row.other_language):
            # WMT sends one source into many languages, so this matters only where ours is absent.
            if not joined or ((own := self._place(row)) is not None and own not in joined):
                raise HardsetError(
                    f"{delivery.path}, {row.place}: in the language '{printable(row.other_language)}', and the suite "
                    f"is for {self._request.pair}. Check the file, or pass --ignore-unknown to go on without it."
                )

    def _unknown(self, delivery: Delivery, row: DeliveredRow) -> HardsetError:
        what = f"the id '{printable(row.id)}'" if row.id else "this source"
        problem = f"the suite has no item with {what}" if row.id or row.source else "has neither an id nor a source"
        return HardsetError(
            f"{delivery.path}, {row.place}: {problem}. Name the suite that the file was made from, "
            "mend the row, or pass --ignore-unknown to leave such rows out."
        )
