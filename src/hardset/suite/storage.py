"""Suites on disk: immutable folders that hold everything."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from hardset.compute.cache import lock_for
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.records import Check, Item, data_frame
from hardset.storage.hashes import digest
from hardset.storage.paths import StrPath, as_path
from hardset.storage.reading import iter_records
from hardset.storage.writing import check_outside_suites, check_writable, is_taken, json_document, json_line, new_folder
from hardset.suite.card import render_card
from hardset.suite.manifest import SUBSET, Manifest
from hardset.wording import counted

ITEMS, SPARES, MANIFEST, CARD = "items.jsonl", "spares.jsonl", "manifest.json", "README.md"
_VERSION_FOLDER = re.compile(r"v([1-9][0-9]*)")
_ITEM_FIELDS = frozenset(field.name for field in fields(Item))
_TEXT_FIELDS = frozenset(field.name for field in fields(Item) if field.type is str)
_OPTIONAL_FIELDS = ("predicted", "references", "checks")
_CHECKS = TypeAdapter(dict[str, Check])


@dataclass(frozen=True)
class Suite:
    """A test suite in memory, as `build`, `adopt` and `load_suite` return it.

    It has a length, and iterating over it gives its items. Every function that takes a suite's folder takes it too.

    Attributes:
        path: The folder in which it is stored.
        manifest: How it was made. A folder that holds only `items.jsonl` has none.
        items: The sentences to translate, with their categories and evidence.
        spares: Ranked replacements for the items that a review rejects.
    """

    path: Path
    manifest: Manifest | None
    items: list[Item]
    spares: list[Item]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __repr__(self) -> str:
        version = f" {self.manifest.version} ({self.manifest.pair})" if self.manifest else ""
        return f"<Suite {self.name}{version}: {counted(len(self), 'item')}, {counted(len(self.spares), 'spare')}>"

    @property
    def name(self) -> str:
        """The name in the manifest, or else that of the folder."""
        return self.manifest.name if self.manifest else self.path.resolve().name

    def to_frame(self) -> Any:
        """Return the items as a pandas DataFrame, with a column for each field of `items.jsonl`."""
        rows = [asdict(item) | {"references": list(item.references)} for item in self.items]
        return data_frame(rows, [field.name for field in fields(Item)])


def load_suite(suite: StrPath | Suite) -> Suite:
    """Open a stored suite.

    Args:
        suite: The suite's folder. A `Suite` is returned as it is.

    Returns:
        The suite with its manifest, items and spares. One whose items were changed since it was stored is refused.
    """
    return suite if isinstance(suite, Suite) else read_suite(as_path(suite, "a Suite or the path of its folder"))


as_suite = load_suite


def content_hash(pair: str, files: dict[str, str]) -> str:
    """Return a suite's identity, given the hashes of its files."""
    return digest(pair, files[ITEMS], files[SPARES])


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _taken_error(path: Path) -> HardsetError:
    return HardsetError(
        f"{path} already holds something else, and a suite is never changed. "
        "Name a new folder. Where -o is optional, leave it out to get the next version."
    )


def check_destination(output: Path | None, could_be_result: Callable[[Manifest], bool] = lambda _: True) -> None:
    """Fail before the work if `output` can take no suite, or holds one whose manifest shows that it is another.

    Storing the same content again changes nothing, so a suite that `could_be_result` is compared afterwards.
    """
    if not output:
        return
    check_outside_suites(output.resolve().parent)
    if not is_taken(output):
        check_writable(output)
    elif not ((output / MANIFEST).is_file() and could_be_result(read_manifest(output))):
        raise _taken_error(output)


def check_next_version(parent: Suite, output: Path | None) -> None:
    """Fail before the work if `output` can take no suite, or holds one that is no version of `parent`."""
    own = require_manifest(parent)
    check_destination(output, lambda other: other.content_hash == own.content_hash or _descends_from(other, own))


def _descends_from(other: Manifest, own: Manifest) -> bool:
    """A subset starts a line of its own."""
    return other.subsets == own.subsets and own.content_hash in (change.parent.content_hash for change in other.changes)


def store_suite(
    manifest: Manifest, items: list[Item], spares: list[Item], output: Path | None, root: Path
) -> tuple[Suite, bool]:
    """Write to `output`, or as the next version under `root`. Also tells whether anything was written."""
    family = root / manifest.name
    with lock_for(output or family):
        versions = _versions(family, "")
        path = output or family / f"v{max(versions, default=0) + 1}"
        version = path.name if _VERSION_FOLDER.fullmatch(path.name) else "v1"
        return _store(manifest, items, spares, path, version, [output] if output else versions.values())


