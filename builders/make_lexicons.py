"""Remake the lexicons that hardset ships: python builders/make_lexicons.py FOLDER

FOLDER holds en-zh.tsv.gz and en-de.tsv.gz, English first. src/hardset/lexicon/tables/README.md credits them.
"""

import sys
from pathlib import Path

from hardset.difficulty.entropy import MIN_OCCURRENCES
from hardset.lexicon.building import build_lexicon
from hardset.lexicon.parallel import open_bitexts
from hardset.lexicon.table import shipped_table, write_lexicon
from hardset.records import WordEntry
from hardset.storage.hashes import describe_files
from hardset.text.languages import get_pair


def main(folder: Path) -> None:
    for other in ("zh", "de"):
        data = [folder / f"en-{other}.tsv.gz"]
        for pair in (get_pair(f"en-{other}"), get_pair(f"{other}-en")):
            lexicon = build_lexicon(open_bitexts(data, pair, swap=pair.source.code != "en"), pair)
            lexicon.about["inputs"] = describe_files(data)
            # Figures only: counts for all words, and translations where there is enough to go by.
            lexicon.fingerprints = lexicon.fingerprints[:0]
            lexicon.entries = {
                word: entry if entry.occurrences >= MIN_OCCURRENCES else WordEntry(entry.occurrences, None, [])
                for word, entry in lexicon.entries.items()
            }
            write_lexicon(lexicon, shipped_table(pair))
            print(f"{pair}: {lexicon.about['pairs']:,} pairs, {len(lexicon.entries):,} words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
