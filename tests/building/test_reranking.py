"""The recipe hardest, on real LaBSE and T5, and on tiny random raters."""

import shutil
from statistics import fmean

import pytest
import torch
import transformers
import yaml

import hardset
from hardset import BuildOptions, RateOptions
from hardset.compute.models import locate
from hardset.metrics.neural.source_raters import SourceRater

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hub")]

QUICK = ["strata = 2", "spares = 0", "[grammar]", "enabled = false", "[length]", "enabled = false", "[selection]"]
TEXTS = ["The ferry leaves at dawn.", "Her gambit backfires, and the bailiff flees the moor."]


@pytest.fixture
def build(articles, write, tmp_path):
    def build(name, *settings, base="default"):
        recipe = write(f"{name}.toml", [f'extends = "{base}"', *QUICK, *settings])
        return hardset.build(
            recipe, pair="en-de", corpus=articles, size=4, output=tmp_path / name, options=BuildOptions(workers=1)
        )

    return build


def sources(suite, *categories):
    return [item.source for item in suite.items if item.category in categories]


def test_the_encoder_reranks_all_but_the_control(build):
    plain, hardest = build("plain"), build("hardest", base="hardest")

    def rating(suite):
        texts = sources(suite, "word", "entropy")
        return hardset.rate(texts, "en-de", estimator="encoder", options=RateOptions(dimensions=())).scores["predicted"]

    assert fmean(rating(hardest)) > fmean(rating(plain))
    assert [item.evidence["reranked"] for item in hardest.items[:8]] == pytest.approx(rating(hardest), abs=1e-3)
    assert not [item for item in hardest.items if item.category == "control" and "reranked" in item.evidence]
    assert [model["name"] for model in hardest.manifest["selection_models"]][1:] == [
        "encoder",
        "sentence-transformers/LaBSE",
    ]


@pytest.fixture
def encoder(tmp_path):
    folder = tmp_path / "tiny"
    files = locate("FacebookAI/xlm-roberta-base", weights=False).folder
    shutil.copytree(files, folder, ignore=shutil.ignore_patterns("*.safetensors", "config.json"))
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.XLMRobertaConfig(
        vocab_size=250_002, max_position_embeddings=514, initializer_range=0.5, num_labels=1, **sizes
    )
    config.save_pretrained(folder)
    torch.manual_seed(1)
    return folder, config, transformers.AutoTokenizer.from_pretrained(folder)(TEXTS, padding=True, return_tensors="pt")


def test_a_sentinel_checkpoint_is_its_head_on_the_first_token(encoder, tmp_path):
    """Laid out as SentinelRegressionMetric saves itself."""
    folder, config, inputs = encoder
    network = transformers.XLMRobertaModel(config, add_pooling_layer=False).eval()
    head = torch.nn.Sequential(torch.nn.Linear(16, 8), torch.nn.Tanh(), torch.nn.Identity(), torch.nn.Linear(8, 1))
    weights = network.state_dict(prefix="encoder.model.") | head.state_dict(prefix="estimator.ff.")
    settings = {  # every argument of its constructor, as its authors' code of March 2025 stores them
        "name": "s", "optimizer": "RAdam", "warmup_steps": 0, "learning_rate": 1e-5, "batch_size": 4, "shuffle": True,
        "train_data": None, "validation_data": None, "keep_embeddings_frozen": False, "encoder_model": "XLM-RoBERTa",
        "pretrained_model": str(folder), "load_pretrained_weights": True, "dropout": 0.1, "hidden_sizes": [8],
        "activations": "Tanh", "sent_to_use": "src", "final_activation": None, "target_languages": None,
    }  # fmt: skip
    settings["class_identifier"] = "sentinel_regression_metric"
    (tmp_path / "sentinel/checkpoints").mkdir(parents=True)
    torch.save({"state_dict": weights, "hyper_parameters": settings}, tmp_path / "sentinel/checkpoints/model.ckpt")
    (tmp_path / "sentinel/hparams.yaml").write_text(yaml.dump(settings))
    expected = head(network(**inputs).last_hidden_state[:, 0])[:, 0]
    assert SourceRater(str(tmp_path / "sentinel"))(TEXTS) == pytest.approx((-expected).tolist(), abs=1e-4)
    settings["target_languages"] = ["de", "zh"]  # such a model reads a language's token before the source
    torch.save({"state_dict": weights, "hyper_parameters": settings}, tmp_path / "sentinel/checkpoints/model.ckpt")
    with pytest.raises(hardset.HardsetError, match="target_languages"):
        SourceRater(str(tmp_path / "sentinel"))(TEXTS)


def test_a_regression_model_beside_the_recipe_reranks(encoder, build):
    folder, config, inputs = encoder
    network = transformers.XLMRobertaForSequenceClassification(config).eval()
    network.save_pretrained(folder)
    rater = SourceRater(str(folder))
    assert rater(TEXTS) == pytest.approx((-network(**inputs).logits[:, 0]).tolist(), abs=1e-4)
    suite = build("rated", 'rater = "tiny"')
    assert [item.evidence["reranked"] for item in suite.items[:4]] == pytest.approx(
        rater(sources(suite, "word")), abs=2e-3
    )
    assert suite.manifest["selection_models"][-1] == {"role": "rater", "name": "tiny", "revision": rater.model.revision}


def test_a_panel_reranks_and_evaluate_warns_when_it_is_judged(build, tmp_path):
    judge = "labse=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    panel = ["[panel]", 'systems = ["google-t5/t5-small"]', f'metric = "{judge}"']
    suite = build("panel", "shortlist = 3", "topic = 1", *panel)  # a cap of one item a topic would use up the shortlist
    assert [model["role"] for model in suite.manifest["selection_models"]] == [
        "estimator",
        "panel system",
        "panel metric",
    ]
    greedy = hardset.TranslateOptions(temperature=0)
    run = hardset.translate(
        suite.path, backend="transformers", model="google-t5/t5-small", output=tmp_path / "t5", n=1, options=greedy
    )
    found = hardset.evaluate(suite.path, [run.path], metrics=[judge])
    scores = {row.id: row.score for row in found.segments}
    assert all(item.evidence["reranked"] == pytest.approx(-scores[item.id], abs=2e-3) for item in suite.items[:8])
    assert sum("t5-small" in note or "MiniLM" in note for note in found.about["notes"]) == 2


def test_a_panel_needs_no_metric(build):
    panel = ["[panel]", 'systems = ["google-t5/t5-small"]']
    suite = build("sampled", "shortlist = 2", "[entropy]", "enabled = false", *panel)
    assert [model.name for model in suite.manifest.selection_models][1:] == [
        "google-t5/t5-small",
        "sentence-transformers/LaBSE",
    ]
    assert 0 < max(item.evidence["reranked"] for item in suite.items[:4]) <= 1
