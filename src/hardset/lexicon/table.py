"""A lexicon in memory, as it is read from its Parquet file."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from hardset.errors import HardsetError
from hardset.lexicon.schema import WORD_COLUMNS, LexiconDescription
from hardset.records import WordEntry
from hardset.text.languages import Pair, get_pair
from hardset.wording import counted

_SIGNS_OF_DAMAGE = (OSError, pa.ArrowException, LookupError, TypeError, ValueError)
_DAMAGED = "not a readable lexicon. Make one with `hardset lexicon`."


@dataclass
class Lexicon:
    """How often each source word occurs in parallel data, and how it is translated there."""

    about: LexiconDescription
    entries: dict[str, WordEntry]
    """The most frequent word comes first."""
    fingerprints: NDArray[np.uint64]
    """They stand for the source sentences, so that a suite can leave those out."""
    is_shipped: bool = False
    """What a shipped lexicon says of meanings is in the tables of `hardset.lexicon.meanings` already."""

    def __repr__(self) -> str:
        words, pairs = counted(len(self.entries), "word"), counted(self.about.pairs, "sentence pair")
        return f"<Lexicon {self.about.pair}: {words} from {pairs}>"


def read_lexicon(path: Path, pair: Pair) -> Lexicon:
    """Read a lexicon, and refuse one for another pair."""
    try:
        file = pq.ParquetFile(pa.BufferReader(path.read_bytes()))
        about = _about(file, path)
        check_lexicon_pair(about, pair, path)
        table, entries = file.read(), {}
        for batch in table.select(WORD_COLUMNS.names).to_batches(1 << 16):
            for word, count, entropy, translations, probabilities in zip(*batch.to_pydict().values(), strict=True):
                entries[word] = WordEntry(count, entropy, list(zip(translations, probabilities, strict=True)))
        return Lexicon(about, entries, table["fingerprints"][0].values.to_numpy())
    except _SIGNS_OF_DAMAGE:
        raise HardsetError(f"{path}: {_DAMAGED}") from None


def check_lexicon_pair(about: LexiconDescription, pair: Pair, name: object) -> None:
    """Refuse the lexicon `name` if it is for another pair."""
    if not _without_regions(get_pair(about.pair)).matches(_without_regions(pair)):
        raise HardsetError(f"{name} is a lexicon for {about.pair}, not {pair}. Check --pair.")


def _about(file: pq.ParquetFile, path: Path) -> LexiconDescription:
    return LexiconDescription.parse(file.schema_arrow.metadata[b"hardset"], path, _DAMAGED)


def _without_regions(pair: Pair) -> Pair:
    return Pair(pair.source.without_region, pair.target.without_region)


def lexicon_size(path: Path) -> tuple[int, int]:
    """Count the words and the sentence pairs, from the file's footer alone."""
    with path.open("rb") as stream, pq.ParquetFile(stream) as file:
        return file.metadata.num_rows, _about(file, path).pairs


def is_made_from(path: Path, pair: Pair, inputs: list[dict[str, str]]) -> bool:
    """Tell, from the file's footer alone, whether it is a lexicon for this pair that was made from these inputs."""
    try:
        with path.open("rb") as stream, pq.ParquetFile(stream) as file:
            about = _about(file, path)
    except _SIGNS_OF_DAMAGE:
        return False
    return (about.pair, about.inputs) == (str(pair), inputs)


def shipped_table(pair: Pair) -> Path:
    """Return where the table that comes with hardset lies, if there is one. Both Chinese scripts share one."""
    return Path(str(resources.files("hardset.lexicon") / "tables" / f"{pair.source.base}-{pair.target.base}.parquet"))
