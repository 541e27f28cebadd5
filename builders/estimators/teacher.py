"""The encoder's states for rated and unlabelled text. They take most of the training time, so they are kept."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.compute.cache import cache_folder
from hardset.compute.encoder import LABSE
from hardset.storage.hashes import digest
from hardset.storage.writing import replacing
from hardset.text.languages import Language
from hardset.text.words import located_words

_QUICK = replace(LABSE, precision="bf16")
"""Three times as fast on a recent CPU, and its rounding is far below the ratings' noise."""
CHUNK = 1000


class States(NamedTuple):
    sentences: NDArray[np.float32]
    """Each text's mean state."""
    words: list[str]
    counts: NDArray[np.float64]
    word_states: NDArray[np.float32]
    """For each word as written, the mean over its occurrences of the mean state of its tokens."""


def read_states(texts: Sequence[str], language: Language) -> States:
    chunks = [_chunk(texts[start : start + CHUNK], language) for start in range(0, len(texts), CHUNK)]
    words = sorted({word for chunk in chunks for word in chunk["words"].tolist()})
    place = {word: at for at, word in enumerate(words)}
    counts, sums = np.zeros(len(words)), np.zeros((len(words), chunks[0]["sums"].shape[1]), np.float32)
    for chunk in chunks:
        places = [place[word] for word in chunk["words"].tolist()]
        counts[places] += chunk["counts"]
        sums[places] += chunk["sums"]
    sums /= counts[:, None]
    return States(np.concatenate([chunk["sentences"] for chunk in chunks]), words, counts, sums)


def _chunk(texts: Sequence[str], language: Language) -> np.lib.npyio.NpzFile:
    path = cache_folder("states") / f"{digest(_QUICK.revision, _QUICK.layer, language.code, list(texts))}.npz"
    if not path.exists():
        read = _QUICK.token_states(texts)
        found: dict[str, list[NDArray[np.float32]]] = {}
        for text, (spans, states) in zip(texts, read, strict=True):
            starts, ends = np.array(spans).T
            for word, start in located_words(language, text):
                if (inside := (starts < start + len(word)) & (ends > start)).any():
                    found.setdefault(word, []).append(states[inside].mean(axis=0))
        with replacing(path) as draft:
            np.savez(
                draft,
                sentences=[tokens.states.mean(axis=0) for tokens in read],
                words=list(found),
                counts=list(map(len, found.values())),
                sums=[sum(occurrences) for occurrences in found.values()],
            )
    return np.load(path)
