"""Sources with the scores that their translations got, from people or from a metric."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hardset.errors import HardsetError
from hardset.exchange.forms import Data, read_input
from hardset.exchange.score_tables import check_grid, read_scores
from hardset.exchange.sources import Sources

SCORE_COLUMNS = ("score", "da_z", "z_mean", "da_mean", "mean")
GROUP_COLUMNS = ("document", "title", "article")

_Row = tuple[str, str, str, float]
"""Source, group, system and score."""


@dataclass
class RatedSources:
    """Each source text is here once, however many rows rated it."""

    name: str
    texts: list[str]
    scores: NDArray[np.float64]
    """Sources × systems. Higher is better, and NaN is no score."""
    groups: list[str]
    """Each source's article or document; the text itself where none is given."""

    def part(self, kept: NDArray[np.bool_]) -> "RatedSources":
        places = np.flatnonzero(kept).tolist()
        return RatedSources(
            self.name, [self.texts[at] for at in places], self.scores[kept], [self.groups[at] for at in places]
        )


def read_rated(given: Data, column: str | None = None, encoding: str = "utf-8") -> RatedSources:
    """Read a table with `source` and a score, and perhaps `system` and `document` or `title`."""
    file = read_input(given, encoding)
    path, table = file.path, file.table(["source"])
    wanted = [column.lower()] if column else SCORE_COLUMNS
    if not table or not (score := table.first_of(*wanted)):
        raise HardsetError(
            f"{path}: no table with the columns `source` and `{wanted[0]}`. Name the score's column with --column, "
            "or give a file of sources and --scores."
        )
    texts = ("source", table.first_of(*GROUP_COLUMNS) or "source", "system")
    rows: list[_Row] = [
        (*(table.text(line, row, name) for name in texts), table.number(line, row.get(score)))  # type: ignore[misc]
        for line, row in table.rows
    ]
    check_grid(table, len({row[0] for row in rows}))
    return gathered(path.name, rows)


def rated_sources(name: str, sources: Sources, table: Data, encoding: str) -> RatedSources:
    """Join a test set and a table of segment scores, as `evaluate --scores` takes."""
    rows = [
        (text, text, system, score)
        for system, scores in read_scores(table, sources, encoding).samples.items()
        for text, samples in zip(sources.texts, scores, strict=True)
        for score in samples
    ]
    return gathered(name, rows)


def gathered(name: str, rows: list[_Row]) -> RatedSources:
    """Gather rows by their source, and average the scores of one system for one text."""
    rows = [row for row in rows if row[0].strip() and not np.isnan(row[3])]
    groups = {text: group or text for text, group, _, _ in reversed(rows)}
    texts = {text: at for at, text in enumerate(dict.fromkeys(row[0] for row in rows))}
    systems = {system: at for at, system in enumerate(dict.fromkeys(row[2] for row in rows))}
    sums, counts = np.zeros((2, len(texts), len(systems)))
    for text, _, system, score in rows:
        sums[texts[text], systems[system]] += score
        counts[texts[text], systems[system]] += 1
    means = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
    return RatedSources(name, list(texts), means, [groups[text] for text in texts])
