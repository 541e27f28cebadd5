"""`hardset import --references`: translators' files into a new version of the suite."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hardset.checks.references import near_copy_of
from hardset.checks.rules import RuleChecker
from hardset.errors import HardsetError
from hardset.exchange.delivery import one_line
from hardset.exchange.forms import Data
from hardset.exchange.import_outputs import ImportOptions, misalignments
from hardset.exchange.joining import Joined
from hardset.exchange.readers import inputs_of, read_joined
from hardset.exchange.suites import open_suite, systems_of
from hardset.exchange.system_outputs import Outputs
from hardset.options import checking
from hardset.progress import log
from hardset.records import Item
from hardset.storage.hashes import describe_files
from hardset.storage.paths import StrPath, optional_path
from hardset.suite.storage import Suite, check_next_version, derive_suite, newest_descendant, require_manifest
from hardset.text.languages import Pair, get_pair
from hardset.wording import counted

HELD_BACK = ("edited_source", "wrong_language")
"""With these flags a text is no translation of the item, and would make every score on it wrong."""


class ReferenceFlag(NamedTuple):
    """A doubt about a delivered reference, and where that stands."""

    flag: str
    id: str
    file: str
    place: str
    detail: str = ""


@dataclass(frozen=True)
class ImportedReferences:
    """What an import of references stored, and what it flagged."""

    suite: Suite
    written: bool
    """False if that version was there already."""
    added: int
    held_back: int
    flags: list[ReferenceFlag]


@checking("options")
def import_references(
    suite: StrPath | Suite, files: Data, output: StrPath | None = None, *, options: ImportOptions | None = None
) -> ImportedReferences:
    """Check translators' references, and store them in a new version of the suite.

    Args:
        suite: A suite or its folder. It is never changed.
        files: One or more files, or a dict of translators by name. References in memory are a list of strings in the
            suite's order, a dict by id, or a DataFrame with `reference` and with `id` or `source`.
        output: The new version's folder. By default it is the next one beside the suite.
        options: The systems that references should not copy, and what to do with flagged or earlier references.

    Returns:
        The new `suite`, the numbers of references `added` and `held_back`, and the `flags` that were raised.
    """
    options, destination = options or ImportOptions(), optional_path(output)
    parent, asked = open_suite(suite, options.pair)
    own = get_pair(require_manifest(parent).pair)
    pair = max(own, asked or own, key=lambda pair: len(pair.target.code))  # the one that names the variety
    if not (asked or own).matches(own):
        raise HardsetError(f"{parent.path} holds references for {own} only. Leave out --pair.")
    check_next_version(parent, destination)
    systems = systems_of(options.systems, parent, options.encoding)
    base = newest_descendant(parent, destination)
    # Files are joined to the version that was named, and what they deliver is added to the newest.
    latest = {(item.id, item.source): item for item in (*base.items, *base.spares)}
    named = [latest.get((item.id, item.source), item) for item in parent.items]
    request = options.request(parent, pair, references=True)
    inputs = inputs_of(files, request)
    delivered: dict[tuple[str, str], list[str]] = {}
    flags: list[ReferenceFlag] = []
    held_back = 0
    for joined in read_joined(inputs, request, options.ignore_unknown):
        checked = list(_checked(joined, named, pair, systems, options.replace))
        _require_sound(joined, checked, parent.items, pair, options.keep_flagged)
        for place, text, found in checked:
            item, row = parent.items[place], joined.rows[place]
            flags += [
                ReferenceFlag(flag, item.id, joined.delivery.path.name, row.place, why) for flag, why in found.items()
            ]
            if not options.keep_flagged and not found.keys().isdisjoint(HELD_BACK):
                held_back += 1
            elif text:
                delivered.setdefault((item.id, item.source), []).append(text)

    items, spares = (
        [_with_delivered(item, delivered, options.replace) for item in part] for part in (base.items, base.spares)
    )
    added = sum(len({*item.references} - {*latest[item.id, item.source].references}) for item in (*items, *spares))
    if dropped := len(delivered.keys() - latest.keys()):
        log.warning("Left out the translations of %s that %s no longer has.", counted(dropped, "item"), base.path)
    flags = list(dict.fromkeys(flags))
    change = {
        "kind": "references",
        "summary": f"{counted(added, 'reference was', 'references were')} added.",
        "inputs": describe_files(part.path for _, part in inputs if not part.in_memory and part.path.is_file()),
        "flag_counts": dict(Counter(raised.flag for raised in flags)),
        # A translator's comments are for the suite's maker, and a suite may be published.
        "flags": [raised._asdict() for raised in flags if raised.flag not in ("blank", "comment")],
    }
    return ImportedReferences(*derive_suite(base, items, spares, change, destination), added, held_back, flags)


def _with_delivered(item: Item, delivered: Mapping[tuple[str, str], list[str]], replacing: bool) -> Item:
    texts = delivered.get((item.id, item.source), [])
    earlier = () if replacing and texts else item.references
    return replace(item, references=tuple(dict.fromkeys([*earlier, *texts])))


class _Checked(NamedTuple):
    place: int
    text: str
    flags: dict[str, str]


def _checked(
    joined: Joined, items: Sequence[Item], pair: Pair, systems: Mapping[str, Outputs], replacing: bool
) -> Iterator[_Checked]:
    rows = joined.rows
    delivered = [
        [one_line(text).strip() for text in row.texts.values() if text and text.strip()] for row in rows.values()
    ]
    outcomes = RuleChecker(pair).check_all([items[place].source for place in rows], delivered)
    for (place, row), texts, of_texts in zip(rows.items(), delivered, outcomes, strict=True):
        item = items[place]
        of_row = {"edited_source": row.source or ""} if place in joined.edited else {}
        of_row |= {"comment": row.comment} if row.comment else {}
        if not texts:
            yield _Checked(place, "", ({} if item.references else {"blank": ""}) | of_row)
        outputs = [
            (name, text) for name, own in systems.items() for text in (*own.samples[place], own.greedy[place]) if text
        ]
        for text, of_text in zip(texts, of_texts, strict=True):
            failed = {rule: detail for rule, passed, detail in of_text if not passed}
            is_translation = failed.keys().isdisjoint(("source_copy", "wrong_language"))
            flags = of_row | (failed if is_translation else {"wrong_language": text})
            if system := near_copy_of(text, outputs, pair):
                flags["near_copy"] = system
            earlier = [] if replacing or text in item.references else [(old, old) for old in item.references]
            if near_copy_of(text, earlier, pair):
                flags["near_reference"] = "if it is a correction, import it with --replace"
            yield _Checked(place, text, flags)


def _require_sound(joined: Joined, checked: list[_Checked], items: Sequence[Item], pair: Pair, keep: bool) -> None:
    """Faults of a whole file."""
    filled = [row for row in checked if row.text]
    if not filled:
        raise HardsetError(
            f"{joined.where(checked[0].place)}: no item from here on has a translation. Name the file that the "
            "translator filled in."
        )
    for flag, problem in zip(HELD_BACK, ("has another source", f"not in {pair.target.name}"), strict=True):
        flagged = [row for row in filled if flag in row.flags]
        if 2 * len(flagged) > len(filled) and not keep:
            raise HardsetError(
                f"{joined.where(flagged[0].place)}: {problem}, like {len(flagged)} of the file's "
                f"{counted(len(filled), 'translation')}. Check that the file is for this suite, or pass --keep-flagged "
                "if they are right."
            )
    for _, problem, misalignment in misalignments(joined, items):
        if misalignment.shift and not keep:
            raise HardsetError(f"{problem}. Move them back, or pass --keep-flagged if they are right.")
        log.warning("%s. Check that no column was sorted alone.", problem)
