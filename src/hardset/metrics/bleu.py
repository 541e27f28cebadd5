"""BLEU (Papineni et al., 2002), with sacrebleu's defaults."""

import numpy as np

from hardset.metrics.base import Batch, Metric, Rows, ratio
from hardset.metrics.ngrams import ngram_matches, ngram_totals
from hardset.metrics.tokenisers import SACREBLEU_VERSION, bleu_tokeniser
from hardset.metrics.tokens import TokenEncoder
from hardset.text.languages import Language

ORDER = 4


class Bleu(Metric):
    """A row holds the hypothesis's length, the reference's length, and then the matches and n-grams for each n."""

    name = "bleu"
    score_range = (0, 100)

    def __init__(self, target: Language) -> None:
        tokeniser = bleu_tokeniser(target)
        self._encode = TokenEncoder(tokeniser.tokenise, tokeniser.cut)
        self.signature = f"case:mixed|eff:no|tok:{tokeniser.signature}|smooth:exp|{SACREBLEU_VERSION}"

    def statistics(self, batch: Batch) -> Rows:
        hypotheses, references = self._encode(batch.hypotheses, batch.flat_references)
        bounds, lengths = batch.reference_starts, hypotheses.lengths
        matches = ngram_matches(hypotheses, batch.starts, references, bounds[:-1], bounds[1:], ORDER)
        # The closest reference length counts; of two as close, the shorter.
        options = np.sort([references.lengths[slot][batch.owners] for slot in batch.reference_slots()], axis=0)
        closest = options[np.abs(options - lengths).argmin(axis=0), np.arange(len(lengths))]
        return np.column_stack([lengths, closest, matches, ngram_totals(lengths, ORDER)]).astype(np.float64)

    def score(self, totals: Rows) -> Rows:
        return _bleu(totals, effective_order=False)

    def segment_score(self, rows: Rows) -> Rows:
        return _bleu(rows, effective_order=True)


def _bleu(totals: Rows, effective_order: bool) -> Rows:
    product = smoothing = np.ones_like(totals[..., 0], np.float64)
    orders = np.zeros_like(product)
    for n in range(ORDER):
        matches, ngrams = totals[..., 2 + n], totals[..., 2 + ORDER + n]
        smoothing = np.where(matches > 0, smoothing, smoothing / 2)
        precision = ratio(np.where(matches > 0, matches, smoothing), ngrams)
        product = product * (np.where(ngrams > 0, precision, 1) if effective_order else precision)
        orders = orders + ((ngrams > 0) if effective_order else 1)
    brevity = np.exp(np.minimum(0, 1 - ratio(totals[..., 1], totals[..., 0])))
    return np.where(totals[..., 2] > 0, 100 * brevity * product ** (1 / np.maximum(orders, 1)), 0)
