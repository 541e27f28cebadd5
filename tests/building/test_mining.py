"""The pass over a corpus: what it keeps, and what it need not do again."""

import json

import numpy as np
import pytest

import hardset
from hardset import BuildOptions, HardsetError
from hardset.building.eligibility import Measured
from hardset.building.mining import Miner
from hardset.building.pool import FIGURES
from hardset.building.retention import Allowance, allowance, retained
from hardset.suite.recipe import load_recipe

OPTIONS = BuildOptions(workers=1)


def test_shards_keep_the_best_of_the_whole_and_a_bounded_number():
    generator, recipe = np.random.default_rng(1), load_recipe()
    figures = np.zeros(200_000, FIGURES)
    for name in ("word", "entropy", "predicted"):
        figures[name] = generator.normal(size=len(figures))
    figures["length"] = generator.lognormal(3, 0.5, len(figures)).round()
    figures["word_evident"] = figures["entropy_evident"] = True
    allowed, shards = Allowance(1000, 3000, 0, 0), np.split(np.arange(len(figures)), 20)
    kept = np.concatenate([shard[retained(figures[shard], allowed.share(1 / 20), recipe)] for shard in shards])
    whole = Measured.of(figures, np.arange(len(figures)), 10)
    best = np.concatenate(
        [lane.core[:10] for name in ("word", "entropy", "length") for lane in whole.lanes(name, recipe)]
    )
    assert np.isin(best, kept).mean() > 0.93  # the others lie at the edge of the core, which each shard only estimates
    assert len(kept) < 20_000


def test_the_allowance_follows_only_a_large_size():
    def of(size):
        return allowance(load_recipe(overrides={"size": size}), True)

    assert of(5) == of(1000) != of(1001)


@pytest.fixture
def corpus(articles, tmp_path, monkeypatch):
    """Four files, and so four shards, with a cache of their own."""
    monkeypatch.setattr("hardset.building.mining.cache_folder", lambda kind: tmp_path / "cache" / kind)
    hardset.extract(articles, "en", tmp_path / "all.jsonl")
    lines = (tmp_path / "all.jsonl").read_bytes().split(b"\n")[:-1]
    (tmp_path / "corpus").mkdir()
    for part in range(4):
        (tmp_path / "corpus" / f"{part}.jsonl").write_bytes(b"\n".join(lines[part::4]))
    return tmp_path / "corpus"


@pytest.mark.slow
def test_a_build_resumes_and_reselects_without_mining_again(corpus, write, tmp_path, monkeypatch):
    mined, mine = [], Miner.__call__

    def counted(self, task):
        mined.append(task)
        if len(mined) == 3:
            raise KeyboardInterrupt
        return mine(self, task)

    def build(name, *settings, size=4, options=OPTIONS):
        recipe = write("small.toml", ["keep = 100", "strata = 2", *settings, "[grammar]", "budget = 200"])
        return hardset.build(recipe, corpus=corpus, size=size, output=tmp_path / name, options=options)

    monkeypatch.setattr(Miner, "__call__", counted)
    with pytest.raises(KeyboardInterrupt):
        build("suite")
    resumed = build("suite")
    assert len(mined) == 3 + 2
    assert resumed.manifest["sentences"]["pool"] < resumed.manifest["sentences"]["measured"] / 2
    assert len(build("other", "spares = 0.5", "[caps]", "article = 3", size=6).items) == 30
    assert len(mined) == 5
    assert build("afresh", options=BuildOptions(workers=1, cache=False)).manifest == resumed.manifest
    build("seed", "seed = 2")
    assert len(mined) == 13


def test_a_missing_model_or_extra_fails_before_the_mining(articles, write, monkeypatch):
    monkeypatch.setattr(Miner, "__call__", None)
    with pytest.raises(HardsetError, match="too slow for every sentence"):
        hardset.build(write("r.toml", ["[selection]", 'estimator = "encoder"']), corpus=articles)
    with pytest.raises(HardsetError, match="needs references"):
        hardset.build(write("r.toml", ["[panel]", 'systems = ["a"]', 'metric = "chrf"']), corpus=articles)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(HardsetError, match=r"needs the extra \[neural\]"):
        hardset.build("hardest", corpus=articles)


@pytest.mark.slow
def test_a_suite_goes_to_a_url_and_follows_the_dates(write, articles, tmp_path):
    recipe = write("quick.toml", ["strata = 1", "[grammar]", "enabled = false"])
    options = BuildOptions(workers=1, revised_before="2030-01-01")
    suite = hardset.build(recipe, corpus=articles, size=2, output=f"file://{tmp_path}/there", options=options)
    assert hardset.verify(tmp_path / "there").items == suite.items
    assert suite.manifest["inputs"]["revised_before"] == "2030-01-01"
    assert str(tmp_path) not in json.dumps(suite.manifest)
    with pytest.raises(HardsetError, match="Widen the revision dates"):
        hardset.build(recipe, corpus=articles, options=BuildOptions(workers=1, revised_after="2030-01-01"))
