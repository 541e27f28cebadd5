"""Glossaries as people keep them: a table with or without a header, JSONL, or a dict. Also lists of phrases."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from hardset.checks.glossary import Glossary, Term
from hardset.errors import HardsetError
from hardset.exchange.forms import Data, InputFile, read_input
from hardset.exchange.headings import KEYS, reference_columns, references_in, standard_names
from hardset.exchange.sources import Sources
from hardset.storage.delimited import DELIMITERS, NumberedRow, headerless_rows, is_named_table, split_rows
from hardset.storage.tables import InputTable, check_header, parse_table
from hardset.storage.workbooks import filled_sheets, parse_workbook
from hardset.text.identification import in_script
from hardset.text.language_facts import codes_with_facts, facts_of
from hardset.text.languages import Pair, english_name, find_language
from hardset.text.words import words

_NAME = "the glossary"
_HEADINGS = {
    "term": "source", "source term": "source", "src term": "source",
    "target term": "target", "tgt term": "target", "translations": "target", "targets": "target",
}  # fmt: skip
_PHRASE_HEADINGS = ("phrase", "phrases", "idiom", "idioms", "term", "terms", "source")
_HELD_SHARE = 0.8
_LEAST_SCRIPT_SHARE = 0.01
"""One character of the target's script is enough, as in U盘."""
_HEADER_REMEDY = "Head its columns `source` and `target`."


def read_glossary(given: Data, pair: Pair, encoding: str = "utf-8", sources: Sources | None = None) -> Glossary:
    """Read source terms with their allowed translations.

    Args:
        given: A TSV, CSV, XLSX, JSON or JSONL file, a DataFrame, a list of rows, or a dict from each term to one or
            more translations. A term can have several rows, or several translations joined by `|`. A column `id` or
            `segment` ties a row to one item.
        pair: The direction of translation, whose languages can head the columns.
        encoding: That of a text file.
        sources: The test set, in which rows find their item. Without it, `id` and `segment` are taken as item ids.

    Returns:
        The glossary. A row without a translation is left out, since it asks for nothing.
    """
    if isinstance(given, Glossary):
        return given
    table = _table(read_input(_as_records(given), encoding, _NAME), pair)
    terms = list(_terms(table, sources))
    if not terms:
        raise HardsetError(f"{table.path}: no term has a translation. Give a source term and its translation a row.")
    _refuse_reversed(table, terms, pair, sources)
    _refuse_other_script(table, terms, pair)
    return Glossary(terms, pair)


def read_phrases(path: Path, pair: Pair) -> Glossary:
    """Read a text file with a phrase a line, or a table with one column, as terms without translations."""
    file = read_input(path)
    if file.form == "workbook":
        rows = _sheet_rows(file, "Keep the phrases on one sheet.")
    elif file.form == "text":
        rows = headerless_rows(path, file.lines)
    else:
        raise HardsetError(f"{path}: phrases cannot be read from this kind of file. Write one a line, as plain text.")
    phrases = []
    for line, cells in rows:
        filled = [part.strip() for cell in cells for part in cell.split("\t") if part.strip()]
        if len(filled) > 1:
            raise HardsetError(
                f"{path}, line {line}: two columns. Keep only the phrases, or name the file as `glossary`."
            )
        phrases += filled
    if phrases and phrases[0].lower() in _PHRASE_HEADINGS and (file.form == "workbook" or is_named_table(path)):
        del phrases[0]
    if not phrases:
        raise HardsetError(f"{path}: no phrases. Write one a line.")
    return Glossary([Term(" ".join(phrase.split()), ()) for phrase in phrases], pair)


def _as_records(given: Data) -> Data:
    rows = list(given.items()) if isinstance(given, Mapping) else given
    if isinstance(rows, list | tuple) and all(isinstance(row, list | tuple) and len(row) == 2 for row in rows):
        return [{"source": term, "target": translations} for term, translations in rows]
    return given


