"""Where the suite and the systems came from, and whether a model is judged on items that it helped to choose."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hardset.compute.models import public_name
from hardset.evaluation.batches import Scored
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.exchange.runs import SAMPLES, read_about
from hardset.metrics.base import Metric
from hardset.records import Item

_SHOWN_SETTINGS = ("model", "revision", "backend", "temperature", "top_p", "top_k", "seed", "precision")


def suite_at(testset: Path) -> tuple[dict[str, Any], list[Item]]:
    """The manifest and the items; both are empty for a test set that is no suite."""
    if not testset.is_dir():
        return {}, []
    from hardset.suite.storage import read_suite

    suite = read_suite(testset)
    return suite.manifest, suite.items


def describe_suite(manifest: Mapping[str, Any]) -> dict[str, Any]:
    if not manifest:
        return {}
    described = {name: manifest[name] for name in ("name", "version", "content_hash")}
    return {"suite": described | {"seed": manifest.get("recipe", {}).get("seed")}}


def describe_system(path: Path | None) -> dict[str, Any]:
    """Only a run records how it was made."""
    about = path and read_about(path.parent if path.name == SAMPLES else path)
    if not about:
        return {}
    settings = {name: about["settings"].get(name) for name in _SHOWN_SETTINGS}
    settings["model"] = public_name(str(settings["model"] or ""))
    return {"run": {name: value for name, value in settings.items() if value not in (None, "")}}


def describe_metric(scored: Scored, test_set: EvaluationSet) -> dict[str, object]:
    metric, counts = scored.metric, {len(test_set.references[place]) for place in scored.sources.tolist()}
    references = f"nrefs:{min(counts) if len(counts) == 1 else 'var'}|" if metric.needs_reference else ""
    return {
        "signature": references + metric.signature,
        "higher_is_better": metric.higher_is_better,
        "diagnostic": metric.diagnostic,
        "items": len(scored.sources),
        "segment_name": metric.segment_name,
    }


def _bare(name: str) -> str:
    """`Qwen/Qwen3-8B` on the hub, a folder `Qwen3-8B` and a system `qwen3_8b` are one model."""
    return "".join(filter(str.isalnum, name.rstrip("/").rpartition("/")[2])).casefold()


def selection_notes(
    manifest: Mapping[str, Any], systems: Mapping[str, Mapping[str, Any]], metrics: Sequence[Metric]
) -> Iterator[str]:
    def roles(names: Sequence[str], revision: str) -> str:
        bare = set(map(_bare, names)) - {""}
        found = (
            f"{public_name(one['name'])}, as its {one['role']}"
            for one in manifest.get("selection_models", ())
            if _bare(one["name"]) in bare or (len(revision) >= 12 and str(one.get("revision")).startswith(revision))
        )
        return "; ".join(dict.fromkeys(found))

    for name, described in systems.items():
        run = described.get("run", {})
        if used := roles([name, run.get("model", "")], str(run.get("revision", ""))):
            yield (
                f"The system {name} influenced the suite's selection ({used}). The items are those that it found "
                "hard, so it may rank lower here than it deserves."
            )
    for metric in metrics:
        # The signature names the model of a neural metric, and may that of a user's own.
        parts = dict(part.partition(":")[::2] for part in metric.signature.split("|"))
        if used := roles([parts.get("model", metric.name)], parts.get("rev", "")):
            yield (
                f"The metric {metric.name} influenced the suite's selection ({used}), so it may overstate how hard "
                "the items are. Confirm with another metric."
            )
