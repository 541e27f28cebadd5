"""The aligner beside eflomal, and how ways of adding up word entropies relate to length and to human scores."""

import tempfile
import time
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.stats import entropy, spearmanr

from benchmarks.setting import data_folder
from hardset.difficulty.entropy import EntropyDimension
from hardset.files import iter_lines
from hardset.languages import get_pair
from hardset.lexicon.building import build_lexicon
from hardset.lexicon.parallel import open_bitexts
from hardset.suite.strata import length_strata, rankings
from hardset.words import length, words
from hardset.workflows.lexicon import shipped_lexicon

MIN_COUNT = 20


def against_eflomal(other: str) -> None:
    import eflomal

    path, pair = data_folder() / "parallel" / f"en-{other}.tsv.gz", get_pair(f"en-{other}")
    rows = list(open_bitexts([path], pair)[0].rows())
    sides = [[words(language, row[side]) for row in rows] for side, language in enumerate(pair)]
    with tempfile.TemporaryDirectory() as folder:
        files, start = [Path(folder) / name for name in ("forward", "reverse")], time.perf_counter()
        eflomal.Aligner().align(*([" ".join(line) for line in side] for side in sides), *map(str, files))
        print(f"eflomal, en-{other}, both directions: {time.perf_counter() - start:.0f} s")
        alignments = [list(iter_lines(file)) for file in files]
    for side, direction in enumerate((pair, get_pair(f"{other}-en"))):
        start = time.perf_counter()
        entries = build_lexicon(open_bitexts([path], direction, swap=bool(side)), direction).entries
        seconds, figures = time.perf_counter() - start, []
        for lines in alignments:
            translations: dict[str, Counter[str]] = defaultdict(Counter)
            for *sentences, line in zip(*sides, lines, strict=True):
                for link in line.split():
                    linked = [sentence[int(at)] for sentence, at in zip(sentences, link.split("-"), strict=True)]
                    translations[linked[side]][linked[1 - side]] += 1
            both = [
                (entry.entropy, entropy(list(translations[word].values())))
                for word, entry in entries.items()
                if entry.occurrences >= MIN_COUNT and entry.entropy is not None and word in translations
            ]
            figures.append(spearmanr(both)[0])
        print(
            f"{direction}: {seconds:.0f} s; Spearman with forward {figures[0]:.2f}, "
            f"reverse {figures[1]:.2f} ({len(both)} words)"
        )


def aggregates(name: str) -> None:
    """Drop: how far the hardest tenth's mean human score lies below the mean, in standard deviations."""
    pair = get_pair(name)
    rows = [
        line.split("\t") for line in islice(iter_lines(data_folder() / "human" / f"mlqe-train.{name}.tsv.gz"), 1, None)
    ]
    texts, human = [row[1] for row in rows], np.array([float(row[4]) for row in rows])
    lengths, entries = np.array([length(pair.source, text) for text in texts]), shipped_lexicon(pair).entries
    measured = {kind: EntropyDimension(pair.source, entries, kind).measure(texts) for kind in ("sum", "mean")}
    scores = {kind: [one.score if one else 0 for one in found] for kind, found in measured.items()}
    scores["max"] = [one.details["entropy"] if one else 0 for one in measured["mean"]]
    for kind, values in scores.items():
        drops = []
        for strata in (1, 10):
            hardest = np.concatenate(rankings(np.array(values, float), length_strata(lengths, strata), 0.1))
            drops.append((human.mean() - human[hardest].mean()) / human.std())
        print(
            f"{name} {kind}: Spearman with length {spearmanr(values, lengths)[0]:.2f}, "
            f"drop {drops[0]:.2f}, at equal length {drops[1]:.2f}"
        )


def main() -> None:
    for other in ("zh", "de"):
        aggregates(f"en-{other}")
        against_eflomal(other)


if __name__ == "__main__":
    main()
