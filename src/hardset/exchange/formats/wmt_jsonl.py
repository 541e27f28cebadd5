"""WMT's JSONL: the blind set of 2026, and the outputs of 2025 and 2026."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hardset.exchange.blind import blind_id
from hardset.exchange.delivery import DeliveredRow, Delivery, ImportRequest, only_name, reference_names, translation
from hardset.exchange.formats.base import Export, Incoming
from hardset.exchange.formats.submission import Submission
from hardset.exchange.forms import InputFile
from hardset.records import Item
from hardset.storage.writing import json_line, lines_bytes
from hardset.text.language_tags import three_letter_code
from hardset.text.languages import Pair, english_name, find_language

_TARGET_IN_ID = re.compile(r"[a-z]{2,3}-(\w+?)_#_|(?:[^#]*_###_){3}(\w+?)_###_")


class WmtJsonl(Submission):
    """Each item is a line, with the instruction that a language model is given."""

    def content(self, export: Export, items: list[Item]) -> bytes:
        return lines_bytes(_lines(items, export.pair))

    def read(self, incoming: Incoming, request: ImportRequest) -> list[Delivery] | None:
        return [_delivery(incoming.file, request)] if incoming.file.form == "jsonl" else None


def _lines(items: Sequence[Item], pair: Pair) -> Iterator[str]:
    target = three_letter_code(pair.target.tag)
    instruction = (
        f"Translate the following text from {english_name(pair.source)} into {english_name(pair.target)}. "
        "Reply with the translation and nothing else."
    )
    for item in items:
        record = {"doc_id": blind_id(item), "source_doc": item.source, "tgt_lang": target, "instruction": instruction}
        references = dict(zip(reference_names(len(item.references)), item.references, strict=True))
        yield json_line(record | ({"refs": references} if references else {}))


def _delivery(file: InputFile, request: ImportRequest) -> Delivery:
    path, rows, languages = file.path, [], []
    for number, given in file.records():
        record = {key.lower(): value for key, value in given.items()}
        given_id = _first(record, "doc_id", "id")
        name = "" if given_id is None else str(given_id).strip()
        source = _first(record, "source_doc", "src_text", "source")
        languages.append(str(record.get("tgt_lang") or _target_in(name)))
        row = DeliveredRow(f"line {number}", name, source if isinstance(source, str) else None, {})
        texts = _references(record, path) if request.references else _hypothesis(record, path)
        if texts is not None and all(text is None or isinstance(text, str) for text in texts.values()):
            row.texts = {column: translation(text) for column, text in texts.items()}
        else:
            field = "reference" if request.references else "hypothesis"
            row.fault = f"line {number}: `{field}` must be there, as a string or null. Mend the line."
        rows.append(row)
    request = request.among(languages, path)
    for row, language in zip(rows, languages, strict=True):
        row.other_language = "" if request.is_target(language) else language
    return Delivery(path, rows)


def _first(record: dict[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if key in record), None)


def _target_in(name: str) -> str:
    match = _TARGET_IN_ID.match(name)
    code = (match[1] or match[2]) if match else ""
    return code if code and find_language(code) else ""


def _hypothesis(record: dict[str, Any], path: Path) -> dict[str, Any] | None:
    return {only_name(path): record["hypothesis"]} if "hypothesis" in record else None


def _references(record: dict[str, Any], path: Path) -> dict[str, Any]:
    found = _first(record, "refs", "references", "reference", "target")
    if isinstance(found, dict):
        return {name: entry.get("ref") if isinstance(entry, dict) else entry for name, entry in found.items()}
    if isinstance(found, list):
        return dict(zip(reference_names(len(found)), found, strict=True))
    return {only_name(path): found}
