"""How many items, words and articles a suite has in each category."""

from collections.abc import Mapping, Sequence
from statistics import median

from hardset.records import Item
from hardset.report.document import Block, Cell, Chart, Series, TableBlock, figure, listed
from hardset.suite.manifest import Manifest
from hardset.wording import counted

PREDICTED = "Predicted is the median of the learned estimator's ratings, by which higher is harder."


def by_category(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Group the items so that each counts once: under its half if it has one, and otherwise under its category."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.half or item.category, []).append(item)
    return groups


def _unit(manifest: Manifest, items: Sequence[Item]) -> str:
    return manifest.length_unit if all(item.length for item in items) else "characters"


def _lengths(items: Sequence[Item], is_measured: bool) -> list[int]:
    return sorted(item.length if is_measured else len(item.source) for item in items)


def _articles(items: Sequence[Item]) -> int:
    return len({item.title or item.page_id for item in items} - {""})


def size_facts(manifest: Manifest, items: Sequence[Item]) -> list[str]:
    """Return the numbers of items, of words or characters, and of articles, for the top of the page."""
    length, articles = sum(_lengths(items, all(item.length for item in items))), _articles(items)
    facts = [counted(len(items), "item"), f"{length:,} {_unit(manifest, items)}"]
    return facts + [counted(articles, "article")] * bool(articles)


def count_blocks(manifest: Manifest, items: Sequence[Item], meanings: Mapping[str, str]) -> list[Block]:
    """Return the table of counts, whose items and words add up to its last row, and the chart of lengths."""
    groups, unit, is_measured = by_category(items), _unit(manifest, items), all(item.length for item in items)
    has_articles, has_ratings = bool(_articles(items)), any(item.predicted is not None for item in items)

    def row(name: str, own: Sequence[Item]) -> list[Cell]:
        lengths, ratings = _lengths(own, is_measured), [item.predicted for item in own if item.predicted is not None]
        counts = [len(own), sum(lengths), *[_articles(own)] * has_articles, lengths[0], median(lengths), lengths[-1]]
        texts = [f"{count:,.1f}".removesuffix(".0") for count in counts]
        return list(map(Cell, [name, *texts, *[figure(median(ratings), 2) if ratings else ""] * has_ratings]))

    halves = {item.half: item.category for item in items if item.half}
    notes = [
        f"Lengths are in {unit}.",
        *(
            f"{listed([f'“{half}”' for half in halves if halves[half] == name])} make up “{name}”."
            for name in dict.fromkeys(halves.values())
        ),
        *["An article may give items to several categories, and counts once in the total."] * has_articles,
        *[PREDICTED] * has_ratings,
    ]
    lengths = [_lengths(own, is_measured) for own in groups.values()]
    low, high = ([own[len(own) * quarter // 4] for own in lengths] for quarter in (1, 3))
    return [
        TableBlock(
            key="counts", half=True, title="Items by category", caption=" ".join(notes), meanings=meanings,
            headers=["Category", "Items", unit.capitalize(), *["Articles"] * has_articles, "Shortest", "Median",
                     "Longest", *["Predicted"] * has_ratings],
            rows=[row(name, own) for name, own in groups.items()], footer=[row("Total", items)],
        ),
        Chart(
            key="lengths", half=True, kind="intervals", title="Lengths", axis=f"Length in {unit}", labels=list(groups),
            caption="The median, and the middle half of the items.",
            series=[Series("median", [median(own) for own in lengths], low, high)],
        ),
    ]  # fmt: skip
