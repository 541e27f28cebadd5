"""False positives, coverage and power of hardset's tests, on real systems' outputs."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations

import numpy as np

from benchmarks import metrics
from benchmarks.setting import wmt23
from hardset.exchange.score_tables import read_scores
from hardset.exchange.testsets import read_sources
from hardset.metrics.base import ExternalMetric, Metric, mean_rows
from hardset.metrics.registry import open_metric
from hardset.stats.draws import default_draws
from hardset.stats.inference import Inference, UnitTotals, infer, unit_totals
from hardset.stats.power import Units, detectable_errors, plans
from hardset.stats.ranks import holm
from hardset.stats.units import block_starts, needs_blocks
from hardset.storage.reading import iter_lines
from hardset.text.languages import get_language

CASES = [("zh-en", "bleu"), ("zh-en", "chrf"), ("zh-en", "comet"), ("en-zh", "bleu"), ("en-zh", "chrf")]
Draw = Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]]
"""Gives the places of some sources, and each one's cluster."""


@cache
def metric_of(name: str, pair: str) -> Metric:
    return ExternalMetric(name, "") if name == "comet" else open_metric(name, get_language(pair[-2:]))


@cache
def statistics(name: str, pair: str = "zh-en") -> tuple[np.ndarray, Callable]:
    """Sources × systems × statistics for WMT23, and the metric's score function."""
    data, score = wmt23(pair), metric_of(name, pair).score
    if name != "comet":
        return metrics.ours(name, get_language(pair[-2:]), data)[1].transpose(1, 0, 2).astype(float), score
    sources = read_sources(data.folder / "source.txt", "utf-8")
    table = read_scores(data.folder / "scores" / "COMET-refA.tsv.gz", sources, "utf-8").samples
    rows = [mean_rows(np.array(table[system])[:, 0]) for system in data.systems]
    return np.stack(rows, axis=1), score


@cache
def documents() -> list[np.ndarray]:
    names = np.array(list(iter_lines(wmt23("zh-en").folder / "docs.tsv")))
    return [np.flatnonzero(names == name) for name in np.unique(names)]


@cache
def document_numbers(pair: str) -> np.ndarray:
    """Each line's document. A direction without a `docs.tsv` is cut at the places where zh-en's documents end."""
    data = wmt23(pair)
    if (labels := data.folder / "docs.tsv").exists():
        return np.unique(list(iter_lines(labels)), return_inverse=True)[1]
    ends = np.diff(document_numbers("zh-en")) != 0
    return np.cumsum([0, *np.resize(ends, len(data.sources) - 1)])


def some_sources(count: int, replace: bool = False) -> Draw:
    return lambda generator: (generator.choice(len(statistics("comet")[0]), count, replace=replace), np.arange(count))


