"""The ratings and the unlabelled text that the estimators learn from."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from builders.estimators.teacher import States, read_states
from hardset.rating.rated_sources import RatedSources, gathered, read_rated
from hardset.storage.hashes import seeded_rank
from hardset.storage.reading import iter_lines, iter_records
from hardset.text.languages import Language, get_language
from hardset.text.words import length, located_words

FOLDS = 5
LONGEST = {"en": 30, "zh": 50}
"""Of the unlabelled sentences. Short ones show more distinct words for the encoder's time."""
_MQM_PENALTIES = {"major": 5, "minor": 1}
_MARKUP = ["{{cite web", "[[", "]]", "&nbsp;", "<ref>", "|thumb|", "()", "( ; )", "'''", "px|"]


@dataclass
class RatingSet:
    rated: RatedSources
    name: str
    """Such as `wmt23.en-de.mqm`. Sets whose names begin alike rate the same documents."""
    language: Language
    lengths: NDArray[np.float64]
    states: NDArray[np.float32]

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]

    @property
    def folds(self) -> NDArray[np.intp]:
        return np.array([seeded_rank(group, 0) % FOLDS for group in self.rated.groups])


def read_sets(folders: Sequence[Path]) -> list[RatingSet]:
    """Tables named `FAMILY.en-de.*.tsv`, and Google's files of MQM annotations, `mqm_FAMILY_ende.tsv`."""
    sets = []
    for path in sorted(path for folder in folders for path in folder.rglob("*.tsv*")):
        if google := re.fullmatch(r"mqm_(newstest2020|ted)_(en|zh)(de|en)\.tsv", path.name):
            name, rated = "{}.{}-{}.mqm".format(*google.groups()).replace("newstest20", "wmt"), _read_mqm(path)
        elif re.match(r"[\w-]+\.(en|zh)-\w\w\.", path.name):
            name, rated = path.name.partition(".tsv")[0], read_rated(path)
        else:
            continue
        language = get_language(name.split(".")[1][:2])
        lengths = np.array([length(language, text) for text in rated.texts], float)
        sets.append(RatingSet(rated, name, language, lengths, read_states(rated.texts, language).sentences))
    return sets


def _read_mqm(path: Path) -> RatedSources:
    """With the weights of Freitag et al. (2021), and without the human translations."""
    header, *rows = (line.split("\t") for line in iter_lines(path) if line)
    penalties: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    segments = {}
    for row in (dict(zip(header, cells, strict=False)) for cells in rows):
        if not re.match("human|ref", row["system"], re.IGNORECASE):
            penalty: float = _MQM_PENALTIES.get(row["severity"].lower(), 0)
            if row["category"].startswith("Non-translation"):
                penalty = 25
            elif penalty == 1 and row["category"] == "Fluency/Punctuation":
                penalty = 0.1
            penalties[row["seg_id"], row["system"]][row["rater"]] += penalty
            segments.setdefault(row["seg_id"], (re.sub("</?v>", "", row["source"]).strip(), row["doc"]))
    scored = [(*segments[at], system, -fmean(raters.values())) for (at, system), raters in penalties.items()]
    return gathered(path.name, scored)


def extracted_sentences(path: Path) -> list[str]:
    """Of a file from `hardset extract`: distinct, and in a fixed random order."""
    return sorted({record["text"] for _, record in iter_records(path)}, key=lambda text: seeded_rank(text, 0))


@dataclass
class Unlabelled:
    texts: list[str]
    states: States
    damaged: Sequence[str]
    """The first of the texts again, each with a hole, markup, a typo, or its end cut off."""
    damage_kinds: NDArray[np.intp]
    damage_change: NDArray[np.float32]
    """In the mean state."""


def read_unlabelled(sentences: Sequence[str], language: Language, count: int, damaged: int) -> Unlabelled:
    texts = [text for text in sentences if length(language, text) <= LONGEST[language.base]][:count]
    kinds, broken = zip(*(damage(text, language) for text in texts[:damaged]), strict=True)
    states = read_states(texts, language)
    change = read_states(broken, language).sentences - states.sentences[:damaged]
    return Unlabelled(texts, states, broken, np.array(kinds), change)


def damage(text: str, language: Language) -> tuple[int, str]:
    chance = random.Random(text)
    word, start = chance.choice(list(located_words(language, text))[1:] or [(text, 0)])
    head, tail, cut = text[:start], text[start + len(word) :], chance.randrange(len(word))
    typo = word[:cut] + word[cut + 1 : cut + 2] + word[cut] + word[cut + 2 :]
    kinds = [head + tail, head + chance.choice(_MARKUP) + word + tail, head + typo + tail, head + word]
    return chance.choice(list(enumerate(kinds)))
