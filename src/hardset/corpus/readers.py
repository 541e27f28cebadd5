"""Corpus files of any supported format, recognised by their content."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from hardset.corpus.documents import Document
from hardset.corpus.dump import read_dump
from hardset.errors import HardsetError
from hardset.files import OnRead, iter_lines, open_bytes, parse_records, uncompressed_name
from hardset.records import Sentence

_NOT_CORPUS = re.compile(r"readme.*|licen[cs]e.*|.*-index\d*\.txt.*|.*sums\.txt|dumpstatus\.json|_success", re.I)
_DOC_TAG = re.compile(
    r'<doc id="(?P<id>[^"]*)"(?: revid="(?P<revid>[^"]*)")? url="(?P<url>[^"]*)" title="(?P<title>.*)">'
)
_ANCHOR = re.compile(r"</?a(?: href=[^<>]*)?>")
_XML_START = re.compile(rb"\s*<(?:\?xml|mediawiki)")
_WRAPPED_WIDTH = 55
_ENDS_SENTENCE = tuple('.!?。！？"”」』)）:：')


def corpus_files(path: Path) -> list[Path]:
    """The file itself, or the files under a folder in a fixed order."""
    if not path.exists():
        raise HardsetError(f"{path}: no such file or folder. Check the path.")
    if not path.is_dir():
        if not path.is_file():
            raise HardsetError(f"{path}: a corpus cannot be a pipe. Save it to a file first.")
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not _NOT_CORPUS.fullmatch(file.name)
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise HardsetError(f"{path}: the folder holds no corpus files. Check the path.")
    return files


def read_documents(path: Path, encoding: str = "utf-8", on_read: OnRead | None = None) -> Iterator[Document]:
    with open_bytes(path) as stream:
        head = stream.read(256).removeprefix(b"\xef\xbb\xbf")
    suffix = uncompressed_name(path).suffix.lower()
    if head.startswith(b"PAR1"):
        return _read_parquet(path, on_read)
    if head and (_XML_START.match(head) or (suffix == ".xml" and not head.lstrip().startswith(b"<doc"))):
        return read_dump(path, on_read)
    lines = iter_lines(path, encoding, on_read)
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    first, lines = "".join(opening).lstrip(), chain(opening, lines)
    if re.match(r'\{\s*"', first) or suffix == ".jsonl":
        return (_from_record(record, f"{path}, line {number}") for number, record in parse_records(path, lines))
    return _read_doc_tags(path, lines) if first.startswith("<doc ") else _read_plain(lines)


def _from_record(record: Mapping[str, Any], place: str) -> Document:
    record = {name.lower(): value for name, value in record.items() if value is not None}
    if not isinstance(record.get("text"), str):
        raise HardsetError(f"{place}: no 'text' field with a string in it. Give each record one.")
    origin = Sentence(
        text="",
        title=html.unescape(str(record.get("title", ""))),
        page_id=str(record.get("page_id", record.get("id", ""))),
        revision_id=str(record.get("revision_id", record.get("revid", ""))),
        url=str(record.get("url", "")),
        before=str(record.get("before", "")),
        after=str(record.get("after", "")),
        converted=record.get("converted") is True,
    )
    text = record["text"]
    # wikiextractor escapes its output, and can be told to keep links.
    return Document(_ANCHOR.sub("", html.unescape(text)) if "&" in text and ";" in text else text, origin)


def _read_doc_tags(path: Path, lines: Iterable[str]) -> Iterator[Document]:
    tag = None
    body: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("<doc "):
            if tag or not (tag := _DOC_TAG.match(line)):
                raise HardsetError(f"{path}, line {number}: a damaged or misplaced <doc> tag. Extract it again.")
        elif tag and line.strip() == "</doc>":
            heading = bool(body) and html.unescape(body[0]) == html.unescape(tag["title"])
            yield _from_record({**tag.groupdict(), "text": "\n".join(body[heading:])}, f"{path}, line {number}")
            tag, body = None, []
        elif tag:
            body.append(line)
    if tag:
        raise HardsetError(f"{path}: cut off inside the article '{tag['title']}'. Extract or copy it again.")


def _read_plain(lines: Iterable[str]) -> Iterator[Document]:
    """A paragraph a line. A long line that stops in mid-sentence was wrapped, unless a capital follows it."""
    paragraph: list[str] = []
    for line in map(str.strip, chain(lines, [""])):
        last = paragraph[-1] if paragraph else ""
        unfinished = len(last) >= _WRAPPED_WIDTH and not last.endswith(_ENDS_SENTENCE) and len(paragraph) < 500
        if last and not (unfinished and line and (last.endswith(",") or not line[0].isupper())):
            yield Document(" ".join(paragraph), Sentence(""))
            paragraph = []
        paragraph += [line] if line else []


def _read_parquet(path: Path, on_read: OnRead | None) -> Iterator[Document]:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(path).iter_batches(256)
        for number, record in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield _from_record(record, f"{path}, row {number}")
    except (pyarrow.ArrowException, OSError) as error:
        raise HardsetError(f"{path}: cut off or corrupt Parquet ({error}). Copy the file again.") from None
    if on_read:
        on_read(path.stat().st_size)
