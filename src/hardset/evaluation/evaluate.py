"""`hardset evaluate`: from translations to a verdict for each category."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from hardset import __version__
from hardset.errors import HardsetError, readable
from hardset.evaluation.coverage import Translations, near_copy_notes, settle_outputs, wrong_language_notes
from hardset.evaluation.evidence import gather_evidence
from hardset.evaluation.flag_rates import sample_flags, tabulate_flags, wrong_script_notes
from hardset.evaluation.item_texts import pack_items
from hardset.evaluation.metric_choice import Metrics, choose_metrics, load_scores
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.provenance import describe_metric, describe_suite, describe_system, selection_notes, suite_at
from hardset.evaluation.regressions import check_baseline, tabulate_regressions
from hardset.evaluation.sampling_tables import common_n, tabulate_sampling, tabulate_variation
from hardset.evaluation.score import computed_scores, inner_scores
from hardset.evaluation.score_signs import require_agreement
from hardset.evaluation.significance import judge, small_category_notes, tabulate
from hardset.evaluation.store import check_results_folder, check_same_inputs
from hardset.evaluation.unicode_forms import in_nfc
from hardset.exchange.evaluation_set import EvaluationSet, languages_of, load_evaluation_set
from hardset.exchange.system_outputs import Outputs, read_outputs, system_name
from hardset.metrics.base import Metric
from hardset.metrics.registry import INNER
from hardset.progress import log
from hardset.report.notebook import Results
from hardset.report.report import store_results
from hardset.report.webpage import plotly_path
from hardset.results import Evaluation
from hardset.stats.arrays import ALPHA
from hardset.stats.inference import default_draws
from hardset.storage.hashes import digest
from hardset.storage.paths import StrPath, as_paths, optional_path
from hardset.storage.reading import uncompressed_name
from hardset.storage.tables import printable
from hardset.text.languages import Pair, get_pair

NamedPaths = StrPath | Sequence[StrPath] | Mapping[str, StrPath]
"""Paths, strings like `name=path`, or a mapping from names to paths."""


def evaluate(
    testset: StrPath,
    systems: NamedPaths = (),
    *,
    pair: str | None = None,
    references: StrPath | Sequence[StrPath] = (),
    metrics: Metrics | None = None,
    scores: NamedPaths = (),
    output: StrPath | None = None,
    options: EvaluateOptions | None = None,
) -> Evaluation:
    """Score systems on a suite or a file of sources, overall and by category, and test every pair.

    `scores` are tables of segment scores made elsewhere. The results and their report go to `output`, if given.
    """
    options = options or EvaluateOptions()
    if options.engine != "local":
        from hardset.compute.engines import check_engine

        check_engine(options.engine)
    labels = optional_path(options.categories), optional_path(options.documents)
    system_files = _named(systems, system_name)
    score_files = _named(scores, lambda path: uncompressed_name(path).stem)
    if output:
        plotly_path()  # the report needs it, so its absence is told before any work
        inputs = [Path(testset), *system_files.values(), *score_files.values(), *as_paths(references), *labels]
        check_results_folder(Path(output), filter(None, inputs), options.overwrite)
    test_set = load_evaluation_set(Path(testset), pair, as_paths(references), *labels, options.encoding)
    if not system_files and not score_files:
        raise HardsetError("There is nothing to evaluate. Name one system at least, or give --scores.")
    notes: list[str] = []
    outputs = {
        name: read_outputs(path, test_set.sources, options.encoding, test_set.pair)
        for name, path in system_files.items()
    }
    _agree_on_pair(test_set, outputs)
    translations, covered = settle_outputs(outputs, test_set.sources, options.missing, notes)
    languages = _languages(test_set, translations, as_paths(references))
    _check_resources(options, languages)
    if options.unicode == "nfc":
        translations, test_set = in_nfc(translations, test_set)
    notes += wrong_language_notes(translations, languages.target)
    loaded = load_scores(score_files, list(translations), test_set, covered, options, notes)
    choice = choose_metrics(metrics, score_files, test_set, languages.target, bool(translations), options, notes)
    computed = choice.metrics
    n = common_n(np.array([len(row) for row in one.samples]) for one in translations.values())
    if not computed and not loaded and n == 1:
        raise HardsetError(
            f"No metric can run on {testset}: it has no references, and no system has several samples. "
            "Pass --reference FILE, --metrics comet-qe, or segment scores with --scores FILE."
        )
    names = [metric.name for metric in computed] + list(score_files) + [INNER] * (n > 1)
    directed = {*options.lower_is_better, *options.higher_is_better}
    if unknown := (set(options.detect) - set(names)) | (directed - set(score_files)):
        raise HardsetError(
            f"'{min(unknown)}' is no metric for that option. --detect takes any of {', '.join(names)}, "
            "and --lower-is-better and --higher-is-better the name of loaded --scores."
        )
    if both := {*options.lower_is_better} & {*options.higher_is_better}:
        raise HardsetError(f"--lower-is-better and --higher-is-better both name {min(both)}. Keep one.")
    log.info("Metrics: %s.", ", ".join(names))
    every_metric = computed + [one.metric for one in loaded]
    described = {name: describe_system(system_files.get(name)) for name in translations or loaded[0].systems}
    deciding = sum(not metric.diagnostic for metric in every_metric)
    if options.baseline is not None:
        check_baseline(options.baseline, list(described), deciding)
    manifest, items = suite_at(Path(testset))
    for note in selection_notes(manifest, described, every_metric):
        log.warning("Warning: %s", note)
        notes.append(note)
    if options.by_difficulty:
        _add_slices(test_set, languages, options, notes)
    inputs_hash = _inputs_hash(test_set, languages, translations, list(described), every_metric, options)
    if output and not options.overwrite:
        check_same_inputs(Path(output), inputs_hash)

    scored = computed_scores(computed, translations, test_set, covered, options, notes) + loaded
    require_agreement(scored, score_files, options)
    inner = [inner_scores(translations, covered, languages.target, n)] if n > 1 else []
    ranked = scored + (inner if choice.shows_inner or not scored else [])
    if not all(len(one.sources) for one in ranked):
        raise HardsetError("No item has everything that a metric needs from every system. Check their coverage.")
    system_count = len(ranked[0].systems)
    against_baseline = (system_count - 1) * deciding * len(test_set.categories) * (options.baseline is not None)
    draws = max(options.draws or 0, default_draws(system_count, against_baseline))
    about = {
        "hardset": __version__,
        "testset": {
            "name": readable(Path(testset).resolve().name),
            "items": len(test_set.sources),
            "sha256": test_set.identity,
        }
        | describe_suite(manifest),
        "inputs": inputs_hash,
        "systems": described,
        "pair": str(languages),
        "metrics": {one.metric.name: describe_metric(one, test_set) for one in scored + inner},
        "statistics": {"draws": draws, "seed": options.seed, "alpha": ALPHA, "missing": options.missing},
        **({"unicode": options.unicode} if options.unicode else {}),
        "notes": notes,
    }
    evaluation = Results(about)
    for verdict in judge(ranked, test_set, draws, options.seed):
        tabulate(verdict, test_set, options.seed, evaluation)
        if not verdict.scored.metric.diagnostic:
            tabulate_sampling(verdict, options.seed, options.detect.get(verdict.scored.metric.name), evaluation)
    for one in scored + inner:
        tabulate_variation(one, test_set, evaluation)
    thorough = any(one.metric.counts_cuts for one in scored)
    flags = {name: sample_flags(one, test_set, languages, thorough) for name, one in translations.items()}
    tabulate_flags(translations, flags, scored, test_set, np.flatnonzero(covered), evaluation)
    notes += wrong_script_notes(evaluation, test_set, languages)
    notes += [*near_copy_notes(translations), *small_category_notes(evaluation, system_count)]
    if options.baseline is not None:
        tabulate_regressions(options.baseline, evaluation)
    pack_items(test_set, translations, ranked, flags, gather_evidence(test_set, items, languages, options), evaluation)
    if output:
        store_results(evaluation, Path(output), options.overwrite)
    return evaluation


def _named(given: NamedPaths, default_name: Callable[[Path], str]) -> dict[str, Path]:
    if isinstance(given, Mapping):
        return {name: Path(path) for name, path in given.items()}
    named: dict[str, Path] = {}
    for entry in [given] if isinstance(given, str | os.PathLike) else given:
        name, equals, rest = str(entry).partition("=")
        explicit = name and equals and not Path(entry).exists()
        name, path = (name, Path(rest)) if explicit else (default_name(Path(entry)), Path(entry))
        name = printable(readable(name))  # as the tables store it
        if name in named:
            raise HardsetError(f"{named[name]} and {path} would both be called '{name}'. Write one as NAME={path}.")
        named[name] = path
    return named


def _agree_on_pair(test_set: EvaluationSet, outputs: Mapping[str, Outputs]) -> None:
    """A run knows its pair."""
    for name, one in outputs.items():
        if recorded := one.run.get("pair"):
            test_set.pair = test_set.pair or get_pair(recorded)
            if not test_set.pair.matches(get_pair(recorded)):
                raise HardsetError(
                    f"{name} is a run for {recorded}, not {test_set.pair}. Check --pair and the systems."
                )


def _check_resources(options: EvaluateOptions, pair: Pair) -> None:
    """A file that was named must be right, also where this evaluation makes no use of it."""
    if options.spacy_model and not Path(options.spacy_model).is_dir():
        raise HardsetError(f"{options.spacy_model}: no such folder. Check --spacy-model.")
    if options.lexicon:
        from hardset.lexicon.table import read_lexicon

        read_lexicon(Path(options.lexicon), pair)


def _inputs_hash(
    test_set: EvaluationSet,
    pair: Pair,
    translations: Mapping[str, Translations],
    systems: list[str],
    metrics: Sequence[Metric],
    options: EvaluateOptions,
) -> str:
    """Covers what decides the scores, so that other results in the output folder are noticed before any work."""
    return digest(
        [test_set.identity, str(pair), test_set.clusters.tolist(), systems],
        [(name, places.tolist()) for name, places in test_set.categories.items()],
        [digest(system.samples, system.greedy) for system in translations.values()],
        [(metric.name, metric.signature, metric.higher_is_better) for metric in metrics],
        [options.missing, options.draws, options.seed, dict(options.detect), options.baseline, options.unicode],
    )


def _languages(test_set: EvaluationSet, translations: Mapping[str, Translations], references: Sequence[Path]) -> Pair:
    texts = [text for row in test_set.references for text in row]
    named = ", ".join(map(str, references)) or "the references"
    if not texts:
        texts, named = [row[0] for one in translations.values() for row in one.samples], "the outputs"
    languages, guessed = languages_of(test_set, texts, named)
    if guessed and texts:
        log.info("The target language looks like %s. Pass --pair if it is not.", languages.target.name)
    return languages


def _add_slices(test_set: EvaluationSet, languages: Pair, options: EvaluateOptions, notes: list[str]) -> None:
    from hardset.rating.by_difficulty import slice_by_difficulty

    if taken := sorted({"word", "length", "short", "long", "grammar", "entropy"} & test_set.categories.keys()):
        if options.categories or not test_set.sources.categories:
            raise HardsetError(
                f"{test_set.sources.name} already has the category '{taken[0]}'. Leave out --by-difficulty."
            )
        notes.append(f"The slices by difficulty take the place of the test set's own categories {', '.join(taken)}.")
    resources = optional_path(options.lexicon), optional_path(options.spacy_model)
    slices, slice_notes = slice_by_difficulty(test_set.sources.texts, languages, *resources, options.cache)
    test_set.categories |= slices
    notes += slice_notes
