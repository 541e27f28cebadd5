"""A simulated engine, which looks each line of its standard input up in translations.tsv.

Version 2 mends the sense of one word, gets three others wrong, and translates the names of placeholders.
"""

import sys
from pathlib import Path

CHANGES = {
    "1": {},
    "2": {
        "Mörser": "Mörtel",
        "Mutter": "Nuss",
        "Feile": "Datei",
        "Dichtung": "Robbe",
        "{name}": "{Name}",
        "{order}": "{Bestellung}",
        "{date}": "{Datum}",
        "{amount}": "{Betrag}",
    },
}

table = Path(__file__).with_name("translations.tsv").read_text("utf-8")
translations = dict(row.split("\t") for row in table.splitlines())

for line in sys.stdin:
    translation = translations[line.strip()]
    for old, new in CHANGES[sys.argv[1]].items():
        translation = translation.replace(old, new)
    print(translation)
