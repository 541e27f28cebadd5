"""Whether translations stand beside their own sources, judged by how their lengths rise and fall together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardset.wording import counted

SPREAD = 0.2
"""The standard deviation of a translation's log length, given its source's. In bytes, an ideograph is 3 letters."""
OUTLIERS = 0.1
SHIFT_EVIDENCE, DISORDER_EVIDENCE = 16.0, 8.0
"""Log-likelihood ratios."""
MIN_CORRELATION = 0.4
_PADDING = 10  # so that the shortest lines are no noisier than the others


class Misalignment(NamedTuple):
    """The lines from `first` to `last` seem to stand beside the wrong sources."""

    first: int
    last: int
    shift: int
    """How many lines too late the translations stand; 0 if they are in some other order altogether."""

    def __str__(self) -> str:
        if not self.shift:
            return "the translations' lengths do not follow their sources', as if they were in another order"
        distance = counted(abs(self.shift), "line")
        return f"the translations seem to stand {distance} too {'late' if self.shift > 0 else 'early'}"


def find_misalignment(sources: Sequence[str], translations: Sequence[str | None]) -> Misalignment | None:
    """Return the stretch of lines that seems out of step, if any. A missing translation is None."""
    filled = np.array([bool((text or "").strip()) for text in translations])
    if filled.sum() < 5:
        return None
    given = np.log([len(text.encode()) + _PADDING for text in sources])
    got = np.log([len((text or "").encode()) + _PADDING for text in translations])
    if got[filled].std() <= given[filled].std() / 2:  # too even to tell anything
        return None
    ratio = np.median(got[filled]) - np.median(given[filled])
    ratio += np.clip(np.median((got - given - ratio)[filled]), -SPREAD, SPREAD)
    unrelated = _log_density(got - got[filled].mean(), max(got[filled].std(), SPREAD))

    def fit(shift: int) -> NDArray[np.float64]:
        related = _log_density(got - np.roll(given, shift) - ratio, SPREAD) - unrelated
        return np.logaddexp(np.log(1 - OUTLIERS) + related, np.log(OUTLIERS)) * filled

    aligned = fit(0)
    evidence, first, last, shift = max(
        (*_best_run(fit(shift) - np.maximum(aligned, 0)), shift) for shift in (-3, -2, -1, 1, 2, 3)
    )
    if evidence > SHIFT_EVIDENCE:
        return Misalignment(first, last, shift)
    # A system that drops half of its sentences fits badly too, but its lengths still follow the sources'.
    covariance = np.cov(given[filled], got[filled], bias=True)[0, 1]
    follows = covariance >= MIN_CORRELATION * given[filled].std() * got[filled].std()
    return None if follows or aligned.sum() > -DISORDER_EVIDENCE else Misalignment(0, len(sources) - 1, 0)


def misalignment_notes(name: str, sources: Sequence[str], lines: Sequence[str | None]) -> list[str]:
    """Return a sentence on where the file `name` seems out of step, or none."""
    if not (found := find_misalignment(sources, lines)):
        return []
    remedy = (
        "Check the file." if found.shift else "Outputs of a shuffled submission come back through `hardset import`."
    )
    return [f"{name}, lines {found.first + 1} to {found.last + 1}: {found}. {remedy}"]


def _log_density(deviations: NDArray[np.float64], spread: float) -> NDArray[np.float64]:
    return -0.5 * (deviations / spread) ** 2 - np.log(spread)


def _best_run(gains: NDArray[np.float64]) -> tuple[float, int, int]:
    """The greatest sum of neighbouring gains, with its first and last place."""
    totals = np.concatenate([[0], np.cumsum(gains)])
    end = int(np.argmax(totals - np.minimum.accumulate(totals)))
    start = int(np.argmin(totals[: end + 1]))
    return float(totals[end] - totals[start]), start, end - 1
