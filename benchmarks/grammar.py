"""How well the default parser's pattern rarity agrees with the constituency trees of the GUM corpus."""

import re
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import nltk
from scipy.stats import spearmanr

from benchmarks.setting import data_folder
from hardset.difficulty.parsers import SpacyParser
from hardset.difficulty.patterns import from_nltk, pattern
from hardset.difficulty.spacy_models import locate_model
from hardset.text.languages import get_language

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def gum_trees(archive: Path) -> Iterator[nltk.Tree]:
    with tarfile.open(archive) as files:
        for member in sorted(files, key=lambda member: member.name):
            if member.name.endswith(".ptb") and (stream := files.extractfile(member)):
                yield from map(nltk.Tree.fromstring, filter(str.strip, stream.read().decode().split("\n\n")))


def text_of(tree: nltk.Tree) -> str:
    text = " ".join(_BRACKETS.get(word, word) for word in tree.leaves())
    return re.sub(r" (?=[,.;:?!)\]%]|n['’]t|['’](?:s|re|ve|ll|m|d)\b)|(?<=[(\[]) ", "", text).replace(" - ", "-")


def agreement(trees: list[nltk.Tree]) -> dict[str, float]:
    """Over the sentences that hardset would admit as complete clauses."""
    english = get_language("en")
    parses = SpacyParser(english, locate_model(english.spacy_model)).parse([text_of(tree) for tree in trees])
    pairs = [
        (pattern(from_nltk(tree)), ours.pattern) for tree, ours in zip(trees, parses, strict=True) if not ours.flaw
    ]
    their_counts, our_counts = (Counter(side) for side in zip(*pairs, strict=True))
    return {
        "sentences": len(pairs),
        "same pattern": sum(theirs == ours for theirs, ours in pairs) / len(pairs),
        "Spearman of pattern counts": spearmanr([(their_counts[a], our_counts[b]) for a, b in pairs])[0],
        "rare for both, of those rare for us (count <= 3)": sum(their_counts[a] <= 3 >= our_counts[b] for a, b in pairs)
        / sum(our_counts[ours] <= 3 for _, ours in pairs),
        "rare in GUM, of all": sum(their_counts[theirs] <= 3 for theirs, _ in pairs) / len(pairs),
    }


def main() -> None:
    for name, value in agreement(list(gum_trees(data_folder() / "treebank" / "gum.tar.xz"))).items():
        print(f"{name}: {value:.4g}")


if __name__ == "__main__":
    main()
