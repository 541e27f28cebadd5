"""`hardset lexicon`, and how other workflows come by a lexicon."""

import filecmp
import shutil
from collections.abc import Sequence
from pathlib import Path

from hardset.cache import cache_folder
from hardset.identity import code_digest, describe_files, digest
from hardset.languages import Pair, get_language, get_pair
from hardset.lexicon.parallel import open_bitexts
from hardset.lexicon.table import Lexicon, read_lexicon, shipped_table, write_lexicon
from hardset.outputs import is_taken, replacing, taken_error
from hardset.paths import StrPath, as_paths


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
) -> Lexicon:
    """Count and align parallel data, and write each source word's count, entropy and translations."""
    languages, target = get_pair(pair), Path(output)
    made = cached_lexicon(as_paths(parallel), languages, swap, as_paths(alignments), encoding, cache)
    if is_taken(target) and not overwrite and not filecmp.cmp(made, target, shallow=False):
        raise taken_error(target)  # the work is in the cache, so trying again is quick
    with replacing(target) as draft:
        shutil.copyfile(made, draft)
    return read_lexicon(target, languages)


def cached_lexicon(
    parallel: Sequence[Path], pair: Pair, swap: bool, alignments: Sequence[Path], encoding: str, cache: bool
) -> Path:
    inputs = describe_files([*parallel, *alignments])
    bitexts = open_bitexts(parallel, pair, swap, encoding)
    key = digest(code_digest("lexicon"), inputs, len(alignments), str(pair), swap, encoding)
    path = cache_folder("lexicons") / f"{key}.parquet"
    if not cache or not path.exists():
        from hardset.lexicon.building import build_lexicon

        lexicon = build_lexicon(bitexts, pair, alignments)
        lexicon.about["inputs"] = inputs
        with replacing(path) as draft:
            write_lexicon(lexicon, draft)
    return path


def shipped_lexicon(pair: Pair) -> Lexicon | None:
    path = shipped_table(pair)
    return read_lexicon(path, Pair(*(get_language(side.base) for side in pair))) if path.exists() else None
