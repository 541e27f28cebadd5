import tomllib
from pathlib import Path

from hardset import doctor
from hardset.compute.doctor import EXTRAS


def test_it_shows_each_part(run, write, tmp_path, monkeypatch):
    write("cache/lexicons/a.parquet", bytes(2_500_000))
    write("cache/models/en_core_web_sm-3.8/config.cfg", bytes(100_000))
    write("hub/models--owner--name/blobs/1", bytes(300_000))
    monkeypatch.setenv("HARDSET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    shown = " ".join(run("doctor").stdout.split())
    for expected in ("cores usable", "ray ray 2.", "en_core_web_sm-3.8 0.1 MB", "owner/name 0.3 MB", "lexicons 2.5 MB"):
        assert expected in shown


def test_a_missing_extra_and_a_bad_cache_come_with_their_remedies(write, monkeypatch):
    monkeypatch.setitem(EXTRAS, "ray", ["no-such-distribution"])
    monkeypatch.setenv("HARDSET_CACHE", str(write("file", "text")))
    found = doctor()
    assert "pip install '.[ray]'" in found.extras["ray"]
    assert "Set HARDSET_CACHE" in found.cache["unusable"]


def test_it_knows_every_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert set(EXTRAS) == set(project["optional-dependencies"]) - {"dev", "bench"}
