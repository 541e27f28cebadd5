"""The aligner beside eflomal."""

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import entropy, spearmanr

from benchmarks.setting import data_folder, run_measured
from hardset.compute.engines import available_cores
from hardset.lexicon.aligner import align
from hardset.lexicon.counting import Counted, alignable, numbered
from hardset.lexicon.parallel import open_bitexts
from hardset.lexicon.table import read_lexicon
from hardset.lexicon.vocabulary import Vocabulary
from hardset.storage.reading import iter_lines
from hardset.text.languages import get_pair
from hardset.text.words import words

MIN_COUNT = 20


def timed(function: Callable[[], object]) -> np.ndarray:
    """CPU seconds, with those of child processes, and wall seconds."""
    before = np.array(os.times())
    function()
    spent = np.array(os.times()) - before
    return np.array([spent[:4].sum(), spent[4]])


def align_words(sides: list[list[list[str]]]) -> None:
    """What eflomal does: from tokenised sentences to links, on every core."""
    source, target, chunks = Vocabulary(), Vocabulary(), []
    for start in range(0, len(sides[0]), 2_000):
        counted = Counted(*(numbered(side[start : start + 2_000]) for side in sides), None)
        chunks.append(alignable(counted, source.add(counted.source), target.add(counted.target)))
    list(align(lambda: chunks, source.counts, target.counts, sum(chunk.cells() for chunk in chunks), available_cores()))


def against_eflomal(other: str, folder: Path) -> None:
    import eflomal

    path, pair = data_folder() / "parallel" / f"en-{other}.tsv.gz", get_pair(f"en-{other}")
    rows = list(open_bitexts([path], pair)[0].rows())
    sides = [[words(language, row[side]) for row in rows] for side, language in enumerate(pair)]
    files, texts = [folder / "forward", folder / "reverse"], [[" ".join(line) for line in side] for side in sides]
    peer = timed(lambda: eflomal.Aligner().align(*texts, *map(str, files)))
    alignments = [list(iter_lines(file)) for file in files]

    def show(name: str, ours: np.ndarray) -> None:
        cpu, wall = peer / ours
        print(f"{name}: {ours[0]:.1f} CPU s, {ours[1]:.1f} s; {cpu:.0f} and {wall:.0f} times faster")

    print(f"eflomal, {pair}, {len(rows):,} tokenised pairs, both directions: {peer[0]:.0f} CPU s, {peer[1]:.0f} s")
    align_words([side[:10] for side in sides])  # compiles the kernels, or loads them
    show("our aligner on the same", timed(lambda: align_words(sides)))
    for side, direction in enumerate((pair, get_pair(f"{other}-en"))):
        output = folder / f"{direction}.parquet"
        command = ["hardset", "lexicon", path, "--pair", str(direction), "-o", output, "--no-cache", *["--swap"] * side]
        show(f"hardset lexicon, {direction}, from raw text", timed(partial(run_measured, command)))
        entries, figures = read_lexicon(output, direction).entries, []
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
        print(f"  Spearman with eflomal's forward {figures[0]:.3f}, reverse {figures[1]:.3f} ({len(both)} words)")


def main() -> None:
    for other in ("zh", "de"):
        with tempfile.TemporaryDirectory() as folder:
            against_eflomal(other, Path(folder))


if __name__ == "__main__":
    main()
