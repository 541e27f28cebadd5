"""chrF and chrF++ (Popović, 2015 and 2017), with sacrebleu's defaults."""

import numpy as np

from hardset.metrics.base import Batch, Metric, Rows, ratio
from hardset.metrics.ngrams import ngram_matches, ngram_totals, sorted_ngram_matches
from hardset.metrics.pieces import Cut, Sequences, code_points, numbered_pieces, without_spaces
from hardset.metrics.tokenisers import sacrebleu_version
from hardset.metrics.tokens import encode_plainly

CHARACTER_ORDER = 6
BETA = 2


class Chrf(Metric):
    """A row, for each order: n-grams of the hypothesis, n-grams of its best reference, and matches."""

    score_range = (0, 100)
    compiled = True

    def __init__(self, word_order: int = 0) -> None:
        self._word_order = word_order
        self.name = "chrf" + "+" * word_order
        self.signature = f"case:mixed|eff:yes|nc:{CHARACTER_ORDER}|nw:{word_order}|space:no|{sacrebleu_version()}"

    def _levels(self, batch: Batch) -> list[tuple[Sequences, ...]]:
        """Hypotheses and references as characters, and for chrF++ as words too."""
        texts, count = [*batch.hypotheses, *batch.flat_references], len(batch.hypotheses)
        if self.compiled:
            codes = code_points(texts)
            words = [numbered_pieces(codes, Cut.CHRF_WORDS)[0].split(count)] if self._word_order else []
            return [without_spaces(codes).split(count), *words]
        characters = code_points(["".join(text.split()) for text in texts]).split(count)
        if not self._word_order:
            return [characters]
        from sacrebleu import CHRF

        return [characters, encode_plainly(CHRF()._remove_punctuation, texts[:count], texts[count:])]

    def statistics(self, batch: Batch) -> Rows:
        levels, match = self._levels(batch), ngram_matches if self.compiled else sorted_ngram_matches
        best = None
        for slot in batch.reference_slots():
            rows = np.empty((len(batch.hypotheses), 3 * (CHARACTER_ORDER + self._word_order)))
            for (hypotheses, references), order, part in zip(
                levels, (CHARACTER_ORDER, self._word_order), np.hsplit(rows, [3 * CHARACTER_ORDER]), strict=False
            ):
                part[:, 1::3] = ngram_totals(references.lengths[slot], order)[batch.owners]
                part[:, 0::3] = ngram_totals(hypotheses.lengths, order) * (part[:, 1::3] > 0)
                part[:, 2::3] = match(hypotheses, batch.starts, references, slot, slot + 1, order)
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
