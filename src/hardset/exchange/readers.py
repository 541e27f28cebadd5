"""From what the user hands in to rows that are joined to the items, whatever the format."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.delivery import Delivery, ImportRequest
from hardset.exchange.formats import FORMATS
from hardset.exchange.formats.base import Incoming
from hardset.exchange.forms import Data, are_paths
from hardset.exchange.joining import Joined, Joiner
from hardset.progress import log
from hardset.storage.paths import as_paths

_UNNAMED = "translations"

NamedInputs = list[tuple[str | None, Incoming]]
"""Each comes with the name that the user gave its system or translator, if any."""


def inputs_of(given: Data, request: ImportRequest) -> NamedInputs:
    """Tell apart paths, a dict of systems or translators, and the translations of one of them."""

    def incoming(part: Data, name: str = _UNNAMED) -> Incoming:
        if isinstance(part, str | os.PathLike):
            return Incoming(Path(part), Path(part), request.encoding)
        return Incoming(part, Path(name), request.encoding)

    if isinstance(given, Mapping):
        is_by_id = not {item.id for item in request.items}.isdisjoint(map(str, given))
        if are_paths(given.values()) or not is_by_id:
            return [(str(name), incoming(part, str(name))) for name, part in given.items()]
    elif isinstance(given, list | tuple | Iterator):
        given = list(given)
        if are_paths(given):
            return [(None, incoming(path)) for path in dict.fromkeys(as_paths(given))]
    return [(None, incoming(given))]


def read_joined(inputs: NamedInputs, request: ImportRequest, ignore_unknown: bool) -> list[Joined]:
    """Return every input's rows, joined to the items. Nothing is returned unless all of them can be."""
    joiner, found = Joiner(request, ignore_unknown), []
    for name, incoming in inputs:
        path, deliveries = incoming.path, _deliveries(incoming, request)
        if name is not None and not request.references:
            _rename(deliveries, name, path)
        joined = [part for part in map(joiner.join, deliveries) if part.rows]
        if not joined:
            rows = [row for delivery in deliveries for row in delivery.rows]
            problem = (
                f"{path}, {rows[0].place}: no row from here on is an item of the suite" if rows else f"{path}: no rows"
            )
            if not ignore_unknown:
                raise HardsetError(
                    f"{problem}. Name the suite that the file was made from, or pass --ignore-unknown to go on "
                    "without it."
                )
            log.warning("%s.", problem)
        found += joined
    if not found:
        raise HardsetError("No file holds an item of the suite. Name the files that came back for it.")
    return found


def _deliveries(incoming: Incoming, request: ImportRequest) -> list[Delivery]:
    for name in reversed(list(FORMATS)):
        if (deliveries := FORMATS[name]().read(incoming, request)) is not None:
            return deliveries
    raise HardsetError(f"{incoming.path}: neither WMT's XML, nor XLIFF, nor TMX. Save it as one of them.")


def _rename(deliveries: list[Delivery], name: str, path: Path) -> None:
    rows = [row for delivery in deliveries for row in delivery.rows]
    if len({system for row in rows for system in row.texts}) > 1:
        raise HardsetError(f"{path}: holds several systems, which cannot all be '{name}'. Give it without a name.")
    for row in rows:
        row.texts = {name: next(iter(row.texts.values()))} if row.texts else {}
