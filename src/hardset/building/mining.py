"""The one pass over a corpus: measure every sentence, keep the best, and remember each shard's result."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from hardset.building.pool import FIGURES, Candidates, write_pool
from hardset.building.retention import Allowance, retained
from hardset.compute.cache import cache_folder, is_intact, recall, remember, seal
from hardset.compute.code import code_digest
from hardset.compute.engines import batched, open_engine
from hardset.corpus.extraction import Yield, extract_documents
from hardset.corpus.opening import Corpus, Shard
from hardset.difficulty.cut import Cut
from hardset.difficulty.estimators import Estimator
from hardset.difficulty.wordwise import WordwiseDimension
from hardset.errors import HardsetError
from hardset.progress import progress_bar
from hardset.storage.hashes import digest, fingerprint, seeded_rank
from hardset.storage.writing import replacing
from hardset.suite.recipe import Recipe
from hardset.text.chinese import lookup_form
from hardset.text.languages import Language

CUT_SENTENCES = 20_000


@dataclass(frozen=True)
class Miner:
    """What each worker gets once, and calls on each of its shards."""

    language: Language
    recipe: Recipe
    dimensions: dict[str, WordwiseDimension]
    estimator: Estimator | None
    resources: object
    """Identifies the word lists and lexicon behind the dimensions."""

    @property
    def key(self) -> str:
        """All that a shard's candidates depend on, besides the shard and its allowance."""
        rules = self.recipe.model_dump(mode="json", include={"seed", "word", "length", "entropy"})
        code = code_digest(__name__, *(type(dimension).__module__ for dimension in self.dimensions.values()))
        estimator = self.estimator and self.estimator.revision
        return digest(code, self.language.code, rules, self.recipe.selection.core, estimator, self.resources)

    def __call__(self, task: tuple[Shard, Allowance]) -> bytes:
        shard, allowed = task
        sentences, tally = extract_documents(shard.documents(), self.language)
        lots = np.array([seeded_rank(sentence.text, self.recipe.seed) for sentence in sentences], np.uint64)
        order = np.argsort(lots, stable=True)
        parts = [self._figures(texts) for texts in batched((sentence.text for sentence in sentences), CUT_SENTENCES)]
        figures = np.concatenate([np.zeros(0, FIGURES), *parts])[order]
        figures["lot"], figures["sampled"] = lots[order], np.arange(len(order)) < allowed.sample
        places = retained(figures, allowed, self.recipe)
        kept, figures = [sentences[at] for at in order[places].tolist()], figures[places]
        figures["fingerprint"] = [fingerprint(lookup_form(self.language, sentence.text)) for sentence in kept]
        return isal_zlib.compress(Candidates.of(kept, figures, tally.as_json()).packed(), 1)

    def _figures(self, texts: list[str]) -> NDArray[Any]:
        cut, figures = Cut(self.language, texts), np.zeros(len(texts), FIGURES)
        figures["length"], figures["word"], figures["entropy"] = cut.lengths, np.nan, np.nan
        figures["predicted"] = self.estimator.rate(cut) if self.estimator else np.nan
        for name, dimension in self.dimensions.items():
            figures[name], triggers = dimension.scores(cut)
            figures[f"{name}_evident"] = triggers >= 0
        return figures


def mined_pool(corpus: Corpus, miner: Miner, allowed: Allowance, engine: str, workers: int | None, cache: bool) -> Path:
    """The pool's file in the cache. A run that was cut short goes on from the shards that it finished."""
    key = miner.key
    pool = cache_folder("pools") / digest(key, corpus.identity, tuple(allowed))
    if cache and is_intact(pool):
        return pool
    folder, paths = cache_folder("shards"), []
    running: deque[tuple[Path, int]] = deque()
    with open_engine(engine, miner, workers) as workers_at_work, progress_bar("Mining", corpus.size, "B") as bar:

        def unfinished() -> Iterator[tuple[Shard, Allowance]]:
            for shard, share in _shares(corpus, allowed):
                paths.append(folder / digest(key, shard.key, tuple(share)))
                if cache and recall(paths[-1]):
                    bar.update(shard.size)
                else:
                    running.append((paths[-1], shard.size))
                    yield shard, share

        for result in workers_at_work.map(unfinished()):
            path, size = running.popleft()
            remember(path, result)
            bar.update(size)
    _merge(paths, pool)
    return pool


def _shares(corpus: Corpus, allowed: Allowance) -> Iterator[tuple[Shard, Allowance]]:
    read = 0
    for count, shard in enumerate(corpus.shards(), 1):
        read += shard.size
        # A decompressor reads ahead, so a shard of a stream may be charged less than it holds.
        yield shard, allowed.share(max(shard.size, read / count) / max(1, corpus.size))


def _merge(paths: list[Path], pool: Path) -> None:
    tally = Yield()

    def shards() -> Iterator[Candidates]:
        for path in paths:
            if not (packed := recall(path)):
                raise HardsetError(f"{path}: the cache changed while it was in use. Run the command again.")
            candidates = Candidates.unpacked(isal_zlib.decompress(packed))
            tally.add(Yield.from_json(candidates.tally))
            yield candidates

    with replacing(pool) as draft:
        write_pool(draft, shards(), tally.as_json)
    seal(pool)
