"""How much more often do eleven systems fail on the third of the items that `subset` keeps by the other four?

The verdicts are model-labelled, and `unsure` is left out. The measure of disagreement was chosen on the items at even
places of each file, counted from 0. Each choice of four systems has a seed of its own for ties.
"""

import argparse
import random
import tempfile
from dataclasses import asdict, replace
from itertools import combinations
from pathlib import Path

import numpy as np

import hardset
from benchmarks.renderings import PAIRS, Case, graded, labelled_cases
from hardset.text.languages import Pair, get_pair

CHOOSERS = 4


def failure_rate(cases: list[Case], choosers: tuple[int, ...]) -> float:
    labels = [label for case in cases for system, label in enumerate(case.labels) if system not in choosers]
    return labels.count("wrong") / (len(labels) - labels.count("unsure"))


def ratios(cases: list[Case], pair: Pair, choices: int, by_checks: bool) -> list[float]:
    """With checks, only the outputs of the four systems are graded."""
    possible = list(combinations(range(len(cases[0].outputs)), CHOOSERS))
    found = []
    for seed, choosers in enumerate(random.Random(1).sample(possible, min(choices, len(possible)))):
        seen = [Case(item, *([row[at] for at in choosers] for row in rows)) for item, *rows in cases]
        checks = [{pair.target.code: graded(case, pair)[1]} if by_checks else {} for case in seen]
        items = [asdict(replace(case.item, checks=own)) for case, own in zip(seen, checks, strict=True)]
        systems = {f"system {at}": [case.outputs[at] for case in cases] for at in choosers}
        with tempfile.TemporaryDirectory() as folder:
            suite = hardset.adopt(items, pair=str(pair), output=Path(folder, "whole"))
            size, options = round(len(cases) / 3), hardset.EvaluateOptions(seed=seed)
            kept = {
                item.id
                for item in hardset.subset(suite, systems, size=size, output=Path(folder, "third"), options=options)
            }
        third = [case for case in cases if case.item.id in kept]
        found.append(failure_rate(third, choosers) / failure_rate(cases, choosers))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choices", type=int, default=100, help="of the 1,365 ways to choose four systems")
    parser.add_argument("--checks", action="store_true", help="grade the four systems first")
    arguments = parser.parse_args()
    for pair in map(get_pair, PAIRS):
        cases = list(labelled_cases(pair))
        for name, part in (("tuning half", cases[::2]), ("other half", cases[1::2]), ("all", cases)):
            found = np.array(ratios(part, pair, arguments.choices, arguments.checks))
            low, high = np.quantile(found, [0.05, 0.95])
            print(
                f"{pair}, {name} ({len(part)} items): {found.mean():.2f} times on average; 5th to 95th percentile "
                f"{low:.2f} to {high:.2f}, least {found.min():.2f}; {(found >= 1.3).mean():.0%} of choices reach 1.3",
                flush=True,
            )


if __name__ == "__main__":
    main()
