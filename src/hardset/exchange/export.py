"""`hardset export`: a suite for WMT, for translators, or for other tools."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from hardset.errors import HardsetError
from hardset.exchange.blind import shuffled
from hardset.exchange.briefs import submission_note, translators_brief
from hardset.exchange.cat_files import xliff
from hardset.exchange.delivery import one_line
from hardset.exchange.parquet import DATA, front_matter, parquet_bytes
from hardset.exchange.sheets import write_sheet
from hardset.exchange.suites import open_suite, systems_of
from hardset.exchange.wmt_folders import mtme_files
from hardset.exchange.wmt_jsonl import wmt_jsonl
from hardset.exchange.wmt_xml import wmt_xml
from hardset.records import Item
from hardset.storage.paths import StrPath
from hardset.storage.writing import lines_bytes, write_files
from hardset.suite.card import licence_id, licence_text, render_card
from hardset.suite.storage import CARD, Suite
from hardset.text.languages import Pair

FORMATS = ("wmt-xml", "wmt-jsonl", "text", "xlsx", "xliff", "parquet", "mtme")


@dataclass(frozen=True)
class ExportOptions:
    pair: str | None = None
    """For another target language than the suite's."""
    seed: int = 0
    """Of a submission's shuffle."""
    with_references: bool = False
    """In a submission."""
    pending: bool = False
    """Give translators only the items that have no reference yet."""
    systems: Sequence[StrPath] = ()
    """Outputs to lay out for mt-metrics-eval."""
    encoding: str = "utf-8"
    overwrite: bool = False


class Exported(NamedTuple):
    items: int
    files: list[Path]


def export(suite: StrPath, form: str, output: StrPath, *, options: ExportOptions | None = None) -> Exported:
    """Write a suite in one of FORMATS. `parquet` and `mtme` are folders; the others are files."""
    options, path = options or ExportOptions(), Path(output)
    _check_options(form, options)
    found, pair = open_suite(Path(suite), options.pair)
    if not pair:
        raise HardsetError(f"{suite} does not say which languages it is for. Name them, such as --pair en-zh.")
    if path.resolve().is_relative_to(found.path.resolve()):
        raise HardsetError(f"{path} lies in the suite, and a suite is never changed. Name an output outside it.")
    items = [item for item in found.items if not (options.pending and item.references)]
    if not items:
        raise HardsetError(f"{suite}: every item has a reference. Leave out --pending to ask for a second one.")
    name, licence = found.name, licence_text(found.manifest, found.items)
    about = {"suite": name, "source_language": pair.source.code, "target_language": pair.target.code}
    note = path.with_name(f"{path.name}.README.txt")
    if form == "xlsx":
        write_sheet(path, items, translators_brief(pair, form, licence), about, options.overwrite)
        return Exported(len(items), [path])
    if form == "xliff":
        files = {path: xliff(items, pair, name, translators_brief(pair, form, licence))}
    elif form == "text":
        lines = (one_line(item.source) for item in items)
        files = {path: lines_bytes(lines), note: lines_bytes(translators_brief(pair, form, licence))}
    elif form == "parquet":
        files = _dataset(found, pair, about, path)
    elif form == "mtme":
        systems = systems_of(options.systems, found, options.encoding)
        firsts = {
            system: [row[0] if best is None else best for best, row in zip(one.greedy, one.samples, strict=True)]
            for system, one in systems.items()
        }
        files = {path / file: lines_bytes(lines) for file, lines in mtme_files(items, pair, firsts).items()}
    else:
        items = _blinded(found, options)
        domain = "wikipedia" if any("wikipedia.org" in item.url for item in items) else "general"
        content = wmt_xml(items, pair, name, domain) if form == "wmt-xml" else lines_bytes(wmt_jsonl(items, pair))
        files = {path: content, note: lines_bytes(submission_note(name, items, pair, licence))}
    write_files(files, options.overwrite)
    return Exported(len(items), list(files))


def _check_options(form: str, options: ExportOptions) -> None:
    if form not in FORMATS:
        raise HardsetError(f"Unknown format '{form}'. Use one of {', '.join(FORMATS)}.")
    for option, given, forms in (
        ("--with-references", options.with_references, ("wmt-xml", "wmt-jsonl", "parquet", "mtme")),
        ("--pending", options.pending, ("xlsx", "xliff")),
        ("--system", options.systems, ("mtme",)),
    ):
        if given and form not in forms:
            raise HardsetError(f"{option} does not apply to {form}. Leave it out, or use {' or '.join(forms)}.")


def _blinded(suite: Suite, options: ExportOptions) -> list[Item]:
    if not options.with_references:
        return shuffled([replace(item, references=()) for item in suite.items], options.seed)
    if not any(item.references for item in suite.items):
        raise HardsetError(f"{suite.path} has no references. Import some, or leave out --with-references.")
    return shuffled(suite.items, options.seed)


def _dataset(suite: Suite, pair: Pair, about: dict[str, str], path: Path) -> dict[Path, bytes]:
    single = path.suffix.lower() == ".parquet"
    data, card = (path, path.with_name(f"{path.name}.{CARD}")) if single else (path / DATA, path / CARD)
    text = front_matter(about["suite"], pair, licence_id(suite.manifest, suite.items), data.name)
    if suite.manifest:
        text += render_card(suite.manifest, suite.items, f"`{data.name}` holds the items, with `evidence` as JSON.")
    return {data: parquet_bytes(suite.items, about), card: text.encode()}