def _names(headings: list[str], pair: Pair) -> list[str] | None:
    """Return the columns' standard names, if these headings have a source and a target."""
    plain = [_HEADINGS.get(re.sub(r"[\s_]+", " ", heading), heading) for heading in headings]
    for side, name in zip(pair, ("source", "target"), strict=True):  # termbases are headed like en-US or "English (UK)"
        for at, heading in enumerate(plain):
            tag = find_language(heading) if heading not in (*KEYS, "no") else None
            if name not in plain and ((tag and tag.matches(side)) or heading.startswith(f"{side.name.lower()} (")):
                plain[at] = name
    names = standard_names(plain, pair)
    return names if "source" in names and any(name.startswith(("target", "reference")) for name in names) else None


def _table(file: InputFile, pair: Pair) -> InputTable:
    if file.form in ("xml", "archive"):
        raise HardsetError(f"{file.path}: a glossary cannot be XML or an archive. Save it as TSV, CSV or XLSX.")
    if file.form in ("jsonl", "memory") or file.lines[:1] == ["{"]:
        return _table_of_records(file, pair)
    if file.form == "workbook":
        headed: InputTable | None = parse_workbook(
            file.path, file.content, lambda cells: _names(cells, pair), ("source", "target")
        )
    else:
        headed = parse_table(file.path, file.lines, lambda cells: _names(cells, pair))
    return headed or _headerless(file, pair)


def _table_of_records(file: InputFile, pair: Pair) -> InputTable:
    whole = None
    with suppress(orjson.JSONDecodeError):
        whole = orjson.loads("\n".join(file.lines))
    if isinstance(whole, list) or (isinstance(whole, dict) and not _names([key.lower() for key in whole], pair)):
        file = read_input(_as_records(whole), name=str(file.path))

    @cache
    def names_of(*written: object) -> list[str]:
        """A record may leave out a translation that it lacks."""
        keys = [str(key).lower() for key in written]
        return _names(keys, pair) or (_names([*keys, "target"], pair) or [])[:-1]

    rows: list[tuple[int, dict[str, Any]]] = []
    for line, record in file.records():
        if not (names := names_of(*record)):
            raise HardsetError(f"{file.path}, line {line}: no term. Give each entry the keys `source` and `target`.")
        check_header(file.path, f"line {line}", names, 1)
        rows.append((line, dict(zip(names, record.values(), strict=True))))
    return InputTable(file.path, list(dict.fromkeys(name for _, row in rows for name in row)), rows)


def _headerless(file: InputFile, pair: Pair) -> InputTable:
    """Without a header there must be two columns, since a third could be a translation, a note or an id."""
    if file.form == "workbook":
        rows = _sheet_rows(file, _HEADER_REMEDY)
    else:
        filled = [line for line in file.lines if line.strip()]
        delimiter = next((mark for mark in DELIMITERS if 2 * sum(mark in line for line in filled) > len(filled)), "")
        rows = split_rows(file.path, file.lines, delimiter) if delimiter else headerless_rows(file.path, file.lines)
    _refuse_other_languages(file, rows, pair)
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()})
    if len(used) != 2:
        place = next((line for line, cells in rows if any(map(str.strip, cells[used[2] :]))), 1) if used[2:] else 1
        raise HardsetError(
            f"{file.path}, line {place}: a glossary without a header needs two columns, and this has {len(used)}. "
            f"{_HEADER_REMEDY}"
        )
    names = dict(zip(used, ("source", "target"), strict=True))
    records = [(line, {names[at]: cell for at, cell in enumerate(cells) if at in names}) for line, cells in rows]
    return InputTable(file.path, ["source", "target"], records)


def _refuse_other_languages(file: InputFile, rows: list[NumberedRow], pair: Pair) -> None:
    """A header for another pair, such as `en` and `fr` for en-de, must not pass for a term and its translation."""
    line, cells = next((row for row in rows if any(map(str.strip, row[1]))), (1, []))
    named = {re.sub(r"[-_]\w+$| \(.*\)$", "", cell.strip().lower()): cell.strip() for cell in cells}
    lacking = [side for side in pair if not named.keys() & {side.base, side.name.lower()}]
    if len(lacking) != 1:
        return
    languages = {name.lower() for code in codes_with_facts() for name in (code, facts_of(code).name)} - {""}
    if len(headings := [cell for name, cell in named.items() if name in languages]) > 1:
        raise HardsetError(
            f"{file.path}, line {line}: the columns are headed {' and '.join(headings)}, and none is for "
            f"{english_name(lacking[0])}. Give a glossary for {pair}, or name another pair."
        )


