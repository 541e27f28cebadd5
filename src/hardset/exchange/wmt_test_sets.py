"""WMT's test sets of 2025 and 2026: JSONL with a document a line, and with every pair in one file."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from hardset.errors import HardsetError
from hardset.exchange.forms import InputFile
from hardset.exchange.headings import unpacked_references
from hardset.exchange.sources import Sources
from hardset.exchange.wmt_paragraphs import HTML, split_source, warn_of_mismatches
from hardset.progress import log
from hardset.storage.tables import printable
from hardset.text.identification import is_other_language
from hardset.text.languages import Pair, find_language
from hardset.text.varieties import names_source, names_target, other_varieties
from hardset.wording import counted

_SOURCE_KEYS = ("src_text", "source_doc")
_ID_FORMS = (
    re.compile(r"(?P<src_lang>[a-z]{2,3}(?:_[A-Za-z]+)*?)-(?P<tgt_lang>\w+?)_#_(?:(?P<domain>[^#]*)_#_)?"),
    re.compile(r"[^#]*_###_(?P<domain>[^#]*)_###_(?P<src_lang>\w+?)_###_(?P<tgt_lang>\w+?)_###_"),
)
_TELLING_BYTES = 200


class _Document(NamedTuple):
    line: int
    name: str
    source_language: str
    target_language: str
    domain: str
    record: dict[str, Any]


def facts_in_id(doc_id: str) -> dict[str, str]:
    """Return the `src_lang`, `tgt_lang` and `domain` that an id of 2025 or 2026 spells out."""
    found = next(filter(None, (form.match(doc_id) for form in _ID_FORMS)), None)
    return found.groupdict("") if found and find_language(found["tgt_lang"]) else {}


def read_wmt_test_set(file: InputFile, pair: Pair | None) -> Sources | None:
    """Return the paragraphs of one pair, or None if the file is no such test set. Domains become categories."""
    first = file.first_record
    # Some systems' files repeat the source, and so can serve as the test set.
    keys = (*_SOURCE_KEYS, "source") if facts_in_id(str(first.get("doc_id"))) and "id" not in first else _SOURCE_KEYS
    if "doc_id" not in first or not (key := next(filter(first.__contains__, keys), None)):
        return None
    documents = [_document(file, line, record, key) for line, record in file.records()]
    pair = pair or _only_pair(file, documents)
    sources, mismatched = Sources(str(file.path), [], [], pair=pair), []
    lines: dict[str, int] = {}
    for line, name, _, _, domain, record in _of_pair(file, documents, pair, key) if pair else documents:
        if lines.setdefault(name, line) != line:
            raise HardsetError(f"{file.path}, line {line}: this doc_id is also in line {lines[name]}. Remove one.")
        layout, texts = split_source(name, record[key], HTML in name or key == "source_doc")
        written = (text for text in unpacked_references(record.get("refs")) if isinstance(text, str) and texts)
        splits = list(map(layout.split, written))
        mismatched += [name] * (None in splits)
        sources.ids += layout.ids.values()
        sources.texts += texts
        sources.references += ([split[item] for split in splits if split] for item in layout.ids.values())
        sources.categories += [domain] * len(texts)
        sources.documents += [name] * len(texts)
    if not sources.ids:
        raise HardsetError(f"{file.path}: every source is empty. Check the file.")
    warn_of_mismatches(file.path, "reference", mismatched)
    return sources


def _document(file: InputFile, line: int, record: dict[str, Any], key: str) -> _Document:
    if not isinstance(record.get(key), str) or not isinstance(record.get("doc_id"), str | int):
        raise HardsetError(f"{file.path}, line {line}: `doc_id` and `{key}` must be there, as strings. Mend the line.")
    name = str(record["doc_id"]).strip()
    spelt = facts_in_id(name)
    source, target, domain = (
        str(record.get(fact) or spelt.get(fact, "")) for fact in ("src_lang", "tgt_lang", "domain")
    )
    return _Document(line, name, source, target, domain, record)


def _directions(documents: Sequence[_Document]) -> list[str]:
    """As `--pair` takes them. A language that the file does not name is a question mark."""
    codes = dict.fromkeys((document.source_language, document.target_language) for document in documents)
    return [
        "-".join(found.code if (found := find_language(code)) else printable(code) or "?" for code in direction)
        for direction in codes
    ]


def _only_pair(file: InputFile, documents: Sequence[_Document]) -> Pair | None:
    if len(directions := list(dict.fromkeys(_directions(documents)))) > 1:
        raise HardsetError(f"{file.path}: holds several pairs ({', '.join(directions)}). Choose one with --pair.")
    source, target = find_language(documents[0].source_language), find_language(documents[0].target_language)
    return Pair(source, target) if source and target else None


def _of_pair(file: InputFile, documents: Sequence[_Document], pair: Pair, key: str) -> list[_Document]:
    ours = [found for found in documents if not found.source_language or names_source(found.source_language, pair)]
    passed_over = other_varieties(pair, (found.target_language for found in ours), file.path)
    ours = [
        found for found in ours if not found.target_language or names_target(found.target_language, pair, passed_over)
    ]
    # The blind set of 2026 names the target alone, and one target may have several sources.
    kept = [found for found in ours if found.source_language or not _is_foreign(found.record[key], pair)]
    if not kept:
        raise HardsetError(f"{file.path}: holds no {pair}, only {', '.join(_directions(documents))}. Check --pair.")
    if len(kept) < len(ours):
        others = counted(len(ours) - len(kept), "document that is", "documents that are")
        log.warning("%s: passed over %s not in %s.", file.path, others, pair.source.name)
    return kept


def _is_foreign(text: str, pair: Pair) -> bool:
    return len(text.encode()) >= _TELLING_BYTES and is_other_language(pair.source, [text])
