"""Word difficulty: the rare words of a sentence."""

from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator

from hardset.difficulty.dimension import Dimension, Switch, WholeNumber
from hardset.difficulty.frequencies import Frequencies, general_frequencies, rescaled_band
from hardset.difficulty.word_batch import WordBatch
from hardset.difficulty.word_filters import is_listed_as_name, is_made_of_frequent_pieces, is_typo_or_foreign
from hardset.difficulty.wordwise import WordwiseDimension
from hardset.records import Measurement, Parse
from hardset.stats.arrays import Floats, Indices
from hardset.text.identification import in_script
from hardset.text.languages import Pair

if TYPE_CHECKING:
    from hardset.lexicon.table import Lexicon

EASY_ZIPF = 4.0
"""A word at least this frequent adds nothing to the sum."""
DOUBTFUL_ZIPF = 3.0
"""A word below this may be a typo, or be rare only because it joins frequent pieces."""

_JOINED_OR_QUOTED = frozenset("-‐–/\"“”„‘’'«»《》「」·")


def _ascending(band: tuple[Any, Any]) -> tuple[Any, Any]:
    if not 0 < band[0] <= band[1]:
        raise ValueError("must be [low, high] with 0 < low <= high")
    return band


class WordDimension(WordwiseDimension):
    """`rarest` is the paper's score. `sum` adds the squared rarity of all uncommon words that are not names.

    Either way, an item needs a word in the rare band, and the rarest such word is its evidence.
    """

    name, description, turn, foci = "word", "holds a rare word", 1, "rare words"
    about: dict[str, Any] = {"word_frequencies": {}}  # noqa: RUF012

    class Settings(Dimension.Settings):
        aggregate: Literal["sum", "rarest"]
        frequencies: Literal["auto", "wordfreq", "parallel"]
        min_pairs: WholeNumber
        zipf: Annotated[tuple[float, float], AfterValidator(_ascending)]
        counts: Annotated[tuple[int, int], AfterValidator(_ascending)]
        counts_at_pairs: WholeNumber
        skip_names: Switch
        skip_typos: Switch

    def __init__(self, settings: Settings, pair: Pair, lexicon: "Lexicon | None") -> None:
        super().__init__(settings, pair, lexicon)
        self._verdicts: dict[str, bool] = {}
        pairs = lexicon.about.pairs if lexicon else 0
        if settings.frequencies == "wordfreq" or (settings.frequencies == "auto" and pairs < settings.min_pairs):
            self.frequencies = general_frequencies(pair.source, settings.zipf)
            self.about = {"word_frequencies": {"from": "wordfreq", "zipf": settings.zipf}}
            return
        if not lexicon:
            raise self._lacks_lexicon('frequencies = "wordfreq"')
        band = rescaled_band(settings.counts, settings.counts_at_pairs, pairs)
        counts = {word: entry.occurrences for word, entry in lexicon.entries.items()}
        self.frequencies = Frequencies(counts, sum(counts.values()), *band)
        self.about = {"word_frequencies": {"from": "parallel", "pairs": pairs, "counts": band}}
        if band != settings.counts:
            self.notes = [
                f"The rare-word band of {settings.counts[0]} to {settings.counts[1]} occurrences is meant for "
                f"{settings.counts_at_pairs:,} sentence pairs. For {pairs:,} it was rescaled to {band[0]} to {band[1]}."
            ]

    def scores_and_foci(self, batch: WordBatch) -> tuple[Floats, Indices]:
        zipfs, in_band = self.frequencies.of_words(batch.lowered)
        counted = in_band | ((zipfs >= self.frequencies.zipf_of(self.frequencies.low)) & (zipfs < EASY_ZIPF))
        if self.settings.skip_names and self.language.cased:
            counted &= self._may_count(batch.vocabulary, in_band)
        counted[counted] = list(map(self._is_hard, compress(batch.lowered, counted.tolist())))
        rarities: Floats = np.where(counted, 9 - zipfs, np.nan)[batch.words]
        candidates = np.where(in_band[batch.words], rarities, np.nan)
        if self.settings.skip_names:
            names = [token for token in np.flatnonzero(candidates > 0).tolist() if self._looks_like_name(batch, token)]
            rarities[names] = candidates[names] = np.nan
        foci = batch.greatest(candidates)
        if self.settings.aggregate == "rarest":
            return np.append(candidates, np.nan)[foci].round(3), foci
        return batch.sums(np.fmax(rarities - (9 - EASY_ZIPF), 0) ** 2).round(3), foci

    def evidence(self, word: str) -> tuple[str, dict[str, Any]]:
        return self.frequencies.describe(word), {"zipf": round(self.frequencies.zipf(word), 2)}

    def refusal(self, measurement: Measurement, parse: Parse) -> str:
        start, end = measurement.spans[0]
        if not self.settings.skip_names:
            return ""
        if any(left < end and start < right for left, right in parse.names):
            return "name"
        segmenters_disagree = parse.cuts and [cut for cut in parse.cuts if start <= cut <= end] != [start, end]
        return "doubtful_word_boundary" if segmenters_disagree else ""

    def _may_count(self, written: list[str], in_band: NDArray[np.bool_]) -> NDArray[np.bool_]:
        lower = np.fromiter(map(str.islower, written), bool, len(written))
        if not self.language.capitalises_nouns:
            return lower
        # Where nouns have capitals, only a word's neighbours tell a name, and only those of rare words are read.
        return lower | (in_band & np.fromiter(map(str.istitle, written), bool, len(written)))

    def _is_hard(self, word: str) -> bool:
        if word not in self._verdicts:
            language, frequencies = self.language, self.frequencies
            doubtful = frequencies.is_rare(word) or frequencies.zipf(word) < DOUBTFUL_ZIPF
            self._verdicts[word] = not (
                not word.isalpha()
                or not (4 if language.spaced else 2) <= len(word) <= 40
                or not in_script(language, word, share=1)
                or (self.settings.skip_names and is_listed_as_name(word, language))
                or (doubtful and is_made_of_frequent_pieces(word, language, frequencies))
                or (doubtful and self.settings.skip_typos and is_typo_or_foreign(word, language, frequencies))
            )
        return self._verdicts[word]

    def _looks_like_name(self, batch: WordBatch, token: int) -> bool:
        """Also true for a word that is quoted or is half of one, since it is not translated either."""
        text, (start, end) = batch.texts[batch.owners[token]], batch.span(token)
        if text[start - 1 : start] in _JOINED_OR_QUOTED or text[end : end + 1] in _JOINED_OR_QUOTED:
            return True
        if not self.language.cased:
            return False
        previous = batch.vocabulary[batch.words[token - 1]] if token > batch.firsts[batch.owners[token]] else ""
        if self.language.capitalises_nouns:  # the parser has the last word on these
            beside_noun = (previous.istitle() and start > len(previous) + 1) or text[end + 1 : end + 2].isupper()
            return text[start].isupper() and beside_noun
        # The second half of a Latin name: Homo habilis, H. habilis.
        return previous.istitle() and (self.frequencies.zipf(previous.lower()) < 3.5 or text[start - 2] == ".")
