"""`hardset extract`: corpus files to sentences."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import orjson

from hardset.compute.engines import check_engine, open_engine, workers_worth
from hardset.corpus.opening import CorpusOptions, Shard, open_corpus
from hardset.corpus.sentences import Tally, sentence_batches
from hardset.errors import HardsetError
from hardset.options import Count, checking
from hardset.progress import progress_bar
from hardset.records import Sentence
from hardset.storage.paths import StrPath, as_names
from hardset.storage.reading import open_bytes
from hardset.storage.remote import check_earlier_output, check_output_file, is_url, publishing
from hardset.storage.writing import json_line, write_files
from hardset.text.languages import Language, get_language, require_splittable
from hardset.text.patterns import Regex

BYTES_A_WORKER = 8_000_000
"""With less input than this each, workers would spend more on starting than they save."""
_ODD_LINE_BREAK = Regex("\u2028|\u2029|\x85")


@checking("lang", "engine", "workers", "encoding", "parts", "interface_strings", "overwrite")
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
    interface_strings: bool = False,
    overwrite: bool = False,
) -> Tally:
    """Write a corpus's whole, undamaged sentences to a JSONL file.

    Args:
        corpus: One or more files, folders, URLs, `wikipedia:en[:DATE]` or `hf:OWNER/NAME/CONFIG`.
        lang: The corpus's language, such as `en`.
        output: The file to write, or its URL. It is compressed if its name says so.
        workers: The number of processes. By default it follows the corpus's size and the cores.
        engine: Where the work runs, which is `local` or `ray`.
        encoding: The encoding of text files.
        parts: How many of the first files of a `wikipedia:` or `hf:` corpus to read.
        revised_after: Keep the pages that were last revised on this ISO date or later.
        revised_before: Keep the pages that were last revised before this ISO date.
        interface_strings: Whether each line, record or segment is one string that keeps its placeholders and tags.
        overwrite: Whether to replace an output that holds something else.

    Returns:
        The number of sentences `kept`, those `refused` by reason, and the `pages` by kind.
    """
    language = require_splittable(get_language(lang))
    check_engine(engine)
    check_output_file(output)
    reading = CorpusOptions(encoding, parts, revised_after, revised_before, interface_strings)
    opened = open_corpus(as_names(corpus), language, reading, workers)
    if any(Path(output).resolve() == Path(part.name).resolve() for part in opened.parts):
        raise HardsetError(f"{output} is part of the corpus. Name an output outside it.")
    if workers is None and engine == "local":
        workers = workers_worth(opened.size, BYTES_A_WORKER)
    tally = Tally()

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

    def starts_alike(path: Path) -> bool:
        start = b"".join(_extract_lines(next(opened.shards()), language)[0])
        with open_bytes(path) as stream:
            return stream.read(len(start)) == start

    if is_url(output):  # a local file is compared while the corpus is read
        check_earlier_output(output, overwrite, starts_alike)
    with publishing(output, overwrite) if is_url(output) else nullcontext(Path(output)) as path:
        write_files({path: chunks()}, overwrite)
    return tally


def _extract_lines(shard: Shard, language: Language) -> tuple[list[bytes], Tally, int]:
    tally = Tally()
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
            "links": sentence.links,
        }
        for sentence in sentences
    ]
    chunk = b"\n".join([*map(orjson.dumps, records), b""])
    if _ODD_LINE_BREAK.occurs_in(chunk):
        return "".join(json_line(record) + "\n" for record in records).encode()
    return chunk
