"""`hardset verify` and `hardset diff`."""

from pathlib import Path

from hardset.paths import StrPath
from hardset.suite.inspection import Difference, diff_suites, verify_suite
from hardset.suite.storage import Suite, read_suite


def load_suite(suite: StrPath) -> Suite:
    return read_suite(Path(suite))


def verify(suite: StrPath) -> Suite:
    """The suite, if every file is as it was built; otherwise a HardsetError that names the file."""
    return verify_suite(Path(suite))


def diff(old: StrPath, new: StrPath) -> Difference:
    """The items that were removed, added or moved, and the settings that differ."""
    return diff_suites(load_suite(old), load_suite(new))
