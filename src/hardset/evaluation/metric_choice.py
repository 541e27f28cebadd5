"""Decide, before any work, which metrics run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from hardset import __version__
from hardset.checks.glossary import Glossary
from hardset.errors import HardsetError
from hardset.evaluation.coverage import Translations
from hardset.evaluation.options import EvaluateOptions
from hardset.evaluation.without_references import offers
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.judging.access import JudgeAccess
from hardset.metrics import registry
from hardset.metrics.base import Metric
from hardset.metrics.rates import CheckRate, CriticalErrors, PassRate, TermSuccess
from hardset.progress import log
from hardset.records import ORIGINS, Check, model_named
from hardset.results import CRITICAL, PASS, TERM_SUCCESS
from hardset.storage.hashes import digest
from hardset.text.languages import Pair

Metrics = str | Metric | type[Metric] | Sequence[str | Metric | type[Metric]]
"""Names, each perhaps as `name=model` or `module:Name`, or metrics of the user's own."""


@dataclass(frozen=True)
class MetricChoice:
    """The metrics that were asked for and can run."""

    metrics: list[Metric]
    n: int
    """How many samples every sampled source has. INNER is computed if that is over 1."""
    shows_inner: bool
    notes: list[str]
    names: list[str]
    """Of everything that will be scored: also the loaded metrics and INNER."""
    lack: str
    """What the first metric that was asked for lacks, if anything."""
    lacks_a_yardstick: bool
    """Whether there are no references and no checks, and nothing that runs tells good translations from bad."""

    def announce(self, test_set: str) -> None:
        """Say what will run, or stop if nothing can."""
        for note in self.notes:
            log.info(note)
        advice = "\n  ".join(["\nThese --metrics need no reference:", *offers()]) if self.lacks_a_yardstick else ""
        if not self.names:
            raise HardsetError(
                f"No metric can run on {test_set}: it lacks {self.lack}, and no system has several samples. Run "
                "`hardset grade` for pass rates, or pass --metrics critical, --reference FILE, --metrics comet-qe, or "
                f"segment scores with --scores FILE.{advice}"
            )
        log.info("Metrics: %s.%s", ", ".join(self.names), advice)


def choose_metrics(
    given: Metrics | None,
    loaded: Collection[str],
    test_set: EvaluationSet,
    pair: Pair,
    systems: Mapping[str, Translations],
    checks: Mapping[int, Check],
    glossary: Glossary | None,
    options: EvaluateOptions,
) -> MetricChoice:
    """Open the metrics that are named, or the default ones. Naming a loaded one is allowed, and changes nothing."""
    default = [*[PASS] * bool(checks), *registry.DEFAULT, *[CRITICAL] * bool(glossary)]
    entries = default if given is None else given.split(",") if isinstance(given, str) else given
    counts_terms = bool(glossary) and (given is None or options.glossary is not None)
    entries = [*(entries if isinstance(entries, Sequence) else [entries]), *[TERM_SUCCESS] * counts_terms]
    asked, shows_inner = _opened(entries, loaded, pair, options)
    if not any(test_set.references):
        for metric in asked:
            metric.drop_references()

    def lack(metric: Metric) -> str:
        needs = {
            "outputs": systems,
            "references": any(test_set.references) or not metric.needs_reference,
            "checks": checks or not isinstance(metric, PassRate),
            "a glossary": glossary or not isinstance(metric, TermSuccess),
        }
        return next((need for need, is_met in needs.items() if not is_met), "")

    runnable = [metric for metric in asked if not lack(metric)]
    notes = [
        f"Not run for want of {need}: {', '.join(metric.name for metric in asked if lack(metric) == need)}."
        for need in dict.fromkeys(map(lack, asked))
        if need and (given is not None or not (loaded or checks))
    ]
    n = min((len(row) for system in systems.values() for row in system.samples if len(row) > 1), default=1)
    if options.baseline is not None:
        # Critical errors alone make a weak gate, so they join another metric, and stand in for none unless asked.
        ranks = loaded or not all(metric.diagnostic for metric in runnable)
        if options.critical and ranks and systems and CRITICAL not in (*loaded, *(metric.name for metric in runnable)):
            runnable.append(CriticalErrors())
    names = [*(metric.name for metric in runnable), *loaded, *[registry.INNER] * (n > 1)]
    if names and (unknown := options.detect.keys() - names):
        raise HardsetError(f"--detect {min(unknown)}: no such metric here. Name one of {', '.join(names)}.")
    signed = [_signed(metric, checks, glossary) for metric in runnable]
    has_yardstick = any(test_set.references) or checks or loaded or any(map(_rates_quality, runnable))
    first_lack = lack(asked[0]) if asked else "a metric"
    return MetricChoice(signed, n, shows_inner, notes, names, first_lack, not has_yardstick)


def _rates_quality(metric: Metric) -> bool:
    return not isinstance(metric, CheckRate)


def _opened(
    entries: Sequence[str | Metric | type[Metric]], loaded: Collection[str], pair: Pair, options: EvaluateOptions
) -> tuple[list[Metric], bool]:
    """The metrics, and whether INNER is among the entries."""
    opened: dict[str, Metric] = {}
    shows_inner, access = False, JudgeAccess(options.judge_url, options.judge_backend, options.judge_api_key_env)
    for entry in entries:
        name, model = None, ""
        if isinstance(entry, str):
            if entry.strip().lower() in {"", *map(str.lower, loaded)}:
                continue
            written, _, model = entry.strip().partition("=")
            name = registry.canonical_name(written)
        if name == registry.INNER:
            shows_inner = True
            continue
        metric = registry.open_metric(
            name or entry, pair.target, model, options.precision, options.cache, source=pair.source, judge_access=access
        )
        if metric.name in loaded or (model and metric.name in opened):
            raise HardsetError(f"Two metrics would both be called '{metric.name}'. Run one at a time.")
        opened[metric.name] = metric
    if access.is_given and registry.JUDGE not in opened:
        raise HardsetError("--judge-url and the judge's other options need a judge. Add --metrics judge=MODEL.")
    return list(opened.values()), shows_inner


def _signed(metric: Metric, checks: Mapping[int, Check], glossary: Glossary | None) -> Metric:
    """A rate is comparable only under the same checks. The signature names no grader, since results get shared."""
    if isinstance(metric, PassRate):
        # A grader is whoever gave verdicts under a name, which in an imported table need not be a person.
        names = {name for check in checks.values() for name in check.decided_by.values()}
        deciders = {name if name in ORIGINS else "model" if model_named(name) else "graders" for name in names}
        metric.signature = f"by:{'+'.join(sorted(deciders))}|checks:{digest(list(checks.items()))[:12]}"
    elif isinstance(metric, CheckRate):
        terms = digest(list(map(list, glossary.terms)))[:12] if glossary else "no"
        metric.signature = f"glossary:{terms}|rules:{__version__}"
    return metric
