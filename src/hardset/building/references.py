"""The translations in a corpus's memories become the references of the items that were picked."""

from collections.abc import Sequence
from dataclasses import replace

from hardset.building.selection import Selection
from hardset.corpus.memories import Memory, find_references
from hardset.records import Item
from hardset.text.languages import Pair, english_name
from hardset.wording import by_number, counted


def with_references(selection: Selection, memories: Sequence[Memory], pair: Pair) -> tuple[Selection, list[str]]:
    """Return the selection with references on its items and spares, and a note if some items have none.

    They are looked up by text once the items are known. So what was mined serves every target language, and a sentence
    has all its translations, in whichever file it was found.
    """
    if not memories:
        return selection, []
    found = find_references(memories, (item.source for item in selection.items + selection.spares), pair)

    def referenced(items: list[Item]) -> list[Item]:
        return [replace(item, references=tuple(found.get(item.source, ()))) for item in items]

    lacking = sum(item.source not in found for item in selection.items)
    note = (
        f"{lacking} of the {counted(len(selection.items), 'item')} {by_number(lacking, 'has', 'have')} no reference, "
        f"since no memory has {by_number(lacking, 'it', 'them')} as a whole segment with a finished translation into "
        f"{english_name(pair.target)}. `export --pending` lists such items."
    )
    selection = replace(selection, items=referenced(selection.items), spares=referenced(selection.spares))
    return selection, [note] if lacking else []
