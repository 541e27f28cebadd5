"""The sections of a suite's own page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from hardset.compute.models import public_name
from hardset.records import Item, category_members
from hardset.report.document import Block, Cell, Chart, Document, Section, Series, Table, Text, counted
from hardset.report.method import settings_table
from hardset.report.outline import ITEMS

EXAMPLES = 2


def examples_of(items: Sequence[Item]) -> dict[str, list[Item]]:
    members = category_members(items)
    if "short" in members:
        members.pop("length", None)  # its halves are shown
    return {name: [items[at] for at in places[len(places) // 2 :][:EXAMPLES]] for name, places in members.items()}


def suite_outline(name: str, manifest: Mapping[str, Any], items: Sequence[Item]) -> Document:
    """A folder of items alone has no manifest, and so no account of how it was made."""
    members = category_members(items)
    notes: list[Block] = [
        Text(key="notes", title="Read with care", kind="caution", sentences=manifest.get("notes", []))
    ]
    examples = [
        [Cell(category), Cell(item.source), Cell(item.evidence.get("summary", ""))]
        for category, chosen in examples_of(items).items()
        for item in chosen
    ]
    sections = [
        Section("counts", "Counts and lengths", _counts(manifest, items) + notes * bool(manifest.get("notes"))),
        Section("rejections", "What was refused", _rejections(manifest)),
        Section("examples", "Examples", [Table(key="examples", words=3, headers=_EXAMPLE_HEADERS, rows=examples)]),
        Section(ITEMS, "Items", []),
        Section("method", "Method", _method(manifest) if manifest else []),
    ]
    facts = [manifest.get("pair", ""), counted(len(items), "item")]
    if pool := manifest.get("sentences", {}).get("pool"):
        facts.append(f"from a pool of {counted(pool, 'sentence')}")
    return Document(f"Suite {name}", list(filter(None, facts)), sections, (), ["all", *members])


_EXAMPLE_HEADERS = ("Category", "Sentence", "Why")


def _counts(manifest: Mapping[str, Any], items: Sequence[Item]) -> list[Block]:
    measured = all(item.length for item in items)
    unit = manifest.get("length_unit", "words") if measured else "characters"
    lengths = {
        name: sorted(items[at].length if measured else len(items[at].source) for at in places)
        for name, places in category_members(items).items()
    }
    eligible = {name: one["eligible"] for name, one in manifest.get("categories", {}).items() if "eligible" in one}
    rows = [
        [name, f"{len(row):,}", *(f"{value:g}" for value in (row[0], median(row), row[-1]))]
        + [f"{eligible[name]:,}" if name in eligible else ""] * bool(eligible)
        for name, row in lengths.items()
    ]
    low, high = ([row[len(row) * quarter // 4] for row in lengths.values()] for quarter in (1, 3))
    return [
        Table(
            key="counts", half=True, title="Items by category", caption=f"Lengths are in {unit}.",
            headers=["Category", "Items", "Shortest", "Median", "Longest"] + ["Eligible"] * bool(eligible),
            rows=[list(map(Cell, row)) for row in rows],
        ),
        Chart(
            key="lengths", half=True, kind="intervals", title="Lengths", axis=f"Length in {unit}", labels=list(lengths),
            caption="The median, and the middle half of the items.",
            series=[Series("median", [median(row) for row in lengths.values()], low, high)],
        ),
    ]  # fmt: skip


def _rejections(manifest: Mapping[str, Any]) -> list[Block]:
    blocks: list[Block] = []
    if refused := (+Counter(manifest.get("rejections", {}))).most_common():
        labels, seen = [reason.replace("_", " ") for reason, _ in refused], manifest.get("sentences", {}).get("seen")
        counts = [count for _, count in refused]
        blocks += [
            Table(
                key="rejections", half=True, title="Sentences kept out of the pool", headers=["Reason", "Sentences"],
                caption=f"Of {counted(seen, 'sentence')} read." if seen else "",
                rows=[[Cell(label), Cell(f"{count:,}")] for label, count in zip(labels, counts, strict=True)],
            ),
            Chart(
                key="rejections", half=True, kind="bars", title="By reason", axis="Sentences", labels=labels,
                series=[Series("sentences", counts)],
            ),
        ]  # fmt: skip
    passed = {name: Counter(one.get("passed_over", {})) for name, one in manifest.get("categories", {}).items()}
    if reasons := sum(passed.values(), Counter()).most_common():
        rows = [
            [
                Cell(reason.replace("_", " ")),
                *(Cell(f"{one[reason]:,}" if one[reason] else "") for one in passed.values()),
            ]
            for reason, _ in reasons
        ]
        blocks.append(Table(key="passed-over", title="Candidates passed over", headers=["Reason", *passed], rows=rows))
    return blocks


def _method(manifest: Mapping[str, Any]) -> list[Block]:
    recipe = manifest.get("recipe", {})
    facts = {
        "Suite hash": manifest["content_hash"],
        "Recipe": recipe.get("name"),
        "Seed": recipe.get("seed"),
        "Corpus": ", ".join(one["name"] for one in manifest.get("inputs", {}).get("corpus", ())),
        **manifest.get("models", {}),
        "Models that chose items": ", ".join(
            f"{public_name(one['name'])} ({one['role']})" for one in manifest.get("selection_models", ())
        ),
        "hardset": manifest.get("hardset"),
    }
    return [settings_table("settings", "", {name: str(fact) for name, fact in facts.items() if fact not in (None, "")})]
