"""`hardset lexicon`, and how other workflows come by a lexicon."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from hardset.compute.cache import cache_folder, is_intact, lock_for, seal
from hardset.compute.code import code_digest
from hardset.compute.engines import available_cores, check_engine, open_engine
from hardset.lexicon.parallel import ParallelInput, names_in, open_parallel
from hardset.lexicon.table import Lexicon, is_made_from, read_lexicon, shipped_table
from hardset.options import Count, checking
from hardset.storage.hashes import describe_files, digest
from hardset.storage.paths import StrPath, as_paths
from hardset.storage.remote import check_earlier_output, check_output_file, publishing
from hardset.storage.writing import replacing
from hardset.text.languages import Pair, get_language, get_pair


@checking("pair", "engine", "swap", "encoding", "cache", "overwrite", "workers")
def make_lexicon(
    parallel: ParallelInput,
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
    """Count and align parallel data, and write each source word's count, entropy and translations.

    Args:
        parallel: TSV or CSV files, source and target files in twos, or `hf:OWNER/NAME/CONFIG`. Data in memory is a
            list of (source, target) pairs, or a DataFrame headed `source` and `target` or by the two languages.
        pair: The source and target language, such as `en-zh`.
        output: The Parquet file to write, or its URL.
        swap: Whether the target comes first in data that has no headings.
        alignments: Your own Pharaoh alignments, one file for each corpus.
        encoding: The encoding of text files.
        cache: Whether to reuse a lexicon that was made from the same data.
        overwrite: Whether to replace an output that holds something else.
        workers: The number of processes. By default all cores are used.
        engine: Where the counting runs, which is `local` or `ray`.

    Returns:
        The lexicon, with its `entries` by word.
    """
    languages, links = get_pair(pair), as_paths(alignments)
    if isinstance(parallel, Iterator):
        parallel = list(parallel)
    made = publish_lexicon(
        parallel, languages, output, links, overwrite, swap=swap, encoding=encoding, cache=cache, workers=workers,
        engine=engine,
    )  # fmt: skip
    return read_lexicon(made, languages)


def publish_lexicon(
    parallel: ParallelInput, pair: Pair, output: StrPath, alignments: Sequence[Path], overwrite: bool, **settings: Any
) -> Path:
    """Make a lexicon as `cached_lexicon` does with `settings`, copy it to `output`, and return its cached file."""
    check_output_file(output, [*(names_in(parallel) or ()), *alignments])

    def check_inputs(inputs: list[dict[str, str]]) -> None:
        check_earlier_output(output, overwrite, lambda path: is_made_from(path, pair, inputs))

    made = cached_lexicon(parallel, pair, alignments=alignments, check_inputs=check_inputs, **settings)
    with publishing(output, overwrite) as draft:
        shutil.copyfile(made, draft)
    return made


def cached_lexicon(
    parallel: ParallelInput,
    pair: Pair,
    swap: bool,
    alignments: Sequence[Path],
    encoding: str,
    cache: bool,
    *,
    workers: int | None = None,
    engine: str = "local",
    check_inputs: Callable[[list[dict[str, str]]], None] = lambda _: None,
) -> Path:
    """Return the lexicon's file in the cache, and make it first if it is not there.

    `check_inputs` is shown the names and hashes of the inputs before any work.
    """
    check_engine(engine)
    data = open_parallel(parallel, pair, swap, encoding)
    data.inputs.extend(describe_files(alignments))
    check_inputs(data.inputs)
    key = digest(code_digest("hardset.lexicon.building"), data.inputs, len(alignments), str(pair), swap, encoding)
    path = cache_folder("lexicons") / f"{key}.parquet"

    def spread(function: Callable[[Any], Any], batches: Iterable[Any]) -> Iterator[Any]:
        with open_engine(engine, function, workers) as opened:
            yield from opened.map(batches)

    with lock_for(path):  # a second command waits, and finds the work done
        if not cache or not is_intact(path):
            from hardset.lexicon.building import build_lexicon

            cores = available_cores()
            with replacing(path) as draft:
                build_lexicon(data, pair, alignments, draft, spread, min(workers or cores, cores))
            seal(path)
    return path


@lru_cache(maxsize=1)
def shipped_lexicon(pair: Pair) -> Lexicon | None:
    """Return the lexicon that comes with hardset for the pair, if there is one."""
    path = shipped_table(pair)
    if not path.exists():
        return None
    return replace(read_lexicon(path, Pair(*(get_language(side.base) for side in pair))), is_shipped=True)
