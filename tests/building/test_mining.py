"""The pass over a corpus: what it keeps, and what it need not do again."""

import json

import numpy as np
import pytest

import hardset
from benchmarks.mining import mined_dimensions
from hardset import BuildOptions, HardsetError
from hardset.building.candidates import mining_budget
from hardset.building.eligibility import Eligibility
from hardset.building.mining import ShardMiner
from hardset.building.pool import figures_type, scores_in
from hardset.building.retention import MiningBudget, companions, retained, worth_testing
from hardset.compute.code import code_files
from hardset.difficulty.benepar_parser import BeneparParser
from hardset.difficulty.estimators import Estimator
from hardset.difficulty.parsers import SpacyParser
from hardset.suite.recipe import load_recipe
from hardset.text.languages import get_pair

OPTIONS = BuildOptions(workers=1)


def test_shards_keep_the_best_of_the_whole_and_a_bounded_number():
    generator, recipe, pair = np.random.default_rng(1), load_recipe(), get_pair("en-zh")
    dimensions = [dimension for dimension in mined_dimensions(recipe, pair) if not dimension.needs_parser]
    figures = np.zeros(200_000, figures_type(dimensions))
    for name in ("word score", "entropy score", "predicted"):
        figures[name] = generator.normal(size=len(figures))
    figures["length"] = figures["length score"] = generator.lognormal(3, 0.5, len(figures)).round()
    figures["word evident"] = figures["entropy evident"] = figures["length evident"] = True
    budget, shards = MiningBudget(1000, 3000, 0, 0).share(1 / 20), np.split(np.arange(len(figures)), 20)
    kept = np.concatenate([shard[retained(figures[shard], budget, dimensions, 0.1)] for shard in shards])
    whole = Eligibility(figures, np.arange(len(figures)), 10, 0.1)
    groups = [whole.for_dimension(dimension, scores_in(figures, dimension.name)) for dimension in dimensions]
    best = np.concatenate([tiers.core[:10] for group in groups for tiers in group])
    assert np.isin(best, kept).mean() > 0.93  # the others lie at the edge of the core, which each shard only estimates
    assert len(kept) < 20_000


def test_the_search_for_constructions_widens_from_the_hardest_sentences():
    figures = np.zeros(100, figures_type([]))
    figures["length"], figures["predicted"] = 20, np.arange(100)
    parts = [sorted(part) for part in worth_testing(figures, MiningBudget(5, 1, 0, 0), 0.1)]
    assert parts == [list(range(*ends)) for ends in [(85, 100), (70, 85), (40, 70), (0, 40)]]
    assert [len(part) for part in worth_testing(figures, MiningBudget(50, 1, 0, 0), 0.1)] == [100]


def test_a_companion_is_the_nearest_in_length_within_the_article():
    figures = np.zeros(8, figures_type([]))
    figures["article"], figures["length"] = [7, 7, 7, 8, 9, 9, 0, 0], [10, 30, 28, 29, 5, 60, 12, 12]
    assert companions(figures, np.array([1, 0, 3, 4, 6])).tolist() == [2, 2, 5]


def test_the_budget_follows_only_a_large_size():
    def of(size):
        return mining_budget(load_recipe(overrides={"size": size}), True)

    assert of(5) == of(1500) != of(1501)


def covered(*modules):
    return {f"{path.parent.name}/{path.stem}" for path in code_files(*modules)}


def test_cache_keys_cover_the_code_that_does_the_work_and_no_other():
    pair = get_pair("en-zh")
    mining = covered(*ShardMiner(pair.source, mined_dimensions(load_recipe(), pair), None, 1, 0.1, None).modules)
    assert {
        "corpus/wikitext",
        "corpus/gate",
        "building/retention",
        "building/eligibility",
        "difficulty/light",
    } <= mining
    assert {f"difficulty/{name}" for name in ("word", "word_filters", "entropy", "length", "dimension")} <= mining
    parsing, rating = covered(SpacyParser.__module__, BeneparParser.__module__), covered(Estimator.__module__)
    assert {"difficulty/projection", "difficulty/patterns", "difficulty/clauses"} <= parsing
    assert {"compute/encoder", "compute/batching"} <= rating
    others = ("compute/doctor", "evaluation/", "report/", "review/", "exchange/", "suite/", "rating/", "cli/")
    others += ("building/selection", "building/queues", "building/build")
    assert not [name for name in mining | parsing | rating if name.startswith(others)]
    assert not [name for name in parsing | rating if name.startswith(("corpus/", "building/", "difficulty/word_f"))]
    assert "difficulty/projection" not in mining | rating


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
    mined, mine = [], ShardMiner.__call__

    def counted(self, task):
        mined.append(task)
        if len(mined) == 3:
            raise KeyboardInterrupt
        return mine(self, task)

    def build(name, *settings, size=4, options=OPTIONS):
        recipe = write("small.toml", ["keep = 100", "strata = 2", *settings, "[grammar]", "budget = 200"])
        return hardset.build(recipe, corpus=corpus, size=size, output=tmp_path / name, options=options)

    monkeypatch.setattr(ShardMiner, "__call__", counted)
    with pytest.raises(KeyboardInterrupt):
        build("suite")
    resumed = build("suite")
    assert len(mined) == 3 + 2
    assert resumed.manifest["sentences"]["pool"] < resumed.manifest["sentences"]["measured"] * 0.75
    assert len(build("other", "spares = 0.5", "[caps]", "article = 3", size=6).items) == 30
    assert len(mined) == 5
    assert build("afresh", options=BuildOptions(workers=1, cache=False)).manifest == resumed.manifest
    build("seed", "seed = 2")
    assert len(mined) == 13


def test_a_missing_model_or_extra_fails_before_the_mining(articles, write, monkeypatch):
    monkeypatch.setattr(ShardMiner, "__call__", None)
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
    assert str(tmp_path) not in json.dumps(suite.manifest.as_json())
    with pytest.raises(HardsetError, match="Widen the revision dates"):
        hardset.build(recipe, corpus=articles, options=BuildOptions(workers=1, revised_after="2030-01-01"))
