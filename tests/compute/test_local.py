import os
import signal
import subprocess
import sys
import time
from itertools import count, islice

import psutil
import pytest

from hardset import HardsetError
from hardset.compute.engines import available_cores, check_engine, open_engine


def test_results_keep_their_order_over_several_maps_and_shards_are_read_lazily():
    with open_engine("local", lambda shard: (shard * 2, os.getpid()), 2) as engine:
        first = list(engine.map(range(20)))
        endless = count()
        second = list(islice(engine.map(endless), 5))
    assert [value for value, _ in first] == list(range(0, 40, 2))
    assert [value for value, _ in second] == [0, 2, 4, 6, 8]
    assert next(endless) < 15
    processes = {process for _, process in first + second}
    assert os.getpid() not in processes and len(processes) <= 2


@pytest.mark.parametrize(("shards", "options"), [(2, {}), (9, {"workers": 1}), (9, {"workers": 2, "gpu": True})])
def test_no_process_starts_where_none_would_help(shards, options):
    with open_engine("local", lambda _: os.getpid(), **options) as engine:
        assert list(engine.map(range(shards))) == [os.getpid()] * shards


def test_a_killed_worker_changes_nothing(tmp_path):
    def square(shard):
        if shard == 7 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return shard * shard

    with open_engine("local", square, 2) as engine:
        assert list(engine.map(range(30))) == [shard * shard for shard in range(30)]
    assert (tmp_path / "died").exists()


def test_a_shard_that_always_kills_its_worker_ends_in_a_message():
    with open_engine("local", lambda shard: os._exit(9), 2) as engine, pytest.raises(HardsetError, match="memory"):
        list(engine.map(range(5)))


def test_an_error_arrives_as_itself():
    def refuse(shard):
        raise HardsetError(f"shard {shard} is bad")

    with open_engine("local", refuse, 2) as engine, pytest.raises(HardsetError, match=r"^shard 0 is bad$"):
        list(engine.map(range(5)))


def test_a_script_needs_no_main_guard_and_its_workers_end_when_it_is_killed(write):
    script = """
import multiprocessing, os, time
from hardset.compute.engines import open_engine
multiprocessing.set_start_method("spawn")
print("started", flush=True)
with open_engine("local", lambda _: os.getpid(), 2) as engine:
    print(max(engine.map(range(6))), flush=True)
    time.sleep(60)
"""
    command = [sys.executable, write("script.py", script)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as driver:
        assert driver.stdout.readline() == "started\n"
        worker = psutil.Process(int(driver.stdout.readline()))
        driver.kill()
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(200):
            if worker.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.1)


@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"])
def test_a_slurm_job_keeps_to_its_cores(monkeypatch, variable):
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    monkeypatch.setenv(variable, "3")
    assert available_cores() == 3


def test_an_unknown_or_missing_engine_says_what_to_do(monkeypatch):
    with pytest.raises(HardsetError, match="local or ray"):
        check_engine("dask")
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(HardsetError, match=r"\[ray\]"):
        check_engine("ray")
