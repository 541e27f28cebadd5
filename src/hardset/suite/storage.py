"""Suites on disk: immutable folders that hold everything."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import orjson

from hardset.compute.cache import lock_for
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.records import Item
from hardset.storage.hashes import digest
from hardset.storage.reading import iter_records
from hardset.storage.writing import is_taken, json_document, json_line, new_folder
from hardset.suite.card import render_card

FORMAT_VERSION = 1
ITEMS, SPARES, MANIFEST, CARD = "items.jsonl", "spares.jsonl", "manifest.json", "README.md"
_VERSION_FOLDER = re.compile(r"v([1-9][0-9]*)")
_ITEM_FIELDS = frozenset(field.name for field in fields(Item))
_TEXT_FIELDS = frozenset(field.name for field in fields(Item) if field.type is str)
_OPTIONAL_FIELDS = ("predicted", "references")
_STORED_KEYS = ("format_version", "version", "content_hash", "files")


@dataclass(frozen=True)
class Suite:
    path: Path
    manifest: dict[str, Any]
    """Empty for a folder that holds only items."""
    items: list[Item]
    spares: list[Item]


def content_hash(pair: str, files: dict[str, str]) -> str:
    return digest(pair, files[ITEMS], files[SPARES])


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _taken_error(path: Path) -> HardsetError:
    return HardsetError(
        f"{path} already holds something else, and a suite is never changed. "
        "Name a new folder, or leave out -o to get the next version."
    )


def check_destination(output: Path | None) -> None:
    """Fail before the work if `output` could not take any suite."""
    if output and is_taken(output) and not (output / MANIFEST).is_file():
        raise _taken_error(output)


def store_suite(
    about: dict[str, Any], items: list[Item], spares: list[Item], output: Path | None, root: Path
) -> tuple[Suite, bool]:
    """Write to `output`, or as the next version under `root`. Also tells whether anything was written."""
    family = root / about["name"]
    with lock_for(output or family):
        versions = _versions(family, "")
        path = output or family / f"v{max(versions, default=0) + 1}"
        version = path.name if _VERSION_FOLDER.fullmatch(path.name) else "v1"
        return _store(about, items, spares, path, version, [output] if output else versions.values())


def derive_suite(
    parent: Suite, items: list[Item], spares: list[Item], change: dict[str, Any], output: Path | None
) -> tuple[Suite, bool]:
    """A new version of `parent`, in `output` or beside it: `v1` gives `v2`, and `mine` gives `mine-v2`.

    The manifest records `change`, and the card shows its `summary`. Also tells whether anything was written.
    """
    counts, reports = Counter(item.category for item in items), require_manifest(parent)["categories"]
    lineage = {key: parent.manifest[key] for key in ("version", "content_hash")}
    about = {key: value for key, value in parent.manifest.items() if key not in _STORED_KEYS} | {
        "categories": {name: reports.get(name, {}) | {"items": counts[name]} for name in [*reports, *counts]},
        "parent": lineage,
        "changes": [*parent.manifest.get("changes", []), change | {"parent": lineage}],
        "earlier_sources": _earlier_sources(parent, items),
    }
    home, prefix = _home(parent)
    own = _VERSION_FOLDER.fullmatch(str(parent.manifest["version"]))
    with lock_for(output or home.parent / prefix):
        siblings = {} if output else _versions(home.parent, prefix)
        version = f"v{max([int(own[1]) if own else 1, *siblings]) + 1}"
        path = output or home.with_name(prefix + version)
        version = path.name if _VERSION_FOLDER.fullmatch(path.name) else version
        return _store(about, items, spares, path, version, [output] if output else [home, *siblings.values()])


def newest_descendant(suite: Suite, output: Path | None) -> Suite:
    """The version beside `suite` that a change must build on, so that no earlier change is lost.

    That is the newest one made from it, or else the suite itself. An `output` elsewhere starts a line of its own.
    """
    home, prefix = _home(suite)
    versions = _versions(home.parent, prefix)
    if output:
        number = _VERSION_FOLDER.fullmatch(output.name.removeprefix(prefix)) if output.name.startswith(prefix) else None
        before = int(number[1]) if number and output.resolve().parent == home.resolve().parent else 0
        versions = {number: folder for number, folder in versions.items() if number < before}
    own = require_manifest(suite)["content_hash"]
    for _, folder in sorted(versions.items(), reverse=True):
        changes = read_manifest(folder).get("changes", []) if (folder / MANIFEST).is_file() else []
        if any(change["parent"]["content_hash"] == own for change in changes):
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
    return list(dict.fromkeys([*parent.manifest.get("earlier_sources", []), identity]))


def require_manifest(suite: Suite) -> dict[str, Any]:
    if not suite.manifest:
        raise HardsetError(
            f"{suite.path} has no {MANIFEST}, so it has no versions. "
            f"Make it a suite: hardset adopt {suite.path / ITEMS} --pair PAIR -o SUITE"
        )
    return suite.manifest


def _store(
    about: dict[str, Any], items: list[Item], spares: list[Item], path: Path, version: str, earlier: Iterable[Path]
) -> tuple[Suite, bool]:
    content = {
        name: "".join(json_line(_record(row)) + "\n" for row in rows).encode()
        for name, rows in ((ITEMS, items), (SPARES, spares))
    }
    hashes = {name: _sha256(data) for name, data in content.items()}
    identity = content_hash(about["pair"], hashes)
    for folder in earlier:
        if (folder / MANIFEST).is_file() and read_manifest(folder)["content_hash"] == identity:
            return read_suite(folder), False
    if is_taken(path):
        raise _taken_error(path)
    manifest = {"format_version": FORMAT_VERSION, "version": version, "content_hash": identity, **about}
    content[CARD] = render_card(manifest, items).encode()
    content[MANIFEST] = json_document(manifest | {"files": hashes | {CARD: _sha256(content[CARD])}})
    with new_folder(path) as draft:
        for name, data in content.items():
            (draft / name).write_bytes(data)
    return read_suite(path), True


def _record(item: Item) -> dict[str, Any]:
    """Optional fields are left out when empty, so that they do not change the hash of a suite without them."""
    values = ((field.name, getattr(item, field.name)) for field in fields(item))
    return {name: value for name, value in values if name not in _OPTIONAL_FIELDS or value not in (None, ())}


def _versions(folder: Path, prefix: str) -> dict[int, Path]:
    named = (path for path in sorted(folder.glob("*")) if path.name.startswith(prefix))
    matches = ((_VERSION_FOLDER.fullmatch(path.name.removeprefix(prefix)), path) for path in named)
    return {int(match[1]): path for match, path in matches if match}


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = orjson.loads(path.read_bytes())
        if (version := manifest["format_version"]) > FORMAT_VERSION:
            raise HardsetError(f"{path}: suite format {version} is newer than this hardset reads. Upgrade hardset.")
        content_hash(manifest["pair"], manifest["files"])
        if not {"content_hash", "name", "version", "categories"} <= manifest.keys():
            raise KeyError
    except FileNotFoundError:
        raise HardsetError(f"{folder}: no {MANIFEST} here. Name a suite, such as suites/default-en-zh/v1.") from None
    except (OSError, ValueError, KeyError, TypeError):
        raise HardsetError(f"{path}: not a readable manifest. Restore it, or build the suite again.") from None
    return manifest


def changed_files(folder: Path, manifest: dict[str, Any]) -> list[str]:
    return [
        name
        for name in (ITEMS, SPARES, CARD)
        if not (folder / name).is_file() or _sha256((folder / name).read_bytes()) != manifest["files"].get(name)
    ]


def read_suite(folder: Path) -> Suite:
    """A suite whose items were changed is refused, since outputs could no longer be trusted to match."""
    if not (folder / MANIFEST).exists() and (folder / ITEMS).is_file():
        return Suite(folder, {}, read_items(folder / ITEMS), [])
    manifest = read_manifest(folder)
    for name in changed_files(folder, manifest):
        if name != CARD:
            raise HardsetError(f"{folder / name}: missing, or changed since it was built. Restore it, or build again.")
    return Suite(folder, manifest, read_items(folder / ITEMS), read_items(folder / SPARES))


def read_items(path: Path) -> list[Item]:
    items: dict[str, Item] = {}
    for number, record in iter_records(path):
        if "id" not in record or not all(isinstance(record.get(name), str) for name in ("source", "category")):
            raise HardsetError(f"{path}, line {number}: an item needs an id, a source and a category. Add them.")
        item = item_of(record, f"{path}, line {number}")
        if items.setdefault(item.id, item) is not item:
            raise HardsetError(f"{path}, line {number}: the id {item.id} is used twice. Give each item its own.")
    return list(items.values())


def item_of(record: dict[str, Any], where: str) -> Item:
    """The item that a line of `items.jsonl` describes. Keys that are no field of an item are passed over."""
    references = record.get("references") or []
    if not isinstance(references, list) or not all(isinstance(text, str) for text in references):
        raise HardsetError(f"{where}: `references` must be a list of strings. Mend the line.")
    texts = {name: "" if record[name] is None else str(record[name]) for name in record.keys() & _TEXT_FIELDS}
    values: dict[str, Any] = record | texts | {"references": tuple(references)}
    return Item(**{name: values[name] for name in values.keys() & _ITEM_FIELDS})
