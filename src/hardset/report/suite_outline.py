"""The sections of a suite's own page."""

from collections import Counter
from collections.abc import Sequence

from hardset.checks.model_labels import describe_labels, model_labels
from hardset.compute.models import public_name
from hardset.records import ALL, Item, category_members
from hardset.report.document import ITEMS, Block, Cell, Chart, Report, Section, Series, TableBlock, Text
from hardset.report.listing import suite_listing
from hardset.report.meanings import meaning_blocks
from hardset.report.method import settings_table
from hardset.report.suite_counts import by_category, count_blocks, size_facts
from hardset.suite.card import licence_id, licence_text
from hardset.suite.manifest import Manifest
from hardset.suite.meanings import category_meanings, construction_counts, construction_meanings
from hardset.suite.storage import Suite
from hardset.wording import counted

EXAMPLES = 2


def examples_of(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Return a few items from the middle of each category. A category that has halves gives way to them."""
    halved = {item.category for item in items if item.half}
    members = {name: places for name, places in category_members(items).items() if name not in halved}
    return {name: [items[at] for at in places[len(places) // 2 :][:EXAMPLES]] for name, places in members.items()}


def suite_outline(suite: Suite) -> Report:
    """Return the report on a suite. A folder of items alone has no manifest, and so no account of how it was made."""
    items, manifest = suite.items, suite.manifest or Manifest(name=suite.name, pair="", categories={})
    labels = model_labels([check for item in items for check in item.checks.values()])
    cautions = [*manifest.notes, *map(describe_labels, labels)]
    notes = [Text(key="notes", title="Read with care", kind="caution", sentences=cautions)]
    checks, constructions = _checks(items), construction_meanings(manifest, items)
    described = category_meanings(manifest, items)
    meanings = {name: f"An item of “{name}” {text}." for name, text in described.items()}
    rows = [
        [Cell(category), Cell(item.source), Cell(item.evidence.get("summary", "")), *[_lists(item)] * bool(checks)]
        for category, chosen in examples_of(items).items()
        for item in chosen
    ]
    headers = ["Category", "Sentence", "Why", *["Checks"] * bool(checks)]
    examples = TableBlock(key="examples", words=len(headers), headers=headers, meanings=meanings, rows=rows)
    licence = Text(key="licence", sentences=[licence_text(suite.manifest, items, as_markdown=False)])
    sections = [
        Section(
            "counts", "Counts and lengths", [*count_blocks(manifest, items, meanings), *(notes if cautions else [])]
        ),
        Section(
            "categories",
            "What the categories hold",
            meaning_blocks(described, constructions, construction_counts(items)),
        ),
        Section("rejections", "What was refused", _rejections(manifest)),
        Section("checks", "Checks", checks),
        Section("examples", "Examples", [examples]),
        Section(ITEMS, "Items", []),
        Section("licence", "Licence", [licence]),
        Section("method", "Method", _method(manifest) if suite.manifest else []),
    ]
    facts = [manifest.pair, *size_facts(manifest, items)]
    if pool := manifest.sentences.get("pool"):
        facts.append(f"from a pool of {counted(pool, 'sentence')}")
    if licence_id(suite.manifest, items) != "other":
        facts.append("CC BY-SA 4.0")
    title = f"Suite {manifest.name} {manifest.version}".strip()
    listing = suite_listing(items, manifest.pair or "und-und", meanings, constructions)
    return Report(title, list(filter(None, facts)), sections, (), [ALL, *category_members(items)], listing)


def _lists(item: Item) -> Cell:
    lists = (
        f"{title} ({code}): {', '.join(forms)}."
        for code, check in item.checks.items()
        for title, forms in (("Accepted", check.accept), ("Rejected", check.reject))
        if forms
    )
    return Cell(" ".join(lists))


def _checks(items: Sequence[Item]) -> list[Block]:
    rows = []
    for code in sorted({code for item in items for code in item.checks}):
        for name, own in by_category(items).items():
            if checks := [item.checks[code] for item in own if code in item.checks]:
                forms = sum(len(check.accept) for check in checks), sum(len(check.reject) for check in checks)
                rows.append([Cell(code), Cell(name), *(Cell(f"{count:,}") for count in (len(checks), *forms))])
    headers = ["Language", "Category", "Items with a check", "Accepted forms", "Rejected forms"]
    return [TableBlock(key="checks", words=2, headers=headers, rows=rows)] if rows else []


def _rejections(manifest: Manifest) -> list[Block]:
    blocks: list[Block] = []
    if refused := (+Counter(manifest.rejections)).most_common():
        labels, seen = [reason.replace("_", " ") for reason, _ in refused], manifest.sentences.get("seen")
        counts = [count for _, count in refused]
        blocks += [
            TableBlock(
                key="rejections", half=True, title="Sentences kept out of the pool", headers=["Reason", "Sentences"],
                caption=f"Of {counted(seen, 'sentence')} read." if seen else "",
                rows=[[Cell(label), Cell(f"{count:,}")] for label, count in zip(labels, counts, strict=True)],
                footer=[[Cell("Total"), Cell(f"{sum(counts):,}")]],
            ),
            Chart(
                key="rejections", half=True, kind="bars", title="By reason", axis="Sentences", labels=labels,
                series=[Series("sentences", counts)],
            ),
        ]  # fmt: skip
    passed = {name: Counter(entry.passed_over) for name, entry in manifest.categories.items()}
    counts_by_reason = {"eligible": [entry.eligible for entry in manifest.categories.values()]} | {
        f"passed over: {reason.replace('_', ' ')}": [by[reason] for by in passed.values()]
        for reason, _ in sum(passed.values(), Counter()).most_common()
    }
    rows = [
        [Cell(name), *(Cell(f"{count:,}" if count else "") for count in own)]
        for name, own in counts_by_reason.items()
        if any(own)
    ]
    if rows:
        caption = "An eligible sentence qualifies for the category, and those passed over were in line to be chosen."
        headers = ["Sentences", *passed]
        blocks.append(TableBlock(key="passed-over", title="Candidates", caption=caption, headers=headers, rows=rows))
    return blocks


def _method(manifest: Manifest) -> list[Block]:
    recipe, choosers = manifest.recipe or {}, manifest.selection_models
    facts = {
        "Suite hash": manifest.content_hash,
        "Recipe": recipe.get("name"),
        "Seed": recipe.get("seed"),
        "Corpus": ", ".join(file["name"] for file in manifest.inputs.get("corpus", ())),
        **manifest.models,
        "Models that chose items": ", ".join(f"{public_name(model.name)} ({model.role})" for model in choosers),
        "hardset": manifest.hardset,
    }
    return [settings_table("settings", "", {name: str(fact) for name, fact in facts.items() if fact not in (None, "")})]
