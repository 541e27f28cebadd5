"""Remake the shipped counts of attachments: python -m builders.count_attachments LANGUAGE SENTENCES.jsonl"""

import argparse
from pathlib import Path

from builders.estimators.data import extracted_sentences
from hardset.difficulty.grammar import count_attachments, shipped_attachments
from hardset.difficulty.parsing import CachedParser, open_parser
from hardset.storage.writing import json_line, write_lines
from hardset.text.languages import get_language


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("language", type=get_language)
    arguments.add_argument("sentences", type=Path, help="from `hardset extract`")
    arguments.add_argument("--count", type=int, default=30_000)
    given = arguments.parse_args()
    texts = extracted_sentences(given.sentences)[: given.count]
    with CachedParser(open_parser(given.language, "spacy", None, ""), len(texts), "local", None, True) as parsing:
        counts = count_attachments(parsing(texts))
    table = {"parser": parsing.name, "sentences": len(texts), "counts": sorted([*key, n] for key, n in counts.items())}
    write_lines(shipped_attachments(given.language), [json_line(table)], overwrite=True)
    print(f"{given.language.name}: {len(counts):,} kinds of attachment in {len(texts):,} sentences")


if __name__ == "__main__":
    main()
