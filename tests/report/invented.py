"""An invented German-English suite, and simulated systems that garble its references at known rates."""

import json
import random

from hardset import __version__
from hardset.records import Item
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


def _item(number, kind, chance):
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
    return Item(
        f"i{number}", source, category, half, evidence=evidence, length=len(source.split()), references=(reference,)
    )


def write_suite(folder, size, **manifest):
    chance = random.Random(1)
    kinds = [kind for kind in DIFFICULTY for _ in range(size // 2 if kind in {"short", "long"} else size)]
    items = [_item(number, kind, chance) for number, kind in enumerate(kinds)]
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


def write_all(folder, size, n):
    suite = write_suite(folder / "suite", size)
    return suite, [write_run(folder / name, suite, rates, n) for name, rates in SYSTEMS.items()]
