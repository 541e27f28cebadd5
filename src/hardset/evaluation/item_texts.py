"""What a report's list of items needs: sources, references, evidence, and every sample with its scores and flags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hardset.evaluation.batches import Scored
from hardset.evaluation.coverage import Translations
from hardset.evaluation.evidence import Evidence
from hardset.evaluation.significance import segment_scores
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.exchange.system_outputs import SampleFlags
from hardset.records import ALL
from hardset.report.listing import json_bytes
from hardset.results import Evaluation, Packed
from hardset.stats.arrays import Floats
from hardset.stats.sampling import source_means

SAMPLE_DIGITS, MEAN_DIGITS = 6, 8
"""Significant ones."""


@dataclass
class _SegmentScores:
    """One metric, with a column for every system. NaN, which is stored as null, is no score."""

    means: Floats
    greedy: Floats
    samples: list[tuple[Floats, list[int]] | None]
    """Each sampled system's scores, and where each source's start."""

    def of_samples(self, place: int) -> list[Any]:
        return [one and one[0][one[1][place] : one[1][place + 1]] for one in self.samples]


def _of_metric(
    scored: Scored, names: Sequence[str], translations: Mapping[str, Translations], size: int
) -> _SegmentScores:
    unknown = np.full((size, len(names)), np.nan)
    found = _SegmentScores(unknown, unknown.copy(), [None] * len(names))
    for column, name in enumerate(names):
        if not (samples := scored.systems.get(name)):
            continue
        values = segment_scores(scored, name)
        found.means[scored.sources, column] = _rounded(source_means(values, samples.counts), MEAN_DIGITS)
        if samples.greedy is not None:
            found.greedy[scored.sources, column] = _rounded(
                scored.metric.segment_score(samples.greedy.astype(np.float64))
            )
        if name in translations and samples.counts.max() > 1:
            counts = np.zeros(size + 1, np.intp)
            counts[scored.sources + 1] = samples.counts
            found.samples[column] = _rounded(values), counts.cumsum().tolist()
    return found


def _rounded(values: Floats, digits: int = SAMPLE_DIGITS) -> Floats:
    whole_digits = int(np.ceil(np.log10(np.abs(values).max(initial=1e-9))))
    return np.ascontiguousarray(values.round(max(3, digits - whole_digits)))


def pack_items(
    test_set: EvaluationSet,
    translations: Mapping[str, Translations],
    scored: Sequence[Scored],
    flags: Mapping[str, SampleFlags],
    evidence: Evidence,
    evaluation: Evaluation,
) -> None:
    names, size = list(evaluation.about["systems"]), len(test_set.sources)
    scores = {one.metric.name: _of_metric(one, names, translations, size) for one in scored}
    categories: list[list[str]] = [[] for _ in range(size)]
    for category, places in test_set.categories.items():
        for place in places.tolist() if category != ALL else ():
            categories[place].append(category)
    flagged: dict[int, list[tuple[int, int, str]]] = {}
    for column, name in enumerate(names):
        for (place, sample), found in flags.get(name, {}).items():
            flagged.setdefault(place, []).extend((column, sample, flag) for flag in found)

    def items() -> Iterator[dict[str, Any]]:
        for place, (key, source) in enumerate(zip(test_set.sources.ids, test_set.sources.texts, strict=True)):
            yield evidence.records.get(place, {}) | {
                "id": key,
                "source": source,
                "references": test_set.references[place],
                "categories": categories[place],
                "flagged": place in flagged,
                "scores": {metric: one.means[place] for metric, one in scores.items()},
            }

    def outputs() -> Iterator[dict[str, Any]]:
        systems = [translations[name] for name in names]
        sampled = {metric: one for metric, one in scores.items() if any(one.samples)}
        has_greedy = any(one.greedy for one in systems)
        for place, samples in enumerate(zip(*(one.samples for one in systems), strict=True)):
            record: dict[str, Any] = {
                "id": test_set.sources.ids[place],
                "samples": samples,
                "scores": {metric: one.of_samples(place) for metric, one in sampled.items()},
            }
            if has_greedy:
                record["greedy"] = [one.greedy[place] if one.greedy else None for one in systems]
                record["greedy_scores"] = {metric: one.greedy[place] for metric, one in scores.items()}
            if place in flagged:
                record["flags"] = flagged[place]
            if found := evidence.word_found(place, samples):
                record["word"] = found
                if has_greedy:
                    greedy = [[] if text is None else [text] for text in record["greedy"]]
                    record["greedy_word"] = evidence.word_found(place, greedy)
            yield record

    evaluation.items = Packed.of(map(json_bytes, items()))
    evaluation.outputs = Packed.of(map(json_bytes, outputs() if translations else ()))
