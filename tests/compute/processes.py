"""Commands that run beside a test, and can be killed."""

import os
import subprocess
import sys
import time
from pathlib import Path


def start(cache, *arguments):
    command = [Path(sys.executable).with_name("hardset"), *map(str, arguments)]
    environment = os.environ | {"HARDSET_CACHE": str(cache)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(process):
    message = process.communicate()[1]
    assert "Traceback" not in message, message
    return message if process.returncode else None


def kill_when(process, ready):
    """Whether it was still running."""
    while process.poll() is None and not ready():
        time.sleep(0.0005)
    process.kill()
    process.communicate()
    return process.returncode < 0