def _sheet_rows(file: InputFile, remedy: str) -> list[NumberedRow]:
    if len(filled := filled_sheets(file.path, file.content)) > 1:
        raise HardsetError(f"{file.path}: several sheets are filled, and none has a header. {remedy}")
    return filled[0] if filled else []


def _item_key(table: InputTable, sources: Sources | None) -> str | None:
    """A termbase numbers its own entries under `id`. Those ids do not lead to sources that hold the terms."""
    if "segment" in table.columns or not sources or "id" not in table.columns:
        return table.first_of("segment", "id")
    places = [(sources.find("id", row["id"]), str(row["source"])) for _, row in table.rows if row.get("id")]
    held = sum(at is not None and term.casefold()[:4] in sources.texts[at].casefold() for at, term in places)
    return "id" if held >= _HELD_SHARE * len(places) else None


def _terms(table: InputTable, sources: Sources | None) -> Iterator[Term]:
    columns, key = reference_columns(table), _item_key(table, sources)
    for line, row in table.rows:
        if any(isinstance(row.get(column), dict) for column in columns):
            raise HardsetError(f"{table.path}, {table.place(line)}: a translation must be a string. Mend the entry.")
        cells = references_in(table, line, row, columns)
        translations = tuple(filter(None, (part.strip() for cell in cells for part in cell.split("|"))))
        terms = list(filter(None, map(str.strip, table.text(line, row, "source").split("|"))))
        if translations and not terms:
            raise HardsetError(
                f"{table.path}, {table.place(line)}: a translation has no term. Add it, or remove the row."
            )
        item_id = table.text(line, row, key).strip()
        if key and item_id and sources:
            if (place := sources.place(key, item_id, f"{table.path}, {table.place(line)}")) is None:
                continue
            item_id = sources.ids[place]
        yield from (Term(term, translations, item_id) for term in terms if translations)


def _refuse_reversed(table: InputTable, terms: list[Term], pair: Pair, sources: Sources | None) -> None:
    """A glossary for the other direction would find no term, and so pass every output."""
    reversed_terms = sum(
        not in_script(pair.source, term.source)
        and in_script(pair.target, term.source)
        and in_script(pair.source, term.translations[0])
        for term in terms
    )
    if sources:  # within one script, only the test set can tell
        known = set(words(pair.source, " ".join(sources.texts)))
        sides = ((term.source, term.translations[0]) for term in terms)
        found = [[known.issuperset(words(pair.source, side)) for side in both] for both in sides]
        forward, backward = found.count([True, False]), found.count([False, True])
        reversed_terms = len(terms) if backward > 2 + 5 * forward else reversed_terms
    if 2 * reversed_terms > len(terms):
        raise HardsetError(
            f"{table.path}: the terms are in {english_name(pair.target)}, the target of {pair}. {_HEADER_REMEDY}"
        )


def _is_name(translation: str, term: str, pair: Pair) -> bool:
    """Whatever the target's script, a name may stay as it is, or become an acronym or a brand in Latin letters."""
    is_brand = translation.isascii() and not in_script(pair.source, translation)
    return translation.casefold() in term.casefold() or translation.isupper() or is_brand


def _refuse_other_script(table: InputTable, terms: list[Term], pair: Pair) -> None:
    """A glossary for another target would fail every output."""
    foreign = [
        term.translations[0]
        for term in terms
        if not any(
            in_script(pair.target, text, _LEAST_SCRIPT_SHARE) or _is_name(text, term.source, pair)
            for text in term.translations
        )
    ]
    if 2 * len(foreign) > len(terms):
        raise HardsetError(
            f"{table.path}: translations such as '{foreign[0]}' are not in {english_name(pair.target)}. "
            f"Give a glossary for {pair}, or name another pair."
        )
