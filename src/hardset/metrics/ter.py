"""TER (Snover et al., 2006), with sacrebleu's defaults."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

from hardset.compute.kernels import kernel_threads
from hardset.metrics.base import Batch, Indices, Metric, Rows, ratio
from hardset.metrics.pieces import Boundary
from hardset.metrics.ter_kernel import fewest_edits
from hardset.metrics.tokenisers import SACREBLEU_VERSION, cut_into_characters, written_in_ideographs
from hardset.metrics.tokens import TokenEncoder
from hardset.text.languages import Language

THREAD_SHARE = 250


class Ter(Metric):
    """A row holds the fewest edits to any reference, and the references' mean length."""

    name = "ter"
    higher_is_better = False
    score_range = (0, math.inf)

    def __init__(self, target: Language) -> None:
        # asian_support does nothing without normalized, and a whole Chinese sentence would be one word.
        asian = written_in_ideographs(target) or target.likely_script == "Jpan"
        self._tokenizer = TercomTokenizer(normalized=asian, asian_support=asian)
        if by_character := cut_into_characters(target):
            self._encode = TokenEncoder(lambda text: list("".join(self._tokenizer(text).split())), Boundary.WORDS)
        else:
            self._encode = TokenEncoder(
                lambda text: self._tokenizer(text).split(), Boundary.IDEOGRAPHS if asian else Boundary.WORDS
            )
        cut, switch = "char" if by_character else "tercom", "yes" if asian else "no"
        self.signature = f"case:lc|tok:{cut}|norm:{switch}|punct:yes|asian:{switch}|{SACREBLEU_VERSION}"

    def statistics(self, batch: Batch) -> Rows:
        # sacrebleu tokenises references twice, and the second pass can split more.
        once = [self._tokenizer(text.rstrip()) for text in batch.flat_references]
        hypotheses, references = self._encode(batch.hypotheses, once)
        bounds = batch.reference_starts
        first, stop = bounds[:-1][batch.owners], bounds[1:][batch.owners]

        def search(start: int) -> Indices:
            share = slice(start, start + THREAD_SHARE)
            return fewest_edits(hypotheses.split(start)[1], references, first[share], stop[share])

        with ThreadPoolExecutor(kernel_threads()) as threads:
            edits = np.concatenate(list(threads.map(search, range(0, len(first), THREAD_SHARE))))
        mean_lengths = np.diff(references.starts[bounds]) / np.diff(bounds)
        return np.column_stack([edits, mean_lengths[batch.owners]])

    def score(self, totals: Rows) -> Rows:
        edits, length = totals[..., 0], totals[..., 1]
        return 100 * np.where(length > 0, ratio(edits, length), edits > 0)
