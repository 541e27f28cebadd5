"""Kills, a full disk and two commands at once, for `lexicon` and `translate`."""

import random
import time

import pytest

from tests.compute.namespaces import fill, on_a_small_disk
from tests.compute.processes import finish, kill_when, start
from tests.systems.servers import one_choice, running_mock

pytestmark = pytest.mark.slow


def lexicon_command(folder):
    words = random.Random(1)
    sentences = [[words.randrange(3_000) for _ in range(10)] for _ in range(4_000)]
    lines = ("\t".join(" ".join(f"{letter}{word}" for word in sentence) for letter in "st") for sentence in sentences)
    (folder / "data.tsv").write_text("\n".join(lines))
    return ["lexicon", folder / "data.tsv", "--pair", "en-de", "--overwrite", "-o"]


def translate_command(folder, url):
    (folder / "source.txt").write_text("".join(f"The ferry {number} is on the river.\n" for number in range(40)))
    return ["translate", folder / "source.txt", "--pair=en-de", "--backend=openai", "--model=m", "--url", url, "-o"]


def test_a_killed_lexicon_leaves_the_old_one_or_the_new(write, tmp_path):
    command, began = lexicon_command(tmp_path), time.monotonic()
    assert not finish(start(tmp_path / "other", *command, tmp_path / "expected"))
    seconds, expected = time.monotonic() - began, (tmp_path / "expected").read_bytes()
    output, cache = write("out/lexicon", "earlier"), tmp_path / "cache"
    shares = [percent / 100 for percent in random.Random(1).sample(range(100), 3)]
    moments = [lambda share=share: time.monotonic() > began + share * seconds for share in shares]
    moments += [lambda folder=folder: any(folder.glob(".hardset-*")) for folder in (cache / "lexicons", output.parent)]
    kills = 0
    for ready in moments:
        began = time.monotonic()
        kills += kill_when(start(cache, *command, output, "--no-cache"), ready)
        assert output.read_bytes() in (b"earlier", expected)
    assert kills and not finish(start(cache, *command, output))
    assert output.read_bytes() == expected


def test_two_lexicons_at_once_share_a_cache_and_an_output(tmp_path):
    command = lexicon_command(tmp_path)
    processes = [start(tmp_path / "cache", *command, tmp_path / name) for name in ("a", "a", "b")]
    assert list(map(finish, processes)) == [None] * 3
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def lexicon_on_a_full_disk(folder):
    command, disk = lexicon_command(folder), folder / "disk"
    assert not finish(start(folder / "cache", *command, folder / "expected"))
    (disk / "out").write_text("earlier")
    for cache, spare in ((folder / "cache", 4096), (disk / "cache", 0), (disk / "cache", 200_000)):
        filler = fill(disk, spare)
        assert "space" in finish(start(cache, *command, disk / "out"))
        assert (disk / "out").read_text() == "earlier"
    filler.unlink()
    assert not finish(start(disk / "cache", *command, disk / "out"))
    assert (disk / "out").read_bytes() == (folder / "expected").read_bytes()


def test_a_killed_run_keeps_its_samples_and_ends_with_the_same_bytes(tmp_path):
    chance, samples = random.Random(1), tmp_path / "run/samples.jsonl"
    with running_mock() as (url, seen):
        command = translate_command(tmp_path, url)
        assert not finish(start(tmp_path, *command, tmp_path / "expected"))
        kept, kills = set(), 0
        for requests in [0, *(chance.randrange(1, 100) for _ in range(3)), 400]:
            goal = len(seen) + requests
            process = start(tmp_path, *command, samples.parent)
            kills += kill_when(process, lambda goal=goal: samples.parent.exists() and len(seen) >= goal)
            now = set(samples.read_bytes().split(b"\n")[:-1]) if samples.exists() else set()
            assert kept <= now
            kept = now
        assert kills >= 3 and not finish(start(tmp_path, *command, samples.parent))
    assert samples.read_bytes() == (tmp_path / "expected/samples.jsonl").read_bytes()


def test_of_two_commands_on_one_run_the_second_is_refused(tmp_path):
    def held_back(body, number):
        while not (tmp_path / "go").exists():
            time.sleep(0.01)
        return one_choice(body, number)

    with running_mock(held_back) as (url, seen):
        command = [*translate_command(tmp_path, url), tmp_path / "run", "-n", 1]
        first = start(tmp_path, *command)
        while not seen and first.poll() is None:
            time.sleep(0.01)
        refusal = finish(start(tmp_path, *command))
        (tmp_path / "go").touch()
        assert not finish(first) and "another hardset is writing" in refusal
    assert (tmp_path / "run/samples.jsonl").read_text().count("\n") == len(seen) == 40


def translate_on_a_full_disk(folder):
    disk, samples = folder / "disk", folder / "disk/run/samples.jsonl"
    with running_mock() as (url, _):
        command = translate_command(folder, url)
        assert not finish(start(folder, *command, folder / "expected"))
        expected = (folder / "expected/samples.jsonl").read_bytes()
        assert not finish(start(folder, *command, samples.parent, "-n", 2))
        earlier = samples.read_bytes()
        for spare in (0, 12_288, len(expected)):  # fails on the settings, among the samples, and while sorting them
            filler = fill(disk, spare)
            message = finish(start(folder, *command, samples.parent))
            assert "space" in message and str(samples.parent) in message, message
            assert samples.read_bytes().startswith(earlier)
        filler.unlink()
        assert not finish(start(folder, *command, samples.parent))
    assert samples.read_bytes() == expected


@pytest.mark.parametrize("scenario", [lexicon_on_a_full_disk, translate_on_a_full_disk])
def test_a_full_disk_loses_nothing(scenario, tmp_path):
    on_a_small_disk(scenario, tmp_path)
