"""Test sets that are no suite, and the references that users bring."""

from hardset.checks.misalignment import misalignment_notes
from hardset.checks.references import require_translations
from hardset.corpus.marks import HOLE
from hardset.corpus.memories import open_memory
from hardset.errors import HardsetError
from hardset.exchange.delivery import translation
from hardset.exchange.forms import Data, InputFile, read_input
from hardset.exchange.headerless import keyed_table, sources_table, unclear_columns
from hardset.exchange.headings import TRANSLATIONS, reference_columns, references_in
from hardset.exchange.named_test_sets import read_named_test_set
from hardset.exchange.sources import Sources
from hardset.exchange.wmt_paragraphs import paragraph_table
from hardset.exchange.wmt_test_sets import read_wmt_test_set
from hardset.progress import log
from hardset.storage.delimited import NumberedRow
from hardset.storage.hashes import item_id
from hardset.storage.tables import InputTable
from hardset.text.languages import Pair
from hardset.wording import counted


def read_sources(given: Data, encoding: str = "utf-8", pair: Pair | None = None) -> Sources:
    """Read a file with a source a line, a table or JSONL with `source`, WMT's JSONL, a memory, or a named test set.

    The columns `id`, `segment`, `reference`, `category` and `document` are used where the file has them.
    """
    if named := read_named_test_set(given, pair):
        return named
    file = read_input(given, encoding, "the sources")
    if published := read_wmt_test_set(file, pair) or read_memory(file, pair):
        return published
    path, is_empty = file.path, file.form in ("text", "jsonl") and not any(map(str.strip, file.lines))
    table = None if is_empty else file.table(["source"], pair) or sources_table(file)
    if not table or not table.rows:
        problem = "no rows under the header" if table else "the file is empty"
        raise HardsetError(f"{path}: {problem}. Give one source sentence a line.")
    if line := next((line for line, row in table.rows if row.get("source") is None), None):
        raise HardsetError(f"{path}, line {line}: `source` must be there, as a string. Mend the line.")

    def column(name: str) -> list[str]:
        return [table.text(line, row, name) for line, row in table.rows] if name in table.columns else []

    if not any(map(str.strip, column("source"))):
        raise HardsetError(f"{path}: every source is empty. Check the headings.")
    ids, segments = [name.strip() for name in column("id")], column("segment")
    seen = {""}
    for name, (line, _) in zip(ids, table.rows, strict=False):
        if name in seen:
            raise HardsetError(f"{path}, {table.place(line)}: the id is blank or used twice. Give each row its own.")
        seen.add(name)
    columns = reference_columns(table, targets_too=False)
    return Sources(
        str(path),
        ids or [str(number) for number in range(1, len(table.rows) + 1)],
        column("source"),
        [references_in(table, line, row, columns) for line, row in table.rows] if columns else [],
        column("category"),
        column("document"),
        # Numbers that start again in each document name no item.
        segments if all(map(str.isdecimal, segments)) and len({*segments}) == len(segments) else [],
        before=column("before"),
        after=column("after"),
    )


def read_memory(file: InputFile, pair: Pair | None) -> Sources | None:
    """Return the distinct segments of a TMX or XLIFF file with their translations, or None for any other file."""
    if file.form != "xml" or not (memory := open_memory(file.path)):
        return None
    if not pair:
        raise HardsetError(f"{file.path}: a memory can hold many languages. Name the two with --pair.")
    found: dict[str, dict[str, None]] = {}
    for source, translations in memory.translations(pair):
        found.setdefault(source, {}).update(dict.fromkeys(translations))
    if not (texts := [source for source in found if HOLE not in source]):
        raise HardsetError(f"{file.path}: {memory.lacks(f'whole segment in {pair.source.name}')}.")
    if unspelt := len(found) - len(texts):
        log.warning(
            "%s: left out %s with a placeholder that the file does not spell out.",
            file.path,
            counted(unspelt, "segment"),
        )
    return Sources(str(file.path), list(map(item_id, texts)), texts, [list(found[text]) for text in texts])


def read_references(file: InputFile, sources: Sources, pair: Pair | None = None) -> list[list[str]]:
    """Read each source's references from a file with one a line, or from a table or JSONL."""
    table = translations_table(file, sources, ("reference", *TRANSLATIONS, "text"), pair)
    columns = reference_columns(table)
    references: list[list[str]] = [[] for _ in sources.ids]
    for place, line, row in sources.join(table, strictly=True):
        references[place] += references_in(table, line, row, columns)
    if not any(map(usable_references, references)):
        raise HardsetError(f"{file.path}: every line is empty. Check the path.")
    require_translations(str(file.path), sources.texts, list(map(usable_references, references)), pair)
    for note in misalignment_notes(str(file.path), sources.texts, [row[0] if row else None for row in references]):
        log.warning(note)
    return references


def usable_references(references: list[str]) -> list[str]:
    """An empty reference, or WMT's placeholder, is none."""
    return [text for text in references if translation(text.strip())]


def translations_table(file: InputFile, sources: Sources, wanted: tuple[str, ...], pair: Pair | None) -> InputTable:
    """The file's table with one of the `wanted` columns. Without a header, its texts are the column `target`."""
    column = "reference" if wanted[0] == "reference" else "hypothesis"
    if table := paragraph_table(file, sources, column) or file.table(wanted, pair, keep_blanks=True):
        return table
    table = keyed_table(file, sources, "target")
    rows: list[NumberedRow] = [(line, row["target"].strip().split("\t")) for line, row in table.rows]
    split_rows, split_sources = sum(len(cells) > 1 for _, cells in rows), sum("\t" in text for text in sources.texts)
    if 2 * split_rows > sum(any(cells) for _, cells in rows) and 2 * split_sources <= len(sources):
        raise unclear_columns(file, rows, f"`id` and `{wanted[0]}`")
    return table
