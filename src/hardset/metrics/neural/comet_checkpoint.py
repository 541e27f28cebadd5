"""Read a COMET checkpoint as unbabel-comet 2.2.7 would, without running any code in it."""

import pickle
import zipfile
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from hardset.errors import HardsetError

REFERENCE_BASED, REFERENCE_FREE, UNIFIED = "regression_metric", "referenceless_regression_metric", "unified_metric"
SENTINEL = "sentinel_regression_metric"
"""Perrella et al. (2024) keep COMET's layout for models that read one text."""
ACTIVATIONS = ("Tanh", "Sigmoid")
_REGRESSION = {"pool": "avg", "layer": "mix", "layer_transformation": "softmax"}
_DEFAULTS: dict[str, dict[str, Any]] = {
    REFERENCE_BASED: _REGRESSION,
    REFERENCE_FREE: _REGRESSION,
    SENTINEL: {"pool": "default", "layer": "mix"},
    UNIFIED: {"sent_layer": "mix", "layer_transformation": "sparsemax", "input_segments": ["mt", "src", "ref"]},
}
_COMMON = {"encoder_model": "XLM-RoBERTa", "layer_norm": True, "activations": "Tanh", "final_activation": None}
_TRAINING_ONLY = frozenset(
    """nr_frozen_epochs keep_embeddings_frozen optimizer warmup_steps encoder_learning_rate learning_rate loss
    layerwise_decay dropout batch_size train_data validation_data load_weights_from_checkpoint class_identifier
    load_pretrained_weights local_files_only word_layer loss_lambda error_labels cross_entropy_weights
    word_weights name shuffle""".split()
)
_HARMLESS = ("AttributeDict", "argparse.Namespace", "pathlib.PosixPath")


class _Inert:
    """Stands in for any class or function that a checkpoint names."""

    def __init__(self, *_: object) -> None:
        pass


@dataclass
class Checkpoint:
    """A checkpoint holds a COMET model's settings and weights."""

    kind: str
    settings: dict[str, Any]
    weights: dict[str, Any]
    foreign_objects: list[str]

    def unsupported(self) -> str:
        """A setting that our network has not been tested on, or ""."""
        if self.kind not in _DEFAULTS:
            return f"the class {self.kind}"
        tested: dict[str, Any] = {
            "encoder_model": ("XLM-RoBERTa", "XLM-RoBERTa-XL"),
            "pool": ("avg", "max", "cls", "default"),
            "layer_transformation": ("softmax", "sparsemax", "sparsemax_patch"),
            "layer_norm": (True, False),
            "activations": ACTIVATIONS,
            "final_activation": (None, *ACTIVATIONS),
            "input_segments": (["mt", "src"],),
            "word_level_training": (False,),
            "sent_to_use": ("src",),
            **dict.fromkeys(("layer", "sent_layer"), ("mix", *range(100))),
        }
        for name, value in self.settings.items():
            if name not in {*_TRAINING_ONLY, "pretrained_model", "hidden_sizes"} and value not in tested.get(name, ()):
                return f"the setting {name}={value}"
        return ""


def read_checkpoint(path: Path, described: dict[str, Any]) -> Checkpoint:
    """Read a checkpoint with its own settings. hparams.yaml, `described`, gives the class and one correction."""
    try:
        foreign = torch.serialization.get_unsafe_globals_in_checkpoint(path)
        stand_ins: list[Any] = [(OrderedDict if name.endswith("AttributeDict") else _Inert, name) for name in foreign]
        with torch.serialization.safe_globals(stand_ins):
            stored = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        weights, own = stored["state_dict"], dict(stored.get("hyper_parameters", {}))
    except (pickle.UnpicklingError, zipfile.BadZipFile, RuntimeError, ValueError, KeyError, TypeError, OSError):
        raise HardsetError(
            f"{path}: damaged, or it cannot be read without running code in it. Download it again from its publisher."
        ) from None
    kind = described["class_identifier"]
    settings = _COMMON | _DEFAULTS.get(kind, {}) | own
    # Kiwi was trained with softmax, whatever its checkpoint says (Unbabel/COMET issue 195).
    if described.get("layer_transformation") == "sparsemax_patch":
        settings["layer_transformation"] = "softmax"
    if settings.get("pretrained_model") != described["pretrained_model"]:
        raise HardsetError(f"{path} and its hparams.yaml name different encoders. Download both again.")
    return Checkpoint(kind, settings, weights, [name for name in foreign if not name.endswith(_HARMLESS)])
