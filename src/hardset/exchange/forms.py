"""The one place that tells a file's form. Each file is read once, so that a pipe serves as well."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import orjson

from hardset.errors import HardsetError
from hardset.exchange.headings import KNOWN, standard_names
from hardset.storage.delimited import is_named_table
from hardset.storage.reading import decode_lines, held_in_memory, open_bytes, parse_records, uncompressed_name
from hardset.storage.tables import Table, check_header, parse_table
from hardset.storage.workbooks import is_named_workbook, parse_workbook
from hardset.text.languages import Pair

Form = Literal["text", "jsonl", "workbook", "xml", "archive"]
MAX_BYTES = 500_000_000

_JSONL_SUFFIXES = {".jsonl", ".json", ".ndjson"}
_XML_SUFFIXES = {".xml", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".tmx"}
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|dataset|xliff|tmx|srcset|refset|tstset|mteval)\b")


@dataclass(frozen=True)
class InputFile:
    """A user's file in memory: the `lines` of text and JSONL, or the `content` of a workbook and of XML."""

    path: Path
    form: Form
    lines: list[str] = field(default_factory=list)
    content: bytes = b""

    def records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """The objects of a JSONL file as they are, each with its line number."""
        return parse_records(self.path, self.lines)

    def table(self, wanted: Collection[str], pair: Pair | None = None, keep_blanks: bool = False) -> Table | None:
        """The table that has one of the `wanted` columns, under their standard names. Only plain text may lack one.

        The languages of `pair` can head the source and the target. `keep_blanks` is as for `parse_table`.
        """

        def find_header(cells: list[str]) -> list[str] | None:
            names = standard_names(cells, pair)
            # One word in a line of prose is no header.
            is_plausible = self.form == "workbook" or is_named_table(self.path) or len(KNOWN & {*names}) > 1
            return names if {*wanted} & {*names} and is_plausible else None

        if self.form == "text":
            return parse_table(self.path, self.lines, find_header, keep_blanks)
        if self.form == "workbook":
            table: Table | None = parse_workbook(self.path, self.content, find_header, wanted)
        elif self.form == "jsonl":
            table = self._jsonl_table(pair)
        else:
            raise HardsetError(
                f"{self.path}: XML and archives are read only by `hardset import`. Give text, a table or JSONL."
            )
        if not table or not table.first_of(*wanted):
            where = "no sheet has a header row with" if self.form == "workbook" else "no line has the key"
            raise HardsetError(f"{self.path}: {where} {next(iter(wanted))}. Add it, or name another file.")
        return table

    def _jsonl_table(self, pair: Pair | None) -> Table:
        @cache
        def names_of(keys: tuple[str, ...]) -> list[str]:
            names = standard_names([key.lower() for key in keys], pair)
            check_header(self.path, "a line", names, 1)
            return names

        rows = [
            (line, dict(zip(names_of(tuple(record)), record.values(), strict=True))) for line, record in self.records()
        ]
        return Table(self.path, list(dict.fromkeys(name for _, row in rows for name in row)), rows)


def read_input(path: Path, encoding: str = "utf-8") -> InputFile:
    """Read a file, and tell its form by its name or, failing that, by how it starts."""
    suffix = uncompressed_name(path).suffix.lower()
    with open_bytes(path) as stream:
        head: bytes = stream.peek(512)  # type: ignore[attr-defined]
        if head[257:262] == b"ustar":
            if not path.is_file():
                raise HardsetError(f"{path}: an archive cannot come through a pipe. Name its file.")
            return InputFile(path, "archive")
        is_workbook = is_named_workbook(path) or head.startswith(b"PK\3\4")
        if is_workbook or suffix in _XML_SUFFIXES or _XML_START.match(head):
            if len(content := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
                raise HardsetError(f"{path}: larger than {MAX_BYTES // 10**6} MB. Split it.")
            return InputFile(path, "workbook" if is_workbook else "xml", content=content)
        lines = held_in_memory(decode_lines(stream, path, encoding), path)
    is_jsonl = suffix in _JSONL_SUFFIXES or _is_record(next(filter(str.strip, lines), ""))
    return InputFile(path, "jsonl" if is_jsonl else "text", lines)


def _is_record(line: str) -> bool:
    """JSON can be the very text to translate, so a record must have a key that hardset knows."""
    with suppress(orjson.JSONDecodeError):
        if isinstance(record := orjson.loads(line), dict):
            return not KNOWN.isdisjoint(standard_names([key.lower() for key in record], None))
    return False
