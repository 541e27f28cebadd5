"""HTML, Markdown and DOCX files as parts of a corpus. One worker reads each whole."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from hardset.corpus.documents import MAX_DOCUMENT_BYTES, Document, Period
from hardset.corpus.docx import docx_as_html
from hardset.corpus.html_prose import html_paragraphs
from hardset.corpus.markdown import markdown_as_html
from hardset.corpus.shards import SHARD_BYTES, Shard
from hardset.corpus.sources import Source
from hardset.errors import HardsetError, require_extra
from hardset.records import Sentence
from hardset.storage.reading import decode_text, decompressed

ProseFormat = Literal["html", "markdown", "docx"]

_LIBRARIES = {"markdown": "mdit_py_plugins", "docx": "mammoth"}
_DECLARED = re.compile(rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,50}?encoding)\s*=\s*["']?([\w-]+)""", re.I)
_AS_BROWSERS_READ = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932",
    "euc_kr": "cp949", "big5": "cp950", "utf-16": "utf-8",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class ProseFile:
    """Each paragraph is a document, as a line of plain text is, so that the same prose gives the same sentences."""

    source: Source
    format: ProseFormat
    encoding: str

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def size(self) -> int:
        return self.source.size

    def pinned(self) -> dict[str, str]:
        return self.source.pinned()

    def identity(self) -> object:
        return self.source.sha256, self.format, self.encoding

    def shards(self, period: Period, text_bytes: int = SHARD_BYTES) -> Iterator[Shard]:
        yield _ProseShard(self.size, period, self)

    def paragraphs(self) -> Iterator[str]:
        """Yield the file's paragraphs as plain text."""
        return html_paragraphs(_as_html(self), self.name)


@lru_cache(maxsize=8)
def _as_html(file: ProseFile) -> str:
    """A file is probed before it is read, and converting it is most of the work of both."""
    if library := _LIBRARIES.get(file.format):
        require_extra(library, "documents", file.name)
    with file.source.open() as raw, decompressed(raw, file.name) as stream:
        if file.format == "docx":
            return docx_as_html(stream, file.name)
        if len(content := stream.read(MAX_DOCUMENT_BYTES + 1)) > MAX_DOCUMENT_BYTES:
            raise HardsetError(f"{file.name}: larger than {MAX_DOCUMENT_BYTES // 10**6} MB. Split it.")
    text = decode_text(content, file.name, file.encoding, _declared(content) if file.format == "html" else "")
    return markdown_as_html(text) if file.format == "markdown" else text


@dataclass(frozen=True)
class _ProseShard(Shard):
    file: ProseFile

    def _content(self) -> object:
        return self.file.identity()

    def _documents(self) -> Iterator[Document]:
        return (Document(paragraph, Sentence("")) for paragraph in self.file.paragraphs())


def _declared(page: bytes) -> str:
    """The encoding that a page names, if Python knows it. Browsers take several names for their supersets."""
    try:
        name = codecs.lookup(found[1].decode()).name if (found := _DECLARED.search(page, 0, 8192)) else ""
    except LookupError:
        return ""
    return _AS_BROWSERS_READ.get(name, name)
