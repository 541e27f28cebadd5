"""A lexicon and its Parquet file."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from hardset.errors import HardsetError
from hardset.languages import Pair
from hardset.records import WordEntry

FORMAT_VERSION = 1
_SCHEMA = pa.schema(
    [
        ("word", pa.string()),
        ("count", pa.int64()),
        ("entropy", pa.float32()),
        ("translations", pa.list_(pa.string())),
        ("probabilities", pa.list_(pa.float32())),
        ("fingerprints", pa.list_(pa.uint64())),
    ]
)


@dataclass
class Lexicon:
    about: dict[str, Any]
    """`pair`, `pairs` (how many sentence pairs), `aligner`, and `inputs` with their hashes."""
    entries: dict[str, WordEntry]
    """Most frequent word first."""
    fingerprints: NDArray[np.uint64]
    """Of the source sentences, so that a suite can leave them out."""


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    entries = lexicon.entries.values()
    offsets = [0] + [len(lexicon.fingerprints)] * len(entries)  # the first row carries them all
    columns = [
        list(lexicon.entries),
        [entry.occurrences for entry in entries],
        [entry.entropy for entry in entries],
        [[word for word, _ in entry.translations] for entry in entries],
        [[probability for _, probability in entry.translations] for entry in entries],
        pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), lexicon.fingerprints),
    ]
    about = orjson.dumps({"format_version": FORMAT_VERSION, **lexicon.about})
    pq.write_table(pa.table(columns, _SCHEMA.with_metadata({"hardset": about})), path, compression="zstd")


def read_lexicon(path: Path, pair: Pair) -> Lexicon:
    try:
        table = pq.ParquetFile(path).read()
        about = orjson.loads(table.schema.metadata[b"hardset"])
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError):
        raise HardsetError(f"{path}: not a readable lexicon. Make one with `hardset lexicon`.") from None
    if (version := about.pop("format_version")) > FORMAT_VERSION:
        raise HardsetError(f"{path}: lexicon format {version} is newer than this hardset reads. Upgrade hardset.")
    if about["pair"] != str(pair):
        raise HardsetError(f"{path} is a lexicon for {about['pair']}, not {pair}. Check --pair.")
    rows = zip(*(table[name].to_pylist() for name in _SCHEMA.names[:5]), strict=True)
    entries = {
        word: WordEntry(count, entropy, list(zip(translations, probabilities, strict=True)))
        for word, count, entropy, translations, probabilities in rows
    }
    return Lexicon(about, entries, table["fingerprints"].combine_chunks().values.to_numpy())


def shipped_table(pair: Pair) -> Path:
    """Where the table that comes with hardset lies, if there is one. Both Chinese scripts share one."""
    return Path(str(resources.files("hardset.lexicon") / "tables" / f"{pair.source.base}-{pair.target.base}.parquet"))
