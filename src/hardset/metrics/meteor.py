"""METEOR (Banerjee and Lavie, 2005) in nltk's variant: greedy matching, and Lavie and Agarwal's weights."""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import pairwise

from hardset.errors import HardsetError, require_extra
from hardset.metrics.base import Batch, SegmentMetric
from hardset.metrics.tokenisers import bleu_tokeniser
from hardset.text.languages import Language

ALPHA, BETA, GAMMA = 0.9, 3, 0.5
_REMEMBERED_WORDS = 200_000

Words = dict[int, str]
"""The words that are not matched yet, by position."""


def _stemmer(target: Language) -> tuple[str, Callable[[str], str]]:
    from nltk.stem import PorterStemmer, SnowballStemmer

    if target.base == "en":
        return "porter", PorterStemmer().stem
    if target.name.lower() in SnowballStemmer.languages:
        return "snowball", SnowballStemmer(target.name.lower()).stem
    return "no", str


def _wordnet(target: Language) -> tuple[str, Callable[[str], Collection[str]]]:
    from nltk.corpus import wordnet

    if target.base != "en":
        raise HardsetError("meteor-wordnet knows only English synonyms. Use meteor.")
    try:
        version = wordnet.get_version()
    except LookupError:
        raise HardsetError("meteor-wordnet needs WordNet. Run: python -m nltk.downloader wordnet") from None

    def synonyms(word: str) -> set[str]:
        return {name for synset in wordnet.synsets(word) for name in synset.lemma_names() if "_" not in name}

    return f"wordnet-{version}", synonyms


class Meteor(SegmentMetric):
    """METEOR matches exact words, then stems, and as `meteor-wordnet` synonyms too."""

    score_range = (0, 100)

    def __init__(self, name: str, target: Language) -> None:
        require_extra("nltk", "meteor", f"The metric {name}")
        self.name = name
        self._tokeniser = bleu_tokeniser(target)
        stemming, stem = _stemmer(target)
        thesaurus, look_up = _wordnet(target) if name == "meteor-wordnet" else ("no", None)
        self._stem = lru_cache(_REMEMBERED_WORDS)(stem)
        self._synonyms = lru_cache(_REMEMBERED_WORDS)(look_up) if look_up else None
        self.signature = f"variant:nltk|case:lc|tok:{self._tokeniser.signature}|stem:{stemming}|syn:{thesaurus}"

    def segment_scores(self, batch: Batch) -> list[float]:
        references = [[self._words(text) for text in texts] for texts in batch.references]
        return [
            max(self._score(dict(words), dict(reference)) for reference in references[owner])
            for owner, words in zip(batch.owners.tolist(), map(self._words, batch.hypotheses), strict=True)
        ]

    def _words(self, text: str) -> Words:
        return dict(enumerate(token.lower() for token in self._tokeniser.tokenise(text.rstrip())))

    def _score(self, hypothesis: Words, reference: Words) -> float:
        weighted_length = ALPHA * len(reference) + (1 - ALPHA) * len(hypothesis)
        pairs = _match(hypothesis, reference)
        hypothesis, reference = (
            {at: self._stem(word) for at, word in side.items()} for side in (hypothesis, reference)
        )
        pairs += _match(hypothesis, reference)
        if self._synonyms:
            pairs += _match(hypothesis, reference, self._synonyms)
        if not pairs:
            return 0.0
        chunks = 1 + sum((i + 1, j + 1) != following for (i, j), following in pairwise(sorted(pairs)))
        return 100 * len(pairs) / weighted_length * (1 - GAMMA * (chunks / len(pairs)) ** BETA)


def _match(
    hypothesis: Words, reference: Words, equivalents: Callable[[str], Collection[str]] = lambda word: (word,)
) -> list[tuple[int, int]]:
    """Pair words from the right, each with its last free equivalent, and take them out of both sides."""
    places: dict[str, list[int]] = {}
    for at, word in reference.items():
        places.setdefault(word, []).append(at)
    pairs = []
    for at, word in reversed(list(hypothesis.items())):
        if free := [places[other] for other in equivalents(word) if places.get(other)]:
            partner = max(free, key=lambda found: found[-1]).pop()
            pairs.append((at, partner))
            del hypothesis[at], reference[partner]
    return pairs
