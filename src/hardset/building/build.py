"""`hardset build`: from a corpus to a suite."""

import importlib.metadata
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from hardset import __version__
from hardset.building.candidates import select, shortfalls
from hardset.building.mining import Miner, mined_pool
from hardset.building.pool import Pool
from hardset.building.reranking import open_raters
from hardset.building.retention import allowance
from hardset.compute.engines import check_engine
from hardset.corpus.extraction import Yield
from hardset.corpus.opening import CorpusOptions, open_corpus
from hardset.corpus.sample import sample_dump
from hardset.difficulty.parsing import Parsing, open_parser
from hardset.errors import HardsetError, readable
from hardset.lexicon.making import cached_lexicon
from hardset.options import Count, Options, Seed, checking
from hardset.progress import log
from hardset.rating.measuring import cheap_dimensions, chosen_lexicon, selecting_estimator
from hardset.storage.paths import StrPath, as_names, optional_path
from hardset.storage.remote import is_url, publishing
from hardset.storage.writing import check_outside_suites, check_writable
from hardset.suite.card import licence_text
from hardset.suite.recipe import Recipe, load_recipe
from hardset.suite.storage import CARD, Suite, check_destination, store_suite
from hardset.text.languages import get_pair, require_minable
from hardset.text.words import length_unit

SAMPLE_SIZE = 100
"""What the sample dump can fill."""
_LIBRARIES = ("opencc", "rjieba", "sentencex", "spacy", "wordfreq")


@dataclass(frozen=True)
class BuildOptions(Options):
    swap: bool = False
    """The parallel data has the target first."""
    lexicon: StrPath | None = None
    """A file from `make_lexicon`, in place of parallel data."""
    estimator: StrPath | None = None
    """A `light` estimator's file from `validate`, in place of the recipe's."""
    parser: Literal["spacy", "benepar"] | None = None
    parser_model: str = ""
    spacy_model: StrPath | None = None
    name: str | None = None
    root: StrPath = "suites"
    parts: Count | None = None
    """How many of the first files of a `wikipedia:` or `hf:` corpus to read."""
    revised_after: str | None = None
    revised_before: str | None = None
    engine: Literal["local", "ray"] = "local"
    workers: Count | None = None
    encoding: str = "utf-8"
    cache: bool = True
    licence: str = ""
    """The terms of the text that is not Wikipedia's, and whom to credit."""


@checking("size", "seed")
def build(
    recipe: StrPath = "default",
    *,
    pair: str | None = None,
    corpus: StrPath | Sequence[StrPath] = (),
    parallel: StrPath | Sequence[StrPath] = (),
    size: Count | None = None,
    seed: Seed | None = None,
    output: StrPath | None = None,
    options: BuildOptions | None = None,
) -> Suite:
    """Mine a corpus (the English sample dump if none is given) and store the suite.

    It goes to `output`, a folder or a URL, or to the next version under `suites/`. The same content is never stored
    twice.
    """
    options = options or BuildOptions()
    size = SAMPLE_SIZE if size is None and not corpus and recipe in ("default", "hardest") else size
    given = {"pair": pair, "size": size, "seed": seed, "name": options.name}
    overrides: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if options.parser:
        overrides["grammar"] = {"parser": options.parser}
    places: dict[str, Any] = {
        key: as_names(paths) for key, paths in (("corpus", corpus), ("parallel", parallel)) if paths
    }
    if options.lexicon and parallel:
        raise HardsetError("Give --parallel or --lexicon, not both.")
    if options.lexicon:
        places["parallel"] = []
    if options.estimator:
        places["selection"] = {"estimator": os.fspath(options.estimator)}
    rules = load_recipe(Path(recipe), overrides | places)
    asked, used = load_recipe(Path(recipe)).grammar.parser, rules.grammar.parser
    notes = [f"The recipe's parser, {asked}, was overridden with {used}."] if asked != used else []
    if output and is_url(output):
        with publishing(output) as draft:
            return replace(_build(rules, overrides, notes, draft, options), path=Path(output))
    return _build(rules, overrides, notes, optional_path(output), options)


