"""`hardset extract`: corpus files to sentences."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from hardset.corpus.documents import Document
from hardset.corpus.extraction import Yield, extract_documents
from hardset.corpus.readers import corpus_files, read_documents
from hardset.engines.local import LocalEngine
from hardset.errors import HardsetError
from hardset.langid import likeliest_language
from hardset.languages import Language, get_language, require_minable
from hardset.outputs import json_line, write_lines
from hardset.paths import StrPath, as_paths
from hardset.progress import log, progress_bar
from hardset.records import Sentence

SHARD_CHARACTERS = 500_000
PROBE_CHARACTERS = 20_000


def extract(
    corpus: StrPath | Sequence[StrPath],
    lang: str,
    output: StrPath,
    *,
    workers: int | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> Yield:
    """Write the corpus's whole, undamaged sentences to a JSONL file, and return what was kept and refused."""
    language = require_minable(get_language(lang))
    files = usable_files(as_paths(corpus), language, encoding)
    if any(Path(output).resolve() == file.resolve() for file in files):
        raise HardsetError(f"{output} is part of the corpus. Name an output outside it.")
    tally = Yield()

    def lines() -> Iterator[str]:
        with LocalEngine(partial(_extract_lines, language=language), workers) as engine:
            for shard_lines, shard_tally in engine.map(shards(files, encoding)):
                tally.add(shard_tally)
                yield from shard_lines
        require_sentences(tally, files)

    write_lines(Path(output), lines(), overwrite)
    return tally


def _extract_lines(documents: list[Document], language: Language) -> tuple[list[str], Yield]:
    sentences, tally = extract_documents(documents, language)
    return [json_line(sentence) for sentence in sentences], tally


def shards(files: Sequence[Path], encoding: str) -> Iterator[list[Document]]:
    shard, size = [], 0
    with progress_bar("Reading", sum(file.stat().st_size for file in files), "B") as bar:
        for file in files:
            for document in read_documents(file, encoding, bar.update):
                shard.append(document)
                size += len(document.text) + 100
                if size >= SHARD_CHARACTERS:
                    yield shard
                    shard, size = [], 0
    yield shard


def usable_files(paths: Sequence[Path], language: Language, encoding: str) -> list[Path]:
    """A file that the user named must fit. In a folder, empty files and other languages are passed over."""
    usable = []
    for path in paths:
        problems = {file: _problem(file, language, encoding) for file in corpus_files(path)}
        if all(problems.values()):
            file, problem = next(iter(problems.items()))
            raise HardsetError(f"{file}: {problem}. Check the path and the language.")
        for file, problem in problems.items():
            if problem:
                log.warning("Skipped %s: %s.", file, problem)
            else:
                usable.append(file)
    return list({file.resolve(): file for file in usable}.values())


def _problem(file: Path, language: Language, encoding: str) -> str:
    """Judged from the first pages, so that a wrong language fails before hours of work."""
    sentences: list[Sentence] = []
    tally = Yield()
    for document in islice(read_documents(file, encoding), 2000):
        document.text = document.text[:PROBE_CHARACTERS]
        found, found_tally = extract_documents([document], language)
        sentences += found
        tally.add(found_tally)
        if tally.seen >= 300 and tally.pages["article"] >= 5:
            break
    if not tally.pages:
        return "the file is empty"
    wrong = tally.refused["wrong_language"]
    # A language that the gate doesn't know passes it, but gives itself away over many sentences.
    likeliest = likeliest_language([sentence.text for sentence in sentences]) if len(sentences) >= 50 else None
    if wrong > 2 * tally.kept or (likeliest and likeliest.base != language.base):
        return f"its first {tally.seen} sentences are not in {language.name}"
    return ""


def require_sentences(tally: Yield, files: Sequence[Path]) -> None:
    if not tally.kept:
        raise HardsetError(
            f"{', '.join(map(str, files[:3]))}: no whole sentence found. Pages: {dict(tally.pages)}; "
            f"sentences refused: {dict(tally.refused)}. Use a corpus of article prose."
        )
