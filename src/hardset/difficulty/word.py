"""Word difficulty: the rare words of a sentence."""

from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from hardset.difficulty.cut import Cut, Floats, Scores
from hardset.difficulty.frequencies import Frequencies
from hardset.difficulty.word_filters import is_listed_as_name, is_made_of_frequent_pieces, is_typo_or_foreign
from hardset.difficulty.wordwise import WordwiseDimension
from hardset.text.identification import in_script
from hardset.text.languages import Language

EASY_ZIPF = 4.0
"""A word at least this frequent adds nothing to the sum."""
DOUBTFUL_ZIPF = 3.0
"""A word below this may be a typo, or be rare only because it joins frequent pieces."""

_JOINED_OR_QUOTED = frozenset("-‐–/\"“”„‘’'«»《》「」·")


@dataclass(frozen=True)
class WordDimension(WordwiseDimension):
    """`rarest` is the paper's score. `sum` adds the squared rarity of all uncommon words that are not names.

    Either way, an item needs a word in the rare band, and the rarest such word is its evidence.
    """

    language: Language
    frequencies: Frequencies
    skip_names: bool = True
    skip_typos: bool = True
    aggregate: Literal["sum", "rarest"] = "sum"
    _verdicts: dict[str, bool] = field(default_factory=dict, repr=False)

    def scores(self, cut: Cut) -> Scores:
        zipfs, in_band = self.frequencies.of_words(cut.lowered)
        counted = in_band | ((zipfs >= self.frequencies.zipf_of(self.frequencies.low)) & (zipfs < EASY_ZIPF))
        if self.skip_names and self.language.cased:
            counted &= self._may_count(cut.vocabulary, in_band)
        counted[counted] = list(map(self._is_hard, compress(cut.lowered, counted.tolist())))
        rarities: Floats = np.where(counted, 9 - zipfs, np.nan)[cut.words]
        candidates = np.where(in_band[cut.words], rarities, np.nan)
        if self.skip_names:
            names = [token for token in np.flatnonzero(candidates > 0).tolist() if self._looks_like_name(cut, token)]
            rarities[names] = candidates[names] = np.nan
        triggers = cut.greatest(candidates)
        if self.aggregate == "rarest":
            return Scores(np.append(candidates, np.nan)[triggers].round(3), triggers)
        return Scores(cut.sums(np.fmax(rarities - (9 - EASY_ZIPF), 0) ** 2).round(3), triggers)

    def evidence(self, word: str) -> tuple[str, dict[str, Any]]:
        return self.frequencies.describe(word), {"zipf": round(self.frequencies.zipf(word), 2)}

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
                or (self.skip_names and is_listed_as_name(word, language))
                or (doubtful and is_made_of_frequent_pieces(word, language, frequencies))
                or (doubtful and self.skip_typos and is_typo_or_foreign(word, language, frequencies))
            )
        return self._verdicts[word]

    def _looks_like_name(self, cut: Cut, token: int) -> bool:
        """Also true for a word that is quoted or is half of one, since it is not translated either."""
        text, (start, end) = cut.texts[cut.owners[token]], cut.span(token)
        if text[start - 1 : start] in _JOINED_OR_QUOTED or text[end : end + 1] in _JOINED_OR_QUOTED:
            return True
        if not self.language.cased:
            return False
        previous = cut.vocabulary[cut.words[token - 1]] if token > cut.firsts[cut.owners[token]] else ""
        if self.language.capitalises_nouns:  # the parser has the last word on these
            beside_noun = (previous.istitle() and start > len(previous) + 1) or text[end + 1 : end + 2].isupper()
            return text[start].isupper() and beside_noun
        # The second half of a Latin name: Homo habilis, H. habilis.
        return previous.istitle() and (self.frequencies.zipf(previous.lower()) < 3.5 or text[start - 2] == ".")
