"""How much the number of parsed sentences changes which patterns count as rare."""

from collections.abc import Sequence

import numpy as np

from benchmarks.setting import data_folder
from hardset.corpus.extraction import extract_documents
from hardset.corpus.opening import CorpusOptions, open_corpus
from hardset.difficulty.grammar import AttachmentCounts, AttachmentDimension, GrammarDimension, PatternDimension
from hardset.difficulty.parsing import Parsing, open_parser
from hardset.rating.measuring import scores_of
from hardset.records import Parse
from hardset.stats.strata import hardest_first
from hardset.storage.hashes import seeded_rank
from hardset.text.languages import get_language

BUDGETS = (2_000, 5_000, 10_000)
REFERENCE = 30_000


def main() -> None:
    english = get_language("en")
    shards = open_corpus([data_folder() / "wikipedia-text/en.jsonl.xz"], english, CorpusOptions()).shards()
    distinct = {one.text for shard in shards for one in extract_documents(shard.documents(), english)[0]}
    texts = sorted(distinct, key=lambda text: seeded_rank(text, 1))[:REFERENCE]
    with Parsing(open_parser(english, "spacy", None, ""), REFERENCE, "local", None, True) as parsing:
        parses = parsing(texts)
    judged = {text: parse for text, parse in zip(texts[: BUDGETS[0]], parses, strict=False) if not parse.flaw}

    def parses_of(some: Sequence[str]) -> list[Parse]:
        return [judged[text] for text in some]

    def rarest(dimension: GrammarDimension) -> set[int]:
        scores = scores_of(dimension.measure(list(judged)))
        return set(hardest_first(scores, np.arange(len(judged)))[: len(judged) // 10].tolist())

    def both(budget: int) -> list[set[int]]:
        attachments = AttachmentDimension(parses_of, AttachmentCounts.of(parses[:budget]))
        patterns = PatternDimension(parses_of, (parse for parse in parses[:budget] if not parse.flaw))
        return [rarest(attachments), rarest(patterns)]

    print(f"The share of the rarest tenth of {len(judged):,} sentences that counts from {REFERENCE:,} agree with")
    for budget in BUDGETS:
        attached, patterns = (
            len(few & many) / len(many) for few, many in zip(both(budget), both(REFERENCE), strict=True)
        )
        print(f"{budget:>7,} parsed: by attachments {attached:.0%}, by whole patterns {patterns:.0%}")


if __name__ == "__main__":
    main()
