"""Run a costly function of sentences once each: on an engine, and through the cache."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import orjson

from hardset.compute.cache import cache_folder, recall, remember
from hardset.compute.engines import Engine, batched
from hardset.progress import progress_bar
from hardset.storage.hashes import digest

Result = TypeVar("Result")


class SentenceCache(Generic[Result]):
    """This computes each sentence's result once. Arithmetic can depend on the batch, so blocks are always cut alike."""

    at_once = 40_000
    """Ask for no more, and memory stays bounded: beyond this many, earlier results are left to the cache."""

    def __init__(
        self,
        activity: str,
        key: object,
        engine: Engine[list[str], list[Any]],
        restore: Callable[[Any], Result],
        block: int,
        cache: bool,
    ) -> None:
        """The engine's function gives a JSON value a text, and `restore` makes the result of it."""
        self._activity, self._key, self._engine, self._restore = activity, key, engine, restore
        self.block, self._cache = block, cache
        self._known: dict[str, Result] = {}
        self._computed: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def __call__(self, texts: Sequence[str]) -> list[Result]:
        if len(self._known) >= self.at_once and len(texts) > self.block:
            self._known.clear()
        self.fetch([[text for text in dict.fromkeys(texts) if text not in self._known]])
        return [self._known[text] for text in texts]

    def fetch(self, groups: Sequence[Sequence[str]]) -> list[list[Result]]:
        """No block spans two groups, so a group that grows finds its old blocks in the cache."""
        cut = (block for group in groups for block in batched(group, self.block))
        if blocks := [block for block in cut if not all(map(self._known.__contains__, block))]:
            folder = cache_folder(self._activity.lower())
            paths = [folder / digest(self._key, block) for block in blocks]
            entries = {
                path: data for path in paths if (self._cache or path.name in self._computed) and (data := recall(path))
            }
            entries.update(
                self._compute({path: block for path, block in zip(paths, blocks, strict=True) if path not in entries})
            )
            for path, block in zip(paths, blocks, strict=True):
                for text, stored in zip(block, orjson.loads(entries[path]), strict=True):
                    self._known.setdefault(text, self._restore(stored))
        return [[self._known[text] for text in group] for group in groups]

    def _compute(self, blocks: dict[Path, list[str]]) -> Iterator[tuple[Path, bytes]]:
        total = sum(map(len, blocks.values()))
        with progress_bar(self._activity, total, " sentences", show=len(blocks) > 1) as bar:
            for path, results in zip(blocks, self._engine.map(blocks.values()), strict=True):
                remember(path, data := orjson.dumps(results))
                self._computed.add(path.name)
                bar.update(len(results))
                yield path, data
