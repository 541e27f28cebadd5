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
from hardset.records import WordEntry
from hardset.text.languages import Pair, get_pair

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


def to_table(words: pa.Table, fingerprints: NDArray[np.uint64], about: dict[str, Any]) -> pa.Table:
    """`words` has every column but the last."""
    offsets = np.full(len(words) + 1, len(fingerprints), np.int32)
    offsets[0] = 0  # the first row carries them all
    schema = _SCHEMA.with_metadata({"hardset": orjson.dumps({"format_version": FORMAT_VERSION, **about})})
    return pa.table([*words.columns, pa.ListArray.from_arrays(offsets, fingerprints)], schema)


def from_table(table: pa.Table) -> Lexicon:
    entries = {}
    for batch in table.select(_SCHEMA.names[:5]).to_batches(1 << 16):
        for word, count, entropy, translations, probabilities in zip(*batch.to_pydict().values(), strict=True):
            entries[word] = WordEntry(count, entropy, list(zip(translations, probabilities, strict=True)))
    about = _about(table.schema)
    del about["format_version"]
    return Lexicon(about, entries, table["fingerprints"][0].values.to_numpy())


def _about(schema: pa.Schema) -> dict[str, Any]:
    return dict(orjson.loads(schema.metadata[b"hardset"]))


def write_table(table: pa.Table, path: Path, **more_about: object) -> None:
    about = orjson.dumps(_about(table.schema) | more_about)
    # Trying a dictionary on 25 million fingerprints would take 2 GB.
    repetitive = ["count", "entropy", "translations.list.element", "probabilities.list.element"]
    pq.write_table(
        table.replace_schema_metadata({"hardset": about}), path, compression="zstd", use_dictionary=repetitive
    )


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    entries = lexicon.entries.values()
    columns = [
        list(lexicon.entries),
        [entry.occurrences for entry in entries],
        [entry.entropy for entry in entries],
        [[word for word, _ in entry.translations] for entry in entries],
        [[probability for _, probability in entry.translations] for entry in entries],
    ]
    write_table(to_table(pa.table(columns, _SCHEMA.remove(5)), lexicon.fingerprints, lexicon.about), path)


def read_lexicon(path: Path, pair: Pair) -> Lexicon:
    try:
        file = pq.ParquetFile(pa.BufferReader(path.read_bytes()))
        about = _about(file.schema_arrow)
        if (version := about["format_version"]) > FORMAT_VERSION:
            raise HardsetError(f"{path}: lexicon format {version} is newer than this hardset reads. Upgrade hardset.")
        if not _without_regions(get_pair(about["pair"])).matches(_without_regions(pair)):
            raise HardsetError(f"{path} is a lexicon for {about['pair']}, not {pair}. Check --pair.")
        return from_table(file.read())
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError):
        raise HardsetError(f"{path}: not a readable lexicon. Make one with `hardset lexicon`.") from None


def _without_regions(pair: Pair) -> Pair:
    return Pair(pair.source.without_region, pair.target.without_region)


def lexicon_size(path: Path) -> tuple[int, int]:
    """Words and sentence pairs, from the file's footer alone."""
    with path.open("rb") as stream, pq.ParquetFile(stream) as file:
        return file.metadata.num_rows, _about(file.schema_arrow)["pairs"]


def shipped_table(pair: Pair) -> Path:
    """Where the table that comes with hardset lies, if there is one. Both Chinese scripts share one."""
    return Path(str(resources.files("hardset.lexicon") / "tables" / f"{pair.source.base}-{pair.target.base}.parquet"))
