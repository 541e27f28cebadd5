"""chrF and chrF++ (Popović, 2015 and 2017), with sacrebleu's defaults."""

import numpy as np

from hardset.metrics.base import Batch, Metric, Rows, ratio
from hardset.metrics.ngrams import ngram_matches, ngram_totals
from hardset.metrics.pieces import Boundary, Sequences, code_points, numbered_pieces, without_spaces
from hardset.metrics.tokenisers import SACREBLEU_VERSION

CHARACTER_ORDER = 6
BETA = 2


class Chrf(Metric):
    """A row holds, for each order, the n-grams of the hypothesis and of its best reference, and their matches."""

    score_range = (0, 100)

    def __init__(self, name: str) -> None:
        self.name, self._word_order = name, name.count("+")
        self.signature = f"case:mixed|eff:yes|nc:{CHARACTER_ORDER}|nw:{self._word_order}|space:no|{SACREBLEU_VERSION}"

    def _levels(self, batch: Batch) -> list[tuple[Sequences, ...]]:
        """Hypotheses and references as characters, and for chrF++ as words too."""
        texts, count = [*batch.hypotheses, *batch.flat_references], len(batch.hypotheses)
        codes = code_points(texts)
        words = [numbered_pieces(codes, Boundary.CHRF_WORDS)[0].split(count)] if self._word_order else []
        return [without_spaces(codes).split(count), *words]

    def statistics(self, batch: Batch) -> Rows:
        levels = self._levels(batch)
        best = None
        for slot in batch.reference_slots():
            rows = np.empty((len(batch.hypotheses), 3 * (CHARACTER_ORDER + self._word_order)))
            for (hypotheses, references), order, part in zip(
                levels, (CHARACTER_ORDER, self._word_order), np.hsplit(rows, [3 * CHARACTER_ORDER]), strict=False
            ):
                part[:, 1::3] = ngram_totals(references.lengths[slot], order)[batch.owners]
                part[:, 0::3] = ngram_totals(hypotheses.lengths, order) * (part[:, 1::3] > 0)
                part[:, 2::3] = ngram_matches(hypotheses, batch.starts, references, slot, slot + 1, order)
            best = rows if best is None else np.where((self.score(rows) > self.score(best))[:, None], rows, best)
        assert best is not None
        return best

    def score(self, totals: Rows) -> Rows:
        precision, recall, orders = (np.zeros_like(totals[..., 0], np.float64) for _ in range(3))
        for column in range(0, totals.shape[-1], 3):
            hypothesis, reference, matches = (totals[..., column + offset] for offset in range(3))
            precision += ratio(matches, hypothesis)
            recall += ratio(matches, reference)
            orders += (hypothesis > 0) & (reference > 0)
        precision, recall = ratio(precision, orders), ratio(recall, orders)
        return 100 * ratio((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)
