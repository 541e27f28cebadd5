"""COMET's networks (Rei et al., 2020 and 2022) on plain torch. Each distinct text is encoded once."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from hardset.compute.batching import DTYPES, Replicas, padded
from hardset.errors import HardsetError
from hardset.metrics.base import Runtime
from hardset.metrics.neural.base import MetricInput, Scores, token_ids
from hardset.metrics.neural.comet_checkpoint import REFERENCE_BASED, SENTINEL, UNIFIED, Checkpoint


def _sparsemax(logits: Any) -> Any:
    """The nearest point on the simplex (Martins and Astudillo, 2016)."""
    ordered = logits.sort(descending=True).values
    thresholds = (ordered.cumsum(0) - 1) / torch.arange(1, len(logits) + 1)
    return (logits - thresholds[ordered > thresholds][-1]).clamp(min=0)


class _Embedder(torch.nn.Module):  # type: ignore[misc]
    """Token ids to one vector: a mix of the encoder's layers, pooled."""

    def __init__(self, checkpoint: Checkpoint, folder: Path, dtype: Any) -> None:
        super().__init__()
        settings, weights, unified = checkpoint.settings, checkpoint.weights, checkpoint.kind == UNIFIED
        kind = (
            transformers.XLMRobertaXLModel if settings["encoder_model"].endswith("XL") else transformers.XLMRobertaModel
        )
        own = {
            key.removeprefix("encoder.model."): value
            for key, value in weights.items()
            if key.startswith("encoder.model.")
        }
        transformers.logging.disable_progress_bar()
        self.encoder, report = kind.from_pretrained(
            None,
            config=kind.config_class.from_pretrained(folder),
            state_dict={
                key: value for key, value in own.items() if not key.startswith("pooler") and not key.endswith("_ids")
            },
            add_pooling_layer=False,
            dtype=dtype,
            output_loading_info=True,
        )
        if report["missing_keys"] or report["unexpected_keys"]:
            raise HardsetError(
                f"The COMET checkpoint does not fit its encoder, {settings['pretrained_model']}. Check both."
            )
        self.pool = "cls" if unified else settings["pool"]
        layers, layer = self.encoder.config.num_hidden_layers + 1, settings["sent_layer" if unified else "layer"]
        self.normalise = settings["layer_norm"] and layer == "mix" and self.pool != "default"
        if self.pool == "default" or layer != "mix":
            self.shares = {layers - 1 if self.pool == "default" else layer: 1.0}
        else:
            logits = torch.cat([weights[f"layerwise_attention.scalar_parameters.{at}"] for at in range(layers)]).float()
            shares = _sparsemax(logits) if settings["layer_transformation"] == "sparsemax" else logits.softmax(0)
            self.shares = {
                at: share for at, share in enumerate((shares * weights["layerwise_attention.gamma"]).tolist()) if share
            }

    def forward(self, ids: Any, mask: Any) -> Any:
        states = self.encoder(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        real, mixed = mask[:, :, None].float(), 0
        for at, share in self.shares.items():
            layer = states[at].float()
            used = layer if self.pool in ("avg", "max") else layer[:, :1]
            if self.normalise:  # over all the tokens and features of a text
                cells = real.sum(dim=1, keepdim=True) * layer.shape[2]
                mean = (layer * real).sum(dim=(1, 2), keepdim=True) / cells
                variance = ((layer - mean) * real).square().sum(dim=(1, 2), keepdim=True) / cells
                used = (used - mean) * (variance + 1e-12).rsqrt()
            mixed = mixed + share * used
        words: Any = mixed
        padding = (ids == self.encoder.config.pad_token_id)[:, :, None]
        if self.pool == "avg":
            return words.masked_fill(padding, 0).sum(dim=1) / real.sum(dim=1)
        return words.masked_fill(padding, -torch.inf).amax(dim=1) if self.pool == "max" else words[:, 0]


def _head(checkpoint: Checkpoint) -> Any:
    weights, layers = checkpoint.weights, []
    numbers = sorted(int(match[1]) for key in weights if (match := re.fullmatch(r"estimator\.ff\.(\d+)\.weight", key)))
    for number in numbers:
        linear = torch.nn.Linear(*reversed(weights[f"estimator.ff.{number}.weight"].shape))
        linear.load_state_dict({name: weights[f"estimator.ff.{number}.{name}"] for name in ("weight", "bias")})
        activation = checkpoint.settings["final_activation" if number == numbers[-1] else "activations"]
        layers += [linear, getattr(torch.nn, activation or "Identity")()]
    return torch.nn.Sequential(*layers)


class CometScorer:
    """This scores segments as unbabel-comet does, and encodes each distinct text once."""

    def __init__(self, checkpoint: Checkpoint, encoder_folder: Path, runtime: Runtime) -> None:
        self._kind, self._head = checkpoint.kind, _head(checkpoint)
        self._tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=_tokenizer_file(encoder_folder))
        embedder = _Embedder(checkpoint, encoder_folder, DTYPES[runtime.precision])
        config = embedder.encoder.config
        self._positions, self._pad = config.max_position_embeddings - 2, config.pad_token_id
        self._replicas = Replicas(embedder, runtime.devices)

    def score(self, inputs: Sequence[MetricInput]) -> Scores:
        parts = 3 if self._kind == REFERENCE_BASED else 2
        places = {text: at for at, text in enumerate(dict.fromkeys(text for texts in inputs for text in texts[:parts]))}
        ids, cut = token_ids(self._tokenizer, list(places), self._positions - 2)
        source, hypothesis, *reference = ([places[texts[part]] for texts in inputs] for part in range(parts))
        cuts = [any(cut[place] for place in row) for row in zip(source, hypothesis, *reference, strict=True)]
        if self._kind == UNIFIED:
            # <s> hypothesis </s></s> source </s>
            joined = [
                [*ids[first], ids[first][-1], *ids[second][1:]]
                for first, second in zip(hypothesis, source, strict=True)
            ]
            joined = [[token for token in row if token != self._pad] for row in joined]
            cuts = [was_cut or len(row) > self._positions for was_cut, row in zip(cuts, joined, strict=True)]
            features = self._embed([row[: self._positions] for row in joined])
        elif self._kind == SENTINEL:
            features = self._embed(ids)[source]
        else:
            vectors = self._embed(ids)
            own, anchors = vectors[hypothesis], [vectors[rows] for rows in (*reference, source)]
            contrasts = [part for anchor in anchors for part in (own * anchor, (own - anchor).abs())]
            features = torch.cat([own, anchors[0], *contrasts], dim=1)
        with torch.inference_mode():
            return list(zip(self._head(features)[:, 0].tolist(), cuts, strict=True))

    def _embed(self, rows: list[list[int]]) -> Any:
        def run(model: Any, device: str, batch: Sequence[list[int]]) -> Any:
            return model(*padded(batch, self._pad, device)).cpu()

        return torch.stack(self._replicas.map(run, rows, list(map(len, rows))))


def _tokenizer_file(folder: Path) -> str:
    """The publisher's own file, which transformers 4 reads as it is and transformers 5 would rebuild."""
    if not (folder / "tokenizer.json").is_file():
        raise HardsetError(f"{folder}: the COMET encoder has no tokenizer.json. Add it from xlm-roberta-large.")
    return str(folder / "tokenizer.json")
