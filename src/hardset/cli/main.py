"""The `hardset` command. Each command imports its work when it runs, so that --help answers at once."""

import gc
import importlib
import logging
import os
import sys

import click

from hardset import __version__
from hardset.errors import HardsetError

COMMANDS = """adopt build diff doctor evaluate export extract grade import_ lexicon rate report review subset
translate validate verify""".split()
"""Each is a module of this package, with a command of the same name."""


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="hardset")
def hardset() -> None:
    """Build machine-translation test suites that are hard for a stated reason, and compare systems on them.

    \b
    Examples:
      hardset build --pair en-zh --corpus enwiki-pages-articles.xml.bz2
      hardset evaluate suites/default-en-zh/v1 a.txt b.txt --reference ref.txt -o results
    """


for name in COMMANDS:
    hardset.add_command(getattr(importlib.import_module(f"hardset.cli.{name}"), name))


def main() -> None:
    """Run a command, with notes on standard error and a user's mistake as one line."""
    log = logging.getLogger("hardset")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # else idle threads spin for a tenth of a second
    # We make millions of containers and hardly a cycle, and each full collection walks all of numba or spaCy.
    gc.set_threshold(200_000)
    try:
        hardset()
    except (HardsetError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()
