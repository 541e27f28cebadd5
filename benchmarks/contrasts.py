"""Coverage of the intervals of gaps and spreads, on real systems' outputs."""

import numpy as np

from benchmarks.calibration import Draw, some_documents, some_sources, statistics
from hardset.stats.contrasts import gaps, spread
from hardset.stats.inference import unit_totals

SHARES = {"half": 0.5, "quarter": 0.25}


def spread_coverage(name: str, draw: Draw, systems: int, trials: int) -> float:
    """How often an interval from a draw with replacement holds the spread on the whole test set."""
    (rows, score), generator, covered = statistics(name), np.random.default_rng(4), 0
    truth = score(rows.sum(axis=0))
    for _ in range(trials):
        (places, clusters), chosen = draw(generator), generator.permutation(len(truth))[:systems]
        found = spread(unit_totals(rows[places][:, chosen], clusters, score))
        covered += found.low <= truth[chosen].std(ddof=1) <= found.high
    return covered / trials


def gap_coverage(name: str, draw: Draw, share: float, trials: int, draws: int = 500) -> float:
    """The category is the `share` of sources that another system finds hardest, and the control is the rest.

    So there is a true gap, the groups differ in size and variance, and a document can lie in both.
    """
    (rows, score), generator, covered, answered = statistics(name), np.random.default_rng(5), 0, 0
    segments = score(rows)
    hard = segments[:, 0] <= np.quantile(segments[:, 0], share)
    truth = segments[hard].mean(axis=0) - segments[~hard].mean(axis=0)
    while answered < trials:
        (places, clusters), system = draw(generator), generator.integers(1, len(truth))
        groups = np.flatnonzero(hard[places]), np.flatnonzero(~hard[places])
        if min(len(set(clusters[group])) for group in groups) > 1:
            found, _ = gaps(segments[places][:, [system]], clusters, *groups, answered, draws)[0]
            covered, answered = covered + (found.low <= truth[system] <= found.high), answered + 1
    return covered / trials


def main(trials: int = 1000) -> None:
    print(f"Coverage of 95% intervals, {trials} trials each")
    draws = {f"{count} sources": some_sources(count, True) for count in (500, 50, 20)}
    for label, draw in (draws | {"46 documents": some_documents(46, True)}).items():
        for name in ("chrf", "comet"):
            spreads = (f"of {count} systems {spread_coverage(name, draw, count, trials):.1%}" for count in (3, 15))
            found = (f"of a {part} {gap_coverage(name, draw, share, trials):.1%}" for part, share in SHARES.items())
            print(f"{label}, {name}: spread {', '.join(spreads)}; gap {', '.join(found)}", flush=True)


if __name__ == "__main__":
    main()