def _build(
    rules: Recipe, overrides: dict[str, Any], notes: list[str], destination: Path | None, options: BuildOptions
) -> Suite:
    pair = get_pair(rules.pair)
    language = require_minable(pair.source)
    name = options.name or f"{rules.name}-{pair}"
    _check_place(destination, Path(options.root) / name)
    check_engine(options.engine)
    sources = rules.corpus or [str(sample_dump(language))]  # fails before any model is fetched
    estimator = selecting_estimator(rules, language, notes)
    parser = open_parser(language, rules.grammar.parser, optional_path(options.spacy_model), options.parser_model)
    raters = open_raters(rules, pair, options.engine, options.cache)
    reading = CorpusOptions(options.encoding, options.parts, options.revised_after, options.revised_before)
    corpus = open_corpus(sources, language, reading, options.workers)
    lexicon_file = optional_path(options.lexicon)
    if rules.parallel:
        inputs = (rules.parallel, pair, options.swap, (), options.encoding, options.cache)
        lexicon_file = cached_lexicon(*inputs, workers=options.workers, engine=options.engine)
    lexicon, lexicon_origin = chosen_lexicon(pair, lexicon_file)
    cheap = cheap_dimensions(rules, pair, lexicon)
    notes = cheap.notes + notes
    for note in notes:
        log.warning(note)

    libraries = {name: importlib.metadata.version(name) for name in _LIBRARIES}
    allowed = allowance(rules, estimator is not None)
    miner = Miner(language, rules, cheap.wordwise, estimator, [lexicon_origin.get("sha256"), libraries])
    mined = mined_pool(corpus, miner, allowed, options.engine, options.workers, options.cache)
    with Pool(mined, lexicon.fingerprints if lexicon else np.zeros(0, np.uint64)) as pool:
        tally = Yield.from_json(pool.tally)
        corpus.require_sentences(tally)
        if not len(pool):
            raise HardsetError(f"{corpus.name}: every sentence is in the parallel data too. Use another corpus.")
        with Parsing(parser, len(pool), options.engine, options.workers, options.cache) as parsing:
            selection, parsed = select(pool, rules, allowed, language, cheap.dimensions, parsing, raters)

    late_notes = shortfalls(selection, len(pool) + sum(pool.refused.values()) < tally.kept)
    if not selection.items:
        raise HardsetError(f"{corpus.name}: no sentence qualifies. {' '.join(late_notes)}")
    dates = {name: date for name in ("revised_after", "revised_before") if (date := getattr(options, name))}
    about = {
        "name": name,
        "pair": str(pair),
        "hardset": __version__,
        "recipe": rules.recorded() | {"pair": str(pair)},
        "overrides": overrides,
        "inputs": {"corpus": corpus.pinned, "lexicon": lexicon_origin, **dates},
        "models": parsing.models,
        "selection_models": (estimator.models() if estimator else []) + [one for r in raters for one in r.models],
        **({"licence": options.licence} if options.licence else {}),
        "libraries": libraries,
        "word_frequencies": cheap.word_frequencies,
        "length_unit": length_unit(language),
        "pages": dict(sorted(tally.pages.items())),
        "sentences": {"seen": tally.seen, "measured": tally.kept, "pool": len(pool), **parsed},
        "rejections": dict(sorted({**tally.refused, **pool.refused}.items())),
        "categories": selection.report,
        "notes": notes + late_notes,
    }
    suite, written = store_suite(about, selection.items, selection.spares, destination, Path(options.root))
    for note in late_notes:
        log.warning(note)
    if not written:
        _check_terms(suite, options.licence)
        log.info("%s already holds this content, so nothing was written.", suite.path)
    return suite


def _check_place(destination: Path | None, family: Path) -> None:
    """The destination may be a suite itself, since building the same content again changes nothing."""
    check_outside_suites(destination.resolve().parent if destination else family)
    check_destination(destination)
    if not (destination or family).is_dir():  # a stored suite may well be read-only
        check_writable(destination or family / "v1")


def _check_terms(stored: Suite, licence: str) -> None:
    """A stored suite is never changed, so other terms for the same content need a folder of their own."""
    remedy = "Name a new folder with -o."
    if licence and readable(licence) != stored.manifest.get("licence"):
        raise HardsetError(f"{stored.path} already holds these items under other terms. {remedy}")
    card = stored.path / CARD
    claims = card.is_file() and b"CC BY-SA" in card.read_bytes()
    if claims and "CC BY-SA" not in licence_text(stored.manifest, stored.items):
        log.warning("%s claims CC BY-SA for text that is not known to be Wikipedia's. %s", card, remedy)
