"""An invented German-English suite, and simulated systems that garble its references at known rates."""

import json
import random

from hardset import __version__
from hardset.records import Check, Item
from hardset.report.listing import json_bytes
from hardset.results import (
    About,
    AboutMetric,
    AboutStatistics,
    AboutSystem,
    AboutTestSet,
    Comparison,
    Evaluation,
    Flag,
    Packed,
    Score,
)
from hardset.storage.hashes import digest
from hardset.suite.manifest import Manifest
from hardset.suite.storage import store_suite

SUBJECTS = [
    ("Der Müller", "The miller"), ("Die Lehrerin", "The teacher"), ("Der alte Fischer", "The old fisherman"),
    ("Unsere Nachbarin", "Our neighbour"), ("Der Bürgermeister", "The mayor"), ("Die junge Ärztin", "The young doctor"),
    ("Ein Reisender", "A traveller"), ("Der Gärtner", "The gardener"),
]  # fmt: skip
VERBS = [("fand", "found"), ("kaufte", "bought"), ("malte", "painted"), ("verlor", "lost"), ("suchte", "looked for")]
THINGS = [("Tisch", "table"), ("Brief", "letter"), ("Mantel", "coat"), ("Schlüssel", "key"), ("Koffer", "suitcase")]
RARE_THINGS = [("Spinnrocken", "distaff"), ("Dreschflegel", "flail"), ("Wetzstein", "whetstone")]
PLACES = [
    ("am Fluss", "by the river"), ("auf dem Markt", "at the market"), ("hinter der Kirche", "behind the church"),
    ("in der Stadt", "in the town"), ("im Garten", "in the garden"), ("vor dem Bahnhof", "outside the station"),
]  # fmt: skip
TAIL = (
    ", obwohl es seit Tagen regnete und niemand helfen wollte",
    ", although it had rained for days and nobody would help",
)
WRONG_WORDS = "stone house went small other made some with under thing".split()
DIFFICULTY = {"word": 0.10, "short": -0.03, "long": 0.04, "grammar": 0.06, "entropy": 0.0, "control": 0.0}
SYSTEMS = {
    "large-llm": {"all": 0.10},
    "NLLB_MBR_BLEU": {"all": 0.085, "long": 0.12},
    "tuned-7b": {"all": 0.15, "word": 0.08},
    "base-7b": {"all": 0.17, "short": 0.12},
    "small-nmt": {"all": 0.23, "grammar": 0.08},
}
"""The share of words that each gets wrong, overall and in addition where it is weak."""


def _item(number, kind, chance, checked):
    subject, verb, place = map(chance.choice, (SUBJECTS, VERBS, PLACES))
    thing = chance.choice(RARE_THINGS if kind == "word" else THINGS)
    source, reference = (
        f"{subject[side]} {verb[side]} {article} {thing[side]}"
        + f" {place[side]}" * (kind != "short") + TAIL[side] * (kind == "long") + "."
        for side, article in enumerate(("den", "the"))
    )  # fmt: skip
    start = source.index(thing[0])
    evidence = {"summary": f"{thing[0]} is rare", "spans": [[start, start + len(thing[0])]]} if kind == "word" else {}
    category, half = ("length", kind) if kind in {"short", "long"} else (kind, "")
    checks = {"en": Check((thing[1],), ("stone", "thing"))} if kind == "word" and checked else {}
    return Item(
        f"i{number}", source, category, half, evidence=evidence, length=len(source.split()), references=(reference,),
        checks=checks,
    )  # fmt: skip


