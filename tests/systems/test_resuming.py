"""A finished run outlives whatever happens to a larger one."""

import json
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import hardset
from hardset import HardsetError
from hardset.exchange.runs import read_about
from tests.systems.servers import choices, one_choice, running_mock

SOURCES = ["The ferry leaves at dawn.", "We bought bread at the market."]


@pytest.fixture
def translate(write, tmp_path):
    def translate(n, answer=one_choice, pair="en-de"):
        with running_mock(answer) as (url, _):
            where = {"backend": "openai", "model": "m", "url": url, "output": tmp_path / "run"}
            hardset.translate(write("s.txt", SOURCES), pair=pair, n=n, **where)
        return read_about(tmp_path / "run").n

    return translate


def failing_after(requests):
    return lambda body, number: one_choice(body, number) if number <= requests else choices()


def test_the_count_rises_only_when_the_larger_one_is_complete(translate, tmp_path):
    assert translate(3) == 3
    before = hardset.evaluate(tmp_path / "s.txt", tmp_path / "run").scores
    with pytest.raises(HardsetError, match="samples failed"):
        translate(30, failing_after(5))
    assert read_about(tmp_path / "run").n == 3
    assert hardset.evaluate(tmp_path / "s.txt", tmp_path / "run").scores == before
    assert (translate(30), translate(3)) == (30, 30)


def test_a_count_that_never_finished_gives_way_to_one_that_did(translate, tmp_path):
    with pytest.raises(HardsetError, match="samples failed"):
        translate(30, failing_after(5))
    assert read_about(tmp_path / "run").n == 30
    assert translate(3) == 3


def test_a_region_changes_the_prompt_and_so_cannot_join_a_run_without_one(translate):
    translate(1, pair="en-pt")
    with pytest.raises(HardsetError, match="such as --pair en-pt,"):
        translate(2, pair="en-pt-BR")
    assert translate(2, pair="en-pt") == 2


@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_the_server(translate, tmp_path):
    translate(3)
    samples, released = tmp_path / "run/samples.jsonl", threading.Event()

    def stalling(body, number):
        return one_choice(body, number) if number <= 2 or released.wait() else None

    with running_mock(stalling) as (url, seen):
        command = [Path(sys.executable).with_name("hardset"), "translate", tmp_path / "s.txt", "--pair", "en-de"]
        command += ["-n", "30", "--backend", "openai", "--model", "m", "--url", url, "-o", samples.parent]
        process = subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        try:
            while process.poll() is None and (len(seen) < 4 or samples.read_text().count("\n") < 8):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 1  # the server answers only afterwards
        finally:
            process.kill()
            released.set()
    assert len(list(map(json.loads, samples.read_text().splitlines()))) == 8
    assert read_about(samples.parent).n == 3
