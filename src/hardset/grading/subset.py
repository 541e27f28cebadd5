"""`hardset subset`: a smaller suite of the items that some systems found hardest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hardset.compute.models import public_name
from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored
from hardset.evaluation.load import Inputs, load
from hardset.evaluation.metric_choice import Metrics
from hardset.evaluation.options import EvaluateOptions
from hardset.exchange.forms import Data
from hardset.exchange.suites import is_given
from hardset.grading.disagreement import locating_model
from hardset.grading.item_hardness import Basis, ItemHardness, rate_items
from hardset.grading.picking import pick
from hardset.options import Count, checking
from hardset.progress import log
from hardset.records import CONTROL
from hardset.results import signature_parts
from hardset.storage.paths import StrPath, as_path
from hardset.storage.writing import is_taken
from hardset.suite.manifest import SUBSET, Manifest, SelectionModel
from hardset.suite.storage import Suite, as_suite, check_destination, derive_suite, read_manifest, require_manifest
from hardset.wording import counted

_REMEDY = (
    "Give the items a focus and two outputs each, or pass --reference FILE, --scores FILE, or a metric that needs no "
    "reference, such as --metrics comet-qe."
)


@checking("size", "output", "pair", "options")
def subset(
    suite: StrPath | Suite,
    systems: Data = (),
    *,
    size: Count,
    output: StrPath,
    pair: str | None = None,
    references: Data = (),
    metrics: Metrics | None = None,
    scores: Data = (),
    options: EvaluateOptions | None = None,
) -> Suite:
    """Keep the items of each category that the systems found hardest, and store them as a suite of their own.

    An item goes by how often the outputs fail its check, or else by how much their renderings of its focus differ,
    which needs the extra `[neural]`. One with no focus goes by a segment metric, or else by `predicted`. The control
    keeps the partners of the items that are kept, and is filled up at random, with their lengths.

    Args:
        suite: A suite or its folder.
        systems: Runs, files or translations in memory, as `evaluate` takes them, or a folder that `import` wrote.
        size: The number of items kept in each category.
        output: The folder of the new suite.
        pair: Source and target, if the outputs are in another language than the suite's.
        references: References for the metric, in place of the suite's own. They are not stored.
        metrics: The metrics for items with no focus. The default is chrF, unless there are `scores`.
        scores: Segment scores made elsewhere, as `evaluate` takes them.
        options: How inputs are read, what a gap means, and the `seed` of the control and of ties.

    Returns:
        The stored suite. Its manifest names the systems in `selection_models`, and has `kept_by` for each category.
    """
    parent, destination, options = as_suite(suite), as_path(output), options or EvaluateOptions()
    manifest = require_manifest(parent)
    check_destination(destination, lambda stored: _is_cut_from(stored, manifest, size))
    inputs = _load(parent, systems, pair, references, metrics, scores, options)
    _require_same_choosers(destination, _choosers(inputs, {}, []))
    rated, scored = rate_items(parent.items, inputs)
    if not rated:
        raise HardsetError(f"{parent.path}: outside the control, no item has an output of every system. Check them.")
    if all(hardness.basis == "chance" for hardness in rated.values()):
        raise HardsetError(f"{parent.path}: nothing tells which of its items are hard. {_REMEDY}")
    kept = pick(parent.items, rated, inputs.test_set, size, options.seed)
    kept_by = {name: _kept_by(name, places, rated, scored) for name, places in kept.items() if places}
    for note in [*inputs.notes, *_shortfalls(kept, rated, size)]:
        log.warning(note)
    items = [parent.items[place] for place in sorted(place for places in kept.values() for place in places)]
    change = {
        "kind": SUBSET,
        "summary": f"Of the {counted(len(parent), 'item')} of {manifest.name}, "
        f"{counted(len(items), 'was', 'were')} kept as a subset.",
        "size": size,
        "seed": options.seed,
        "pair": str(inputs.pair),
        "kept_by": kept_by,
        "parent_ids": [item.id for item in parent.items],
    }
    described = _described(manifest, kept_by, _choosers(inputs, rated, scored))
    derived, written = derive_suite(replace(parent, manifest=described), items, [], change, destination)
    if not written:
        _require_same_choosers(destination, described.selection_models)
        log.info("%s already holds this content, so nothing was written.", derived.path)
    return derived


def _is_cut_from(stored: Manifest, parent: Manifest, size: int) -> bool:
    """Tell whether a stored suite could be the parent's subset of this size."""
    if not stored.subsets or stored.subsets[-1].parent.content_hash != parent.content_hash:
        return False
    largest = max(category.items for category in parent.categories.values())
    return min(size, largest) == min(stored.subsets[-1].as_json()["size"], largest)


