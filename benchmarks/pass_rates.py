"""The README's table: how often WMT23's systems get the rare words of Chen et al. (2023) right.

The items go through `adopt`, `grade` and `evaluate`. Each row to grade gets the model-made label of its example.
"""

import csv
import tempfile
from pathlib import Path

import hardset
from benchmarks.renderings import PAIRS, published
from benchmarks.setting import data_folder
from hardset.report.terminal import print_table
from hardset.report.view import rank_range
from hardset.storage.reading import iter_records
from hardset.text.languages import get_pair


def pass_rates(pair: str, folder: Path) -> hardset.Evaluation:
    """Grade the labelled items of one direction in `folder`, and evaluate every system on them."""
    rows = [row for _, row in iter_records(data_folder() / "renderings" / f"{pair}.jsonl")]
    items = [
        {"id": str(row["line"]), "source": row["source"], "focus": row["focus"], "category": "word"} for row in rows
    ]
    outputs = {name: [lines[row["line"] - 1] for row in rows] for name, lines in published(get_pair(pair)).items()}
    labels = {
        (str(row["line"]), outputs[name][place].strip()): label["verdict"]
        for place, row in enumerate(rows)
        for name, label in row["outputs"].items()
    }
    grading = hardset.grade(hardset.adopt(items, pair=pair, output=folder / "v1"), outputs)
    grading.export(sheet := folder / "renderings.tsv", reviewer="labels")
    with sheet.open(encoding="utf-8-sig", newline="") as lines:
        verdicts = [
            row | {"verdict": labels[row["id"], row["example"].strip()]}
            for row in csv.DictReader(lines, delimiter="\t")
        ]
    grading.import_verdicts(verdicts, reviewer="labels")
    return hardset.evaluate(grading.finish(), outputs)


def main() -> None:
    for pair in PAIRS:
        with tempfile.TemporaryDirectory() as folder:
            scores = [row for row in pass_rates(pair, Path(folder)).scores if row.category == "word"]
        print(f"{pair}: pass rates in % on {scores[0].items} rare words, model-labelled")
        rows = ([row.system, f"{row.score:.0f} to {row.score + row.undecided:.0f}", rank_range(row)] for row in scores)
        print_table(["system", "pass", "ranks"], rows)


if __name__ == "__main__":
    main()
