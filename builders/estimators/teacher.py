"""What LaBSE knows of texts and of words. Its states take most of the training time, so they are kept."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy import sparse
from tokenizers import Tokenizer

from hardset.compute.cache import cache_folder
from hardset.compute.encoder import LABSE
from hardset.compute.models import locate
from hardset.storage.hashes import digest, fingerprint
from hardset.storage.writing import replacing

CHUNK = 1000
_KEPT = f"states-{digest(LABSE.revision, LABSE.layer)[:12]}"


def mean_states(texts: Sequence[str]) -> NDArray[np.float32]:
    """Return each text's mean state, and encode only the texts that no earlier run has."""
    known = _known_states()
    missing = [text for text in dict.fromkeys(texts) if fingerprint(text) not in known]
    for start in range(0, len(missing), CHUNK):
        chunk = missing[start : start + CHUNK]
        _keep_states(chunk, LABSE.features(chunk))
    return np.array([known[fingerprint(text)] for text in texts])


def _keep_states(texts: Sequence[str], states: NDArray[np.float32]) -> None:
    """Add states to those that this run and later ones know."""
    keys = list(map(fingerprint, texts))
    with replacing(cache_folder(_KEPT) / f"{digest(keys)}.npz") as draft:
        np.savez(draft, keys=np.array(keys, np.uint64), states=states)
    _known_states().update(zip(keys, states, strict=True))


@cache
def _known_states() -> dict[int, NDArray[np.float32]]:
    chunks = map(np.load, cache_folder(_KEPT).glob("*.npz"))
    return {key: state for chunk in chunks for key, state in zip(chunk["keys"].tolist(), chunk["states"], strict=True)}


@cache
def piece_vectors() -> NDArray[np.float32]:
    """Return the input embedding of each of LaBSE's word pieces, with a standard deviation of 1."""
    with safe_open(locate(LABSE.model, LABSE.revision).folder / "model.safetensors", "np") as stored:
        vectors: NDArray[np.float32] = stored.get_tensor("embeddings.word_embeddings.weight")
    return vectors / vectors.std(axis=1, keepdims=True)


def word_pieces(words: Sequence[str]) -> sparse.csr_array:
    """Return a row for each word, which adds up its pieces and divides by the root of their number."""
    pieces = [encoded.ids for encoded in _tokenizer().encode_batch_fast(list(words), add_special_tokens=False)]
    counts = np.array(list(map(len, pieces)))
    columns = np.fromiter((piece for own in pieces for piece in own), np.intp)
    shares = np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32)
    return sparse.csr_array((shares, columns, np.cumsum([0, *counts])), (len(words), len(piece_vectors())))


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(locate(LABSE.model, LABSE.revision).folder / "tokenizer.json"))
