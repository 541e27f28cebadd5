"""What `--corpus` names, as shards that workers can read."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from hardset.compute.engines import open_engine, workers_worth
from hardset.corpus.documents import Period, UnusableFileError
from hardset.corpus.formats import CorpusFile, is_utf8
from hardset.corpus.hub import HubDataset
from hardset.corpus.memories import Memory, MemoryFile
from hardset.corpus.prose_files import ProseFile
from hardset.corpus.recognition import recognise
from hardset.corpus.sentences import Tally, extract_documents
from hardset.corpus.shards import SHARD_BYTES, Shard as Shard, document_shards, located_rows
from hardset.corpus.sources import Source, is_index, local_sources, remote_sources
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.records import Sentence
from hardset.storage.hashes import digest
from hardset.storage.remote import is_url, shown
from hardset.text.identification import is_other_language
from hardset.text.languages import Language
from hardset.wording import by_number

_READ_FORMATS = "Use HTML, Markdown, DOCX, TMX, XLIFF, plain text, JSONL or Parquet"
_OTHER_FORMATS = {
    "other XML": "this XML is not a MediaWiki dump, TMX or XLIFF. Use one of those, or save its text as plain text",
    "other JSON": "this JSON does not have a record with a 'text' field on each line. Save it as such JSONL",
    "no text": f"its format cannot be read, or it has a password. {_READ_FORMATS}",
}
_NEEDS_PROSE = "Use a corpus of prose, or ask for interface_strings in the recipe (--interface-strings in extract)"
PROBE_CHARACTERS = 20_000
PROBES_A_WORKER = 50
"""With fewer each, starting the workers costs more than they save."""


@dataclass(frozen=True)
class CorpusOptions:
    """These options say how a corpus is read, and which of its pages count."""

    encoding: str = "utf-8"
    parts: int | None = None
    """How many of the first files of a `wikipedia:` or `hf:` corpus to read."""
    revised_after: str | None = None
    """Keep pages last revised on this ISO date or later."""
    revised_before: str | None = None
    """Keep pages last revised before this ISO date."""
    interface_strings: bool = False
    """Take each line, record and segment of a memory as one string, with its placeholders and tags."""


class Part(Protocol):
    """A file or a data set."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    def identity(self) -> object: ...

    def pinned(self) -> dict[str, str]: ...

    def shards(self, period: Period, text_bytes: int = ...) -> Iterator[Shard]: ...


class _HubPart(HubDataset):
    def __init__(self, spec: str, options: CorpusOptions) -> None:
        super().__init__(spec, options.parts)
        self._holds_strings = options.interface_strings

    def identity(self) -> object:
        return self.pinned(), self._holds_strings

    def shards(self, period: Period, text_bytes: int = SHARD_BYTES) -> Iterator[Shard]:
        located = located_rows(self.rows(), self.name, self.size, None, self._holds_strings)
        return document_shards(located, self.size, period, text_bytes)


@dataclass
class _Unusable:
    """A file in a format that is not read."""

    name: str
    problem: str


@dataclass
class Corpus:
    """The files and data sets that are read as one."""

    name: str
    """For messages."""
    parts: list[Part]
    period: Period

    @property
    def size(self) -> int:
        """It is in bytes as stored. The shards' sizes add up to it."""
        return sum(part.size for part in self.parts)

    @cached_property
    def identity(self) -> str:
        """A hash of the content, and of the options that change its documents."""
        return digest([part.identity() for part in self.parts], astuple(self.period))

    @property
    def pinned(self) -> list[dict[str, str]]:
        """What a manifest records."""
        return [part.pinned() for part in self.parts]

    @property
    def memories(self) -> list[Memory]:
        """The parts that hold translations too."""
        return [part.memory for part in self.parts if isinstance(part, MemoryFile)]

    def shards(self) -> Iterator[Shard]:
        return chain.from_iterable(part.shards(self.period) for part in self.parts)

    def require_sentences(self, tally: Tally) -> None:
        if not tally.kept:
            remedy = "Widen the revision dates" if tally.pages["outside_dates"] else _NEEDS_PROSE
            raise HardsetError(
                f"{self.name}: no whole sentence found. Pages: {dict(tally.pages)}; "
                f"sentences refused: {dict(tally.refused)}. {remedy}."
            )


