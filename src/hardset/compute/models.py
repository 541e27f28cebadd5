"""Pretrained models, from a folder or from the Hugging Face hub."""

import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from hardset.compute.cache import cache_folder, recall, remember, remembered_digest
from hardset.errors import HardsetError, readable
from hardset.storage.hashes import digest

_SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja", "*.yaml"]
_WEIGHTS = ["*.safetensors", "*.ckpt"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "original/*", "consolidated*"]
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.:@+-]+")
_WEIGHTS_FILE = (".gguf", ".bin", ".safetensors", ".pt", ".ckpt")


class ModelFiles(NamedTuple):
    """These are a model's files on this machine."""

    name: str
    folder: Path
    revision: str
    """The hub's commit, or a hash of the folder's files."""


def public_name(name: str) -> str:
    """This gives a model's name as others may see it: `OWNER/NAME` stays whole, and a path keeps only its last part.

    It goes by the name's form alone, since the path may be one on a server, or on the machine that stored a run.
    """
    if _HUB_NAME.fullmatch(name) and not name.lower().endswith(_WEIGHTS_FILE):
        return name
    return readable(re.split(r"[/\\]", name.rstrip("/\\"))[-1])


def served_name(name: str) -> str:
    """This is `public_name` for a server's model, which may also be a relative path on this machine."""
    return public_name(str(Path(name).absolute()) if name and Path(name).exists() else name)


def locate(name: str, revision: str | None = None, weights: bool = True) -> ModelFiles:
    """Find a model's files and download what is missing, so that one that cannot be had fails before any work."""
    if Path(name).is_dir():
        folder = Path(name).resolve()
        patterns = [*_SETTINGS, *([*_WEIGHTS, "*.bin"] if weights else [])]
        files = sorted(path for pattern in patterns for path in folder.rglob(pattern))
        return ModelFiles(readable(folder.name), folder, digest(list(map(remembered_digest, files)))[:40])
    folder = _download(name, revision, _SETTINGS + _WEIGHTS * weights)
    if weights and not any(any(folder.rglob(pattern)) for pattern in _WEIGHTS):
        folder = _download(name, folder.name, ["*.bin"])
    return ModelFiles(name, folder, folder.name)


def _download(name: str, revision: str | None, patterns: list[str]) -> Path:
    """The hub's cache cannot tell a whole download from a broken one, so a receipt lists what a commit gave."""

    def receipt(commit: str | None) -> Path:
        return cache_folder("receipts") / digest("hub", name, commit, patterns)

    if listed := recall(receipt(revision)):
        paths = list(map(Path, os.fsdecode(listed).split("\n")))
        if all(map(Path.exists, paths)):
            return paths[0]
    folder = _ask_hub(name, revision, patterns)
    remember(receipt(folder.name), b"\n".join(map(bytes, [folder, *sorted(folder.rglob("*"))])))
    return folder


def _ask_hub(name: str, revision: str | None, patterns: list[str]) -> Path:
    import huggingface_hub.utils

    if not sys.stderr.isatty():
        huggingface_hub.utils.disable_progress_bars()  # type: ignore[attr-defined, unused-ignore]
    try:
        folder = huggingface_hub.snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES
        )
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        reason = " ".join(str(error).split())[:160]
        raise HardsetError(
            f"The model {name} is no folder, and could not be fetched ({reason}). If it is gated, accept its terms at "
            f"https://huggingface.co/{name} and run `hf auth login`. Or download it elsewhere and name its folder."
        ) from None
    return Path(folder)


def load_pretrained(kind: str, model: ModelFiles, precision: str = "fp32", **settings: Any) -> tuple[Any, Any]:
    """Load a tokeniser, and a model of the transformers class `kind` with none of its weights made up."""
    import transformers

    from hardset.compute.batching import DTYPES

    transformers.logging.disable_progress_bar()
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # unused heads are expected
    try:
        loaded, report = getattr(transformers, kind).from_pretrained(
            model.folder, dtype=DTYPES[precision], output_loading_info=True, **settings
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder)
    except (OSError, ValueError) as error:
        raise HardsetError(f"{model.name}: not a model that transformers can load ({error}). Name another.") from None
    finally:
        transformers.logging.set_verbosity(verbosity)
    if missing := sorted(key for key in report["missing_keys"] if kind != "AutoModel" or "pooler" not in key):
        raise HardsetError(f"{model.name} has no weights for {missing[0]}. Name a model trained for this task.")
    return tokenizer, loaded
