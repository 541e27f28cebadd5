"""Drives unbabel-comet and bert-score inside their own environment, for tests and benchmarks."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ENCODER = "FacebookAI/xlm-roberta-base"


def ask(task: str, **arguments):
    """Call the function `task` of this file in the oracle's environment."""
    from hardset.metrics.neural.unbabel import unbabel_python

    python = unbabel_python()
    if task == "bertscore":
        subprocess.run(
            [python, "-m", "pip", "install", "--quiet", "bert-score==0.3.13"], check=True, capture_output=True
        )
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "exchange.json"
        exchange.write_text(json.dumps(arguments, default=str))
        result = subprocess.run([python, "-I", __file__, task, exchange], capture_output=True, text=True)
        if result.returncode:
            raise RuntimeError(result.stderr[-3000:])
        return json.loads(exchange.read_text())


def make_checkpoint(folder: str, kind: str, settings: dict, described: dict | None = None, real_encoder: bool = False):
    """A checkpoint laid out as Unbabel's are, with a random head."""
    import comet
    import pytorch_lightning
    import torch
    import yaml

    torch.manual_seed(1)
    model = comet.models.str2model[kind](**settings, load_pretrained_weights=real_encoder)
    with torch.no_grad():
        for name, weights in model.named_parameters():
            if "layerwise_attention" in name:
                weights += 0.4 * torch.randn_like(weights)
            elif not real_encoder:  # far from the initial values, so that every part shows in the score
                weights += 0.2 * torch.randn_like(weights)
    (Path(folder) / "checkpoints").mkdir(parents=True)
    stored = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
    torch.save(
        stored | {"pytorch-lightning_version": pytorch_lightning.__version__}, f"{folder}/checkpoints/model.ckpt"
    )
    described = {**model.hparams, "class_identifier": kind, **(described or {})}
    (Path(folder) / "hparams.yaml").write_text(yaml.safe_dump(described))


def comet_scores(folder: str, systems: list[list[dict]]):
    """Each system's scores at the default batch size, and the seconds that they took, loading aside."""
    import comet

    model = comet.load_from_checkpoint(f"{folder}/checkpoints/model.ckpt")
    model.set_embedding_cache()  # as the comet-score command does
    start = time.perf_counter()
    scores = [model.predict(segments, gpus=0, progress_bar=False).scores for segments in systems]
    return scores, time.perf_counter() - start


def make_and_score(checkpoints: list[dict], segments: list[dict]):
    for arguments in checkpoints:
        make_checkpoint(**arguments)
    return [comet_scores(arguments["folder"], [segments])[0][0] for arguments in checkpoints]


def bertscore(models: list[tuple[str, int]], hypotheses: list[str], references: list[list[str]]):
    import bert_score

    return [
        bert_score.score(hypotheses, references, model_type=model, num_layers=layer)[2].tolist()
        for model, layer in models
    ]


if __name__ == "__main__":
    exchange = Path(sys.argv[2])
    exchange.write_text(json.dumps(globals()[sys.argv[1]](**json.loads(exchange.read_text()))))
