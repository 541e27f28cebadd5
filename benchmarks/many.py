"""CPU time of `evaluate` for many systems and categories, and how its p-values agree with those of plain draws.

The systems are mixed from the lines of WMT23's en-zh outputs. Name the parts to run, or none for all of them.
"""

import resource
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import hardset
from benchmarks.calibration import document_numbers
from benchmarks.setting import cpu_timed, run_measured, wmt23
from hardset.evaluation.options import EvaluateOptions
from hardset.results import Evaluation
from hardset.storage.writing import write_lines

PAIR, LINES = "en-zh", 1976
IN_ORDER, SHUFFLED = np.arange(LINES), np.random.default_rng(1).permutation(LINES)
DOCUMENTS = "documents"
wmt = cache(wmt23)


@cache
def system(kind: str, number: int) -> list[str]:
    """`mixed` is a real system with 30% of others' lines, `alike` has only such lines, and `apart` loses characters."""
    real, generator = list(wmt(PAIR).systems.values()), np.random.default_rng(number)
    is_borrowed = generator.random(LINES) < {"mixed": 0.3, "alike": 1, "apart": 0}[kind]
    owners = np.where(is_borrowed, generator.integers(len(real), size=LINES), number % len(real))
    lines = [real[owner][place] for place, owner in enumerate(owners)]
    kept = generator.uniform(0.3, 1) if kind == "apart" else 1
    return [line[: round(kept * len(line)) or 1] for line in lines]


def labels(count: int | str) -> list[str]:
    """Each line's document, or one of so many categories."""
    return list(map(str, document_numbers(PAIR)[:LINES] if count == DOCUMENTS else SHUFFLED % count))


def evaluated(count: int, kind: str = "mixed", places: np.ndarray = IN_ORDER, **options: object) -> Evaluation:
    def picked(lines: list[str]) -> list[str]:
        return [lines[place] for place in places]

    systems = {f"s{number}": picked(system(kind, number)) for number in range(count)}
    sources, references = picked(wmt(PAIR).sources), picked(wmt(PAIR).references)
    return hardset.evaluate(sources, systems, pair=PAIR, references=references, options=EvaluateOptions(**options))


def api() -> None:
    cases = {
        "no labels": {},
        "documents, with a baseline": {"documents": labels(DOCUMENTS), "baseline": "s0"},
        "documents, systems far apart": {"documents": labels(DOCUMENTS), "kind": "apart"},
        "documents, systems alike": {"documents": labels(DOCUMENTS), "kind": "alike"},
        "shuffled lines": {"places": SHUFFLED},
        "5 categories": {"categories": labels(5)},
    }
    evaluated(2, baseline="s0")  # imports and kernels are not timed
    for label, case in cases.items():
        for number in range(60):
            system(case.get("kind", "mixed"), number)
        few, many = (cpu_timed(partial(evaluated, count, **case))[0] for count in (15, 60))
        print(f"{label}: {few:.1f} s for 15 systems, {many:.1f} s for 60, ratio {many / few:.1f}", flush=True)


def command_cost(count: int, **labelled: int | str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = {"source": wmt(PAIR).sources, "reference": wmt(PAIR).references}
        files |= {option: labels(value) for option, value in labelled.items()}
        files |= {f"s{number}": system("mixed", number) for number in range(count)}
        for name, lines in files.items():
            write_lines(Path(scratch, f"{name}.txt"), lines[:LINES])
        source, *others = (f"{scratch}/{name}.txt" for name in files)
        named = [f"--{option}={path}" for option, path in zip(["reference", *labelled], others, strict=False)]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        cost = run_measured(
            ["hardset", "evaluate", source, *others[len(named) :], *named, "--pair", PAIR, "-o", f"{scratch}/results"]
        )
    return f"{sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.1f} s, {cost.megabytes:,.0f} MB"


def command() -> None:
    for count in (15, 60, 100, 200):
        print(f"the command with its page, {count} systems: {command_cost(count)}", flush=True)
    for count in (50, 500):
        print(f"the command with its page, 15 systems, {count} categories: {command_cost(15, categories=count)}")


def agreement(systems: int = 24, draws: int = 150_000) -> None:
    cases = {"blocks": {}, "documents": {"documents": labels(DOCUMENTS)}, "300 lines": {"places": SHUFFLED[:300]}}
    for label, case in cases.items():
        ours, plain = (
            np.array([(row.p, row.p_adjusted < 0.05) for row in evaluated(systems, **case, **more).comparisons]).T
            for more in ({}, {"draws": draws, "seed": 2})
        )
        tail = (plain[0] > 10 / draws) & (plain[0] < 0.004)
        low, middle, high = np.quantile(ours[0, tail] / plain[0, tail], [0.05, 0.5, 0.95])
        print(
            f"{label}: {ours[1].sum():.0f} and {plain[1].sum():.0f} of {len(tail)} pairs significant, "
            f"{(ours[1] != plain[1]).sum()} verdicts differ; {tail.sum()} small p-values are {middle:.2f} times those "
            f"of {draws:,} plain draws (nine in ten from {low:.2f} to {high:.2f})",
            flush=True,
        )


if __name__ == "__main__":
    for part in (command, api, agreement):  # a child's peak memory starts at its parent's
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
