"""`hardset build`: from a corpus to a suite."""

import importlib.metadata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import InstanceOf

from hardset import __version__
from hardset.building.candidates import expected_parses, is_mined, mining_budget, select
from hardset.building.mining import ShardMiner, mined_pool
from hardset.building.pool import Pool
from hardset.building.references import with_references
from hardset.building.reranking import open_raters
from hardset.building.selection import Selection
from hardset.building.shortfalls import shortfalls
from hardset.compute.engines import check_engine
from hardset.corpus.opening import Corpus, CorpusOptions, open_corpus
from hardset.corpus.sample import sample_dump
from hardset.corpus.sentences import Tally
from hardset.difficulty.constructions import constructions_of
from hardset.difficulty.dimension import Dimension, UnavailableError
from hardset.difficulty.estimators import Estimator, open_estimator
from hardset.difficulty.parsing import CachedParser, open_parser
from hardset.difficulty.registry import DIMENSIONS, PAIRED_CONTROL, DimensionDescription
from hardset.errors import HardsetError, readable
from hardset.lexicon.making import cached_lexicon
from hardset.lexicon.table import Lexicon
from hardset.options import Count, Options, Seed, checking
from hardset.progress import log
from hardset.rating.measuring import chosen_lexicon
from hardset.rating.own_categories import all_dimensions
from hardset.records import CONTROL, PARTNER
from hardset.storage.paths import StrPath, as_names, optional_path
from hardset.storage.remote import check_earlier_output, is_url, publishing
from hardset.storage.writing import check_outside_suites, check_writable
from hardset.suite.card import licence_text
from hardset.suite.manifest import Manifest
from hardset.suite.recipe import Recipe, RecipeLike, load_recipe, parser_table
from hardset.suite.storage import CARD, MANIFEST, Suite, check_destination, read_manifest, store_suite
from hardset.text.languages import Language, Pair, get_pair, require_splittable
from hardset.text.words import length_unit
from hardset.wording import counted

SAMPLE_SIZE = 100
"""What the sample dump can fill."""
_LIBRARIES = ("opencc", "rjieba", "sentencex", "spacy", "wordfreq")


@dataclass(frozen=True)
class BuildOptions(Options):
    """The less common options of `build`, which are named as on the command line."""

    swap: bool = False
    """The parallel data has the target first."""
    lexicon: StrPath | InstanceOf[Lexicon] | None = None
    """What `make_lexicon` wrote or returned, in place of parallel data."""
    estimator: StrPath | InstanceOf[Estimator] | None = None
    """A `light` estimator from `validate`, in place of the recipe's."""
    parser: Literal["spacy", "benepar", "none"] | None = None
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
    dimensions: Sequence[str | type[Dimension]] = ()
    """Your own, as classes or as `module:Name`, besides those of the recipe."""


@checking("pair", "corpus", "parallel", "size", "seed", "output", "options")
def build(
    recipe: RecipeLike = "default",
    *,
    pair: str | None = None,
    corpus: StrPath | Sequence[StrPath] = (),
    parallel: StrPath | Sequence[StrPath] = (),
    size: Count | None = None,
    seed: Seed | None = None,
    output: StrPath | None = None,
    options: InstanceOf[BuildOptions] | None = None,
) -> Suite:
    """Mine a corpus for hard sentences, and store them as a suite. The same content is never stored twice.

    Args:
        recipe: A built-in recipe's name, a TOML file, a dict with the keys of such a file, or a `Recipe`.
        pair: The source and target language, such as `en-zh`. Like the next four, it overrides the recipe.
        corpus: Files, folders, URLs, `wikipedia:LANG` or `hf:NAME/CONFIG`. Without any, the English sample is mined.
        parallel: Parallel data, in which words and their translations are counted.
        size: The number of items in each category.
        seed: It decides the control, the parsed sample and all ties.
        output: A folder or URL. Without one, the suite becomes the next version under `suites/`.
        options: Your own dimensions, lexicon or estimator, and the less common options.

    Returns:
        The stored suite.
    """
    options = options or BuildOptions()
    size = SAMPLE_SIZE if size is None and not corpus and recipe in ("default", "hardest") else size
    given = {"pair": pair, "size": size, "seed": seed, "name": options.name}
    overrides: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if options.parser:
        overrides[parser_table()] = {"parser": options.parser}
    places: dict[str, Any] = {
        key: as_names(paths) for key, paths in (("corpus", corpus), ("parallel", parallel)) if paths
    }
    if options.lexicon and parallel:
        raise HardsetError("Give --parallel or --lexicon, not both.")
    if options.lexicon:
        places["parallel"] = []
    dimensions = {"dimensions": options.dimensions}
    rules = load_recipe(recipe, overrides | places | dimensions)
    asked, used = load_recipe(recipe, dimensions).parsing.parser, rules.parsing.parser
    notes = [f"The recipe's parser, {asked}, was overridden with {used}."] if asked != used else []
    if output and is_url(output):
        with publishing(output) as draft:
            return replace(_build(rules, overrides, notes, draft, options, str(output)), path=Path(output))
    return _build(rules, overrides, notes, optional_path(output), options)


