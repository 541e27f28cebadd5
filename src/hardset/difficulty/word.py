"""Word difficulty: the rarest word of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hardset.difficulty.frequencies import Frequencies
from hardset.difficulty.word_filters import is_listed_as_name, is_made_of_frequent_pieces, is_typo_or_foreign
from hardset.langid import in_script
from hardset.languages import Language
from hardset.records import Measurement
from hardset.words import located_words

_JOINED_OR_QUOTED = frozenset("-‐–/\"“”„‘’'«»《》「」·")


@dataclass(frozen=True)
class WordDimension:
    language: Language
    frequencies: Frequencies
    skip_names: bool = True
    skip_typos: bool = True
    _verdicts: dict[str, bool] = field(default_factory=dict, repr=False)

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        return [self._measure(text) for text in texts]

    def _measure(self, text: str) -> Measurement | None:
        found = []
        previous = ""
        for written, start in located_words(self.language, text):
            word, end = written.lower(), start + len(written)
            if (
                self.frequencies.is_rare(word)
                and self._is_hard(word)
                and not (self.skip_names and self._looks_like_name(text, start, end, previous))
            ):
                found.append((self.frequencies.zipf(word), word, start, end))
            previous = written
        if not found:
            return None
        zipf, word, start, end = min(found)
        summary = f"{text[start:end]}: {self.frequencies.describe(word)}"
        return Measurement(round(9 - zipf, 3), summary, ((start, end),), word, {"word": word, "zipf": round(zipf, 2)})

    def _is_hard(self, word: str) -> bool:
        if word not in self._verdicts:
            language = self.language
            self._verdicts[word] = not (
                not word.isalpha()
                or not (4 if language.spaced else 2) <= len(word) <= 40
                or not in_script(language, word, share=1)
                or is_made_of_frequent_pieces(word, language, self.frequencies)
                or (self.skip_names and is_listed_as_name(word, language))
                or (self.skip_typos and is_typo_or_foreign(word, language, self.frequencies))
            )
        return self._verdicts[word]

    def _looks_like_name(self, text: str, start: int, end: int, previous: str) -> bool:
        """Also true for a word that is quoted or is half of one, since it is not translated either."""
        if text[start - 1 : start] in _JOINED_OR_QUOTED or text[end : end + 1] in _JOINED_OR_QUOTED:
            return True
        if not self.language.cased:
            return False
        word = text[start:end]
        if self.language.capitalises_nouns:  # the parser has the last word on these
            beside_noun = (previous.istitle() and start > len(previous) + 1) or text[end + 1 : end + 2].isupper()
            return not word[1:].islower() or (word.istitle() and beside_noun)
        # The second half of a Latin name: Homo habilis, H. habilis.
        genus = previous.istitle() and (self.frequencies.zipf(previous.lower()) < 3.5 or text[start - 2] == ".")
        return not word.islower() or genus