def _load(
    suite: Suite,
    systems: Data,
    pair: str | None,
    references: Data,
    metrics: Metrics | None,
    scores: Data,
    options: EvaluateOptions,
) -> Inputs:
    """Read the inputs, with only those metrics that are to rank items."""
    is_chosen = metrics is not None or is_given(scores)
    ranking = (metrics or ()) if is_chosen else "chrf"
    inputs = load(suite, systems, pair, references, ranking, scores, options, needs_metric=False)
    if is_chosen and inputs.choice.notes:
        raise HardsetError(f"{inputs.choice.notes[0]} Supply them, or name another metric.")
    return replace(inputs, notes=[note for note in inputs.notes if note not in inputs.choice.notes])


def _kept_by(category: str, places: list[int], rated: Mapping[int, ItemHardness], scored: Sequence[Scored]) -> str:
    """Say what chose a category's items, as in "12 by failed checks, 3 by chrf"."""
    if category == CONTROL:
        return f"{len(places):,} at random, with the lengths of the other items"
    phrases: dict[Basis, str] = {
        "checks": "by failed checks",
        "disagreement": "by disagreement on the focus",
        "metric": f"by {' and '.join(each.metric.name for each in scored)}",
        "predicted": "by the estimator's rating",
        "chance": "at random",
    }
    counts = Counter(rated[place].basis for place in places)
    return ", ".join(f"{counts[basis]:,} {phrase}" for basis, phrase in phrases.items() if counts[basis])


def _shortfalls(kept: Mapping[str, list[int]], rated: Mapping[int, ItemHardness], size: int) -> list[str]:
    notes = [
        f"{name} has only {counted(len(places), 'item')} to keep."
        for name, places in kept.items()
        if len(places) < size
    ]
    hard = {name: places for name, places in kept.items() if name != CONTROL}
    if drawn := [name for name, places in hard.items() if any(rated[at].basis == "chance" for at in places)]:
        notes.append(f"Items of {', '.join(drawn)} were drawn at random, since nothing tells which are hard. {_REMEDY}")
    return notes


def _choosers(inputs: Inputs, rated: Mapping[int, ItemHardness], scored: Sequence[Scored]) -> list[SelectionModel]:
    """Name each system and model as `evaluate` will look for it."""
    models = []
    for name in inputs.names:
        run = inputs.systems[name].run if inputs.systems else None
        model, revision = (public_name(run.model or ""), run.revision or "") if run else ("", "")
        models.append({"role": "subset system", "name": model or name, "revision": revision})
    for metric in (each.metric for each in scored):
        parts = signature_parts(metric.signature)
        name = public_name(parts.get("model", metric.name))
        models.append({"role": "subset metric", "name": name, "revision": parts.get("rev", "")})
    if any(hardness.basis == "disagreement" for hardness in rated.values()):
        models.append(locating_model())
    return list(map(SelectionModel.model_validate, models))


def _described(manifest: Manifest, kept_by: Mapping[str, str], choosers: list[SelectionModel]) -> Manifest:
    """The subset gets a name of its own, so that a report cannot be taken for one on the parent's next version."""
    models = {(model.role, model.name, model.revision): model for model in (*manifest.selection_models, *choosers)}
    entries = {name: entry.as_json() for name, entry in manifest.categories.items()}
    return manifest.changed(
        name=f"{manifest.name}-{SUBSET}",
        selection_models=list(models.values()),
        categories={
            name: entries.get(name, {}) | {"kept_by": kept_by.get(name, "")} for name in {**entries, **kept_by}
        },
    )


def _require_same_choosers(destination: Path, choosers: Sequence[SelectionModel]) -> None:
    """Other systems may keep the same items, and `evaluate` could not warn of those that the manifest lacks."""
    recorded = read_manifest(destination).selection_models if is_taken(destination) else choosers
    if any(model not in recorded for model in choosers):
        raise HardsetError(f"{destination} already holds a subset that was chosen by other systems. Name a new folder.")