def _build(
    rules: Recipe,
    overrides: dict[str, Any],
    notes: list[str],
    destination: Path | None,
    options: BuildOptions,
    url: str = "",
) -> Suite:
    pair = get_pair(rules.pair)
    language = require_splittable(pair.source)
    name = options.name or f"{rules.name}-{pair}"
    _check_place(destination, Path(options.root) / name)
    check_engine(options.engine)
    sources = rules.corpus or [str(sample_dump(language))]  # fails before any model is fetched
    estimator = _selecting_estimator(options.estimator or rules.selection.estimator, language, notes)
    parser_kind = _parser_kind(rules, language, options)
    parser = open_parser(language, parser_kind, optional_path(options.spacy_model), options.parser_model)
    tables = all_dimensions(rules, pair)
    raters = open_raters(rules, pair, options.engine, options.cache)
    period = options.revised_after, options.revised_before
    reading = CorpusOptions(options.encoding, options.parts, *period, rules.interface_strings)
    corpus = open_corpus(sources, language, reading, options.workers)
    recipe = rules.recorded() | {"pair": str(pair)}
    _check_earlier_suite(destination, url, recipe, corpus)
    given = options.lexicon
    if rules.parallel:
        inputs = (rules.parallel, pair, options.swap, (), options.encoding, options.cache)
        given = cached_lexicon(*inputs, workers=options.workers, engine=options.engine)
    lexicon, lexicon_origin = chosen_lexicon(pair, given)
    dimensions, left_out = _open_dimensions(tables, pair, lexicon, rules.parsing.parser != "none")
    notes = [note for dimension in dimensions for note in dimension.notes] + notes
    notes += [f"{name} was left out: {reason}" for name, reason in left_out.items()]
    for note in notes:
        log.warning(note)

    libraries = {name: importlib.metadata.version(name) for name in _LIBRARIES}
    budget = mining_budget(rules, estimator is not None, dimensions)
    resources = [lexicon_origin.get("sha256"), libraries]
    miner = ShardMiner(
        language, list(filter(is_mined, dimensions)), estimator, rules.seed, rules.selection.core, resources
    )
    mined = mined_pool(corpus, miner, budget, options.engine, options.workers, options.cache)
    with Pool(mined, lexicon.fingerprints if lexicon else np.zeros(0, np.uint64)) as pool:
        tally = Tally.from_json(pool.counts["tally"])
        corpus.require_sentences(tally)
        if not len(pool):
            raise HardsetError(f"{corpus.name}: every sentence is in the parallel data too. Use another corpus.")
        parses = min(len(pool), expected_parses(rules, budget, dimensions))
        with CachedParser(parser, parses, options.engine, options.workers, options.cache) as parsing:
            selection, parsed = select(pool, rules, budget, dimensions, parsing, raters)

    late_notes = shortfalls(selection, rules, dimensions, len(pool) + sum(pool.refused.values()) < tally.kept)
    if (excluded := pool.refused.get("in_parallel_data", 0)) > len(pool):
        late_notes.append(
            f"{excluded:,} sentences were left out, and only {counted(len(pool), 'remains', 'remain')}, "
            "because they are in the parallel data too, where a system may have learnt them. To test on them, leave "
            "out --parallel or --lexicon."
        )
    if not selection.items:
        raise HardsetError(f"{corpus.name}: no sentence qualifies. {' '.join(late_notes)}")
    selection, reference_notes = with_references(selection, corpus.memories, pair)
    late_notes += reference_notes
    built_in = [dimension for dimension in dimensions if dimension.name in DIMENSIONS]
    described = [kind.about for kind in DIMENSIONS.values()] + [dimension.about for dimension in built_in]
    models = estimator.models() if estimator else []
    dates = {name: date for name in ("revised_after", "revised_before") if (date := getattr(options, name))}
    about = {
        "name": name,
        "pair": str(pair),
        "hardset": __version__,
        "recipe": recipe,
        "overrides": overrides,
        "inputs": {"corpus": corpus.pinned, "lexicon": lexicon_origin, **dates},
        "models": parsing.models,
        "selection_models": models + [model for rater in raters for model in rater.models],
        **({"licence": options.licence} if options.licence else {}),
        "libraries": libraries,
        **{key: value for facts in described for key, value in facts.items()},
        "length_unit": length_unit(language),
        "pages": dict(sorted(tally.pages.items())),
        "sentences": {"seen": tally.seen, "measured": tally.kept, "pool": len(pool), **parsed},
        "rejections": dict(sorted({**tally.refused, **pool.refused}.items())),
        "categories": _category_entries(selection, dimensions),
        "notes": notes + late_notes,
    }
    manifest = Manifest.model_validate(about)
    suite, written = store_suite(manifest, selection.items, selection.spares, destination, Path(options.root))
    for note in late_notes:
        log.warning(note)
    if not written:
        _check_terms(suite, options.licence)
        log.info("%s already holds this content, so nothing was written.", suite.path)
    return suite


