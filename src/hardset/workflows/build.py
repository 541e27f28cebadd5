"""`hardset build`: from a corpus to a suite."""

import importlib.metadata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hardset import __version__
from hardset.corpus.documents import Document
from hardset.corpus.extraction import Yield, extract_documents
from hardset.corpus.sample import sample_dump
from hardset.difficulty.grammar import GrammarDimension
from hardset.engines.local import LocalEngine
from hardset.errors import HardsetError
from hardset.identity import describe_files, file_digest, fingerprint, lot
from hardset.languages import Language, Pair, get_pair, require_minable
from hardset.lexicon.table import Lexicon, read_lexicon, shipped_table
from hardset.paths import StrPath, as_paths, optional_path
from hardset.progress import log
from hardset.records import Dimension
from hardset.scripts import lookup_form
from hardset.suite.pool import MeasuredShard, Pool, measured_shard
from hardset.suite.recipe import Recipe, load_recipe
from hardset.suite.selection import Selection, Selector
from hardset.suite.storage import Suite, check_destination, store_suite
from hardset.words import length_unit
from hardset.workflows.extract import require_sentences, shards, usable_files
from hardset.workflows.lexicon import cached_lexicon, shipped_lexicon
from hardset.workflows.measuring import cheap_dimensions, scores_of
from hardset.workflows.parsing import Parsing, open_parser

SAMPLE_SIZE = 100
"""What the sample dump can fill."""
_LIBRARIES = ("opencc", "rjieba", "sentencex", "spacy", "wordfreq")


@dataclass(frozen=True)
class BuildOptions:
    swap: bool = False
    """The parallel data has the target first."""
    lexicon: StrPath | None = None
    """A file from `make_lexicon`, in place of parallel data."""
    parser: str | None = None
    parser_model: str = ""
    spacy_model: StrPath | None = None
    name: str | None = None
    root: StrPath = "suites"
    workers: int | None = None
    encoding: str = "utf-8"
    cache: bool = True


def build(
    recipe: StrPath = "default",
    *,
    pair: str | None = None,
    corpus: StrPath | Sequence[StrPath] = (),
    parallel: StrPath | Sequence[StrPath] = (),
    size: int | None = None,
    seed: int | None = None,
    output: StrPath | None = None,
    options: BuildOptions | None = None,
) -> Suite:
    """Mine a corpus (the English sample dump if none is given) and store the suite.

    It goes to `output`, or to the next version under `suites/`. The same content is never stored twice.
    """
    options, destination = options or BuildOptions(), optional_path(output)
    size = SAMPLE_SIZE if size is None and not corpus and recipe == "default" else size
    given = {"pair": pair, "size": size, "seed": seed, "name": options.name}
    overrides: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if options.parser:
        overrides["grammar"] = {"parser": options.parser}
    rules = load_recipe(Path(recipe), overrides)
    languages = get_pair(rules.pair)
    language = require_minable(languages.source)
    check_destination(destination)
    files = usable_files(as_paths(corpus) or [sample_dump(language)], language, options.encoding)
    parser = open_parser(language, rules.grammar.parser, optional_path(options.spacy_model), options.parser_model)
    lexicon, lexicon_origin = _lexicon(as_paths(parallel), languages, options)
    cheap = cheap_dimensions(rules, languages, lexicon)
    notes = cheap.notes + _parser_notes(load_recipe(Path(recipe)), rules)
    for note in notes:
        log.warning(note)

    with Pool() as pool, Parsing(parser, options.workers, options.cache) as parsing:
        tally = Yield()
        with LocalEngine(partial(_measure_shard, language, cheap.dimensions, rules.seed), options.workers) as engine:
            for shard, shard_tally in engine.map(shards(files, options.encoding)):
                pool.add(shard)
                tally.add(shard_tally)
        require_sentences(tally, files)
        pool.close(lexicon.fingerprints if lexicon else np.zeros(0, np.uint64))
        if not len(pool):
            raise HardsetError(f"{files[0]}: every sentence is in the parallel data too. Use another corpus.")
        selection, parsed = _select(pool, rules, language, cheap.dimensions, parsing)

    shortfalls = _shortfalls(selection)
    if not selection.items:
        raise HardsetError(f"{files[0]}: no sentence qualifies. {' '.join(shortfalls)}")
    about = {
        "name": options.name or f"{rules.name}-{languages}",
        "pair": str(languages),
        "hardset": __version__,
        "recipe": rules.model_dump(mode="json") | {"pair": str(languages)},
        "overrides": overrides,
        "inputs": {"corpus": describe_files(files), "lexicon": lexicon_origin},
        "models": parsing.models,
        "libraries": {name: importlib.metadata.version(name) for name in _LIBRARIES},
        "word_frequencies": cheap.word_frequencies,
        "length_unit": length_unit(language),
        "pages": dict(sorted(tally.pages.items())),
        "sentences": {"seen": tally.seen, "pool": len(pool), "parsed_sample": parsed},
        "rejections": dict(sorted({**tally.refused, **pool.refused}.items())),
        "categories": selection.report,
        "notes": notes + shortfalls,
    }
    suite, written = store_suite(about, selection.items, selection.spares, destination, Path(options.root))
    for note in shortfalls:
        log.warning(note)
    if not written:
        log.info("%s already holds this content, so nothing was written.", suite.path)
    return suite