def derive_suite(
    parent: Suite,
    items: list[Item],
    spares: list[Item],
    change: dict[str, Any],
    output: Path | None,
    is_recorded: Callable[[Manifest], bool] = lambda _: True,
) -> tuple[Suite, bool]:
    """Store a new version of `parent`, in `output` or beside it: `v1` gives `v2`, and `mine` gives `mine-v2`.

    The manifest records `change`, and the card shows its `summary`. Also tells whether anything was written. Nothing
    is if a version has the same content, and `is_recorded` finds in its manifest what the change has to say.
    """
    counts, earlier = Counter(item.category for item in items), require_manifest(parent)
    entries = {name: entry.as_json() for name, entry in earlier.categories.items()}
    lineage = {"version": earlier.version, "content_hash": earlier.content_hash}
    manifest = earlier.changed(
        categories={name: entries.get(name, {}) | {"items": counts[name]} for name in [*entries, *counts]},
        parent=lineage,
        changes=[*earlier.changes, change | {"parent": lineage}],
        earlier_sources=_earlier_sources(parent, items),
    )
    home, prefix = _home(parent)
    own = _VERSION_FOLDER.fullmatch(earlier.version)
    # A subset has a name of its own, under which there is no earlier version.
    number = 0 if change.get("kind") == SUBSET else int(own[1]) if own else 1
    with lock_for(output or home.parent / prefix):
        siblings = {} if output else _versions(home.parent, prefix)
        version = f"v{max([number, *siblings]) + 1}"
        path = output or home.with_name(prefix + version)
        version = path.name if _VERSION_FOLDER.fullmatch(path.name) else version
        others = [output] if output else [home, *siblings.values()]
        recording = (
            folder for folder in others if (folder / MANIFEST).is_file() and is_recorded(read_manifest(folder))
        )
        return _store(manifest, items, spares, path, version, recording)


def newest_descendant(suite: Suite, output: Path | None) -> Suite:
    """Return the version beside `suite` that a change must build on, so that no earlier change is lost.

    That is the newest one made from it, or else the suite itself. An `output` elsewhere starts a line of its own,
    and so does a subset, wherever it lies.
    """
    home, prefix = _home(suite)
    versions = _versions(home.parent, prefix)
    if output:
        number = _VERSION_FOLDER.fullmatch(output.name.removeprefix(prefix)) if output.name.startswith(prefix) else None
        before = int(number[1]) if number and output.resolve().parent == home.resolve().parent else 0
        versions = {number: folder for number, folder in versions.items() if number < before}
    own = require_manifest(suite)
    for _, folder in sorted(versions.items(), reverse=True):
        other = read_manifest(folder) if (folder / MANIFEST).is_file() else None
        if other == own and own.parent and own.parent.content_hash == own.content_hash:
            break  # a version that only vetted its parent has that one's hash, and is no descendant of itself
        if other and _descends_from(other, own):
            log.info("Building on %s, the newest version of %s.", folder, suite.path)
            return read_suite(folder)
    return suite


def _home(suite: Suite) -> tuple[Path, str]:
    """The suite's folder, and what the names of its versions have before `v2`."""
    home = suite.path if suite.path.name not in ("", "..") else suite.path.resolve()
    return home, "" if _VERSION_FOLDER.fullmatch(home.name) else re.sub(r"-v[1-9][0-9]*$", "", home.name) + "-"


def _earlier_sources(parent: Suite, items: list[Item]) -> list[str]:
    """As runs record them. If an id has come to mean another sentence, no earlier run holds."""
    sources = {item.id: item.source for item in parent.items}
    if any(sources.get(item.id, item.source) != item.source for item in items):
        return []
    identity = digest(list(sources), list(sources.values()))
    return list(dict.fromkeys([*require_manifest(parent).earlier_sources, identity]))


def require_manifest(suite: Suite) -> Manifest:
    """Return the suite's manifest, and refuse a folder that holds only items."""
    if not suite.manifest:
        raise HardsetError(
            f"{suite.path} has no {MANIFEST}, so it has no versions. "
            f"Make it a suite: hardset adopt {suite.path / ITEMS} --pair PAIR -o SUITE"
        )
    return suite.manifest


