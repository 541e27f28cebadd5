"""`hardset rate`: each line's four dimension scores, with their evidence, and its predicted difficulty."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from hardset.building.mining import CUT_SENTENCES
from hardset.compute.engines import batched
from hardset.difficulty.cut import Cut, Floats
from hardset.difficulty.estimators import Estimator, open_estimator
from hardset.difficulty.parsing import Parsing, grammar_dimension, open_parser, shipped_counts
from hardset.errors import HardsetError
from hardset.exchange.evaluation_set import require_language
from hardset.exchange.testsets import read_sources
from hardset.options import Count, Options, checking
from hardset.progress import log, progress_bar
from hardset.rating.measuring import cheap_dimensions, chosen_lexicon, scores_of
from hardset.records import DIMENSIONS, Measurement
from hardset.storage.paths import StrPath, optional_path
from hardset.storage.remote import check_output_file, is_url, publishing
from hardset.storage.tables import tsv
from hardset.storage.writing import write_lines
from hardset.suite.recipe import load_recipe
from hardset.suite.storage import read_suite
from hardset.text.languages import Pair, get_pair, require_minable

MAX_PARSED_CHARACTERS = 2_000
ENCODED_SENTENCES = 512


@dataclass(frozen=True)
class RateOptions(Options):
    recipe: StrPath = "default"
    """Its dimensions' settings count."""
    dimensions: Sequence[str] = DIMENSIONS
    """Leaving out `grammar` saves the parsing, which is nearly all of the time."""
    lexicon: StrPath | None = None
    spacy_model: StrPath | None = None
    workers: Count | None = None
    encoding: str = "utf-8"
    cache: bool = True


@dataclass
class Ratings:
    """A value a line in each column. Higher is harder, and NaN is no score."""

    sources: list[str]
    scores: dict[str, Floats] = field(default_factory=dict)
    """By dimension, and `predicted`."""
    evidence: dict[str, list[Measurement | None]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def tsv(self) -> bytes:
        names, explained, nothing = (
            [*DIMENSIONS, "predicted"],
            ("word", "grammar", "entropy"),
            [None] * len(self.sources),
        )
        scores = [self.scores[name].tolist() if name in self.scores else nothing for name in names]
        reasons = [[one and one.summary for one in self.evidence.get(name, nothing)] for name in explained]
        columns = ["line", *names, *(f"{name}_evidence" for name in explained), "source"]
        return tsv(columns, zip(range(1, len(nothing) + 1), *scores, *reasons, self.sources, strict=True))


@checking("overwrite")
def rate(
    sources: StrPath | Sequence[str],
    pair: str,
    output: StrPath | None = None,
    *,
    estimator: StrPath = "light",
    overwrite: bool = False,
    options: RateOptions | None = None,
) -> Ratings:
    """Rate a file with a sentence a line, a suite, or a list of sentences. No line's scores depend on the others."""
    options, languages = options or RateOptions(), get_pair(pair)
    if output:
        check_output_file(output, [options.lexicon, options.recipe, estimator])
    if not isinstance(sources, str | os.PathLike):
        texts = list(sources)
    else:
        path = Path(sources)
        is_suite = path.is_dir()
        texts = (
            [item.source for item in read_suite(path).items] if is_suite else read_sources(path, options.encoding).texts
        )
        require_language(languages.source, texts, str(path), f"the source of {languages}")
        if output and Path(output).resolve() == path.resolve():
            raise HardsetError(f"{output} is the file to rate. Name another output.")
    learned = open_estimator(os.fspath(estimator), languages.source)
    ratings = dimension_ratings(texts, languages, options, count_here=False)
    if learned:
        ratings.scores["predicted"] = predictions(learned, texts)
        ratings.notes += untrained_notes(learned)
    else:
        ratings.notes.append(
            f"`predicted` is empty: hardset ships no light estimator for {languages.source.name}. "
            "Use --estimator encoder, or fit one with `hardset validate --refit`."
        )
    for note in ratings.notes:
        log.warning(note)
    if output:
        write_table(output, ratings.tsv(), overwrite)
    return ratings


def write_table(output: StrPath, table: bytes, overwrite: bool) -> None:
    """This writes a TSV table to a path or a URL, compressed if its name says so."""
    lines = table.decode().split("\n")[:-1]
    if is_url(output):
        with publishing(output, overwrite) as draft:
            write_lines(draft, lines)
    else:
        write_lines(Path(output), lines, overwrite)


def untrained_notes(estimator: Estimator) -> list[str]:
    if estimator.language.base in estimator.about["languages"]:
        return []
    return [f"{estimator.name} saw no ratings of {estimator.language.name} sources. Check it with `hardset validate`."]


def predictions(estimator: Estimator, texts: Sequence[str]) -> Floats:
    step = CUT_SENTENCES if estimator.about["kind"] == "light" else ENCODED_SENTENCES
    parts = [np.zeros(0)]
    with progress_bar("Rating", len(texts), " sentences", show=len(texts) > step) as bar:
        for batch in batched(texts, step):
            parts.append(estimator(batch))
            bar.update(len(batch))
    return _unless_blank(np.concatenate(parts), texts)


def _unless_blank(values: Floats, texts: Sequence[str]) -> Floats:
    return np.where([bool(text.strip()) for text in texts], values, np.nan)


def dimension_ratings(texts: Sequence[str], pair: Pair, options: RateOptions, count_here: bool) -> Ratings:
    """With `count_here`, patterns are counted in `texts` where no shipped counts fit."""
    if unknown := set(options.dimensions) - set(DIMENSIONS):
        raise HardsetError(f"There is no dimension '{min(unknown)}'. Choose from {', '.join(DIMENSIONS)}.")
    language, ratings = require_minable(pair.source), Ratings(list(texts))
    lexicon, _ = chosen_lexicon(pair, optional_path(options.lexicon))
    enabled = {name: {"enabled": name in options.dimensions} for name in DIMENSIONS}
    if "entropy" in options.dimensions and not lexicon:
        enabled["entropy"]["enabled"] = False
        ratings.notes.append(f"There is no entropy: hardset ships no lexicon for {pair}. Pass --lexicon.")
    recipe = load_recipe(Path(options.recipe), enabled)
    wordwise = cheap_dimensions(recipe, pair, lexicon).wordwise
    parts: dict[str, list[Floats]] = {name: [np.zeros(0)] for name in ("length", *wordwise)}
    for batch in batched(texts, CUT_SENTENCES):
        cut = Cut(language, batch)
        parts["length"].append(cut.lengths)
        for name, dimension in wordwise.items():
            scores = dimension.scores(cut)
            parts[name].append(_unless_blank(scores.values, batch))
            ratings.evidence.setdefault(name, []).extend(dimension.measurements(cut, scores))
    ratings.scores = {name: np.concatenate(values) for name, values in parts.items()}
    if recipe.grammar.enabled:
        parser = open_parser(language, "spacy", optional_path(options.spacy_model), "")
        with Parsing(parser, len(texts), "local", options.workers, options.cache) as parsing:
            if count_here or shipped_counts(recipe.grammar, language, parsing):
                openings = [text[:MAX_PARSED_CHARACTERS].rstrip() for text in texts]
                grammar, _ = grammar_dimension(recipe.grammar, language, parsing, openings)
                rated = map(grammar.rate, batched(openings, parsing.at_once))
                ratings.evidence["grammar"] = list(chain.from_iterable(rated))
                ratings.scores["grammar"] = scores_of(ratings.evidence["grammar"])
            else:
                ratings.notes.append(
                    f"There is no grammar: hardset ships no counts for {parsing.name} and this recipe."
                )
    return ratings
