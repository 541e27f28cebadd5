"""The files of translators' tools: XLIFF 1.2 out; XLIFF 1.2, XLIFF 2 and TMX in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.blind import OWN_ID
from hardset.exchange.delivery import DeliveredRow, Delivery, ImportRequest, only_name, source_key, translation
from hardset.exchange.formats.base import Export, FileFormat, Incoming
from hardset.exchange.formats.cat_text import Inline, native_codes
from hardset.exchange.formats.safe_xml import XML, Element, add, text_of, xml_bytes
from hardset.exchange.formats.xlsx import context_of
from hardset.text.languages import Language

_AUTHOR = "hardset"
_HOW = (
    "Leave the ids and the sources as they are. A unit's note gives its context, which is not to be translated. "
    "Put doubts, and mistakes in a source, in a note of your own."
)


class Xliff(FileFormat):
    """Translators return the XLIFF file itself, or their tool's translation memory."""

    options = ("pending",)

    def files(self, export: Export) -> dict[Path, bytes]:
        root = add(None, "xliff", {"version": "1.2", "xmlns": "urn:oasis:names:tc:xliff:document:1.2"})
        languages = {"source-language": _tag(export.pair.source), "target-language": _tag(export.pair.target)}
        file = add(root, "file", {"original": export.suite.name, "datatype": "plaintext"} | languages)
        add(add(file, "header"), "note", {"from": _AUTHOR}, " ".join(export.brief(_HOW)))
        body = add(file, "body")
        for item in export.items:
            unit = add(body, "trans-unit", {"id": item.id, "resname": item.id, f"{XML}space": "preserve"})
            add(unit, "source", text=item.source)
            add(unit, "target", {"state": "needs-translation"})
            if context := context_of(item):
                add(unit, "note", {"from": _AUTHOR}, context)
        return {export.path: xml_bytes(root)}

    def read(self, incoming: Incoming, request: ImportRequest) -> list[Delivery] | None:
        reader = {"xliff": _read_xliff, "tmx": _read_tmx}.get(incoming.xml_root)
        return [reader(incoming.path, incoming.xml, request)] if reader else None


def _tag(language: Language) -> str:
    """Translators' tools want to be told which Chinese."""
    return "zh-Hans" if language.code == "zh" else language.code


def _read_xliff(path: Path, root: Element, request: ImportRequest) -> Delivery:
    """Read a row from each unit that has something to translate."""
    files, known = list(root.iter("{*}file")), {source_key(item.source) for item in request.items}
    request = request.among((file.get("target-language", root.get("trgLang")) for file in files), path)
    return Delivery(path, [row for file in files for row in _units(path, root, file, request, known)])


def _units(
    path: Path, root: Element, file: Element, request: ImportRequest, known: Collection[str]
) -> Iterator[DeliveredRow]:
    source, target = file.get("source-language", root.get("srcLang")), file.get("target-language", root.get("trgLang"))
    other_language = source if not request.is_source(source) else "" if request.is_target(target) else target
    units = list(file.iter("{*}trans-unit", "{*}unit"))
    locked = {
        unit.get("id"): _first(unit, "target", "source") for unit in units if unit.get("id", "").startswith("lockTU_")
    }
    for unit in units:
        names = [unit.get(key, "").strip() for key in ("id", "resname", "name")]
        name = next(filter(OWN_ID.search, names), names[0])
        parts = list(unit.iterchildren("{*}segment", "{*}ignorable")) or [unit]
        sources = [element for part in parts if (element := _first(part, "source", "seg-source")) is not None]
        inline = _inline_for(sources, known, locked)
        original, translated = "".join(map(inline.text, sources)), _target(parts, inline)
        is_ours = OWN_ID.search(name) or source_key(original) in known
        is_structure = not (original.strip() or translated) or not (is_ours or _is_translatable(unit))
        if is_structure or names[0] in locked:
            continue
        notes = [*unit.iterchildren("{*}note"), *unit.iterfind("{*}notes/{*}note")]
        comments = [text_of(note).strip() for note in notes if _AUTHOR not in (note.get("from"), note.get("category"))]
        yield DeliveredRow(
            f"line {unit.sourceline}",
            name,
            original if sources else None,
            {only_name(path): translation(translated)},
            " ".join(comments),
            other_language,
        )