def write_suite(folder, size, checked=False, **manifest):
    chance = random.Random(1)
    kinds = [kind for kind in DIFFICULTY for _ in range(size // 2 if kind in {"short", "long"} else size)]
    items = [_item(number, kind, chance, checked) for number, kind in enumerate(kinds)]
    about = {
        "name": "invented-de-en", "pair": "de-en", "hardset": __version__, "recipe": {"name": "invented", "seed": 1},
        "length_unit": "words", "sentences": {"seen": 9000, "pool": 8200}, "notes": [],
        "rejections": {"fragment": 700, "markup": 100, "hole": 0},
        "categories": {item.category: {"items": size, "passed_over": {"name": 3}} for item in items},
    }  # fmt: skip
    return store_suite(Manifest(**about | manifest), items, [], folder, folder.parent)[0]


def write_run(folder, suite, rates, n, model="invented"):
    chance, lines = random.Random(folder.name), []
    for item in suite.items:
        kind = item.half or item.category
        rate = rates["all"] + rates.get(kind, 0) + DIFFICULTY[kind]
        for sample in [*range(n), "greedy"]:
            words = [
                chance.choice(WRONG_WORDS) if chance.random() < rate else word for word in item.references[0].split()
            ]
            cut = kind == "long" and "long" in rates and chance.random() < 0.1
            text = " ".join(words[:9] if cut else words)
            lines.append({"id": item.id, "sample": sample, "text": text, "raw": text, "flags": ["truncated"] * cut})
    folder.mkdir(parents=True)
    (folder / "samples.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    sources = digest([item.id for item in suite.items], [item.source for item in suite.items])
    settings = {
        "sources": sources,
        "pair": "de-en",
        "model": model,
        "backend": "simulated",
        "temperature": 0.5,
        "seed": 1,
    }
    (folder / "run.json").write_text(json.dumps({"format_version": 1, "n": n, "settings": settings}))
    return folder


def write_all(folder, size, n, checked=False):
    suite = write_suite(folder / "suite", size, checked)
    return suite, [write_run(folder / name, suite, rates, n) for name, rates in SYSTEMS.items()]


CHECKED_SOURCES = {
    "word": ("Er fand den Wetzstein.", "Wetzstein"),
    "idiom": ("😀 Sie hat 3 Mal Schwein gehabt.", "Schwein gehabt"),
}
CHECKED_OUTPUTS = {
    "good": {
        "word": [("He found the whetstone.", "whetstone", "pass")] * 2,
        "idiom": [("😀 She got lucky 3 times.", "got lucky", "pass"), ("She did well 3 times.", "", "undecided")],
    },
    "<b>bad": {
        "word": [("He found the whetstone.", "whetstone", "pass"), ("A <i>wet stone.", "<i>wet stone", "fail")],
        "idiom": [("😀 She had pig 4 times.", "had pig", "fail")] * 2,
    },
}  # fmt: skip
"""Each sample's text, the form in it, and the outcome."""


def checked_results():
    """Results written out by hand: an item a category, two samples, and every outcome of a check."""
    figures = {
        "critical": {"good": [(0, 0)] * 3, "<b>bad": [(50, 0), (0, 0), (100, 0)]},
        "chrf": {"good": [(70, 0)] * 3, "<b>bad": [(40, 0)] * 3},
        "pass": {"good": [(75, 25), (100, 0), (50, 50)], "<b>bad": [(25, 0), (50, 0), (0, 0)]},
    }
    metrics = {
        name: AboutMetric(signature="v:1", higher_is_better=name != "critical", diagnostic=False, items=2)
        for name in figures
    }
    metrics["pass"].signature = "v:1|by:graders+reference"
    about = About(
        hardset=__version__, testset=AboutTestSet(name="invented", items=2, sha256="0" * 64), pair="de-en", notes=[],
        systems={name: AboutSystem() for name in CHECKED_OUTPUTS}, metrics=metrics,
        statistics=AboutStatistics(draws=1000, seed=1, alpha=0.05, missing="error"),
    )  # fmt: skip
    results, categories = Evaluation(about), ["all", *CHECKED_SOURCES]
    for metric, systems in figures.items():
        for place, category in enumerate(categories):
            rows = [
                Score(name, metric, category, row[place][0], 0, 100, rank, 1, 1 + (not place), 2, 1, 2, row[place][1])
                for rank, (name, row) in enumerate(systems.items(), 1)
            ]
            results.scores += rows
            delta = rows[0].score - rows[1].score
            results.comparisons.append(Comparison(metric, category, *systems, delta, 1, 1, 50, "bootstrap"))
    for category, rate in zip(categories, (0.5, 0, 1), strict=True):
        results.flags += [Flag("<b>bad", category, "changed_numbers", rate), Flag("good", category, "cut_by_x", rate)]
    items, outputs = [], []
    for place, (category, (source, focus)) in enumerate(CHECKED_SOURCES.items(), 1):
        samples = [system[category] for system in CHECKED_OUTPUTS.values()]
        items.append({
            "id": category, "source": source, "spans": [_span(source, focus)], "categories": [category],
            "scores": {metric: [row[place][0] for row in systems.values()] for metric, systems in figures.items()},
        })  # fmt: skip
        outputs.append({
            "id": category, "samples": [[text for text, _, _ in own] for own in samples], "scores": {},
            "focus": [[[outcome, *_span(text, form)] for text, form, outcome in own] for own in samples],
            "flags": [[1, sample, "changed_numbers", "3 is lost"] for sample in (0, 1) if category == "idiom"],
        })  # fmt: skip
    results.items, results.outputs = (Packed.of(map(json_bytes, lines)) for lines in (items, outputs))
    return results


def _span(text, part):
    return [text.index(part), text.index(part) + len(part)] if part else [None, None]
