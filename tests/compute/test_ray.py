import shutil

import pytest

import hardset
from hardset.compute.models import locate
from tests.compute.namespaces import on_isolated_ray

pytestmark = pytest.mark.slow


def test_two_nodes_keep_the_order_through_a_dead_task_actor_and_node(tmp_path):
    on_isolated_ray("shards", tmp_path)


def test_a_neural_metric_scores_the_same_in_an_actor(hub, write, tmp_path):
    import transformers

    tokenizer = locate("google-bert/bert-base-multilingual-cased", weights=False).folder
    shutil.copytree(tokenizer, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors", "config.json"))
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=119_547, **shape)).save_pretrained(tmp_path / "model")
    write("source.txt", [f"Die Fähre {number} ist auf dem Fluss." for number in range(600)])
    write("reference.txt", [f"The ferry {number} is on the river." for number in range(600)])
    write("system.txt", [f"The boat {number} is in the water." for number in range(600)])
    on_isolated_ray("neural_metric", tmp_path)


def test_two_nodes_build_the_same_suite_although_a_worker_is_killed(articles, write, tmp_path):
    head, *pages = articles.read_bytes().removesuffix(b"</mediawiki>").split(b"<page>")
    parts = [write(f"{at}.xml", b"<page>".join([head, *pages[at::4]]) + b"</mediawiki>") for at in range(4)]
    options = hardset.BuildOptions(cache=False)
    hardset.build(pair="en-zh", corpus=parts, size=10, output=tmp_path / "local", options=options)
    on_isolated_ray("build", tmp_path, *parts)
    local, on_ray = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("local", "ray")
    )
    assert local == on_ray and local["items.jsonl"]
