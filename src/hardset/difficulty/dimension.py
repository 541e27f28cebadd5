"""What a dimension is: the base class of every kind of difficulty."""

import math
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from hardset.difficulty.word_batch import WordBatch
from hardset.errors import HardsetError
from hardset.records import Check, Item, Measurement, Parse, Sentence
from hardset.stats.arrays import Floats
from hardset.storage.hashes import file_digest
from hardset.text.languages import Pair

if TYPE_CHECKING:
    from hardset.lexicon.table import Lexicon

WholeNumber = Annotated[int, Field(gt=0, strict=True)]
Switch = Annotated[bool, Field(strict=True)]
Parses = Callable[[Sequence[str]], list[Parse]]


class RecipeTable(BaseModel):
    """A table of a recipe, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class BatchScores(NamedTuple):
    """A score for each text, and whether it has the evidence without which it cannot be an item."""

    values: Floats
    evident: NDArray[np.bool_]
    kinds: NDArray[Any] | None = None
    """Each text's `Measurement.kind`, if the dimension has kinds."""


class UnavailableError(HardsetError):
    """A dimension cannot apply, so the work goes on without it. `build` gives the message, and `rate` the `reason`."""

    def __init__(self, reason: str, message: str = "") -> None:
        super().__init__(message or reason)
        self.reason = reason


class Dimension(ABC):
    """A kind of difficulty, which becomes a category of a suite and a column of ratings.

    A subclass needs a `name`, a `description` and `measure`. Its keys in the recipe's table `[NAME]` are the fields of
    a nested class `Settings(Dimension.Settings)`. It is made with those settings, the language pair and the lexicon,
    if there is one, and is then pickled for the workers.
    """

    name: ClassVar[str]
    description: str
    """It ends the sentence "An item ...", as in "holds a rare word"."""
    halves: ClassVar[dict[str, str]] = {}
    """If both ends of the scale are hard: a name and description for the low end, then for the high end. Without
    halves, the items have the lengths of the control."""
    needs_parser: ClassVar[bool] = False
    """If so, `measure` may call `self.parse`, and sees only as many sentences as the parser's budget allows."""
    presumes_scores: bool = False
    """If so, mining finds its candidates by `presumed_scores`, and each is parsed only when its turn comes."""
    reads_parses: bool = True
    """If not, `refusal` needs no parse, so a candidate whose wording proves it whole is never parsed."""
    cap_key: ClassVar[str] = ""
    """The key under `[caps]` that limits the items with one trigger, if that is not the name."""
    turn: ClassVar[int] = 10
    """Lower turns pick their items first, which suits those with few candidates."""
    foci: ClassVar[str] = ""
    """It names the items' foci in a report's sentence "X gets 62% of the ... right", as in "rare words"."""
    is_baseline: ClassVar[bool] = False
    """If so, `rate` and `validate` always give its score, which needs no evidence."""
    about: dict[str, Any] = {}  # noqa: RUF012
    """What the manifest records of the data behind the scores. When it changes, the corpus is mined again."""
    kinds: dict[str, str] = {}  # noqa: RUF012
    """If its measurements have a `kind`: each kind's name, and its description in plain words."""
    kind_share: ClassVar[float] = 0
    """One kind may take this share of the items even where there are many kinds, which lets harder items in."""
    plain_kind: ClassVar[str] = ""
    """Sentences of this kind, or of none, need a high score to be eligible. Any other kind is reason enough."""
    notes: Sequence[str] = ()
    """What a build warns of, and writes on the suite's card."""

    class Settings(RecipeTable):
        """The keys that every dimension's table has."""

        enabled: Switch = True
        eligible: float = Field(0.35, gt=0, le=1)

    def __init_subclass__(cls) -> None:
        # The file may be edited while the process lives, so a cache key needs it as it was imported.
        file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
        cls.source_digest = file_digest(file) if file.is_file() else ""

    source_digest: ClassVar[str]

    def __init__(self, settings: Any, pair: Pair, lexicon: "Lexicon | None") -> None:
        self.settings, self.pair, self.language = settings, pair, pair.source

    @abstractmethod
    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        """Return a measurement for each text. None means that the dimension does not apply, which is not a zero."""

    def measure_mined(self, sentences: Sequence[Sentence]) -> list[Measurement | None]:
        """Measure sentences of a corpus. A dimension overrides this if it reads their links or articles."""
        return self.measure_checked([sentence.text for sentence in sentences])

    def presumed_scores(self, texts: Sequence[str]) -> BatchScores:
        """Return the scores and kinds that the texts have if the parser confirms what their words suggest."""
        raise NotImplementedError

    def survey(self, batch: WordBatch) -> Counter[str]:
        """Count in a batch what only the whole corpus can show. Mining adds up the counts for `use_survey`."""
        return Counter()

    def use_survey(self, counts: Counter[str]) -> None:  # noqa: B027
        """Take the whole corpus's counts. If there are any, the evident sentences are then scored again."""

    def is_evident(self, measurement: Measurement) -> bool:
        """Say whether a measurement is sure enough to make its sentence an item."""
        return True

    def refusal(self, measurement: Measurement, parse: Parse) -> str:
        """Name the reason to pass over a candidate once it is parsed, or return an empty string."""
        return ""

    def cores_of_halves(self, core: float) -> tuple[float, float]:
        """Return the shares of the corpus, at the low end and at the high end, from which the estimator picks."""
        return core / 2, core / 2

    def checks(self, item: Item) -> dict[str, Check]:
        """Return what is known beforehand about the renderings of an item's focus, by target language."""
        return {}

    def use_parser(self, parse: Parses, model: str, sample: Iterable[Parse] | None) -> dict[str, Any]:
        """Take the parser and, if there is a corpus, a sample of it. Return what the manifest says of their use."""
        self.parse = parse
        return {}

    def scores(self, batch: WordBatch) -> BatchScores:
        """Score a batch for mining. A dimension overrides this if it can be quicker without the evidence."""
        return self.scores_of(self.measure_checked(batch.texts))

    def rate(self, batch: WordBatch) -> tuple[Floats, list[Measurement | None]]:
        """Return the scores and the measurements of a batch."""
        measurements = self.measure_checked(batch.texts)
        return self.scores_of(measurements).values, measurements

    def scores_of(self, measurements: Sequence[Measurement | None]) -> BatchScores:
        """Turn measurements into arrays, with NaN where there is none."""
        values = np.array([found.score if found else math.nan for found in measurements], float)
        evident = np.array([bool(found and self.is_evident(found)) for found in measurements], bool)
        return BatchScores(values, evident, np.array([found.kind if found else "" for found in measurements], object))

    def measure_checked(self, texts: Sequence[str]) -> list[Measurement | None]:
        """Call `measure`, and refuse a result of the wrong shape."""
        result = self.measure(texts)
        found = list(result) if isinstance(result, Iterable) else []
        if len(found) != len(texts) or not all(isinstance(entry, Measurement | None) for entry in found):
            raise HardsetError(f"{type(self).__name__}.measure must return a Measurement or None for each text.")
        return found
