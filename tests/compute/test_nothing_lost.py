"""Kills, a full disk and two commands at once, for the commands that test_faults.py leaves out."""

import functools
import random
import shutil
import time
from pathlib import Path

import pytest

import hardset
from hardset.compute.cache import cache_folder
from tests.compute.namespaces import fill, on_a_small_disk
from tests.compute.processes import finish, kill_when, start

pytestmark = pytest.mark.slow

WORDS = ["the", "ferry", "is", "on", "a", "river", "and", "we", "wait", "for", "it", "in", "cold", "rain"]
COMMANDS = ("extract", "build", "rate", "evaluate", "export", "import", "report")


def prepare(folder, corpus):
    """Inputs for every command, and a cache that has only the models."""
    chance = random.Random(1)
    sources = [" ".join(chance.choices(WORDS, k=chance.randrange(5, 30))) for _ in range(300)]
    for name, slip in (("source", 0), ("a", 0.1), ("b", 0.3)):
        lines = (" ".join(word for word in line.split() if chance.random() >= slip) for line in sources)
        (folder / f"{name}.txt").write_text("".join(f"So {line}.\n" for line in lines))
    (folder / "table.tsv").write_text("source\n" + (folder / "source.txt").read_text())
    hardset.adopt(folder / "table.tsv", pair="en-de", output=folder / "suite")
    (folder / "small.toml").write_text("size = 4\n[grammar]\nbudget = 60\n")
    (folder / "corpus.xml").write_bytes(
        corpus.read_bytes()[:300_000].rpartition(b"</page>")[0] + b"</page></mediawiki>"
    )
    systems = [folder / "a.txt", folder / "b.txt"]
    hardset.evaluate(folder / "source.txt", systems, references=systems[0], metrics=["chrf"], output=folder / "earlier")


def new_cache(path):
    path.mkdir()
    (path / "models").symlink_to(cache_folder("models"))
    return path


def arguments(name, folder, output):
    source, systems = folder / "source.txt", [folder / "a.txt", folder / "b.txt"]
    given = {
        "extract": [folder / "corpus.xml", "--lang=en"],
        "build": [folder / "small.toml", "--corpus", folder / "corpus.xml"],
        "rate": [source, "--pair=en-de", "--dimensions=word,length,entropy"],
        "evaluate": [source, *systems, "--reference", systems[1], "--metrics=chrf"],
        "export": [folder / "suite", "--format=wmt-xml"],
        "import": [folder / "suite", *systems],
        "report": [folder / "earlier", "--format=html"],
    }[name]
    return [name, *given, "-o", output / "out", *["--overwrite"] * (name != "build")]


def contents(folder):
    files = {path.relative_to(folder): path for path in folder.rglob("*")}
    return {name: path.read_bytes() for name, path in files.items() if ".hardset-" not in str(name) and path.is_file()}


def with_earlier_output(name, folder, output):
    """A suite is never replaced, so `build` has none."""
    output.mkdir(exist_ok=True)
    if name == "evaluate":
        shutil.copytree(folder / "earlier", output / "out")
    mine = output / ("out/mine/notes.txt" if name in ("evaluate", "import") else "notes.txt")
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    if name not in ("build", "evaluate"):
        (output / ("out/a.jsonl" if name == "import" else "out")).write_text("earlier")
    return contents(output)


@pytest.fixture(scope="module")
def inputs(articles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    prepare(folder, articles)
    return folder


@functools.cache
def undisturbed(name, inputs):
    """The seconds that the command takes. What it wrote is in a folder of its name."""
    began = time.monotonic()
    assert not finish(start(new_cache(inputs / f"cache-{name}"), *arguments(name, inputs, inputs / name)))
    return time.monotonic() - began


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_leaves_the_old_or_the_new(name, inputs, tmp_path):
    seconds, output, cache = undisturbed(name, inputs), tmp_path / "output", new_cache(tmp_path / "cache")
    old, command = with_earlier_output(name, inputs, output), arguments(name, inputs, output)
    new, home = old | contents(inputs / name), output / "out" if name == "import" else output

    def killed_when(ready):
        killed, now = kill_when(start(cache, *command), ready), contents(output)
        if name in ("export", "import"):  # their files stand alone
            assert old.keys() <= now.keys() and all(data in (old.get(file), new[file]) for file, data in now.items())
        else:
            assert now in (old, new)
        if now == new:
            shutil.rmtree(output)
            with_earlier_output(name, inputs, output)
        return killed

    def after(delay):
        moment = time.monotonic() + delay
        return lambda: time.monotonic() > moment

    delay = random.Random(name).uniform(0.3, 0.9) * seconds
    assert any(killed_when(after(delay / 4**attempt)) for attempt in range(4))
    killed_when(lambda: any(home.glob(".hardset-*/work/*")))
    assert not finish(start(cache, *command))
    assert contents(output) == new
    assert not list(output.rglob(".hardset-*/work/*"))


def full_disk(folder):
    name, inputs = (folder / "case").read_text().split("\n")
    inputs, disk = Path(inputs), folder / "disk"
    output, cache = disk / "output", new_cache(disk / "cache")
    old, command = with_earlier_output(name, inputs, output), arguments(name, inputs, output)
    for place, spare in [(inputs / f"cache-{name}", 4096), *[(cache, 0)] * (name in ("build", "evaluate"))]:
        filler = fill(disk, spare)
        message = finish(start(place, *command))
        assert "space" in message and str(disk) in message, message
        assert contents(output) == old and not list(disk.rglob(".hardset-*"))
    filler.unlink()
    assert not finish(start(cache, *command))
    assert contents(output) == old | contents(inputs / name)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_loses_nothing(name, inputs, tmp_path):
    undisturbed(name, inputs)
    (tmp_path / "case").write_text(f"{name}\n{inputs}")
    on_a_small_disk(full_disk, tmp_path, megabytes=20)


@pytest.mark.parametrize("name", ["build", "evaluate"])
def test_two_at_once_share_a_cache_and_an_output(name, inputs, tmp_path):
    undisturbed(name, inputs)
    cache = new_cache(tmp_path / "cache")
    processes = [start(cache, *arguments(name, inputs, tmp_path / "output")) for _ in range(2)]
    assert list(map(finish, processes)) == [None, None]
    assert contents(tmp_path / "output") == contents(inputs / name)
