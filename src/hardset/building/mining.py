"""The one pass over a corpus: measure every sentence, keep the best, and remember each shard's result."""

import pickle
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loky
import numpy as np
import orjson
from isal import isal_zlib
from numpy.typing import NDArray

from hardset.building.pool import MinedShard, figures_type, scores_in, write_pool
from hardset.building.retention import MiningBudget, companions, retained, worth_testing
from hardset.building.topics import article_numbers, keywords
from hardset.compute.cache import cache_folder, is_intact, recall, remember, seal
from hardset.compute.code import code_digest
from hardset.compute.engines import open_engine
from hardset.corpus.opening import Corpus, Shard
from hardset.corpus.sentences import Tally, extract_documents
from hardset.difficulty.dimension import Dimension
from hardset.difficulty.estimators import Estimator
from hardset.difficulty.word_batch import BATCH_SENTENCES, WordBatch
from hardset.errors import HardsetError
from hardset.progress import progress_bar
from hardset.records import Sentence
from hardset.storage.hashes import digest, fingerprint, seeded_rank
from hardset.storage.writing import replacing
from hardset.text.chinese import lookup_form
from hardset.text.languages import Language


@dataclass(frozen=True)
class ShardMiner:
    """What each worker gets once, and calls on each of its shards."""

    language: Language
    dimensions: Sequence[Dimension]
    """They score every sentence or, if they need a parser, presume scores for the harder ones."""
    estimator: Estimator | None
    seed: int
    core: float
    resources: object
    """Identifies the word lists and lexicon behind the dimensions."""

    @property
    def modules(self) -> list[str]:
        """The modules that do the work, with all that they import."""
        classes = (base for dimension in self.dimensions for base in type(dimension).__mro__)
        return [__name__, *(base.__module__ for base in classes if issubclass(base, Dimension))]

    @property
    def key(self) -> str:
        """All that a shard's candidates depend on, besides the shard and its budget."""
        dimensions, estimator = list(map(_identity, self.dimensions)), self.estimator and self.estimator.revision
        settings = self.language.code, self.seed, self.core, self.resources
        return digest(code_digest(*self.modules), dimensions, estimator, settings)

    def __call__(self, task: tuple[Shard, MiningBudget]) -> bytes:
        shard, budget = task
        sentences, tally = extract_documents(shard.documents(), self.language)
        ranks = np.array([seeded_rank(sentence.text, self.seed) for sentence in sentences], np.uint64)
        order = np.argsort(ranks, stable=True)
        surveys: dict[str, Counter[str]] = defaultdict(Counter)
        figures = self._figures(sentences, surveys)[order]
        figures["rank"], figures["sampled"] = ranks[order], np.arange(len(order)) < budget.sample
        for dimension in self.dimensions:
            if dimension.needs_parser:
                self._presume(dimension, [sentences[at].text for at in order.tolist()], figures, budget)
        candidates = retained(figures, budget, self.dimensions, self.core)
        figures["companion"][companions(figures, candidates[budget.sample :])] = True
        places = np.union1d(candidates, np.flatnonzero(figures["companion"]))
        kept, figures = [sentences[at] for at in order[places].tolist()], figures[places]
        figures["fingerprint"] = [fingerprint(lookup_form(self.language, sentence.text)) for sentence in kept]
        records = list(map(orjson.dumps, kept))
        figures["bytes"] = list(map(len, records))
        counts = {"tally": tally.as_json(), "surveys": surveys}
        return isal_zlib.compress(MinedShard(b"".join(records), figures, counts).packed(), 1)

    def _figures(self, sentences: list[Sentence], surveys: dict[str, Counter[str]]) -> NDArray[Any]:
        figures = np.zeros(len(sentences), figures_type(self.dimensions))
        for start in range(0, len(sentences), BATCH_SENTENCES):
            part = slice(start, start + BATCH_SENTENCES)
            batch, rows = WordBatch.of(self.language, sentences[part]), figures[part]
            rows["length"], rows["predicted"] = batch.lengths, self.estimator.rate(batch) if self.estimator else np.nan
            rows["article"] = article_numbers(batch.mined)
            rows["keywords"] = keywords(batch, rows["article"])
            for dimension in self.dimensions:
                if not dimension.needs_parser:
                    scores_in(rows, dimension.name).put(slice(None), dimension.scores(batch), dimension)
                    surveys[dimension.name].update(dimension.survey(batch))
        return figures

    def _presume(self, dimension: Dimension, texts: list[str], figures: NDArray[Any], budget: MiningBudget) -> None:
        """The test of words is the costliest part of mining, so it ends once it has found enough."""
        scores = scores_in(figures, dimension.name)
        scores.values[:] = np.nan
        for part in worth_testing(figures, budget, self.core):
            scores.put(part, dimension.presumed_scores([texts[at] for at in part.tolist()]), dimension)
            if np.count_nonzero(scores.evident) >= budget.candidates / 2:
                return


def _identity(dimension: Dimension) -> list[object]:
    """A class from a notebook, a script or a function may rest on values that no file shows, but its pickle does."""
    kind = type(dimension)
    is_loose = kind.__module__ == "__main__" or "<locals>" in kind.__qualname__
    source = pickle.dumps(loky.wrap_non_picklable_objects([kind])).hex() if is_loose else kind.source_digest
    return [kind.__qualname__, kind.name, source, dimension.settings.model_dump(mode="json"), dimension.about]


def mined_pool(
    corpus: Corpus, miner: ShardMiner, budget: MiningBudget, engine: str, workers: int | None, cache: bool
) -> Path:
    """Return the pool's file in the cache. A run that was cut short goes on from the shards that it finished."""
    key = miner.key
    pool = cache_folder("pools") / digest(key, corpus.identity, tuple(budget))
    if cache and is_intact(pool):
        return pool
    folder, paths = cache_folder("shards"), []
    running: deque[tuple[Path, int]] = deque()
    with open_engine(engine, miner, workers) as workers_at_work, progress_bar("Mining", corpus.size, "B") as bar:

        def unfinished() -> Iterator[tuple[Shard, MiningBudget]]:
            for shard, share in _shares(corpus, budget):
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


def _shares(corpus: Corpus, budget: MiningBudget) -> Iterator[tuple[Shard, MiningBudget]]:
    read = 0
    for count, shard in enumerate(corpus.shards(), 1):
        read += shard.size
        # A decompressor reads ahead, so a shard of a stream may be charged less than it holds.
        yield shard, budget.share(max(shard.size, read / count) / max(1, corpus.size))


def _merge(paths: list[Path], pool: Path) -> None:
    tally = Tally()
    surveys: dict[str, Counter[str]] = defaultdict(Counter)

    def shards() -> Iterator[MinedShard]:
        for path in paths:
            if not (packed := recall(path)):
                raise HardsetError(f"{path}: the cache changed while it was in use. Run the command again.")
            candidates = MinedShard.unpacked(isal_zlib.decompress(packed))
            tally.add(Tally.from_json(candidates.counts["tally"]))
            for name, survey in candidates.counts["surveys"].items():
                surveys[name].update(survey)
            yield candidates

    with replacing(pool) as draft:
        write_pool(draft, shards(), lambda: {"tally": tally.as_json(), "surveys": surveys})
    seal(pool)
