"""Check a suite, and compare two."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hardset.compute.models import public_name
from hardset.errors import HardsetError
from hardset.records import Item
from hardset.suite.storage import MANIFEST, Suite, changed_files, content_hash, read_manifest, read_suite

_IDENTITY = ("format_version", "name", "version", "content_hash", "files", "parent", "changes", "earlier_sources")
_OUTCOMES = ("pages", "sentences", "rejections", "categories", "notes")
"""Whatever else a manifest records is a setting, and is compared."""


def verify_suite(folder: Path) -> Suite:
    """The suite, if it is exactly as it was built."""
    manifest = read_manifest(folder)
    if changed := changed_files(folder, manifest):
        names = ", ".join(str(folder / name) for name in changed)
        raise HardsetError(f"{names}: missing, or changed since it was built. Restore it, or build again.")
    suite = read_suite(folder)
    recorded = Counter({name: report["items"] for name, report in manifest["categories"].items()})
    if manifest["content_hash"] != content_hash(manifest["pair"], manifest["files"]) or recorded != Counter(
        item.category for item in suite.items
    ):
        raise HardsetError(f"{folder / MANIFEST}: does not match the items. Restore it, or build again.")
    return suite


@dataclass(frozen=True)
class Difference:
    unchanged: int
    removed: list[Item]
    added: list[Item]
    moved: list[tuple[Item, Item]]
    """Items in both suites, in different categories."""
    settings: dict[str, tuple[Any, Any]]
    referenced: int = 0
    """How many items of both suites have other references in the new one."""


def diff_suites(old: Suite, new: Suite) -> Difference:
    before, after = _by_source(old), _by_source(new)
    common = [(item, after[source]) for source, item in before.items() if source in after]
    moved = [(left, right) for left, right in common if left.category != right.category]
    left, right = _settings(old.manifest), _settings(new.manifest)
    return Difference(
        len(common) - len(moved),
        [item for source, item in before.items() if source not in after],
        [item for source, item in after.items() if source not in before],
        moved,
        {key: (left.get(key), right.get(key)) for key in left | right if left.get(key) != right.get(key)},
        sum(earlier.references != later.references for earlier, later in common),
    )


def _by_source(suite: Suite) -> dict[tuple[str, int], Item]:
    """An adopted suite may repeat a source."""
    seen: Counter[str] = Counter()
    found = {}
    for item in suite.items:
        seen[item.source] += 1
        found[item.source, seen[item.source]] = item
    return found


def _settings(manifest: dict[str, Any]) -> dict[str, Any]:
    settings = {key: value for key, value in manifest.items() if key not in _IDENTITY + _OUTCOMES and value != ""}
    by_role: dict[str, list[str]] = {}
    for model in manifest.get("selection_models", ()):
        by_role.setdefault(model["role"], []).append(f"{public_name(model['name'])} {model['revision']}")
    return dict(_flat(settings | {"selection_models": {role: ", ".join(names) for role, names in by_role.items()}}))


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
