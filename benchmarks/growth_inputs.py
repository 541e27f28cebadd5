"""Inputs of any size for `benchmarks.growth`, made of WMT23's lines and written as users' files."""

import random
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from html import escape
from pathlib import Path

import numpy as np
import regex
import xlsxwriter  # type: ignore[import-untyped, unused-ignore]

from benchmarks.setting import wmt23
from hardset.compute.encoder import Encoder, TokenStates
from hardset.storage.writing import json_line, write_lines
from hardset.text.languages import Language, Pair
from hardset.text.words import located_words

_real = cache(wmt23)
_TOKEN = regex.compile(r"\p{Han}|\w+|\S")
_WORD_XML = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@dataclass(frozen=True)
class Texts:
    """A test set with outputs and a glossary. Each number is an axis along which it can grow."""

    pair: Pair
    items: int
    systems: int = 3
    samples: int = 1
    terms: int = 500
    sentences: int = 1
    """How many of WMT's lines make one line."""

    @cached_property
    def sources(self) -> list[str]:
        return self._lines(_real(str(self.pair)).sources)

    @cached_property
    def references(self) -> list[str]:
        return self._lines(_real(str(self.pair)).references)

    @cached_property
    def outputs(self) -> dict[str, list[list[str]]]:
        """Once the real systems are used up, their lines come again with one character left out."""
        real, draw = list(_real(str(self.pair)).systems.values()), random.Random(0)

        def sample(number: int) -> list[str]:
            lines = self._lines(real[number % len(real)])
            cuts = [draw.randrange(len(line)) if number >= len(real) else len(line) for line in lines]
            return [line[:cut] + line[cut + 1 :] for line, cut in zip(lines, cuts, strict=True)]

        numbers = np.arange(self.systems * self.samples).reshape(self.systems, -1).tolist()
        return {f"s{at}": list(map(list, zip(*map(sample, own), strict=True))) for at, own in enumerate(numbers)}

    @cached_property
    def glossary(self) -> dict[str, str]:
        """A term is two or three words of any real source, and its translation two words of the reference."""
        real, draw, terms = _real(str(self.pair)), random.Random(0), dict[str, str]()
        while len(terms) < self.terms:
            at = draw.randrange(len(real.sources)) if terms else 0  # even the smallest test set has the first
            term = _some_words(self.pair.source, real.sources[at], draw.choice((2, 3)), draw)
            if term and (translation := _some_words(self.pair.target, real.references[at], 2, draw)):
                terms[term] = translation
        return terms

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        """The table that `adopt` takes. The focus is the longest word that stands once in the source."""
        rows = []
        for number, (source, reference) in enumerate(zip(self.sources, self.references, strict=True)):
            single = [word for word, _ in located_words(self.pair.source, source) if source.count(word) == 1]
            focus = max(single, key=len, default="")
            rows.append({"id": f"i{number}", "category": f"c{number % 4}", "source": source, "focus": focus})
            rows[-1]["reference"] = reference
        return rows

    def _lines(self, real: Sequence[str]) -> list[str]:
        """A number makes each line distinct."""
        starts = range(0, self.items * self.sentences, self.sentences)
        joined = (" ".join(real[(start + at) * 7 % len(real)] for at in range(self.sentences)) for start in starts)
        return [" ".join(f"{number} {line}".split()) for number, line in enumerate(joined)]

    def write_outputs(self) -> None:
        """Write each system to the folder `systems`, with a row for each sample."""
        for name, lines in self.outputs.items():
            records = (
                {"id": f"i{number}", "sample": at, "translation": text}
                for number, samples in enumerate(lines)
                for at, text in enumerate(samples)
            )
            write_lines(Path("systems", f"{name}.jsonl"), map(json_line, records))


def _some_words(language: Language, text: str, count: int, draw: random.Random) -> str:
    words = list(located_words(language, text))
    if len(words) < count:
        return ""
    chosen = words[(first := draw.randrange(len(words) - count + 1)) : first + count]
    return (" " if language.spaced else "").join(word for word, _ in chosen)


