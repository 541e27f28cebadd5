"""A small suite with three systems, and a stand-in locator that takes the word after `der` for the rendering."""

import csv
import re
from collections import Counter

import hardset
from hardset.checks.focus import FocusMatcher
from hardset.grading.renderings import Rendering
from hardset.text.languages import get_language

MARKUP = '<img src="/x" onerror="document.title=1"> 𠮷 &amp;'
ROWS = [
    ("navvy", "The navvy dug a trench.", "word"),
    ("terrapin", f"A terrapin sat by {MARKUP}.", "word"),
    ("pitch", "The pitch was sticky.", "entropy"),
    ("plain", "Nothing is hard here.", "control"),
]
SYSTEMS = {
    "alpha-mt": ["Der Erdarbeiter grub.", f"Da saß der Wasserhahn {MARKUP}.", "Der Teer war klebrig.", "Nichts."],
    "beta-mt": ["Der Matrose grub.", "Da saß der kleine Sumpfkriecher.", "Der Teer klebte.", "Nichts hier."],
    "gamma-mt": ["Der Matrose hob aus.", "Es saß etwas da.", "Der Platz war klebrig.", "Gar nichts."],
}
VERDICTS = {"Erdarbeiter": "right", "Matrose": "wrong", "Wasserhahn": "wrong", "Teer": "right", "Platz": "wrong"}


def make_suite(folder, rows=ROWS, **references):
    records = [
        {"id": name, "source": source, "category": category, "reference": references.get(name, "")}
        | ({"focus": name, "reason": "a rare word"} if name in source else {})
        for name, source, category in rows
    ]
    return hardset.adopt(records, pair="en-de", output=folder)


def word_after_der(items, outputs, pair, encoder):
    found = []
    for texts in outputs:
        groups, counts = {}, Counter(texts)
        for text in counts:
            match = re.search(r"\b[Dd]er (\S*\w)", text)
            span = match.span(1) if match else (0, len(text))
            groups.setdefault((text[slice(*span)], not match), {})[text] = span
        found.append(
            [
                Rendering(text, whole, sum(map(counts.get, members)), *next(iter(members.items())), members)
                for (text, whole), members in groups.items()
            ]
        )
    return found


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def write_tsv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter="\t", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def exported(grading, folder, **arguments):
    grading.export(folder / "export.tsv", overwrite=True, **arguments)
    return read_tsv(folder / "export.tsv")


def filled(grading, folder, verdicts=VERDICTS, **arguments):
    rows = exported(grading, folder, **arguments)
    return [row | {"verdict": verdicts.get(row["rendering"], row["verdict"])} for row in rows]


def outcomes(suite, systems=SYSTEMS, language="de"):
    """Give the first letters of the outcomes, with a word for each item that has a check."""
    target = get_language(language)
    checks = [(at, check) for at, item in enumerate(suite.items) if (check := item.check_for(target))]
    return " ".join(
        "".join(FocusMatcher(check, target)(texts[at]).outcome[0] for texts in systems.values()) for at, check in checks
    )
