"""How well graded renderings decide real outputs, and how fast they are located and matched.

`quality` gives each row the model-made label of its example. Constants were fitted on the items at even places of each
file, counted from 0. `speed` runs beside simalign, on the same model and layer, and beside chrF.
"""

import argparse
import io
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from typing import NamedTuple

import wordfreq

from benchmarks.metrics import ours as timed_metric
from benchmarks.setting import Wmt, cpu_timed, data_folder
from hardset.checks.focus import FocusMatcher
from hardset.compute.encoder import LABSE
from hardset.compute.models import locate
from hardset.grading.checks import graded_check
from hardset.grading.renderings import Rendering, find_renderings
from hardset.records import Check, Item
from hardset.storage.reading import iter_lines, iter_records
from hardset.text.languages import Pair, get_pair
from hardset.text.words import located_words, written_words

PAIRS = ("en-zh", "zh-en")
EXPECTED = {"right": "pass", "wrong": "fail"}


class Case(NamedTuple):
    """An item, with each system's output and that output's label."""

    item: Item
    outputs: list[str]
    labels: list[str]


@cache
def published(pair: Pair) -> dict[str, list[str]]:
    """Return each system's lines, as WMT23 published them."""
    with tarfile.open(data_folder() / "paper-suite" / "txt-ts.tar.xz") as archive:
        return {
            file.name.split(".")[-2]: io.TextIOWrapper(archive.extractfile(file), "utf-8", newline="")
            .read()
            .split("\n")
            for file in archive
            if f".{pair}.hyp." in file.name
        }


def item_at(line: int, source: str, start: int, focus: str) -> Item:
    return Item(str(line), source, "word", evidence={"spans": [[start, start + len(focus)]]})


def labelled_cases(pair: Pair) -> Iterator[Case]:
    for _, row in iter_records(data_folder() / "renderings" / f"{pair}.jsonl"):
        outputs = [published(pair)[system][row["line"] - 1] for system in row["outputs"]]
        labels = [label["verdict"] for label in row["outputs"].values()]
        yield Case(item_at(row["line"], row["source"], row["start"], row["focus"]), outputs, labels)


def graded(case: Case, pair: Pair, left_out: int | None = None) -> tuple[list[Rendering], Check]:
    """Grade each row by the label of its example, and leave it empty where that is `unsure`."""
    kept = [at for at in range(len(case.outputs)) if at != left_out]
    labels = {case.outputs[at]: case.labels[at] for at in kept}
    [renderings] = find_renderings([case.item], [[case.outputs[at] for at in kept]], pair)
    verdicts = {
        row.text: (labels[row.example] == "right", "label") for row in renderings if labels[row.example] in EXPECTED
    }
    return renderings, graded_check(case.item, renderings, verdicts, pair)


def tally(case: Case, pair: Pair) -> Counter[str]:
    """Count the rows, and how the outputs are decided when all are graded and when each is left out."""
    renderings, check = graded(case, pair)
    counts = Counter(items=1, rows=len(renderings), outputs=len(case.outputs))
    for at, (output, label) in enumerate(zip(case.outputs, case.labels, strict=True)):
        counts["labelled"] += label in EXPECTED
        for setting, used in (("graded", check), ("left out", graded(case, pair, at)[1])):
            outcome = FocusMatcher(used, pair.target)(output).outcome
            counts[f"{setting} any"] += outcome != "undecided"
            counts[f"{setting} decided"] += outcome != "undecided" and label in EXPECTED
            counts[f"{setting} agree"] += outcome == EXPECTED.get(label)
    return counts


def describe(counts: Counter[str]) -> str:
    settings = (
        f"{setting}: {counts[f'{setting} decided'] / counts['labelled']:.1%} decided "
        f"({counts[f'{setting} any'] / counts['outputs']:.1%} with the unsure ones), "
        f"{counts[f'{setting} agree'] / counts[f'{setting} decided']:.1%} of them as labelled"
        for setting in ("graded", "left out")
    )
    return f"{counts['items']} items, {counts['rows'] / counts['items']:.2f} rows each; {'; '.join(settings)}"