def some_documents(count: int, replace: bool = False) -> Draw:
    def draw(generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        chosen = [documents()[index] for index in generator.choice(len(documents()), count, replace=replace)]
        return np.concatenate(chosen), np.repeat(np.arange(count), list(map(len, chosen)))

    return draw


def false_positives(name: str, draw: Draw, trials: int, samples: int = 1, draws: int = 1000) -> float:
    """Two real systems swap outputs at random, by cluster. With samples, each side is a mix of real systems."""
    (rows, score), generator, rejected = statistics(name), np.random.default_rng(1), 0
    for trial in range(trials):
        places, clusters = draw(generator)
        order = generator.permutation(rows.shape[1])
        pools = order[:2, None] if samples == 1 else order[:6].reshape(2, 3)
        picks = [generator.choice(pool, (len(places), samples)) for pool in pools]
        pair = np.stack([rows[places[:, None], picked].mean(axis=1) for picked in picks], axis=1)
        swapped = generator.integers(2, size=clusters.max() + 1).astype(bool)[clusters]
        pair[swapped] = pair[swapped, ::-1]
        rejected += infer([unit_totals(pair, clusters, score)], draws, trial)[0].p[0] <= 0.05
    return rejected / trials


def coverage(name: str, draw: Draw, trials: int, draws: int = 1000) -> float:
    """How often an interval from a draw with replacement holds the score of the whole test set."""
    (rows, score), generator, covered = statistics(name), np.random.default_rng(2), 0
    truth = score(rows.sum(axis=0))
    for trial in range(trials):
        (places, clusters), system = draw(generator), trial % rows.shape[1]
        [answer] = infer([unit_totals(rows[places][:, [system]], clusters, score)], draws, trial)
        covered += answer.low[0] <= truth[system] <= answer.high[0]
    return covered / trials


def significant_pairs(trials: int) -> float:
    (rows, score), generator, found = statistics("comet"), np.random.default_rng(3), []
    for trial in range(trials):
        places, clusters = some_sources(500)(generator)
        [answer] = infer([unit_totals(rows[places], clusters, score)], default_draws(rows.shape[1]), trial)
        found.append((holm(answer.p) < 0.05).sum())
    return float(np.mean(found))


def unlabelled(metric: Metric, rows: np.ndarray, draws: int, seed: int, by_line: bool = False) -> Inference:
    """Test as `evaluate` does when it has no labels, or else line by line."""
    in_blocks = not by_line and needs_blocks(metric.segment_score(rows))
    clusters = block_starts(len(rows)) if in_blocks else np.arange(len(rows))
    return infer([unit_totals(rows, clusters, metric.score)], draws, seed)[0]


def unlabelled_false_positives(
    pair: str, name: str, trials: int, shuffled: bool = False, lines: int = 0, by_line: bool = False, seed: int = 6
) -> float:
    """Two real systems swap whole documents of a file in its own order, or single lines of a shuffled one.

    The trials go through the pairs of systems in turn. `lines` keeps only a random stretch of the file.
    """
    rows, generator, rejected = statistics(name, pair)[0], np.random.default_rng(seed), 0
    pairs, lines = generator.permutation(list(combinations(range(rows.shape[1]), 2))), lines or len(rows)
    for trial in range(trials):
        stretch = generator.integers(len(rows) - lines + 1) + np.arange(lines)
        places = generator.permutation(len(rows))[:lines] if shuffled else stretch
        groups = places if shuffled else document_numbers(pair)[places]
        both = rows[places[:, None], pairs[trial % len(pairs)]]
        swapped = generator.integers(2, size=len(rows)).astype(bool)[groups]
        both[swapped] = both[swapped, ::-1]
        rejected += unlabelled(metric_of(name, pair), both, 399, trial, by_line).p[0] <= 0.05
    return rejected / trials


def pairs_kept(pair: str, name: str, trials: int, lines: int = 0, systems: int = 15, seed: int = 7) -> float:
    """Of the pairs that the line-level test finds in a shuffled file after Holm's correction, the share still found."""
    rows, generator, found, kept = statistics(name, pair)[0], np.random.default_rng(seed), 0, 0
    for trial in range(trials):
        shuffled = generator.permutation(rows)[: lines or None, generator.permutation(rows.shape[1])[:systems]]
        by_line, by_default = (
            holm(unlabelled(metric_of(name, pair), shuffled, default_draws(systems), trial, forced).p) < 0.05
            for forced in (True, False)
        )
        found, kept = found + by_line.sum(), kept + (by_line & by_default).sum()
    return kept / found


def power(name: str, draw: Draw, trials: int, planned: float = 0, seed: int = 8) -> float:
    """How often a fresh draw finds the difference that an earlier draw called detectable.

    Two real systems swap segment scores by cluster, and one gains that difference. With `planned`, the difference is
    so many times the detectable one, and the fresh draw has the number of sources that the plan asks for.
    """
    generator, mean, found = np.random.default_rng(seed), metric_of("comet", "zh-en"), 0
    segments = metric_of(name, "zh-en").segment_score(statistics(name)[0])

    def posed(draw: Draw, systems: np.ndarray, gain: float) -> UnitTotals:
        places, clusters = draw(generator)
        both = segments[places[:, None], systems]
        swapped = generator.integers(2, size=clusters.max() + 1).astype(bool)[clusters]
        both[swapped] = both[swapped, ::-1]
        return unit_totals(
            np.stack([mean_rows(both[:, 0] + gain), mean_rows(both[:, 1])], axis=1), clusters, mean.score
        )

    for trial in range(trials):
        systems, fresh = generator.permutation(segments.shape[1])[:2], draw
        pilot = posed(draw, systems, 0)
        size, [error] = len(pilot.clusters), infer([pilot], 399, trial)[0].error
        difference = error * detectable_errors(Units(size, pilot.effective_clusters)) * (planned or 1)
        if planned and error:
            one_sample = np.zeros((1, 2)), np.ones((1, 2))
            [needs] = plans(error[None], size, *one_sample, difference[None], lambda count: Units(count, count))
            fresh = some_sources(needs.sources_needed, True)
        found += infer([posed(fresh, systems, difference)], 1999, trial)[0].p[0] < 0.05
    return found / trials


def without_labels(trials: int) -> None:
    measures: dict[str, Callable[[str, str], float]] = {
        "by document, tested line by line": partial(unlabelled_false_positives, trials=trials // 10, by_line=True),
        "by document": partial(unlabelled_false_positives, trials=trials),
        "by document, 500 lines": partial(unlabelled_false_positives, trials=trials // 4, lines=500),
        "by document, 100 lines": partial(unlabelled_false_positives, trials=trials // 4, lines=100),
        "shuffled": partial(unlabelled_false_positives, trials=trials, shuffled=True),
        "shuffled, pairs kept": partial(pairs_kept, trials=5),
        "shuffled, pairs kept, 2 systems": partial(pairs_kept, trials=10, systems=2),
        "shuffled, pairs kept, 200 lines": partial(pairs_kept, trials=10, lines=200),
    }
    for label, measure in measures.items():
        print(f"{label}:", ", ".join(f"{' '.join(case)} {measure(*case):.1%}" for case in CASES), flush=True)


def detectable(trials: int) -> None:
    draws = {f"{count} sources": (some_sources(count), 0.0) for count in (6, 10, 20, 50, 500)}
    draws["46 documents"] = some_documents(46), 0.0
    draws |= {f"plan from 10 sources, {times} times the difference": (some_sources(10), times) for times in (0.5, 2)}
    for label, (draw, planned) in draws.items():
        found = (f"{name} {power(name, draw, trials, planned):.1%}" for name in ("bleu", "chrf", "comet"))
        print(f"power, {label}:", ", ".join(found), flush=True)


def main(trials: int = 2000) -> None:
    print(f"{trials} trials each, so a standard error of {100 * (0.05 * 0.95 / trials) ** 0.5:.1f} points")

    def show(label: str, measure: Callable[[str], float]) -> None:
        print(f"{label}:", ", ".join(f"{name} {measure(name):.1%}" for name in ("bleu", "chrf", "comet")), flush=True)

    show("false positives, 500 sources", lambda name: false_positives(name, some_sources(500), trials))
    show("false positives, 500 sources, 10 samples", lambda name: false_positives(name, some_sources(500), trials, 10))
    show("false positives, 200 sources", lambda name: false_positives(name, some_sources(200), trials))
    show("false positives, 50 sources", lambda name: false_positives(name, some_sources(50), trials))
    show("false positives, 46 documents", lambda name: false_positives(name, some_documents(46), trials))
    show("coverage, 500 sources", lambda name: coverage(name, some_sources(500, True), trials))
    show("coverage, 200 sources", lambda name: coverage(name, some_sources(200, True), trials))
    show("coverage, 50 sources", lambda name: coverage(name, some_sources(50, True), trials))
    show("coverage, 46 documents", lambda name: coverage(name, some_documents(46, True), trials))
    pairs = math.comb(statistics("comet")[0].shape[1], 2)
    print(f"power: {significant_pairs(30):.1f} of {pairs} pairs significant after Holm (500 segments, COMET, 30 draws)")
    without_labels(trials)
    detectable(trials // 4)


if __name__ == "__main__":
    main()
