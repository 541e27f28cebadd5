"""Suites built from rated sentences that their estimator did not see."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import hardset
from builders.estimators.checks import WIKIPEDIA, print_table
from builders.estimators.data import RatingSet, without
from builders.estimators.training import Trainer
from hardset.difficulty.estimators import Estimator, write_estimator
from hardset.records import Item
from hardset.stats.hardness import source_quality
from hardset.storage.writing import json_line, write_lines

SIZE = 50
"""From a fold of 1,400 sentences."""
REPORTED_FOLDS = (2, 3, 4)
"""Selection's settings were chosen on the other two."""


def check_suites(trainer: Trainer, sets: Sequence[RatingSet]) -> None:
    """Build suites from folds of rated sentences, and print how far below their fold's mean the items lie."""
    [rating_set] = [rating_set for rating_set in sets if rating_set.name == WIKIPEDIA]
    rated, quality = rating_set.rated, source_quality(rating_set.rated.scores)
    found: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for fold in REPORTED_FOLDS:
        inside = np.flatnonzero(rating_set.folds == fold)
        drops = {rated.texts[at]: quality[inside].mean() - quality[at] for at in inside}
        light = trainer.train(without(sets, drops), ["en"]).lights["en"]
        corpus = [{"text": rated.texts[at], "title": rated.groups[at]} for at in inside]
        for recipe in ("default", "paper"):
            for item in _build(recipe, corpus, light):
                if item.source in drops:  # the splitter cuts a few lines in two
                    found[recipe, item.half or item.category].append((item.length, drops[item.source]))
    rows = []
    for names, items in found.items():
        lengths, own = np.array(items).T
        figures = f"{np.median(lengths):g}", f"{own.mean():.2f}", f"{own.std() / np.sqrt(len(own)):.2f}"
        rows.append([*names, str(len(own)), *figures])
    header = ["Recipe", "Category", "Items", "Median words", "Drop", "Standard error"]
    print_table(f"{len(REPORTED_FOLDS)} suites of size {SIZE}", header, rows)


def _build(recipe: str, corpus: list[dict[str, str]], light: Estimator) -> list[Item]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_lines(folder / "corpus.jsonl", map(json_line, corpus))
        write_estimator(light, folder / "light.npz")
        options = hardset.BuildOptions(parser="spacy", estimator=None if recipe == "paper" else folder / "light.npz")
        return hardset.build(
            recipe, corpus=folder / "corpus.jsonl", size=SIZE, output=folder / "suite", options=options
        ).items
