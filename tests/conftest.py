import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.setting import data_folder
from hardset import HardsetError
from hardset.compute.cache import cache_folder
from hardset.compute.models import locate

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Every name but loopback's fails to resolve, so the browser's own background traffic goes nowhere.
BROWSER_FLAGS = ["--no-sandbox", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def unavailable(reason):
    """Skip the test; in CI, where everything must run, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Results are cached apart from the user's; only the models are shared."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(cache_folder("models"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARDSET_CACHE", str(folder))
        yield


@pytest.fixture(scope="session")
def data():
    if not data_folder().is_dir():
        unavailable(f"real data is absent from {data_folder()}")
    return data_folder()


@pytest.fixture(scope="session")
def hub():
    try:
        locate("google-t5/t5-small")
    except HardsetError:
        unavailable("models cannot be downloaded from Hugging Face")


def program(name):
    """The path of a program that `make test-slow` needs."""
    return shutil.which(name) or unavailable(f"{name} is not installed")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=BROWSER_FLAGS)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "".join(f"{line}\n" for line in content) if isinstance(content, list) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        command = [Path(sys.executable).with_name("hardset"), *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def articles(tmp_path_factory):
    """The first pages of the sample dump, as a dump of their own."""
    from hardset.corpus.sample import sample_dump
    from hardset.storage.reading import open_bytes
    from hardset.text.languages import get_language

    with open_bytes(sample_dump(get_language("en"))) as stream:
        head = stream.read(1_100_000)
    path = tmp_path_factory.mktemp("corpus") / "articles.xml"
    path.write_bytes(head.rpartition(b"</page>")[0] + b"</page></mediawiki>")
    return path
