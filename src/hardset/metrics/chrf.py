"""chrF and chrF++ (Popović, 2015 and 2017), with sacrebleu's defaults."""

import numpy as np

from hardset.metrics.base import Batch, Metric, Rows, ratio
from hardset.metrics.ngrams import ngram_matches, ngram_totals
from hardset.metrics.pieces import Cut, code_points, numbered_pieces, without_spaces
from hardset.metrics.tokenisers import sacrebleu_version

CHARACTER_ORDER = 6
BETA = 2


class Chrf(Metric):
    """A row, for each order: n-grams of the hypothesis, n-grams of its best reference, and matches."""

    def __init__(self, word_order: int = 0) -> None:
        self._word_order = word_order
        self.name = "chrf" + "+" * word_order
        self.signature = f"case:mixed|eff:yes|nc:{CHARACTER_ORDER}|nw:{word_order}|space:no|{sacrebleu_version()}"

    def statistics(self, batch: Batch) -> Rows:
        texts, count = code_points([*batch.hypotheses, *batch.flat_references]), len(batch.hypotheses)
        levels = [(*without_spaces(texts).split(count), CHARACTER_ORDER)]
        if self._word_order:
            levels.append((*numbered_pieces(texts, Cut.CHRF_WORDS)[0].split(count), self._word_order))
        best = None
        for slot in batch.reference_slots():
            rows = np.empty((len(batch.hypotheses), 3 * (CHARACTER_ORDER + self._word_order)))
            for (hypotheses, references, order), part in zip(
                levels, np.hsplit(rows, [3 * CHARACTER_ORDER]), strict=False
            ):
                part[:, 1::3] = ngram_totals(references.lengths[slot], order)[batch.owners]
                part[:, 0::3] = ngram_totals(hypotheses.lengths, order) * (part[:, 1::3] > 0)
                part[:, 2::3] = ngram_matches(hypotheses, batch.starts, references, slot, slot + 1, order)
            best = rows if best is None else np.where((self.score(rows) > self.score(best))[:, None], rows, best)
        assert best is not None
        return best

    def score(self, totals: Rows) -> Rows:
        precision, recall, orders = (np.zeros(totals.shape[:-1]) for _ in range(3))
        for column in range(0, totals.shape[-1], 3):
            hypothesis, reference, matches = (totals[..., column + offset] for offset in range(3))
            precision += ratio(matches, hypothesis)
            recall += ratio(matches, reference)
            orders += (hypothesis > 0) & (reference > 0)
        precision, recall = ratio(precision, orders), ratio(recall, orders)
        return 100 * ratio((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)
