"""The columns and the description of a lexicon's Parquet file, and how it is written."""

from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pydantic import Field

from hardset.descriptions import StoredDescription

WORD_COLUMNS = pa.schema(
    [
        ("word", pa.string()),
        ("count", pa.int64()),
        ("entropy", pa.float32()),
        ("translations", pa.list_(pa.string())),
        ("probabilities", pa.list_(pa.float32())),
    ]
)


class LexiconDescription(StoredDescription):
    """What a lexicon was made from."""

    KIND = "lexicon"

    pair: str
    pairs: int
    """The number of sentence pairs."""
    aligner: str = ""
    """It is `hardset`, or `user` for alignments that were given."""
    inputs: list[dict[str, str]] = Field(default_factory=list)


def write_table(words: pa.Table, fingerprints: NDArray[np.uint64], about: LexiconDescription, path: Path) -> None:
    """Write a lexicon whose `words` have the WORD_COLUMNS."""
    offsets = np.full(len(words) + 1, len(fingerprints), np.int32)
    offsets[0] = 0  # the first row carries them all
    columns = WORD_COLUMNS.append(pa.field("fingerprints", pa.list_(pa.uint64())))
    schema = columns.with_metadata({"hardset": orjson.dumps(about.as_json())})
    table = pa.table([*words.columns, pa.ListArray.from_arrays(offsets, fingerprints)], schema)
    # Trying a dictionary on 25 million fingerprints would take 2 GB.
    repetitive = ["count", "entropy", "translations.list.element", "probabilities.list.element"]
    pq.write_table(table, path, compression="zstd", use_dictionary=repetitive)
