"""Segment scores that were made elsewhere: by a metric, a judge or people."""

import math
from collections import defaultdict
from dataclasses import dataclass

from hardset.errors import HardsetError
from hardset.exchange.forms import Data, read_input
from hardset.exchange.headings import KEYS
from hardset.exchange.runs import GREEDY
from hardset.exchange.sources import Sources
from hardset.storage.tables import InputTable

SegmentScores = dict[str, list[list[float]]]
"""For each system and source, a score a sample; NaN where there is none."""
MAX_SCORES = 10_000_000
UNNAMED = ""
"""The system of a table without that column."""


@dataclass(frozen=True)
class ScoreTable:
    """The scores of one file."""

    samples: SegmentScores
    greedy: dict[str, list[float]]
    """For the systems whose greedy output was scored beside their samples."""


def read_scores(given: Data, sources: Sources, encoding: str) -> ScoreTable:
    """Read a table or JSONL with `system`, `score`, `id` or `segment`, and perhaps `sample`."""
    file = read_input(given, encoding, "the scores")
    path, table = file.path, file.table(["score"])
    if not table or not table.first_of(*KEYS) or not table.rows:
        raise HardsetError(
            f"{path}: no table of scores. Give the columns `system`, `score`, and `id` or `segment` (from 0), "
            "with rows under them."
        )
    check_grid(table, len(sources), "sample")
    found: dict[str, list[dict[float, float]]] = defaultdict(lambda: [{} for _ in sources.ids])
    for place, line, row in sources.join(table):
        if not (system := table.text(line, row, "system")) and "system" in table.columns:
            raise HardsetError(f"{path}, {table.place(line)}: the system is blank. Name it on every row.")
        written = table.text(line, row, "sample")
        samples, sample = (
            found[system][place],
            math.inf if written.lower() == GREEDY else table.number(line, written or 0),
        )
        if sample in samples or math.isnan(sample):
            raise HardsetError(
                f"{path}, {table.place(line)}: a second score for item {sources.ids[place]} of this system. "
                "Remove it, or number the samples in a `sample` column."
            )
        samples[sample] = table.number(line, row.get("score"))
    scores = ScoreTable({}, {})
    for system, per_source in found.items():
        # A sample that other items have a score for is missing where one has none.
        numbers = sorted({number for samples in per_source for number in samples})
        if numbers[-1] == math.inf and len(numbers) > 1:
            scores.greedy[system] = [samples.get(math.inf, math.nan) for samples in per_source]
            numbers.pop()
        scores.samples[system] = [[samples.get(number, math.nan) for number in numbers] for samples in per_source]
    return scores


def check_grid(table: InputTable, sources: int, *others: str) -> None:
    """Missing scores take room too, so a column of row numbers under one of these headings would fill the memory."""
    size = len({tuple(str(row.get(name)) for name in ("system", *others)) for _, row in table.rows}) * sources
    if size > MAX_SCORES:
        raise HardsetError(
            f"{table.path}: its systems and samples call for {size:,} scores, more than {MAX_SCORES:,}. "
            "Check those columns, or split the table."
        )