def _parser_kind(rules: Recipe, language: Language, options: BuildOptions) -> str:
    """A model is not fetched merely to test sentences in a language whose grammar we cannot describe."""
    own = (kind.needs_parser and rules.dimension_settings()[kind].enabled for kind in rules.dimensions)
    is_asked_for = options.spacy_model or (rules.parsing.enabled and rules.parsing.by_pattern) or any(own)
    return rules.parsing.parser if is_asked_for or constructions_of(language).by_name else "none"


def _open_dimensions(
    tables: Mapping[type[Dimension], Dimension.Settings], pair: Pair, lexicon: Lexicon | None, has_parser: bool
) -> tuple[list[Dimension], dict[str, str]]:
    """Return the enabled dimensions that can apply, and why each of the others cannot."""
    dimensions, left_out = [], {}
    for kind, table in tables.items():
        if table.enabled and kind.needs_parser and not has_parser:
            left_out[kind.name] = "it needs a parser."
        elif table.enabled:
            try:
                dimensions.append(kind(table, pair, lexicon))
            except UnavailableError as error:
                left_out[kind.name] = str(error)
    return dimensions, left_out


def _category_entries(selection: Selection, dimensions: Sequence[Dimension]) -> dict[str, dict[str, Any]]:
    """A manifest describes its categories, so that a suite keeps its meaning without the code that made it."""
    entries = selection.report.copy()
    for dimension in dimensions:
        entries[dimension.name] |= DimensionDescription.of(dimension).as_json()
        if dimension.name not in DIMENSIONS:
            entries[dimension.name]["about"] = dimension.about
    if any(PARTNER in item.evidence for item in selection.items):
        entries[CONTROL]["description"] = PAIRED_CONTROL
    return entries


def _selecting_estimator(given: StrPath | Estimator, language: Language, notes: list[str]) -> Estimator | None:
    """Open the one that sees every sentence."""
    estimator = open_estimator(given, language) if given else None
    if estimator and estimator.about.kind != "light":
        raise HardsetError(
            f"{estimator.name} reads an encoder, which is too slow for every sentence. "
            "Name it as `rerank` under [selection], as the recipe hardest does."
        )
    if given and not estimator:
        notes.append(f"hardset ships no light estimator for {language.name}, so each dimension's own score picks.")
    return estimator


def _check_place(destination: Path | None, family: Path) -> None:
    """The destination may be a suite itself, since building the same content again changes nothing."""
    check_outside_suites(destination.resolve().parent if destination else family)
    check_destination(destination)
    if not (destination or family.is_dir()):  # a stored suite may well be read-only
        check_writable(family / "v1")


def _check_earlier_suite(destination: Path | None, url: str, recipe: dict[str, Any], corpus: Corpus) -> None:
    """A suite at the output is refused before the work unless it has this recipe and this corpus, by any name."""

    def contents(pinned: list[dict[str, str]]) -> list[dict[str, str]]:
        return [part | {"name": ""} for part in pinned]

    def is_alike(stored: Manifest) -> bool:
        return stored.recipe == recipe and contents(stored.inputs.get("corpus", [])) == contents(corpus.pinned)

    check_destination(destination, is_alike)
    if url:
        check_earlier_output(f"{url.rstrip('/')}/{MANIFEST}", False, lambda path: is_alike(read_manifest(path.parent)))


def _check_terms(stored: Suite, licence: str) -> None:
    """A stored suite is never changed, so other terms for the same content need a folder of their own."""
    remedy = "Name a new folder with -o."
    if licence and readable(licence) != (stored.manifest and stored.manifest.licence):
        raise HardsetError(f"{stored.path} already holds these items under other terms. {remedy}")
    card = stored.path / CARD
    claims = card.is_file() and b"CC BY-SA" in card.read_bytes()
    if claims and "CC BY-SA" not in licence_text(stored.manifest, stored.items):
        log.warning("%s claims CC BY-SA for text that is not known to be Wikipedia's. %s", card, remedy)
