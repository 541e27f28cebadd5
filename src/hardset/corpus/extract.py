"""`hardset extract`: corpus files to sentences."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import orjson

from hardset.compute.engines import check_engine, open_engine, workers_worth
from hardset.corpus.extraction import Yield, sentence_batches
from hardset.corpus.opening import CorpusOptions, Shard, open_corpus
from hardset.corpus.patterns import Pattern
from hardset.errors import HardsetError
from hardset.options import Count, checking
from hardset.progress import progress_bar
from hardset.records import Sentence
from hardset.storage.paths import StrPath, as_names
from hardset.storage.remote import check_output_file, is_url, publishing
from hardset.storage.writing import json_line, write_files
from hardset.text.languages import Language, get_language, require_minable

BYTES_A_WORKER = 8_000_000
"""With less input than this each, workers would spend more on starting than they save."""
_ODD_LINE_BREAK = Pattern("\u2028|\u2029|\x85")


@checking("workers", "encoding", "parts", "overwrite")
def extract(
    corpus: StrPath | Sequence[StrPath],
    lang: str,
    output: StrPath,
    *,
    workers: Count | None = None,
    engine: str = "local",
    encoding: str = "utf-8",
    parts: Count | None = None,
    revised_after: str | None = None,
    revised_before: str | None = None,
    overwrite: bool = False,
) -> Yield:
    """Write the corpus's whole, undamaged sentences to a JSONL file, and return what was kept and refused.

    A corpus is a path, a URL, `wikipedia:en[:DATE]` or `hf:NAME/CONFIG`. `parts` limits the files of the last two.
    """
    language = require_minable(get_language(lang))
    check_engine(engine)
    check_output_file(output)
    reading = CorpusOptions(encoding, parts, revised_after, revised_before)
    opened = open_corpus(as_names(corpus), language, reading, workers)
    if any(Path(output).resolve() == Path(part.name).resolve() for part in opened.parts):
        raise HardsetError(f"{output} is part of the corpus. Name an output outside it.")
    if workers is None and engine == "local":
        workers = workers_worth(opened.size, BYTES_A_WORKER)
    tally = Yield()

    def chunks() -> Iterator[bytes]:
        with (
            open_engine(engine, partial(_extract_lines, language=language), workers) as running,
            progress_bar("Reading", opened.size, "B") as bar,
        ):
            for shard_chunks, shard_tally, size in running.map(opened.shards()):
                tally.add(shard_tally)
                bar.update(size)
                yield from shard_chunks
        opened.require_sentences(tally)

    with publishing(output, overwrite) if is_url(output) else nullcontext(Path(output)) as path:
        write_files({path: chunks()}, overwrite)
    return tally


def _extract_lines(shard: Shard, language: Language) -> tuple[list[bytes], Yield, int]:
    tally = Yield()
    return list(map(_as_jsonl, sentence_batches(shard.documents(), language, tally))), tally, shard.size


def _as_jsonl(sentences: list[Sentence]) -> bytes:
    records = [  # orjson is several times slower on a class with slots than on a dict
        {
            "text": sentence.text,
            "title": sentence.title,
            "page_id": sentence.page_id,
            "revision_id": sentence.revision_id,
            "url": sentence.url,
            "before": sentence.before,
            "after": sentence.after,
            "converted": sentence.converted,
        }
        for sentence in sentences
    ]
    chunk = b"\n".join([*map(orjson.dumps, records), b""])
    if _ODD_LINE_BREAK.occurs_in(chunk):
        return "".join(json_line(record) + "\n" for record in records).encode()
    return chunk
