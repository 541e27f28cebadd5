"""Learned difficulty: a linear function of a text's features and length, and the file that holds its weights."""

import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat

from hardset.compute.encoder import Encoder
from hardset.compute.models import locate
from hardset.descriptions import StoredDescription
from hardset.difficulty.light import WORD_BUCKETS, LightFeatures
from hardset.difficulty.word_batch import WordBatch
from hardset.errors import HardsetError, require_extra
from hardset.stats.arrays import Floats
from hardset.storage.hashes import file_digest, fingerprint
from hardset.storage.paths import StrPath
from hardset.text.languages import Language

KINDS = ("light", "encoder")
MAX_FILE_BYTES = 50_000_000
TABLES = Path(__file__).with_name("tables")


class EstimatorDescription(StoredDescription):
    """What an estimator's file says besides its weights."""

    KIND = "estimator"
    FORMAT_VERSION = 2

    languages: list[str] = Field(min_length=1)
    """The source languages that it was trained on."""
    kind: Literal["light", "encoder"]
    encoder: dict[str, Any] | None = None
    """The `model`, `revision` and `layer` that an `encoder` reads."""
    length_slope: FiniteFloat
    intercept: FiniteFloat
    trained_on: list[str] | str = ""


@dataclass(frozen=True)
class Estimator:
    """Predicts how far below the usual a text's translations will be scored, in standard deviations."""

    language: Language
    about: EstimatorDescription
    weights: Floats = field(repr=False)
    seen: NDArray[np.uint32] = field(repr=False)
    """Short fingerprints of the sources that it was trained on."""
    name: str = ""
    revision: str = ""

    @cached_property
    def reader(self) -> LightFeatures | Encoder:
        if self.about.kind == "light":
            return LightFeatures(self.language, len(self.weights) - WORD_BUCKETS)
        return Encoder(**self.about.encoder or {})

    def __call__(self, texts: Sequence[str]) -> Floats:
        return self.rate(WordBatch(self.language, texts))

    def rate(self, batch: WordBatch) -> Floats:
        if isinstance(self.reader, LightFeatures):
            return self.with_length(self.reader.ratings(batch, self.weights), batch.lengths)
        return self.with_length(
            self.reader.features(batch.texts).reshape(-1, len(self.weights)) @ self.weights, batch.lengths
        )

    def with_length(self, content: Floats, lengths: Floats) -> Floats:
        return (content + self.about.intercept + self.about.length_slope * length_term(lengths)).round(4)

    def has_seen(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return np.isin(short_fingerprints(texts), self.seen)

    def fetch(self) -> None:
        """Download the encoder now, so that no work is done before that fails."""
        if isinstance(self.reader, Encoder):
            locate(self.reader.model, self.reader.revision)

    def models(self) -> list[dict[str, str]]:
        """List its models as a manifest does."""
        found = [{"role": "estimator", "name": self.name, "revision": self.revision}]
        if isinstance(self.reader, Encoder):
            found.append({"role": "encoder", "name": self.reader.model, "revision": self.reader.revision})
        return found


def length_term(lengths: Floats) -> Floats:
    """This is flatter than the logarithm among sentences, where length says little, and like it among paragraphs."""
    return np.log(20 + lengths)


def short_fingerprints(texts: Sequence[str]) -> NDArray[np.uint32]:
    """Hash texts to 32 bits, which tells a training source well enough."""
    return np.array([fingerprint(text) >> 32 for text in texts], np.uint32)


def shipped_estimator(kind: str, language: Language) -> Path | None:
    """Find a shipped estimator. `encoder` has weights of their own for some languages, and one set for the rest."""
    files = (TABLES / f"{kind}-{language.base}.npz", TABLES / f"{kind}.npz")
    return next(filter(Path.is_file, files), None)


def open_estimator(given: StrPath | Estimator, language: Language) -> Estimator | None:
    """Open an estimator by its kind or its file. Return None if hardset ships no `light` for the language."""
    if isinstance(given, Estimator):
        estimator = replace(given, language=language)
    elif not isinstance(given, str | os.PathLike) or not (os.fspath(given) in KINDS or Path(given).is_file()):
        raise HardsetError(f"No estimator '{given}'. Use light, encoder, or a file from `hardset validate --refit`.")
    else:
        name = os.fspath(given)
        if not (path := shipped_estimator(name, language) if name in KINDS else Path(name)):
            return None
        estimator = Estimator(language, *_read(path), Path(name).name, file_digest(path)[:12])
    if estimator.about.kind == "encoder":
        require_extra("transformers", "neural", "The estimator encoder")
    elif language.base not in (known := estimator.about.languages):
        raise HardsetError(f"{estimator.name} rates {', '.join(known)}, not {language.code}. Check --pair.")
    return estimator


def _read(path: Path) -> tuple[EstimatorDescription, Floats, NDArray[np.uint32]]:
    damaged = "not a readable estimator. Make one with `hardset validate --refit`."
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise ValueError
        with np.load(path) as stored:
            about = EstimatorDescription.parse(stored["about"].item(), path, damaged)
            weights, seen = stored["weights"].astype(np.float32), stored["seen"]
        if about.kind == "light" and weights.shape == (WORD_BUCKETS,):  # in version 1, pairs share the words' table
            weights = np.tile(weights, 2)
        fits = weights.size > WORD_BUCKETS if about.kind == "light" else Encoder(**about.encoder or {})
        if not (fits and weights.ndim == 1 and np.isfinite(weights.sum())):
            raise ValueError
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        raise HardsetError(f"{path}: {damaged}") from None
    return about, weights, seen


def write_estimator(estimator: Estimator, path: Path) -> None:
    """Write the file that `open_estimator` reads."""
    about = orjson.dumps(estimator.about.as_json()).decode()
    # Half precision is ample for a word's weight, and keeps the table small.
    weights = estimator.weights.astype(np.float16 if estimator.about.kind == "light" else np.float32)
    with path.open("wb") as stream:
        np.savez_compressed(stream, about=np.array(about), weights=weights, seen=np.unique(estimator.seen))
