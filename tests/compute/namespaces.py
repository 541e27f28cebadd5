"""Private Linux namespaces: a network with nothing but loopback, and a small disk."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.conftest import program


def unshared(kinds, preparation):
    """The start of a command. Whatever that command starts ends with it, since its processes are private too."""
    start = [program("unshare"), "--map-root-user", "--pid", "--kill-child", "--mount-proc", *kinds]
    start += ["sh", "-c", f'{preparation} && "$@"', "sh"]
    if (trial := subprocess.run([*start, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(f"no private namespace can be made here: {trial.stderr.strip()}")
    return start


def on_isolated_ray(scenario, *arguments):
    """Run a function of ray_scenarios.py. Ray asks cloud metadata addresses about its host, so it gets no network."""
    start = unshared(["--net"], f"{program('ip')} link set lo up")
    with tempfile.TemporaryDirectory(prefix="ray") as home:  # short, for the sake of Ray's socket paths
        (Path(home) / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")} | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "HF_HUB_OFFLINE": "1",
        }
        command = [*start, sys.executable, "-m", "tests.compute.ray_scenarios", scenario, *map(str, arguments)]
        _succeed(command, environment)


def on_a_small_disk(function, folder, megabytes=2):
    """Call a test module's `function(folder)` in another process, for which `folder / "disk"` is that small."""
    (folder / "disk").mkdir()
    start = unshared(["--mount"], f"mount -t tmpfs -o size={megabytes}m none {shlex.quote(str(folder / 'disk'))}")
    code = "import pathlib, runpy, sys; runpy.run_path(sys.argv[1])[sys.argv[2]](pathlib.Path(sys.argv[3]))"
    _succeed([*start, sys.executable, "-c", code, function.__code__.co_filename, function.__name__, folder])


def fill(disk, spare=0):
    """Returns the file that takes all but `spare` bytes."""
    (disk / "filler").unlink(missing_ok=True)
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - spare))
    return disk / "filler"


def _succeed(command, environment=None):
    root = Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-6000:]