def _lexicon(parallel: list[Path], pair: Pair, options: BuildOptions) -> tuple[Lexicon | None, dict[str, Any]]:
    """The lexicon, and what the manifest says of it."""
    if parallel and options.lexicon:
        raise HardsetError("Give --parallel or --lexicon, not both.")
    if parallel:
        path = cached_lexicon(parallel, pair, options.swap, (), options.encoding, options.cache)
    elif options.lexicon:
        path = Path(options.lexicon)
    elif shipped := shipped_lexicon(pair):
        return shipped, {"shipped": True, "sha256": file_digest(shipped_table(pair)), **shipped.about}
    else:
        return None, {}
    lexicon = read_lexicon(path, pair)
    return lexicon, {"shipped": False, "sha256": file_digest(path), **lexicon.about}


def _parser_notes(written: Recipe, resolved: Recipe) -> list[str]:
    asked, used = written.grammar.parser, resolved.grammar.parser
    return [f"The recipe's parser, {asked}, was overridden with {used}."] if asked != used else []


def _measure_shard(
    language: Language, dimensions: dict[str, Dimension], seed: int, documents: list[Document]
) -> tuple[MeasuredShard, Yield]:
    sentences, tally = extract_documents(documents, language)
    texts = [sentence.text for sentence in sentences]
    columns: dict[str, Any] = {name: scores_of(dimensions.get(name), texts) for name in ("length", "word", "entropy")}
    columns["fingerprint"] = [fingerprint(lookup_form(language, text)) for text in texts]
    columns["lot"] = [lot(text, seed) for text in texts]
    return measured_shard(sentences, columns), tally


def _select(
    pool: Pool, rules: Recipe, language: Language, dimensions: dict[str, Dimension], parsing: Parsing
) -> tuple[Selection, int]:
    """The selection, and the size of the sample whose patterns were counted."""
    scores = {name: pool.figures[name] for name in dimensions if getattr(rules, name).enabled}
    sample: list[str] = []
    if rules.grammar.enabled:
        budget = len(pool) if rules.grammar.budget == "all" else min(len(pool), rules.grammar.budget)
        sample = [pool.sentence(index).text for index in range(budget)]
        whole = (parsed for parsed in parsing(sample) if not parsed.flaw)
        dimensions = dimensions | {"grammar": GrammarDimension(parsing, whole, rules.grammar.min_count)}
        scores["grammar"] = np.full(len(pool), np.nan, np.float32)
        scores["grammar"][:budget] = scores_of(dimensions["grammar"], sample)
    return Selector(pool, rules, language, dimensions, parsing).select(scores), len(sample)


def _shortfalls(selection: Selection) -> list[str]:
    notes = []
    for name, report in selection.report.items():
        if report["items"] < report["wanted"]:
            reasons = ", ".join(f"{reason} {count}" for reason, count in report["passed_over"].items())
            notes.append(
                f"{name} has only {report['items']} of {report['wanted']} items: {report['eligible']} sentences were "
                f"eligible{f' (passed over: {reasons})' if reasons else ''}. Use a larger corpus or a smaller size."
            )
        elif report["from_nearest_stratum"] > report["items"] / 10:
            notes.append(
                f"{name} follows the pool's lengths only in part: {report['from_nearest_stratum']} items come from "
                "a neighbouring length stratum, because their own ran out. A larger corpus mends this."
            )
    return notes
