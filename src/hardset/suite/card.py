"""The card that tells a suite's readers what it is and whom to credit."""

import re
from collections.abc import Sequence
from statistics import median

from hardset.compute.models import public_name
from hardset.errors import readable
from hardset.records import Item, category_members
from hardset.storage.tables import printable
from hardset.suite.manifest import Manifest
from hardset.suite.meanings import category_meanings, construction_counts, construction_meanings
from hardset.wording import by_number, counted

_WIKIPEDIA_URL = re.compile(r"https?://(?:[\w-]+\.)*wikipedia\.org/", re.IGNORECASE)
_FILES = (
    "`items.jsonl` holds the items with their evidence, `spares.jsonl` ranked replacements, and `manifest.json` "
    "how they were made."
)


def render_card(manifest: Manifest, items: Sequence[Item], files: str = _FILES) -> str:
    """Return the card as Markdown. `files` is its sentence on what the folder holds."""
    mined = manifest.is_mined
    meanings = category_meanings(manifest, items)
    rows = [
        f"| {_plain(name)} | {len(members)} | {median(items[at].length for at in members):g} "
        f"| {_plain(meanings.get(name, 'was given this label'))} |"
        for name, members in category_members(items).items()
    ]
    origin = f"with the recipe `{manifest.recipe['name']}`" if manifest.recipe else "from an existing list of sentences"
    referenced = sum(bool(item.references) for item in items)
    models = [
        f"{model.role}: {public_name(model.name)}" + (f" ({model.revision})" if model.revision else "")
        for model in manifest.selection_models
    ]
    counts = construction_counts(items)
    constructions = [
        f"{name} ({counts[name]}): {text}" for name, text in construction_meanings(manifest, items).items()
    ]
    kept_by = [f"{name}: {entry.kept_by}" for name, entry in manifest.categories.items() if entry.kept_by]
    changes = [f"After {change.parent.version}: {change.summary}" for change in manifest.changes]
    lines = [
        f"# {_plain(manifest.name)} {manifest.version}",
        "",
        f"A machine-translation challenge set for {manifest.pair}, built by hardset {manifest.hardset} "
        f"{origin}. Content hash: `{manifest.content_hash}`.",
        "",
        f"| Category | Items | Median length ({manifest.length_unit}) | An item |",
        "|---|---|---|---|",
        *rows,
        "",
        f"{files} "
        + ("The items were chosen automatically. " if mined else "")
        + (_share_with(referenced, len(items)) if referenced else "They come without")
        + " reference translations.",
        "",
        *_section("Constructions", constructions),
        *_section("How the subset was chosen", kept_by),
        *_section("Models that chose the items", models),
        *_section("Changes", changes),
        *_section("Notes", manifest.notes),
        "## Licence and attribution",
        "",
        licence_text(manifest, items),
    ]
    if mined:
        lines += [
            "",
            "An item or a spare names its article (`title`, `url`, `revision_id`) if the corpus does, and counts as "
            "Wikipedia's only if its `url` is there. It is marked `converted` if its script was changed.",
            "",
            "The four dimensions follow Chen et al. (2023), *Multifaceted Challenge Set for Evaluating Machine "
            "Translation Performance*.",
        ]
    return "\n".join(lines) + "\n"


def licence_text(manifest: Manifest | None, items: Sequence[Item], as_markdown: bool = True) -> str:
    """This states a suite's terms. It claims Wikipedia's licence only for the `items` that were mined from there."""
    stated, count = (manifest and manifest.licence) or "", _from_wikipedia(manifest, items)
    stated, name = (_plain(stated), "[CC BY-SA 4.0]") if as_markdown else (stated, "CC BY-SA 4.0 ")
    if not count:
        return stated or "No licence was stated. The sentences keep the terms of their origin."
    if count == len(items):
        share, others = "The sentences are", stated and f" Further terms: {stated}"
    else:
        share = f"Of the {len(items)} sentences, {count} {by_number(count, 'is', 'are')}"
        others = f" The others have these terms: {stated}" if stated else " The others keep the terms of their origin."
    return (
        f"{share} from Wikipedia. Its text is the work of its contributors, under "
        f"{name}(https://creativecommons.org/licenses/by-sa/4.0/). Share that text and its translations "
        "under the same licence. The history of each article lists its authors. Markup was removed, and Chinese "
        f"may have been changed from one script to the other.{others}"
    )


def licence_id(manifest: Manifest | None, items: Sequence[Item]) -> str:
    """This gives the licence of the whole suite, as the Hugging Face hub names it."""
    return "cc-by-sa-4.0" if items and _from_wikipedia(manifest, items) == len(items) else "other"


def _from_wikipedia(manifest: Manifest | None, items: Sequence[Item]) -> int:
    """Any wiki's dump looks like Wikipedia's, so only the address tells. In an adopted table it may be a citation."""
    return sum(bool(_WIKIPEDIA_URL.match(item.url)) for item in items) if manifest and manifest.is_mined else 0


def _share_with(count: int, items: int) -> str:
    return f"{count:,} of the {counted(items, 'item')} {by_number(count, 'has', 'have')}"


def _section(title: str, points: Sequence[str]) -> list[str]:
    return [f"## {title}", "", *(f"- {_plain(point)}" for point in points), ""] if points else []


def _plain(text: str) -> str:
    """A user's label cannot end a table's cell, or open a tag or a link."""
    return re.sub(r"[\\|<\[]", r"\\\g<0>", printable(readable(text)))