def _store(
    manifest: Manifest, items: list[Item], spares: list[Item], path: Path, version: str, earlier: Iterable[Path]
) -> tuple[Suite, bool]:
    content = {
        name: "".join(json_line(_record(row)) + "\n" for row in rows).encode()
        for name, rows in ((ITEMS, items), (SPARES, spares))
    }
    hashes = {name: _sha256(data) for name, data in content.items()}
    identity = content_hash(manifest.pair, hashes)
    for folder in earlier:
        if (folder / MANIFEST).is_file() and read_manifest(folder).content_hash == identity:
            return read_suite(folder), False
    check_outside_suites(path.resolve().parent)
    if is_taken(path):
        raise _taken_error(path)
    manifest = manifest.changed(version=version, content_hash=identity)
    content[CARD] = render_card(manifest, items).encode()
    content[MANIFEST] = json_document(manifest.changed(files=hashes | {CARD: _sha256(content[CARD])}).as_json())
    with new_folder(path) as draft:
        for name, data in content.items():
            (draft / name).write_bytes(data)
    return read_suite(path), True


def _record(item: Item) -> dict[str, Any]:
    """Optional fields are left out when empty, so that they do not change the hash of a suite without them."""
    values = {field.name: getattr(item, field.name) for field in fields(item)}
    values["checks"] = _CHECKS.dump_python(item.checks, mode="json", exclude_defaults=True)
    return {
        name: value for name, value in values.items() if name not in _OPTIONAL_FIELDS or value not in (None, (), {})
    }


def _versions(folder: Path, prefix: str) -> dict[int, Path]:
    named = (path for path in sorted(folder.glob("*")) if path.name.startswith(prefix))
    matches = ((_VERSION_FOLDER.fullmatch(path.name.removeprefix(prefix)), path) for path in named)
    return {int(match[1]): path for match, path in matches if match}


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest alone of the suite in `folder`."""
    path, damaged = folder / MANIFEST, "not a readable manifest. Restore it, or build the suite again."
    try:
        manifest = Manifest.parse(path.read_bytes(), path, damaged)
    except FileNotFoundError:
        raise HardsetError(f"{folder}: no {MANIFEST} here. Name a suite, such as suites/default-en-zh/v1.") from None
    except OSError:
        raise HardsetError(f"{path}: {damaged}") from None
    if not (manifest.version and manifest.content_hash and {ITEMS, SPARES} <= manifest.files.keys()):
        raise HardsetError(f"{path}: {damaged}")
    return manifest


def changed_files(folder: Path, manifest: Manifest) -> list[str]:
    """Return the names of the files that are missing, or do not have the hash that the manifest records."""
    return [
        name
        for name in (ITEMS, SPARES, CARD)
        if not (folder / name).is_file() or _sha256((folder / name).read_bytes()) != manifest.files.get(name)
    ]


def read_suite(folder: Path) -> Suite:
    """Read a suite. One whose items were changed is refused, since outputs could not be trusted to match it."""
    if not (folder / MANIFEST).exists() and (folder / ITEMS).is_file():
        return Suite(folder, None, read_items(folder / ITEMS), [])
    manifest = read_manifest(folder)
    for name in changed_files(folder, manifest):
        if name != CARD:
            raise HardsetError(f"{folder / name}: missing, or changed since it was built. Restore it, or build again.")
    return Suite(folder, manifest, read_items(folder / ITEMS), read_items(folder / SPARES))


def read_items(path: Path) -> list[Item]:
    """Read `items.jsonl` or `spares.jsonl`."""
    items: dict[str, Item] = {}
    for number, record in iter_records(path):
        if "id" not in record or not all(isinstance(record.get(name), str) for name in ("source", "category")):
            raise HardsetError(f"{path}, line {number}: an item needs an id, a source and a category. Add them.")
        item = item_of(record, f"{path}, line {number}")
        if items.setdefault(item.id, item) is not item:
            raise HardsetError(f"{path}, line {number}: the id {item.id} is used twice. Give each item its own.")
    return list(items.values())


def item_of(record: dict[str, Any], where: str) -> Item:
    """Return the item that a line of `items.jsonl` describes. Keys that are no field of an item are passed over."""
    references = record.get("references") or []
    if not isinstance(references, list) or not all(isinstance(text, str) for text in references):
        raise HardsetError(f"{where}: `references` must be a list of strings. Mend the line.")
    texts = {name: "" if record[name] is None else str(record[name]) for name in record.keys() & _TEXT_FIELDS}
    try:
        checks = _CHECKS.validate_python(record.get("checks") or {})
    except ValidationError:
        raise HardsetError(
            f'{where}: `checks` must have the form {{"de": {{"accept": [...], "reject": [...]}}}}. Mend the line.'
        ) from None
    values: dict[str, Any] = record | texts | {"references": tuple(references), "checks": checks}
    return Item(**{name: values[name] for name in values.keys() & _ITEM_FIELDS})
