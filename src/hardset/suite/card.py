"""The card that tells a suite's readers what it is and whom to credit."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from hardset.records import Item, category_members

_MEANINGS = {
    "word": "holds a rare word",
    "length": "is very short or very long",
    "short": "the short half of `length`",
    "long": "the long half of `length`",
    "grammar": "has a rare parse pattern",
    "entropy": "holds words with many translations",
    "control": "drawn at random, with the lengths of word, grammar and entropy",
}


def render_card(manifest: dict[str, Any], items: Sequence[Item]) -> str:
    rows = [
        f"| {name} | {len(members)} | {median(items[at].length for at in members):g} | {_MEANINGS[name]} |"
        for name, members in category_members(items).items()
    ]
    notes = ["## Notes", "", *(f"- {note}" for note in manifest["notes"]), ""] if manifest["notes"] else []
    lines = [
        f"# {manifest['name']} {manifest['version']}",
        "",
        f"A machine-translation challenge set for {manifest['pair']}, built by hardset {manifest['hardset']} with the "
        f"recipe `{manifest['recipe']['name']}`. Content hash: `{manifest['content_hash']}`.",
        "",
        f"| Category | Items | Median length ({manifest['length_unit']}) | An item |",
        "|---|---|---|---|",
        *rows,
        "",
        "`items.jsonl` holds the items with their evidence, `spares.jsonl` ranked replacements, and `manifest.json` "
        "how they were made. The items were chosen automatically, and come without reference translations.",
        "",
        *notes,
        "## Licence and attribution",
        "",
        "Sentences from Wikipedia are the work of its contributors, under "
        "[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/). Share this suite and its translations "
        "under the same licence. Each item names its article (`title`, `url`, `revision_id`), whose history lists "
        "the authors. Markup was removed, and items marked `converted` were changed from one Chinese script to the "
        "other. Text from any other corpus keeps that corpus's terms.",
        "",
        "The four dimensions follow Chen et al. (2023), *Multifaceted Challenge Set for Evaluating Machine "
        "Translation Performance*.",
    ]
    return "\n".join(lines) + "\n"