def states_by_position(_: Encoder, texts: Sequence[str]) -> list[TokenStates]:
    """These stand in for LaBSE's while the cache is filled. They align the words that stand equally far into a text."""
    states = []
    for text in texts:
        spans = [token.span() for token in _TOKEN.finditer(text)]
        distances = np.linspace(0, 1, len(spans))[:, None] - np.linspace(0, 1, 256)
        states.append(TokenStates(spans, np.exp(-((distances * min(len(spans), 200)) ** 2), dtype=np.float32)))
    return states


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a workbook, JSONL or TSV, as the name says. Only a workbook and TSV can do without a header."""
    path, table = Path(name), [*[header] * bool(header), *rows]
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for number, cells in enumerate(table):
                sheet.write_row(number, 0, cells)
    elif path.suffix == ".jsonl":
        write_lines(path, (json_line(dict(zip(header, row, strict=True))) for row in table[1:]))
    else:
        write_lines(path, map("\t".join, table))


def write_documents(texts: Texts) -> None:
    """Write the sources as HTML, Markdown and DOCX, and with their references as TMX and XLIFF."""
    sources, (source, target) = list(map(escape, texts.sources)), (side.code for side in texts.pair)
    pairs = list(zip(sources, map(escape, texts.references), strict=True))
    write_lines(Path("text.html"), ["<html><body>", *(f"<div><p>{line}</p></div>" for line in sources)])
    write_lines(Path("text.md"), (f"{line}\n" for line in texts.sources))
    paragraphs = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in sources)
    with zipfile.ZipFile("text.docx", "w") as archive:
        document = f'<w:document xmlns:w="{_WORD_XML}"><w:body>{paragraphs}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    units = (
        f'<tu><tuv xml:lang="{source}"><seg>{left}</seg></tuv><tuv xml:lang="{target}"><seg>{right}</seg></tuv></tu>'
        for left, right in pairs
    )
    write_lines(Path("text.tmx"), ['<tmx version="1.4"><header/><body>', *units, "</body></tmx>"])
    units = (
        f'<trans-unit id="i{number}"><source>{left}</source><target>{right}</target></trans-unit>'
        for number, (left, right) in enumerate(pairs)
    )
    head = f'<xliff version="1.2"><file source-language="{source}" target-language="{target}"><body>'
    write_lines(Path("text.xlf"), [head, *units, "</body></file></xliff>"])


def write_wmt_files(texts: Texts) -> None:
    """Write sources, references and outputs as WMT does: in one XML file, in JSONL, and in a folder of text files."""
    source, target = (side.code for side in texts.pair)
    outputs = {name: [samples[0] for samples in lines] for name, lines in texts.outputs.items()}
    sides = [("src", f'lang="{source}"', texts.sources), ("ref", f'lang="{target}" translator="A"', texts.references)]
    sides += [("hyp", f'language="{target}" system="{name}"', lines) for name, lines in outputs.items()]
    documents = (
        f'<doc id="d{at}" origlang="{source}">'
        + "".join(f'<{tag} {about}><p><seg id="1">{escape(lines[at])}</seg></p></{tag}>' for tag, about, lines in sides)
        + "</doc>"
        for at in range(texts.items)
    )
    write_lines(Path("wmt.xml"), ['<dataset id="wmt"><collection id="general">', *documents, "</collection></dataset>"])
    about = [{"doc_id": f"{texts.pair}_#_news_#_{at}", "tgt_lang": target} for at in range(texts.items)]
    records = (
        own | {"src_lang": source, "src_text": text, "refs": {"refA": {"ref": reference}}}
        for own, text, reference in zip(about, texts.sources, texts.references, strict=True)
    )
    write_lines(Path("wmt.jsonl"), map(json_line, records))
    write_lines(Path(f"txt/sources/wmt.{texts.pair}.src.{source}"), texts.sources)
    for name, lines in outputs.items():
        records = (own | {"hypothesis": text} for own, text in zip(about, lines, strict=True))
        write_lines(Path("submissions", f"{name}.jsonl"), map(json_line, records))
        write_lines(Path(f"txt/system-outputs/wmt.{texts.pair}.hyp.{name}.{target}"), lines)
