"""A model that repeats itself. The caps are far above linear cost, and far below quadratic."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hardset
from benchmarks.setting import batch_of
from hardset import HardsetError
from hardset.metrics.inner import Inner
from hardset.metrics.registry import open_metric
from hardset.systems.cleaning import clean
from hardset.systems.prompts import TEMPLATES, Prompt
from hardset.text.languages import get_language, get_pair

REPEATS = 40_000
CPU_SECONDS = 6
UNITS = ["the ", "y", ". ", "1,", "\n", " ", "\n ", "\n\n*", "的", "translation", "```", "</think>", ":", "sorry "]
REFERENCES = {"en": "the cat sat on the mat, and the dog on the rug.", "zh": "我的猫坐在你的垫子上。"}


def score_and_clean():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    for code, reference in REFERENCES.items():
        target, prompt = get_language(code), Prompt(get_pair(f"fr-{code}"), TEMPLATES["chat"])
        metrics = [open_metric(name, target) for name in ("bleu", "chrf++", "ter", "meteor", "rouge-2", "rouge-l")]
        for metric in metrics:  # compiles the kernels
            metric.statistics(batch_of([[reference]], [[reference]]))
        for text in (f"Ok{unit * REPEATS}ing" for unit in UNITS):
            print(code, repr(text[:20]), file=sys.stderr)
            signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)  # ends the process
            for metric in metrics:
                score = metric.segment_score(metric.statistics(batch_of([[text]], [[reference]])))[0]
                assert score < 20 if metric.higher_is_better else score > 80
            Inner(target, 2).of_samples([text, reference])
            assert "truncated" in clean(text, True, "le chat est sur le tapis", prompt, "chat")[1]
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    # The reference is one word 10,000 times too.
    ter = open_metric("ter", get_language("en"))
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    assert ter.statistics(batch_of([["the " * 10_000]], [["the " * 9_000 + "end"]])).tolist() == [[1000, 9001]]


@pytest.mark.slow
def test_nothing_is_quadratic():
    code = "from tests.metrics.test_repeats import score_and_clean; score_and_clean()"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


def test_a_book_as_one_reference_is_refused(write):
    texts = {name: write(f"{name}.txt", ["It is the end."]) for name in ("source", "system")}
    with pytest.raises(HardsetError, match="item 1 is longer than 100,000"):
        hardset.evaluate(*texts.values(), references=write("reference.txt", ["the word " * 20_000]))
