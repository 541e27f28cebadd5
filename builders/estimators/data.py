"""The rated and the unlabelled sentences that the estimators learn from, with the encoder's states."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from builders.estimators.teacher import mean_states
from hardset.difficulty.fitting import Examples, at_equal_length, length_basis
from hardset.difficulty.word_batch import WordBatch
from hardset.rating.rated_sources import RatedSources
from hardset.stats.arrays import Floats
from hardset.stats.hardness import ranked_hardness, standardised
from hardset.storage.hashes import seeded_rank
from hardset.storage.reading import iter_records
from hardset.text.languages import Language, get_language
from hardset.text.words import length

FOLDS = 5
ENCODED, ENCODED_ELSEWHERE = {"en": 10_000, "zh": 6_000}, 1_500
"""How many unlabelled sentences of a language the encoder reads."""
LONGEST_SPACED, LONGEST_UNSPACED = 30, 50
"""Short sentences show more distinct words for the encoder's time."""
SET_WEIGHTS = {"mlqe-train.en-de": 0.15, "mlqe": 1, "qe23": 0.1, "bio": 0.3, "": 0.5}
"""By the start of a set's name."""


@dataclass(frozen=True)
class EncodedTexts:
    """Texts of one language that the encoder reads."""

    language: Language
    texts: list[str]

    @cached_property
    def lengths(self) -> Floats:
        return WordBatch(self.language, self.texts).lengths

    @cached_property
    def states(self) -> NDArray[np.float32]:
        return mean_states(self.texts)


@dataclass(frozen=True)
class RatingSet(EncodedTexts):
    """One set of ratings, named like `wmt23.en-de.mqm`."""

    rated: RatedSources

    @classmethod
    def of(cls, rated: RatedSources) -> Self:
        """Take the source language from the set's name."""
        return cls(get_language(rated.name.split(".")[1][:2]), rated.texts, rated)

    @property
    def name(self) -> str:
        return self.rated.name

    @property
    def folds(self) -> NDArray[np.intp]:
        return np.array([seeded_rank(group, 0) % FOLDS for group in self.rated.groups])

    def part(self, kept: NDArray[np.bool_]) -> Self:
        return self.of(self.rated.part(kept))

    def examples(self, features: Any, weight: float = 1) -> Examples:
        """Every set gets the same spread at equal length, so that MQM's growth with length teaches nothing."""
        hardness = at_equal_length(ranked_hardness(self.rated.scores), length_basis(self.lengths))
        own = next(own for start, own in SET_WEIGHTS.items() if self.name.startswith(start))
        return Examples(features, standardised(hardness), self.lengths, weight * own)


def without(sets: Sequence[RatingSet], held_out: Collection[str]) -> list[RatingSet]:
    """Take texts out of every set, since sibling sets rate the same sentences."""
    texts = set(held_out)
    parts = (own.part(np.array([text not in texts for text in own.texts])) for own in sets)
    return [part for part in parts if part.rated.texts]


@dataclass(frozen=True)
class Corpus(EncodedTexts):
    """A language's unlabelled sentences. `light` learns from the encoder's ratings of `texts`."""

    counted: list[str]
    """All the others, which say how familiar a word or a pair of words is."""


def read_corpora(folder: Path) -> dict[str, Corpus]:
    """Read files from `hardset extract`, named like `de.jsonl`, or `en.1.jsonl` and `en.2.jsonl`."""
    corpora = {}
    for code in sorted({path.name.partition(".")[0] for path in folder.glob("*.jsonl")}):
        language = get_language(code)
        files = sorted(folder.glob(f"{code}.*jsonl"))
        sentences = dict.fromkeys(text for path in files for text in extracted_sentences(path))
        longest = LONGEST_SPACED if language.spaced else LONGEST_UNSPACED
        short = (text for text in sentences if length(language, text) <= longest)
        texts = list(islice(short, ENCODED.get(code, ENCODED_ELSEWHERE)))
        for text in texts:
            del sentences[text]
        corpora[code] = Corpus(language, texts, list(sentences))
    return corpora


def extracted_sentences(path: Path) -> list[str]:
    """Return the distinct sentences of a file from `hardset extract`, in a fixed random order."""
    return sorted({record["text"] for _, record in iter_records(path)}, key=lambda text: seeded_rank(text, 0))
