"""How often a report's guess at the reference's translation of a rare word is right, and the weights behind it.

Infrequent words with one clear translation in the shipped lexicon are hidden from it in turn; that translation is the
answer. The weights are fitted on WMT23, and the guesses are tried on WMT22.
"""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.setting import data_folder, wmt23
from hardset.evaluation.evidence import look_up
from hardset.evaluation.rare_words import Clues, RareWords
from hardset.lexicon.making import shipped_lexicon
from hardset.lexicon.table import shipped_table
from hardset.storage.reading import iter_records
from hardset.text.languages import Pair, get_pair
from hardset.text.words import located_words, words

PAIRS = ("zh-en", "en-zh")
RARE_COUNTS = range(2, 16)


def cases(code: str, lines: list[tuple[str, str]]) -> Iterator[tuple[RareWords, str, tuple[int, int], str, str]]:
    """A finder that does not know the word, the source, the word's span, the reference and the answer."""
    pair = get_pair(code)
    forward, seen = shipped_lexicon(pair).entries, set()
    backward = look_up(shipped_table(Pair(*pair[::-1])))
    finder = RareWords(pair, lambda word: dict(forward[word].translations) if word in forward else {}, backward)
    for source, reference in lines:
        for word, start in located_words(pair.source, source):
            entry = forward.get(word)
            if word in seen or not entry or entry.occurrences not in RARE_COUNTS or not entry.translations:
                continue
            answer, chance = entry.translations[0]
            if chance >= 0.5 and answer != word and answer in words(pair.target, reference):
                seen.add(word)
                del forward[word]
                yield finder, source, (start, start + len(word)), reference, answer
                forward[word] = entry


def fitted_weights() -> Clues:
    examples = []
    for code in PAIRS:
        data = wmt23(code)
        for finder, source, span, reference, answer in cases(code, [*zip(data.sources, data.references, strict=True)]):
            target = words(get_pair(code).target, reference)
            examples.append((np.array(finder.clues(source, span, target)), np.array(target) == answer))

    def loss(weights: np.ndarray) -> float:
        return sum(logsumexp(clues @ weights) - logsumexp(clues[right] @ weights) for clues, right in examples)

    return Clues(*minimize(loss, np.zeros(len(Clues._fields)), method="L-BFGS-B", tol=1e-5).x.round(1).tolist())


def main() -> None:
    print("Fitted:", fitted_weights())
    for code in PAIRS:
        records = iter_records(data_folder() / "samples" / f"wmt22.{code}.alpaca-7b.jsonl.gz")
        lines = [(record["source"], record["reference"]) for _, record in records]
        tried = [
            (finder.translation(source, span, [text]), answer)
            for finder, source, span, text, answer in cases(code, lines)
        ]
        right = [found["translation"].lower() == answer for found, answer in tried if found]
        print(f"{code}: a guess for {len(right)} of {len(tried)} words, {sum(right) / max(1, len(right)):.0%} right")


if __name__ == "__main__":
    main()
