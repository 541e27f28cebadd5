"""Entropy difficulty: a word with several real meanings."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from hardset.difficulty.ambiguous_words import Candidates, ambiguous_words, stands_alone
from hardset.difficulty.dimension import BatchScores, Dimension, UnavailableError
from hardset.difficulty.senses import FIELDS_FILE, UNUSUAL_SCORE, Contrast, LinkedWord, Senses
from hardset.difficulty.summed_entropy import SummedEntropy
from hardset.difficulty.word_batch import WordBatch
from hardset.difficulty.word_risk import WEIGHTS_FILE, Weights, shipped_weights
from hardset.difficulty.wordwise import boundary_refusal, word_measurement
from hardset.lexicon.meanings import meanings_file, shipped_meanings
from hardset.records import Measurement, Parse, Sentence
from hardset.stats.arrays import Floats
from hardset.storage.hashes import digest, file_digest
from hardset.text.languages import Pair

if TYPE_CHECKING:
    from hardset.lexicon.table import Lexicon

LINKED, TRANSLATED = "linked", "translated"


class EntropyDimension(Dimension):
    """`senses` looks for one word: a sense that a link names, or else the riskiest word with several meanings.

    `sum` and `mean` take the translation entropy of all words, as `SummedEntropy` describes.
    """

    name, description, cap_key, turn = "entropy", "holds a word with several meanings", "ambiguous_word", 4
    foci, plain_kind = "ambiguous words", TRANSLATED
    reads_parses = False  # where a script has capitals and spaces, they show the names that `refusal` looks for
    kinds: dict[str, str] = {  # noqa: RUF012
        LINKED: "an editor's link shows which sense the word has",
        TRANSLATED: "the word's meanings have different translations",
    }

    class Settings(Dimension.Settings):
        aggregate: Literal["senses", "mean", "sum"]

    def __init__(
        self, settings: Settings, pair: Pair, lexicon: "Lexicon | None", weights: Weights | None = None
    ) -> None:
        """`weights` replace those of the shipped word-level estimator."""
        super().__init__(settings, pair, lexicon)
        self._summed = SummedEntropy(settings, pair, lexicon) if settings.aggregate != "senses" else None
        if self._summed:
            self.description, self.kinds = "holds words with many translations", {}
            return
        own_lexicon = lexicon if lexicon and not lexicon.is_shipped else None
        self._words, self._senses = ambiguous_words(pair, own_lexicon), Senses(pair.source)
        self._needs_links = not self._words and not own_lexicon
        self._candidates = Candidates(pair, self._words, weights or shipped_weights(pair))
        self.about = {"ambiguity": _origins(pair, bool(own_lexicon))}

    def __getstate__(self) -> dict[str, Any]:
        """Workers only score, and need no word's translations."""
        return vars(self) | {"_words": {}}

    def survey(self, batch: WordBatch) -> Counter[str]:
        return Counter() if self._summed else self._senses.count(batch)

    def use_survey(self, counts: Counter[str]) -> None:
        self._senses.use_counts(counts)

    def scores(self, batch: WordBatch) -> BatchScores:
        """Score without locating any word, so that a few sentences turn out to have no measurement."""
        if self._summed:
            return self._summed.scores(batch)
        tokens, scores = self._candidates.scored(batch)
        values = np.zeros(len(batch.texts))
        np.maximum.at(values, batch.owners[tokens], scores)
        kinds = np.array(["", TRANSLATED], object)[(values > 0).astype(np.intp)]
        for place, _, contrast in self._links(batch):
            values[place], kinds[place] = contrast.score, LINKED
        if not self._senses.is_surveyed:  # the rest of the corpus may yet show another sense of any linked word
            linked = [place for place, _ in self._senses.links_in(batch)]
            values[linked], kinds[linked] = UNUSUAL_SCORE, LINKED
        return BatchScores(values, values > 0, kinds)

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        return self.rate(WordBatch(self.language, texts))[1]

    def measure_mined(self, sentences: Sequence[Sentence]) -> list[Measurement | None]:
        return self.rate(WordBatch.of(self.language, sentences))[1]

    def rate(self, batch: WordBatch) -> tuple[Floats, list[Measurement | None]]:
        if self._summed:
            return self._summed.rate(batch)
        if self._needs_links and not batch.mined:
            raise UnavailableError(f"hardset knows no word with several meanings for {self.pair}. Pass --lexicon.")
        found = self._translated(batch)
        for place, link, contrast in self._links(batch):
            evidence = contrast.evidence(link)
            found[place] = word_measurement(contrast.score, batch.texts[place], link.span, link.word, evidence, LINKED)
        values = [measurement.score if measurement else 0 for measurement in found]
        return np.where(batch.is_blank, np.nan, values), found

    def refusal(self, measurement: Measurement, parse: Parse) -> str:
        if self._summed or "sense" in measurement.details:
            return ""
        start, end = measurement.spans[0]
        # Without spaces or capitals, a noun that touches a name is mostly the last or first part of it.
        if any(left <= end and start <= right for left, right in parse.names):
            return "name"
        return boundary_refusal((start, end), parse)

    def _links(self, batch: WordBatch) -> list[tuple[int, LinkedWord, Contrast]]:
        """The links whose words have other senses. The best come last, and so replace the others of their sentence."""
        links = ((place, link, self._senses.contrast(link)) for place, link in self._senses.links_in(batch))
        known = [(place, link, contrast) for place, link, contrast in links if contrast]
        return sorted(known, key=lambda found: found[2].score)

    def _translated(self, batch: WordBatch) -> list[Measurement | None]:
        """For each text, the best of its candidates that stands alone."""
        tokens, scores = self._candidates.scored(batch)
        found: list[Measurement | None] = [None] * len(batch.texts)
        order = np.lexsort((-scores, batch.owners[tokens]))
        for token, score in zip(tokens[order].tolist(), scores[order].tolist(), strict=True):
            text = batch.texts[place := int(batch.owners[token])]
            if not found[place] and stands_alone(text, span := batch.span(token)):
                word = self._words[batch.lowered[batch.words[token]]]
                evidence = word.evidence(self.pair.target.base)
                found[place] = word_measurement(score, text, span, word.word, evidence, TRANSLATED)
        return found


def _origins(pair: Pair, has_own_lexicon: bool) -> dict[str, Any]:
    """Say what the meanings come from, for the manifest."""
    targets = shipped_meanings(pair.source).targets
    is_pooled = pair.target.base not in targets
    shipped = [f"{pair.source.base}-{target}" for target in targets if is_pooled or target == pair.target.base]
    origins = {
        "links": True,
        "the given lexicon": has_own_lexicon,
        "the shipped lexicons, pooled" if is_pooled else "the shipped lexicon": shipped,
    }
    tables = [
        file_digest(path) for path in (FIELDS_FILE, WEIGHTS_FILE, meanings_file(pair.source.base)) if path.exists()
    ]
    return {
        "from": [name for name, is_used in origins.items() if is_used],
        "lexicons": shipped,
        "tables": digest(tables),
    }
