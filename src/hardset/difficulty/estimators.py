"""Learned difficulty: a linear function of a text's features and length, and the file that holds its weights."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from hardset.compute.models import locate
from hardset.difficulty.cut import Cut, Floats
from hardset.difficulty.encoder import Encoder
from hardset.difficulty.light import BUCKETS, Light
from hardset.errors import HardsetError, require_extra
from hardset.storage.hashes import file_digest, fingerprint
from hardset.text.languages import Language

FORMAT_VERSION = 1
KINDS = ("light", "encoder")
MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class Estimator:
    """Predicts how far below the usual a text's translations will be scored, in standard deviations."""

    language: Language
    about: dict[str, Any]
    """`kind`, `languages` that it was trained on, `intercept`, `length_slope`, `trained_on`; an `encoder`'s model."""
    weights: Floats
    seen: NDArray[np.uint32]
    """Short fingerprints of the sources that it was trained on."""
    name: str = ""
    revision: str = ""

    @cached_property
    def reader(self) -> Light | Encoder:
        return Light(self.language) if self.about["kind"] == "light" else Encoder(**self.about["encoder"])

    def __call__(self, texts: Sequence[str]) -> Floats:
        return self.rate(Cut(self.language, texts))

    def rate(self, cut: Cut) -> Floats:
        if isinstance(self.reader, Light):
            return self.with_length(self.reader.ratings(cut, self.weights), cut.lengths)
        return self.with_length(
            self.reader.features(cut.texts).reshape(-1, len(self.weights)) @ self.weights, cut.lengths
        )

    def with_length(self, content: Floats, lengths: Floats) -> Floats:
        return (content + self.about["intercept"] + self.about["length_slope"] * length_term(lengths)).round(4)

    def has_seen(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return np.isin(short_fingerprints(texts), self.seen)

    def fetch(self) -> None:
        """Download the encoder now, so that no work is done before that fails."""
        if isinstance(self.reader, Encoder):
            locate(self.reader.model, self.reader.revision)

    def models(self) -> list[dict[str, str]]:
        """As a manifest lists them."""
        found = [{"role": "estimator", "name": self.name, "revision": self.revision}]
        if isinstance(self.reader, Encoder):
            found.append({"role": "encoder", "name": self.reader.model, "revision": self.reader.revision})
        return found


def length_term(lengths: Floats) -> Floats:
    """Flatter than the logarithm among sentences, where length says little, and like it among paragraphs."""
    return np.log(20 + lengths)


def short_fingerprints(texts: Sequence[str]) -> NDArray[np.uint32]:
    return np.array([fingerprint(text) >> 32 for text in texts], np.uint32)


def shipped_estimator(kind: str, language: Language) -> Path:
    """The encoder is one for all languages."""
    return Path(__file__).with_name("tables") / ("encoder.npz" if kind == "encoder" else f"light-{language.base}.npz")


def open_estimator(name: str, language: Language) -> Estimator | None:
    """`name` is a kind or a file. None if hardset ships no `light` for the language."""
    path = shipped_estimator(name, language) if name in KINDS else Path(name)
    if name in KINDS and not path.is_file():
        return None
    if not path.is_file():
        raise HardsetError(f"No estimator '{name}'. Use light, encoder, or a file from `hardset validate --refit`.")
    about, weights, seen = _read(path)
    if about["kind"] == "encoder":
        require_extra("transformers", "neural", "The estimator encoder")
    elif language.base not in about["languages"]:
        raise HardsetError(f"{path} rates {', '.join(about['languages'])}, not {language.code}. Check --pair.")
    return Estimator(language, about, weights, seen, name if name in KINDS else path.name, file_digest(path)[:12])


def _read(path: Path) -> tuple[dict[str, Any], Floats, NDArray[np.uint32]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError
        with np.load(path) as stored:
            about = orjson.loads(stored["about"].item())
            if (version := about.pop("format_version")) > FORMAT_VERSION:
                raise HardsetError(f"{path}: estimator format {version} is newer than this hardset reads. Upgrade it.")
            weights, seen = stored["weights"].astype(float), stored["seen"]
        figures = [about["intercept"], about["length_slope"], weights.sum()]
        fits = weights.shape == (BUCKETS,) if about["kind"] == "light" else Encoder(**about["encoder"])
        if not (fits and np.isfinite(figures).all() and about["languages"]):
            raise ValueError
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        raise HardsetError(f"{path}: not a readable estimator. Make one with `hardset validate --refit`.") from None
    return about, weights, seen


def write_estimator(estimator: Estimator, path: Path) -> None:
    about = orjson.dumps({"format_version": FORMAT_VERSION, **estimator.about}).decode()
    # Half precision is ample for a word's weight, and keeps the table small.
    weights = estimator.weights.astype(np.float16 if estimator.about["kind"] == "light" else np.float32)
    with path.open("wb") as stream:
        np.savez_compressed(stream, about=np.array(about), weights=weights, seen=np.unique(estimator.seen))
