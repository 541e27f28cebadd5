"""The items that a page lists: all of them, unless they would make it too heavy."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress
from typing import Any

import orjson

from hardset.difficulty.registry import dimensions_of_halves
from hardset.records import CONSTRUCTION, Item
from hardset.report.document import Listing
from hardset.report.significance import pair_tests
from hardset.report.view import View, spelled
from hardset.results import Packed

MAX_PACKED_BYTES = 13_000_000
MAX_ITEMS = 20_000


def item_record(item: Item) -> dict[str, Any]:
    """Return what the list shows of any item. A part without a value is left out."""
    record = {
        "categories": list(filter(None, (item.category, item.half))),
        "references": item.references,
        "spans": item.evidence.get("spans"),
        "evidence": item.reason,
        "construction": str(item.evidence.get(CONSTRUCTION) or ""),
        "title": item.title,
        "url": item.url,
        "checks": {code: {"accept": check.accept, "reject": check.reject} for code, check in item.checks.items()},
    }
    predicted = {} if item.predicted is None else {"predicted": item.predicted}
    return {"id": item.id, "source": item.source, **predicted} | {
        name: value for name, value in record.items() if value
    }


def json_bytes(record: object) -> bytes:
    """Return a record as a line for `Packed`."""
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def suite_listing(
    items: Sequence[Item], pair: str, meanings: Mapping[str, str], constructions: Mapping[str, str]
) -> Listing:
    """List a suite's items, or an even spread of them, with what their categories and constructions mean."""
    shown = items[:: -(-len(items) // MAX_ITEMS)]
    about = {"systems": [], "metrics": {}, "languages": _languages(pair), "rules": [], "total": len(items)}
    about["halves"] = {item.half: item.category for item in items if item.half}
    about |= {"meanings": meanings, "constructions": constructions}
    about["predicted"] = any(item.predicted is not None for item in items)
    return Listing(Packed.of(json_bytes(item_record(item)) for item in shown), Packed(), about)


def listing_of(view: View) -> Listing:
    """List an evaluation's items, with every output, and the tests by which two systems are compared."""
    items, outputs = view.evaluation.items, view.evaluation.outputs
    metrics = {
        metric: {
            "label": spelled(view.about.metrics[metric].segment_name or metric)
            + ", with undecided outputs as not passed" * view.is_open(metric),
            "name": spelled(metric),
            "corpus": view.is_corpus_score(metric),
            "sign": view.sign(metric),
            "digits": view.digits(metric),
            "order": [row.system for row in view.board(metric, view.overall(metric))],
        }
        for metric in view.metrics
    }
    about = {
        "systems": list(view.numbered_systems), "metrics": metrics, "rules": view.rules, "total": len(items),
        "languages": _languages(view.about.pair), "halves": dimensions_of_halves(), "meanings": view.meanings,
        "constructions": view.about.testset.constructions, "alpha": view.alpha,
        "sampled": any(row.n > 1 for row in view.evaluation.scores),
    }  # fmt: skip
    tests = {metric: found for metric in view.metrics if (found := pair_tests(view, metric))}
    about["compared"] = list(tests)
    room = min(MAX_ITEMS, len(items) * MAX_PACKED_BYTES // max(1, items.size + outputs.size))
    if room < len(items):
        kept = _most_telling(items, view.metrics[0], view.sign(view.metrics[0]), room)
        items, outputs = (Packed.of(compress(lines, kept)) for lines in (items, outputs))
    return Listing(items, outputs, about, Packed.of(map(json_bytes, tests.values())))


def _languages(pair: str) -> list[str]:
    """For the `lang` attribute, by which a browser picks Simplified, Traditional or Japanese glyphs."""
    parts = pair.split("-")
    cut = 2 if len(parts) > 2 and parts[1].istitle() else 1
    return ["-".join(parts[:cut]), "-".join(parts[cut:])]


def _most_telling(items: Packed, metric: str, sign: int, count: int) -> list[bool]:
    """By turns the hardest item, the one on which systems differ most, and one of an even spread."""
    scores = (orjson.loads(line)["scores"].get(metric, ()) for line in items)
    rows = [[sign * score for score in row if score is not None] for row in scores]
    scored = [place for place, row in enumerate(rows) if row]
    hardest = sorted(scored, key=lambda place: sum(rows[place]) / len(rows[place]))
    disputed = sorted(scored, key=lambda place: min(rows[place]) - max(rows[place]))
    even = sorted(range(len(rows)), key=lambda place: place * 0.6180339887 % 1)
    turns = chain(chain.from_iterable(zip(hardest, disputed, even, strict=False)), even)
    kept = set(list(dict.fromkeys(turns))[:count])
    return [place in kept for place in range(len(rows))]