def quality(pair: Pair) -> None:
    cases = list(labelled_cases(pair))
    find_renderings([case.item for case in cases], [case.outputs for case in cases], pair)  # fills the cache in batches
    tallies = [tally(case, pair) for case in cases]
    for name, part in (("fitted half", tallies[::2]), ("other half", tallies[1::2]), ("all", tallies)):
        print(f"{pair} {name}: {describe(sum(part, Counter()))}")


def rare_word_cases(pair: Pair, size: int) -> Iterator[Case]:
    """Yield the first items of the paper's suite, each with its rarest word as the focus."""
    shares = wordfreq.get_frequency_dict(pair.source.base)
    for row in islice(iter_lines(data_folder() / "paper-suite" / f"{pair}.tsv"), 1, size + 1):
        line, _, source = row.split("\t")
        word, start = min(located_words(pair.source, source), key=lambda found: shares.get(found[0].lower(), 1))
        outputs = [lines[int(line) - 1] for lines in published(pair).values()]
        yield Case(item_at(int(line), source, start, word), outputs, [])


def locating_speed(cases: list[Case], pair: Pair) -> list[list[Rendering]]:
    """Both sides have their model loaded, and see a repeated output once. simalign uses its fastest matching."""
    from simalign import SentenceAligner

    aligner = SentenceAligner(str(locate(LABSE.model, LABSE.revision).folder), matching_methods="a", layer=LABSE.layer)
    find_renderings([cases[0].item], [cases[0].outputs[:1]], pair, cache=False)
    start = time.perf_counter()
    found = find_renderings([case.item for case in cases], [case.outputs for case in cases], pair, cache=False)
    middle = time.perf_counter()
    for case in cases:
        for output in filter(str.strip, set(case.outputs)):
            aligner.get_word_aligns(written_words(pair.source, case.item.source), written_words(pair.target, output))
    ours, theirs = middle - start, time.perf_counter() - middle
    print(
        f"{pair} locating, {len(cases)} items: hardset {ours:.1f} s, simalign {theirs:.1f} s, ratio {theirs / ours:.1f}"
    )
    return found


@cache
def kernel_loading() -> float:
    """Return the seconds that chrF spends, once in a process, on loading its compiled kernels."""
    return timed_metric("chrf", get_pair("zh-en").target, Wmt(data_folder(), ["a"], ["b"], {"system": ["c"]}))[0]


def matching_speed(cases: list[Case], found: list[list[Rendering]], pair: Pair, samples: int) -> None:
    """Renderings are right and wrong by turns. Samples are the real outputs, each made distinct by a number."""
    checks = [
        graded_check(case.item, rows, {row.text: (at % 2 == 0, "turn") for at, row in enumerate(rows)}, pair)
        for case, rows in zip(cases, found, strict=True)
    ]
    each = samples // len(cases)
    texts = [[f"{output} {at}" for at, output in enumerate(islice(cycle(case.outputs), each))] for case in cases]
    seconds, _ = cpu_timed(
        lambda: [list(map(FocusMatcher(check, pair.target), own)) for check, own in zip(checks, texts, strict=True)]
    )
    systems = {str(at): list(lines) for at, lines in enumerate(zip(*texts, strict=True))}
    data = Wmt(data_folder(), [case.item.source for case in cases], [case.outputs[0] for case in cases], systems)
    loading = kernel_loading()
    chrf_seconds, _ = timed_metric("chrf", pair.target, data)
    print(
        f"{pair} matching, {each * len(cases):,} samples: hardset {seconds:.2f} s, "
        f"chrF {chrf_seconds:.2f} s and {loading:.2f} s to load its kernels"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["quality", "speed"], help="quality, speed or both")
    parser.add_argument("--pairs", nargs="+", default=PAIRS)
    parser.add_argument("--items", type=int, default=500)
    parser.add_argument("--samples", type=int, default=250_000)
    options = parser.parse_args()
    for pair in map(get_pair, options.pairs):
        if "quality" in options.parts:
            quality(pair)
        if "speed" in options.parts:
            cases = list(rare_word_cases(pair, options.items))
            matching_speed(cases, locating_speed(cases, pair), pair, options.samples)


if __name__ == "__main__":
    main()
