"""What WMT's two formats for a submission have in common."""

from dataclasses import replace
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.blind import shuffled
from hardset.exchange.formats.base import Export, FileFormat
from hardset.records import Item
from hardset.storage.tables import printable
from hardset.storage.writing import lines_bytes
from hardset.text.languages import english_name
from hardset.text.words import length, length_unit


class Submission(FileFormat):
    """A submission has the items blind and shuffled, and a note with the facts that the organisers ask for."""

    options = ("with_references",)

    def content(self, export: Export, items: list[Item]) -> bytes:
        """Return the file that holds the shuffled `items`."""
        raise NotImplementedError

    def files(self, export: Export) -> dict[Path, bytes]:
        items = [replace(item, checks={}) for item in export.items]
        if not export.options.with_references:
            items = [replace(item, references=()) for item in items]
        elif not any(item.references for item in items):
            raise HardsetError(f"{export.suite.path} has no references. Import some, or leave out --with-references.")
        items = shuffled(items, export.options.seed)
        return {export.path: self.content(export, items), export.note_path: lines_bytes(_note(export, items))}


def _note(export: Export, items: list[Item]) -> list[str]:
    """Articles are listed by title, apart from their sentences, so that the list says nothing of an item."""
    pair, articles = export.pair, {(item.title, item.url, item.revision_id) for item in items if item.title or item.url}
    credits = [
        "- " + printable(", ".join(filter(None, (title, url, revision and f"revision {revision}"))))
        for title, url, revision in sorted(articles)
    ]
    return [
        f"Test suite {printable(export.suite.name)}",
        "",
        f"Languages: {english_name(pair.source)} into {english_name(pair.target)} ({pair})",
        f"Segments: {len(items)}, each a document of its own",
        f"Source {length_unit(pair.source)}: {sum(length(pair.source, item.source) for item in items)}",
        f"Segments with references: {sum(bool(item.references) for item in items)}",
        "",
        "Licence and attribution",
        "",
        export.licence,
        *(["", *credits] if credits else []),
    ]
