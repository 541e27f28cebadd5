"""Stand in for the people that a WMT test suite depends on. Everything is translated word for word.

    python simulate.py translator translate.xlsx translated.xlsx
    python simulate.py organisers submission.xml returned.xml

The organisers return three simulated systems. Each picks another translation than the translator for some words, and
two have a weakness besides.
"""

import random
import re
import sys
from importlib.resources import files
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet
from wordfreq import zipf_frequency

WORD = re.compile(r"[^\W\d]+")
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
LEXICON = pyarrow.parquet.read_table(files("hardset.lexicon") / "tables/en-de.parquet").to_pydict()
TRANSLATIONS = dict(zip(LEXICON["word"], LEXICON["translations"], strict=True))


def word_for_word(source: str, slips: float = 0.0, seed: str = "") -> str:
    """Give each word its likeliest translation, or with the chance `slips` its least likely. Names are copied."""
    chance = random.Random(seed + source)

    def translate(word: re.Match[str]) -> str:
        options = TRANSLATIONS.get(word[0].lower()) or [word[0]]
        return options[-1 if chance.random() < slips else 0]

    return WORD.sub(translate, THOUSANDS.sub(".", source))


def without_rare_words(source: str) -> str:
    """Leave out the lower-case words that occur less than once in a million."""
    return WORD.sub(lambda word: "" if word[0].islower() and zipf_frequency(word[0], "en") < 3 else word[0], source)


SYSTEMS = {
    "sim-steady": lambda source: source,
    "sim-drops-rare": without_rare_words,
    "sim-cuts-long": lambda source: " ".join(source.split()[:22]),
}


def translator(blank: str, filled: str) -> None:
    """Fill in the column `target` of a workbook from `hardset export`."""
    workbook = openpyxl.load_workbook(blank)
    headings, *rows = workbook["translate"].rows
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(headings, row, strict=True)}
        cells["target"].value = word_for_word(cells["source"].value)
    workbook.save(filled)


def organisers(submission: str, returned: str) -> None:
    """Add each system's translation to every document of a submission."""
    tree = ElementTree.parse(submission)
    for document in tree.findall(".//doc"):
        source = document.findtext("src/p/seg")
        for name, weakness in SYSTEMS.items():
            paragraph = ElementTree.SubElement(ElementTree.SubElement(document, "hyp", system=name, lang="de"), "p")
            ElementTree.SubElement(paragraph, "seg", id="1").text = word_for_word(weakness(source), 0.4, name)
    tree.write(returned, encoding="utf-8")


if __name__ == "__main__":
    role, *paths = sys.argv[1:]
    {"translator": translator, "organisers": organisers}[role](*paths)
