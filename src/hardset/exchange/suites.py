"""A suite as the sources that other files are joined to."""

from collections.abc import Sequence
from dataclasses import replace

from hardset.errors import HardsetError
from hardset.exchange.runs import SAMPLES
from hardset.exchange.sources import Sources
from hardset.exchange.system_outputs import Outputs, read_outputs, system_name
from hardset.storage.paths import StrPath, as_paths
from hardset.suite.storage import Suite, as_suite
from hardset.text.languages import Pair, get_pair


def open_suite(given: StrPath | Suite, pair: str | None) -> tuple[Suite, Pair | None]:
    """A suite and its pair. It serves any target language, but its references are only for its own."""
    suite, asked = as_suite(given), get_pair(pair) if pair else None
    if not suite.items:
        raise HardsetError(f"{suite.path}: the suite has no items. Build it again.")
    own = get_pair(suite.manifest.pair) if suite.manifest else None
    if asked and own and not asked.matches(own):
        if not asked.source.matches(own.source):
            raise HardsetError(f"{suite.path} is a suite for {own}, not {asked}. Leave out --pair.")
        suite = replace(suite, items=[replace(item, references=()) for item in suite.items])
    return suite, asked or own


def sources_of(suite: Suite) -> Sources:
    items = suite.items
    return Sources(
        str(suite.path),
        [item.id for item in items],
        [item.source for item in items],
        [list(item.references) for item in items],
        ancestors=suite.manifest.earlier_sources if suite.manifest else [],
    )


def systems_of(paths: StrPath | Sequence[StrPath], suite: Suite, encoding: str) -> dict[str, Outputs]:
    """A folder that is no run stands for its files, as `import` writes them."""
    files = [
        file
        for path in as_paths(paths)
        for file in (sorted(path.glob("[!.]*")) if path.is_dir() and not (path / SAMPLES).exists() else [path])
    ]
    sources, systems = sources_of(suite), {}
    for path in files:
        if (name := system_name(path)) in systems:
            raise HardsetError(f"{path}: another system is called '{name}' too. Rename one.")
        systems[name] = read_outputs(path, sources, encoding)
    return systems