def _first(parent: Element, *names: str) -> Element | None:
    """Only children count: `alt-trans`, matches and histories hold sources and targets of their own."""
    return next((child for name in names for child in parent.iterchildren(f"{{*}}{name}")), None)


def _is_translatable(unit: Element) -> bool:
    """A unit inherits `translate` from its groups and its file."""
    settings = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, settings), "yes") != "no"


def _inline_for(sources: Sequence[Element], known: Collection[str], locked: Mapping[str, Element]) -> Inline:
    """A tool turns the `<b>` or `{name}` of an item's source into a code, which then is part of the reference."""
    spelled_out = Inline(locked, {code for source in sources for code in native_codes(source)})
    return spelled_out if source_key("".join(map(spelled_out.text, sources))) in known else Inline(locked)


def _target(parts: Sequence[Element], inline: Inline) -> str:
    """Empty unless every segment is translated: half a sentence is no reference."""
    pieces = []
    for number, part in enumerate(parts, 1):
        source, target = _first(part, "seg-source", "source"), _first(part, "target")
        if part.tag.endswith("ignorable") or not inline.text(source).strip():
            target = source if target is None else target
        elif not inline.text(target).strip() or _lacks_a_segment(source, target, inline):
            return ""
        order = "" if target is None else target.get("order", "")
        pieces.append((int(order[:9]) if order.isdecimal() else number, inline.text(target)))
    return "".join(text for _, text in sorted(pieces)).strip()


def _lacks_a_segment(source: Element, target: Element, inline: Inline) -> bool:
    """XLIFF 1.2 marks segments inside `seg-source` and `target`, and pairs them by `mid`."""
    asked, given = (
        {mark.get("mid"): inline.text(mark).strip() for mark in side.iterfind(".//{*}mrk[@mtype='seg']")}
        for side in (source, target)
    )
    needed = [mid for mid, text in asked.items() if text] if asked else given
    return bool(given) and not all(map(given.get, needed))


def _language_of(variant: Element) -> str:
    """TMX 1.1 has `lang` where later versions have `xml:lang`."""
    return str(variant.get(f"{XML}lang") or variant.get("lang") or "und")


def _read_tmx(path: Path, root: Element, request: ImportRequest) -> Delivery:
    """A memory without our ids may hold much else."""
    if not request.pair:
        raise HardsetError(f"{path}: a TMX file can hold many languages. Name the two with --pair.")
    request = request.among(map(_language_of, root.iter("{*}tuv")), path)
    rows, known = [], {source_key(item.source) for item in request.items}
    for unit in root.iter("{*}tu"):
        segments = [
            (_language_of(variant), segment)
            for variant in unit.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        ]
        inline = _inline_for([segment for code, segment in segments if request.is_source(code)][:1], known, {})
        variants = [(code, inline.text(segment).strip()) for code, segment in segments]
        if not any(text for _, text in variants):
            continue
        source = next((text for code, text in variants if request.is_source(code)), None)
        targets = [text for code, text in variants if request.is_target(code)]
        others = [code for code, _ in variants if not request.is_source(code)]
        texts = {
            only_name(path) + f"-{at + 1}" * bool(at): translation(text) for at, text in enumerate(targets or [""])
        }
        other_language = others[0] if others and not targets else ""
        comment = " ".join(text_of(note).strip() for note in unit.iter("{*}note"))
        rows.append(
            DeliveredRow(
                f"line {unit.sourceline}", unit.get("tuid", "").strip(), source, texts, comment, other_language
            )
        )
    return Delivery(path, rows, mixed=not any(OWN_ID.fullmatch(row.id) for row in rows))
