"""Plain text, a translation a line."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hardset.exchange.delivery import Delivery, Request, Row, only_name, translation
from hardset.exchange.forms import InputFile
from hardset.exchange.headings import TRANSLATIONS
from hardset.exchange.sheets import read_sheet
from hardset.exchange.sources import Sources
from hardset.exchange.testsets import read_sources, translations_table
from hardset.storage.reading import all_lines


def read_beside(sources: Path, files: Mapping[str, Path], encoding: str, ids: Sequence[str] = ()) -> list[Row]:
    """A row for each line of `sources` but a canary, with that line of each file."""
    texts = all_lines(sources, encoding)
    while texts and not texts[-1].strip():
        texts.pop()
    sent = Sources(str(sources), [str(number) for number in range(1, len(texts) + 1)], texts).without_canary()
    columns = {}
    for name, path in files.items():
        lines = all_lines(path, encoding)
        columns[name] = sent.aligned(path, lines, lines)
    return [
        Row(
            f"line {number}",
            ids[int(number) - 1] if ids else "",
            text,
            {name: translation(lines[at]) for name, lines in columns.items()},
        )
        for at, (number, text) in enumerate(zip(sent.ids, sent.texts, strict=True))
    ]


def read_text(file: InputFile, request: Request) -> Delivery:
    """Read a table, or lines that follow `request.sources` or else the order of the suite."""
    items = request.items
    if request.sources:
        sent = read_sources(request.sources, request.encoding, request.pair).without_canary()
    else:
        sent = Sources("the suite", [item.id.strip() for item in items], [item.source for item in items])
    table = translations_table(file, sent, ("target", *TRANSLATIONS), request.pair)
    if table.first_of("source") or (table.first_of("id") and not request.sources):
        return read_sheet(table, request)
    column = table.first_of(*(TRANSLATIONS[::-1] if request.references else TRANSLATIONS))
    rows = [
        Row(
            table.place(line),
            "" if request.sources else sent.ids[place],
            sent.texts[place],
            {only_name(file.path): translation(table.text(line, cells, column))},
        )
        for place, line, cells in sent.join(table)
    ]
    return Delivery(file.path, rows, mixed=bool(request.sources), by_order=not request.sources)
