"""A submission shows neither an item's category nor its place in the suite."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from hardset.exchange.delivery import source_key
from hardset.records import Item
from hardset.storage.hashes import digest, seeded_rank

OWN_ID = re.compile(r"hs?[0-9a-f]{15}")
"""The shape of a blind id, and of the id of a built item."""


def blind_id(item: Item) -> str:
    """Return an id that is the same in every version and under every seed, so that no key has to be kept."""
    return "hs" + digest("blind", item.id, item.source)[:15]


def shuffled(items: Sequence[Item], seed: int) -> list[Item]:
    """Items with one source keep their order, which is all that tells them apart once their ids are lost."""
    twins: dict[str, deque[Item]] = defaultdict(deque)
    for item in items:
        twins[source_key(item.source)].append(item)
    return [
        twins[source_key(item.source)].popleft() for item in sorted(items, key=lambda x: seeded_rank(blind_id(x), seed))
    ]
