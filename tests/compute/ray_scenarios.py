"""What test_ray.py runs inside a network namespace. Each function fails by raising."""

import os
import signal
import socket
import sys
import threading
import time
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

import hardset
from hardset import HardsetError
from hardset.compute.engines import open_engine


@contextmanager
def two_nodes(**resources):
    import ray
    from ray.cluster_utils import Cluster

    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False, **resources})
    try:
        second = cluster.add_node(num_cpus=1, **resources)
        os.environ["RAY_ADDRESS"] = cluster.address
        yield lambda: cluster.remove_node(second, allow_graceful=False)
    finally:
        ray.shutdown()
        cluster.shutdown()


def node():
    import ray

    return ray.get_runtime_context().get_node_id()


class Squarer:
    """Counts its calls, and kills its own process the first time that it meets the shard 13."""

    def __init__(self, mark):
        self.mark, self.calls = mark, 0

    def __call__(self, shard):
        if shard == 13 and not self.mark.exists():
            self.mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if shard < 0:
            raise HardsetError("a bad shard")
        time.sleep(0.2)
        self.calls += 1
        return shard * shard, node(), self.calls, os.environ.get("CUDA_VISIBLE_DEVICES")


def shards(folder):
    squares = [shard * shard for shard in range(60)]
    # The GPUs are only declared: Ray hands out their numbers all the same.
    with two_nodes(num_gpus=1) as lose_a_node:
        with (
            open_engine("ray", Squarer(folder / "actor"), gpu=True) as engine,
            open_engine("ray", abs, gpu=True) as beside,
        ):
            values, nodes, _, gpus = zip(*engine.map(range(20)), strict=True)
            assert (list(values), len(set(nodes)), set(gpus)) == (squares[:20], 2, {"0"})
            assert list(beside.map([-1, -2, -3])) == [1, 2, 3]
        with open_engine("ray", Squarer(folder / "task")) as engine:
            values, nodes, calls, _ = zip(*engine.map(range(60)), strict=True)
            assert (list(values), len(set(nodes))) == (squares, 2)
            assert max(calls) > 5, "a worker keeps the function from shard to shard"
            with pytest.raises(HardsetError, match=r"^a bad shard$"):
                list(engine.map([1, -1]))
            endless = count()
            results = engine.map(endless)
            found = list(islice(results, 4))
            assert next(endless) < 12
            results.close()
            results = engine.map(range(30))
            found = list(islice(results, 6))
            lose_a_node()
            assert [value for value, *_ in [*found, *results]] == squares[:30]
    assert (folder / "task").exists() and (folder / "actor").exists()


def neural_metric(folder):
    """Also the case without RAY_ADDRESS, where the engine starts Ray itself."""
    import ray

    arguments = (folder / "source.txt", folder / "system.txt")
    settings = {"pair": "de-en", "references": folder / "reference.txt", "metrics": [f"bertscore={folder}/model@2"]}
    try:
        on_ray = hardset.evaluate(*arguments, **settings, options=hardset.EvaluateOptions(engine="ray", cache=False))
        assert ray.is_initialized() and "torch" not in sys.modules, "the model ran in an actor, not here"
    finally:
        ray.shutdown()
    here = hardset.evaluate(*arguments, **settings, options=hardset.EvaluateOptions(cache=False))
    assert [row.score for row in on_ray.scores] == pytest.approx([row.score for row in here.scores], abs=1e-6)


def kill_a_busy_worker(killed):
    """One of this process's own descendants, which Ray has named after the task that it runs."""
    while not killed:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if not killed and "".join(process.cmdline()).startswith("ray::_run"):
                    process.kill()
                    killed.append(process.pid)
        time.sleep(0.05)


def build(folder, *corpus):
    killed = []
    with two_nodes():
        threading.Thread(target=kill_a_busy_worker, args=[killed], daemon=True).start()
        options = hardset.BuildOptions(engine="ray", cache=False)
        hardset.build(pair="en-zh", corpus=corpus, size=10, output=folder / "ray", options=options)
    assert killed


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Ray runs only in a network namespace with nothing but loopback.")
    os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112  # by default its workers starve on a busy machine
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
