"""False positives, coverage and power of hardset's tests, on real systems' outputs."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from benchmarks import metrics
from benchmarks.setting import wmt23
from hardset.exchange.score_tables import read_scores
from hardset.exchange.testsets import read_sources
from hardset.files import iter_lines
from hardset.languages import get_language
from hardset.metrics.base import ExternalMetric, mean_rows
from hardset.metrics.registry import open_metric
from hardset.stats.inference import default_draws, infer, question
from hardset.stats.ranks import holm

ENGLISH = get_language("en")
Draw = Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]]
"""Gives the places of some sources, and each one's cluster."""


@cache
def statistics(name: str) -> tuple[np.ndarray, Callable]:
    """Sources × systems × statistics for WMT23 zh-en, and the metric's score function."""
    data = wmt23("zh-en")
    if name != "comet":
        return metrics.ours(name, ENGLISH, data)[1].transpose(1, 0, 2).astype(float), open_metric(name, ENGLISH).score
    sources = read_sources(data.folder / "source.txt", "utf-8")
    table = read_scores(data.folder / "scores" / "COMET-refA.tsv.gz", sources, "utf-8")
    rows = [mean_rows(np.array(table[system])[:, 0]) for system in data.systems]
    return np.stack(rows, axis=1), ExternalMetric(name, "").score


@cache
def documents() -> list[np.ndarray]:
    names = np.array(list(iter_lines(wmt23("zh-en").folder / "docs.tsv")))
    return [np.flatnonzero(names == name) for name in np.unique(names)]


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
        rejected += infer([question(pair, clusters, score)], draws, trial)[0].p[0] <= 0.05
    return rejected / trials


def coverage(name: str, draw: Draw, trials: int, draws: int = 1000) -> float:
    """How often an interval from a draw with replacement holds the score of the whole test set."""
    (rows, score), generator, covered = statistics(name), np.random.default_rng(2), 0
    truth = score(rows.sum(axis=0))
    for trial in range(trials):
        (places, clusters), system = draw(generator), trial % rows.shape[1]
        [answer] = infer([question(rows[places][:, [system]], clusters, score)], draws, trial)
        covered += answer.low[0] <= truth[system] <= answer.high[0]
    return covered / trials


def significant_pairs(trials: int) -> float:
    (rows, score), generator, found = statistics("comet"), np.random.default_rng(3), []
    for trial in range(trials):
        places, clusters = some_sources(500)(generator)
        [answer] = infer([question(rows[places], clusters, score)], default_draws(rows.shape[1]), trial)
        found.append((holm(answer.p) < 0.05).sum())
    return float(np.mean(found))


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


if __name__ == "__main__":
    main()
