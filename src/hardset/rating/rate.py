"""`hardset rate`: each line's score by each dimension, with its evidence, and its predicted difficulty."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from pydantic import InstanceOf

from hardset.compute.engines import batched
from hardset.difficulty.estimators import Estimator, open_estimator
from hardset.difficulty.word_batch import BATCH_SENTENCES
from hardset.errors import HardsetError
from hardset.exchange.evaluation_set import require_language
from hardset.exchange.forms import Data
from hardset.exchange.testsets import read_sources
from hardset.options import checking
from hardset.progress import log, progress_bar
from hardset.rating.measuring import RateOptions as RateOptions, Ratings, dimension_ratings
from hardset.stats.arrays import Floats
from hardset.storage.paths import StrPath
from hardset.storage.reading import iter_lines
from hardset.storage.remote import check_earlier_output, check_output_file, is_url, publishing
from hardset.storage.writing import write_lines
from hardset.suite.storage import Suite, as_suite
from hardset.text.languages import Pair, get_pair

ENCODED_SENTENCES = 512
TRIAL_SOURCES = 20
"""This many are rated first, to tell whether an output that exists is the same."""


@checking("pair", "output", "overwrite", "options")
def rate(
    sources: Suite | Data,
    pair: str,
    output: StrPath | None = None,
    *,
    estimator: StrPath | Estimator = "light",
    overwrite: bool = False,
    options: InstanceOf[RateOptions] | None = None,
) -> Ratings:
    """Score how hard each source is to translate. No source's scores depend on the others.

    Args:
        sources: A file with a sentence a line, a suite, a list of sentences, or a DataFrame with `source`.
        pair: The source and target language, such as `en-zh`.
        output: Where to write the ratings as TSV, if anywhere.
        estimator: `light`, `encoder`, or what `validate` refitted, as a file or an object.
        overwrite: Whether `output` may be replaced.
        options: The dimensions to measure, their recipe, and the less common options.

    Returns:
        Each source's score and evidence by each dimension, and the estimator's rating as `predicted`.
    """
    options, languages = options or RateOptions(), get_pair(pair)
    is_path = isinstance(sources, str | os.PathLike)
    if output:
        check_output_file(output, paths_among([options.lexicon, options.recipe, estimator]))
        if is_path and Path(output).resolve() == Path(sources).resolve():  # type: ignore[arg-type]
            raise HardsetError(f"{output} is the file to rate. Name another output.")
    if isinstance(sources, list | tuple) and all(isinstance(text, str) for text in sources):
        texts = list(sources)  # even if there are none, or all are blank
    elif isinstance(sources, Suite) or (is_path and Path(sources).is_dir()):
        texts = [item.source for item in as_suite(sources).items]
    else:
        texts = read_sources(sources, options.encoding, languages).texts
    if is_path or isinstance(sources, Suite):
        require_language(languages.source, texts, name_of(sources), f"the source of {languages}")
    rated = partial(_rated, pair=languages, learned=open_estimator(estimator, languages.source), options=options)
    if output and len(texts) > TRIAL_SOURCES:
        check_earlier_output(output, overwrite, lambda path: _could_hold(path, texts, rated))
    ratings = rated(texts)
    for note in ratings.notes:
        log.warning(note)
    if output:
        write_table(output, ratings.tsv(), overwrite)
    return ratings


def _rated(texts: Sequence[str], pair: Pair, learned: Estimator | None, options: RateOptions) -> Ratings:
    ratings = dimension_ratings(texts, pair, options, count_here=False)
    if learned:
        ratings.scores["predicted"] = predictions(learned, texts, ratings.notes)
    else:
        ratings.notes.append(
            f"`predicted` is empty: hardset ships no light estimator for {pair.source.name}. "
            "Use --estimator encoder, or fit one with `hardset validate --refit`."
        )
    return ratings


def _could_hold(path: Path, texts: Sequence[str], rated: Callable[[Sequence[str]], Ratings]) -> bool:
    """Tell whether a file has these sources, and the ratings that the first of them get now."""
    stored = [line.split("\t") for line in iter_lines(path)]
    if [cells[-1] for cells in stored] != [cells[-1] for cells in _cells(Ratings(list(texts), []))]:
        return False
    trial = _cells(rated(texts[:TRIAL_SOURCES]))
    return trial[0] == stored[0] and all(map(_is_alike, chain(*trial), chain(*stored[: len(trial)])))


def _cells(ratings: Ratings) -> list[list[str]]:
    return [line.split("\t") for line in ratings.tsv().decode().split("\n")[:-1]]


def _is_alike(cell: str, other: str) -> bool:
    """A model's arithmetic depends a little on the batch."""
    try:
        return cell == other or math.isclose(float(cell), float(other), abs_tol=1e-3)
    except ValueError:
        return False


def paths_among(inputs: Iterable[object]) -> list[StrPath]:
    """Leave out the inputs that were given as objects."""
    return [given for given in inputs if isinstance(given, str | os.PathLike)]


def name_of(given: object) -> str:
    """Return what a message calls an input."""
    return os.fspath(given) if isinstance(given, str | os.PathLike) else "the data"


def write_table(output: StrPath, table: bytes, overwrite: bool) -> None:
    """Write a TSV table to a path or a URL, compressed if its name says so."""
    lines = table.decode().split("\n")[:-1]
    if is_url(output):
        with publishing(output, overwrite) as draft:
            write_lines(draft, lines)
    else:
        write_lines(Path(output), lines, overwrite)


def predictions(estimator: Estimator, texts: Sequence[str], notes: list[str]) -> Floats:
    """Rate each text that is not blank, and add a note if the language is new to the estimator."""
    if (language := estimator.language).base not in estimator.about.languages:
        notes.append(f"{estimator.name} saw no ratings of {language.name} sources. Check it with `hardset validate`.")
    step = BATCH_SENTENCES if estimator.about.kind == "light" else ENCODED_SENTENCES
    parts = [np.zeros(0)]
    with progress_bar("Rating", len(texts), " sentences", show=len(texts) > step) as bar:
        for batch in batched(texts, step):
            parts.append(estimator(batch))
            bar.update(len(batch))
    return np.where([bool(text.strip()) for text in texts], np.concatenate(parts), np.nan)
