"""Check a suite, and compare two."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hardset.compute.models import public_name
from hardset.errors import HardsetError
from hardset.records import Item
from hardset.storage.paths import StrPath, as_path
from hardset.suite.manifest import Manifest
from hardset.suite.storage import MANIFEST, Suite, changed_files, content_hash, load_suite, read_manifest

_IDENTITY = ("format_version", "name", "version", "content_hash", "files", "parent", "changes", "earlier_sources")
_OUTCOMES = ("pages", "sentences", "rejections", "categories", "notes")
"""Whatever else a manifest records is a setting, and is compared."""


def verify(suite: StrPath | Suite) -> Suite:
    """Check that a stored suite is exactly as it was built.

    Args:
        suite: The suite's folder, or a `Suite`, whose folder is then checked.

    Returns:
        The suite as it is stored. If a file is missing or was changed, a HardsetError names it.
    """
    folder = suite.path if isinstance(suite, Suite) else as_path(suite, "a Suite or the path of its folder")
    manifest = read_manifest(folder)
    if changed := changed_files(folder, manifest):
        names = ", ".join(str(folder / name) for name in changed)
        raise HardsetError(f"{names}: missing, or changed since it was built. Restore it, or build again.")
    stored = load_suite(folder)
    recorded = Counter({name: entry.items for name, entry in manifest.categories.items()})
    counted = Counter(item.category for item in stored)
    if manifest.content_hash != content_hash(manifest.pair, manifest.files) or recorded != counted:
        raise HardsetError(f"{folder / MANIFEST}: does not match the items. Restore it, or build again.")
    return stored


@dataclass(frozen=True)
class Difference:
    """How two suites differ."""

    unchanged: int
    removed: list[Item]
    added: list[Item]
    moved: list[tuple[Item, Item]]
    """Items in both suites, in different categories."""
    settings: dict[str, tuple[Any, Any]]
    referenced: int = 0
    """How many items of both suites have other references in the new one."""


def diff(old: StrPath | Suite, new: StrPath | Suite) -> Difference:
    """Compare two suites, whose items are matched by their sources.

    Args:
        old: A suite or its folder.
        new: The suite to compare it with.

    Returns:
        The items that were `removed`, `added` or `moved` to another category, the number of `unchanged` ones, and
        the `settings` that differ, each with its old and its new value.
    """
    old, new = load_suite(old), load_suite(new)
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


def _settings(manifest: Manifest | None) -> dict[str, Any]:
    if not manifest:
        return {}
    recorded = manifest.as_json().items()
    settings = {key: value for key, value in recorded if key not in _IDENTITY + _OUTCOMES and value != ""}
    by_role: dict[str, list[str]] = {}
    for model in manifest.selection_models:
        by_role.setdefault(model.role, []).append(f"{public_name(model.name)} {model.revision}")
    return dict(_flat(settings | {"selection_models": {role: ", ".join(names) for role, names in by_role.items()}}))


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
