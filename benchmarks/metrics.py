"""CPU time for the statistics of 15 WMT23 systems, beside sacrebleu and fastchrf, with the counts compared."""

import os
import random
from functools import partial

import numpy as np
import sacrebleu

from benchmarks.setting import Wmt, cpu_timed, wmt23
from hardset.evaluation.batches import score_systems
from hardset.evaluation.coverage import Translations
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.exchange.sources import Sources
from hardset.metrics.registry import open_metric
from hardset.text.languages import Language, get_pair

TER_SLICE = 60
"""sacrebleu's TER is too slow for all sources, so both sides are timed on a seeded slice."""


def sacrebleu_metric(name: str, target: Language, references: list[list[str]] | None = None):
    if name == "bleu":
        return sacrebleu.BLEU(trg_lang=target.base, references=references)
    if name == "ter":
        asian = target.base in {"zh", "ja"}
        return sacrebleu.TER(normalized=asian, asian_support=asian, references=references)
    return sacrebleu.CHRF(word_order=name.count("+"), references=references)


def theirs(name: str, target: Language, data: Wmt) -> np.ndarray:
    """As its command line does it: the references are prepared once."""
    metric = sacrebleu_metric(name, target, [data.references])
    return np.array([metric._extract_corpus_statistics(lines, None) for lines in data.systems.values()])


def ours(name: str, target: Language, data: Wmt) -> tuple[float, np.ndarray]:
    """Times the path that `evaluate` takes from texts to statistics, with a new metric and so cold caches."""
    places = np.arange(len(data.sources))
    test_set = EvaluationSet(Sources("", [], data.sources), [[text] for text in data.references], None, {}, places, "")
    systems = {system: Translations([[line] for line in lines], None) for system, lines in data.systems.items()}
    seconds, [scored] = cpu_timed(lambda: score_systems([open_metric(name, target)], systems, test_set, places))
    return seconds, np.array([samples.rows for samples in scored.systems.values()])


def sliced(data: Wmt, size: int) -> Wmt:
    places = random.Random(1).sample(range(len(data.sources)), size)

    def pick(lines: list[str]) -> list[str]:
        return [lines[place] for place in places]

    return Wmt(data.folder, pick(data.sources), pick(data.references), {k: pick(v) for k, v in data.systems.items()})


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    import fastchrf

    for pair in ("zh-en", "en-zh"):
        whole, target = wmt23(pair), get_pair(pair).target
        for name in ("bleu", "chrf", "chrf++", "ter"):
            data = sliced(whole, TER_SLICE) if name == "ter" else whole
            ours(name, target, sliced(whole, 2))  # loads the compiled kernels
            our_time, our_rows = ours(name, target, data)
            their_time, their_rows = cpu_timed(partial(theirs, name, target, data))
            count, same = len(data.sources) * len(data.systems), np.array_equal(our_rows, their_rows)
            print(
                f"{pair} {name}: hardset {count / our_time:,.0f}/s, sacrebleu {count / their_time:,.0f}/s, "
                f"ratio {their_time / our_time:.1f}, identical counts: {same}"
            )
            if name == "chrf":
                hypotheses = [list(texts) for texts in zip(*data.systems.values(), strict=True)]
                references = [[text] for text in data.references]
                fast_time, _ = cpu_timed(partial(fastchrf.pairwise_chrf, hypotheses, references))
                print(f"{pair} chrf: fastchrf {count / fast_time:,.0f}/s, ratio {fast_time / our_time:.1f}")


if __name__ == "__main__":
    main()
