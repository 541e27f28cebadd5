"""`hardset lexicon`, and how other workflows come by a lexicon."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from hardset.compute.cache import cache_folder, is_intact, lock_for, seal
from hardset.compute.code import code_digest
from hardset.compute.engines import available_cores, check_engine, open_engine
from hardset.errors import HardsetError
from hardset.lexicon.parallel import Parallel, Records, open_bitexts
from hardset.lexicon.table import Lexicon, read_lexicon, shipped_table, write_table
from hardset.options import Count, checking
from hardset.storage.hashes import describe_files, digest
from hardset.storage.paths import StrPath, as_paths
from hardset.storage.remote import check_output_file, publishing
from hardset.storage.writing import replacing
from hardset.text.languages import Pair, get_language, get_pair


@checking("swap", "encoding", "cache", "overwrite", "workers")
def make_lexicon(
    parallel: StrPath | Sequence[StrPath],
    pair: str,
    output: StrPath,
    *,
    swap: bool = False,
    alignments: StrPath | Sequence[StrPath] = (),
    encoding: str = "utf-8",
    cache: bool = True,
    overwrite: bool = False,
    workers: Count | None = None,
    engine: str = "local",
) -> Lexicon:
    """Count and align parallel data, and write each source word's count, entropy and translations."""
    languages = get_pair(pair)
    check_output_file(output, [*as_paths(parallel), *as_paths(alignments)])
    inputs = (as_paths(parallel), languages, swap, as_paths(alignments), encoding, cache)
    made = cached_lexicon(*inputs, workers=workers, engine=engine)
    publish_lexicon(made, output, overwrite)
    return read_lexicon(made, languages)


def publish_lexicon(made: Path, output: StrPath, overwrite: bool) -> None:
    """The work is in the cache, so after a refusal trying again is quick."""
    with publishing(output, overwrite) as draft:
        shutil.copyfile(made, draft)


def cached_lexicon(
    parallel: Sequence[StrPath],
    pair: Pair,
    swap: bool,
    alignments: Sequence[Path],
    encoding: str,
    cache: bool,
    *,
    workers: int | None = None,
    engine: str = "local",
) -> Path:
    """Each of `parallel` is a file, or `hf:OWNER/NAME/CONFIG`."""
    check_engine(engine)
    bitexts, inputs = _open_parallel(parallel, pair, swap, encoding)
    inputs += describe_files(alignments)
    key = digest(code_digest("hardset.lexicon.building"), inputs, len(alignments), str(pair), swap, encoding)
    path = cache_folder("lexicons") / f"{key}.parquet"

    def spread(function: Callable[[Any], Any], batches: Iterable[Any]) -> Iterator[Any]:
        with open_engine(engine, function, workers) as opened:
            yield from opened.map(batches)

    with lock_for(path):  # a second command waits, and finds the work done
        if not cache or not is_intact(path):
            from hardset.lexicon.building import build_table

            cores = available_cores()
            table = build_table(bitexts, pair, alignments, spread, min(workers or cores, cores))
            with replacing(path) as draft:
                write_table(table, draft, inputs=inputs)
            seal(path)
    return path


def _open_parallel(
    parallel: Sequence[StrPath], pair: Pair, swap: bool, encoding: str
) -> tuple[list[Parallel], list[dict[str, str]]]:
    """The corpora, and what pins each input."""
    if not parallel:
        raise HardsetError("A lexicon needs parallel data. Name a file, or hf:OWNER/NAME/CONFIG.")
    bitexts: list[Parallel] = []
    inputs = []
    for streamed, names in groupby((os.fspath(one) for one in parallel), lambda name: name.startswith("hf:")):
        if streamed:
            from hardset.corpus.hub import HubDataset

            for name in names:
                dataset = HubDataset(name, None)
                bitexts.append(Records(name, dataset.rows, pair))
                inputs.append(dataset.pinned())
        else:
            files = list(map(Path, names))
            inputs += describe_files(files)
            bitexts += open_bitexts(files, pair, swap, encoding)
    return bitexts, inputs


def shipped_lexicon(pair: Pair) -> Lexicon | None:
    path = shipped_table(pair)
    return read_lexicon(path, Pair(*(get_language(side.base) for side in pair))) if path.exists() else None
