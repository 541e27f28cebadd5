"""Whole builds: beside the obvious script, on one and two workers, and from 100 MB to 1 GB of dump.

HARDSET_LARGE_CORPUS names a folder of wikiextractor's English output. Without it, a smaller corpus stands in.
"""

import bz2
import os
import sys
import tempfile
from collections import Counter
from itertools import chain, islice
from pathlib import Path

from benchmarks.extraction import repeated
from benchmarks.setting import Cost, cpu_timed, data_folder, run_measured
from hardset.compute.cache import cache_folder
from hardset.corpus.opening import CorpusOptions, open_corpus
from hardset.difficulty.spacy_models import locate_model
from hardset.suite.storage import read_manifest
from hardset.text.languages import get_language

SLICE_SENTENCES = 4000


def builds(corpus: Path, *runs: list[str]) -> list[tuple[Cost, dict]]:
    """The first starts from an empty cache, and the others find its work there."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "models").symlink_to(cache_folder("models"))
        found = []
        for number, options in enumerate(runs):
            suite = Path(scratch) / f"suite{number}"
            command = ["hardset", "build", "--corpus", corpus, *options, "-o", suite]
            found.append((run_measured(command, os.environ | {"HARDSET_CACHE": scratch}), read_manifest(suite)))
        return found


def obvious_rate(corpus: Path) -> float:
    """Sentences a second on one core: split, look up every word, and parse everything, with the same libraries."""
    import sentencex
    import spacy
    import wordfreq

    english = get_language("en")
    parser = spacy.load(locate_model(english.spacy_model), exclude=["ner", "lemmatizer", "senter"])
    shards = open_corpus([corpus], english, CorpusOptions()).shards()
    lines = (line for shard in shards for page in shard.documents() for line in page.text.split("\n"))

    def script() -> object:
        texts = islice(chain.from_iterable(sentencex.segment("en", line) for line in lines), SLICE_SENTENCES)
        patterns, rarest = Counter(), []
        for doc in parser.pipe(texts, batch_size=64):
            patterns[tuple(child.dep_ for child in doc[:].root.children)] += 1
            rarest.append(min(wordfreq.zipf_frequency(token.text, "en") for token in doc))
        return patterns, rarest

    return SLICE_SENTENCES / cpu_timed(script)[0]


def against_the_obvious_script() -> None:
    corpus = Path(os.environ.get("HARDSET_LARGE_CORPUS") or data_folder() / "wikipedia-text/en.jsonl.xz")
    [(solo, manifest)] = builds(corpus, ["--workers", "1"])
    (two, same), (smaller, _) = builds(corpus, ["--workers", "2"], ["--size", "300"])
    if manifest != same:
        raise RuntimeError("One worker and two built different suites.")
    sentences, rate = manifest["sentences"]["seen"], obvious_rate(corpus)
    print(
        f"{sentences:,} sentences: one worker {solo.seconds:.0f} s; the obvious script {rate:.0f} a second on a slice, "
        f"so {sentences / rate:,.0f} s, ratio {sentences / rate / solo.seconds:.1f}"
    )
    print(
        f"two workers {two.seconds:.0f} s, ratio {solo.seconds / two.seconds:.2f}; another size {smaller.seconds:.1f} s"
    )


def growth() -> None:
    xml = bz2.decompress((data_folder() / "wikipedia/enwiki-2022.xml.bz2").read_bytes())
    for times in (10, 96):
        with tempfile.NamedTemporaryFile(suffix=".xml") as dump:
            # A child's peak memory starts from its parent's, so the gigabyte is made in another process.
            if not (child := os.fork()):
                Path(dump.name).write_bytes(repeated(xml, times))
                os._exit(0)
            os.waitpid(child, 0)
            [(cost, _)] = builds(Path(dump.name), ["--workers", "1"])
        print(f"{times * len(xml) / 1e6:,.0f} MB, one worker: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB at most")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["growth", "against_the_obvious_script"]:
        globals()[part]()