def open_corpus(
    specs: Sequence[str | Path], language: Language, options: CorpusOptions, workers: int | None = None
) -> Corpus:
    """Open a corpus. A file that was named must fit; a folder's other formats and languages are passed over."""
    period = _period(options)
    names = [str(spec) for spec in specs if not is_index(str(spec))]
    if not names:
        raise HardsetError(f"{specs[0] if specs else 'No corpus'}: no articles to read. Name a dump, not its index.")
    if options.parts is not None and (options.parts < 1 or not any(map(_has_parts, names))):
        raise HardsetError("--parts takes the first files, one or more, of a wikipedia: or hf: corpus. Leave it out.")
    usable: dict[object, Part] = {}
    for name in names:
        files = _parts(name, language, options)
        problems = _probed([part for part in files if not isinstance(part, _Unusable)], language, period, workers)
        problems += [(part, part.problem) for part in files if isinstance(part, _Unusable)]
        if all(problem for _, problem in problems):
            raise HardsetError(f"{problems[0][0].name}: {problems[0][1]}.")
        for part, problem in problems:
            if problem:
                log.warning("Skipped %s: %s.", part.name, problem.partition(". ")[0])
            elif not isinstance(part, _Unusable):
                usable.setdefault(Path(part.name).resolve(), part)
    listed = ", ".join(map(shown, names[:3]))
    return Corpus(listed + (", …" if names[3:] else ""), list(usable.values()), period)


def _has_parts(name: str) -> bool:
    return name.startswith(("hf:", "wikipedia:")) and not is_url(name)


def _parts(name: str, language: Language, options: CorpusOptions) -> Sequence[Part | _Unusable]:
    if is_url(name):
        sources = remote_sources(name)
    elif name.startswith("hf:"):
        return [_HubPart(name, options)]
    elif name.startswith("wikipedia:"):
        from hardset.corpus.wikimedia import wikipedia_sources

        sources = wikipedia_sources(name, language, options.parts)
    else:
        sources = local_sources(Path(name))
    return [_part(source, language, options) for source in sources]


def _part(source: Source, language: Language, options: CorpusOptions) -> Part | _Unusable:
    match recognise(source, is_utf8(options.encoding)):
        case "html" | "markdown" | "docx" as prose_format:
            return ProseFile(source, prose_format, options.encoding)
        case "tmx" | "xliff" as memory_format:
            return MemoryFile(Memory(source, memory_format, options.interface_strings), language)
        case "records":
            return CorpusFile(source, options.encoding, options.interface_strings)
        case other:
            return _Unusable(source.name, _OTHER_FORMATS[other])


def _period(options: CorpusOptions) -> Period:
    dates = []
    for option, given in (("--revised-after", options.revised_after), ("--revised-before", options.revised_before)):
        try:
            dates.append(datetime.date.fromisoformat(str(given)).isoformat() if given else "")
        except ValueError:
            raise HardsetError(f"{option} {given}: not a date. Write it as YYYY-MM-DD.") from None
    if all(dates) and dates[0] >= dates[1]:
        raise HardsetError(f"No date is on or after {dates[0]} and before {dates[1]}. Widen the revision dates.")
    return Period(*dates)


def _probed(
    parts: Sequence[Part], language: Language, period: Period, workers: int | None
) -> list[tuple[Part | _Unusable, str]]:
    """Each part with its problem. wikiextractor leaves a Wikipedia in thousands of files, so workers share them."""
    worth = workers_worth(len(parts), PROBES_A_WORKER)
    workers = max(1, min(workers or worth, worth))
    with open_engine("local", partial(_problem, language=language, period=period), workers) as probing:
        return list(zip(parts, probing.map(parts), strict=True))


def _problem(part: Part, language: Language, period: Period) -> str:
    """Judged from the first pages, so that a wrong language fails before hours of work."""
    sentences: list[Sentence] = []
    tally, dated = Tally(), False
    documents = chain.from_iterable(shard.documents() for shard in part.shards(Period(), 10 * PROBE_CHARACTERS))
    try:
        first = list(islice(documents, 1))
    except UnusableFileError as error:
        return str(error)
    for document in chain(first, islice(documents, 2000)):
        document.text = document.text[:PROBE_CHARACTERS]
        found, found_tally = extract_documents([document], language)
        sentences += found
        tally.add(found_tally)
        dated |= bool(document.revised)
        if tally.seen >= 300 and tally.pages["article"] >= 5:
            break
    if not tally.pages:
        return "the file is empty. Check the path"
    if period != Period() and tally.pages["article"] and not dated:
        return "it gives no revision dates. Use a dump, or records with a 'timestamp', or drop the date filter"
    wrong = tally.refused["wrong_language"]
    # A language that the gate doesn't know passes it, but gives itself away over many sentences.
    is_other = len(sentences) >= 50 and is_other_language(language, [sentence.text for sentence in sentences])
    if wrong > 2 * tally.kept or is_other:
        first_read = by_number(tally.seen, "only sentence is", f"first {tally.seen} sentences are")
        return f"its {first_read} not in {language.name}. Check the path and the language"
    return ""
