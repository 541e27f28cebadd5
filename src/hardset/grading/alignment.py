"""Weigh each word of a translation: does it stand for the focus, or for another part of the source?"""

import math
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from hardset.compute.encoder import TokenStates
from hardset.records import Span
from hardset.text.folding import folded, is_spaced_letter
from hardset.text.identification import wordfreq_code
from hardset.text.languages import Language
from hardset.text.words import located_words

TEMPERATURE, BALANCING_ROUNDS = 0.03, 10
CLOSEST_TOKENS = 4
"""A word is compared with this many tokens of the focus, since in a long focus it resembles only some."""
PREFERENCE = 1.5
"""A source token's claim on a word falls by this multiple of the amount by which it prefers another word."""
PARTICLE_ZIPF = (5.5, 7.0)
"""A word is no particle at all up to the first frequency, and is fully one from the second."""
_INSIDE_WORD = regex.compile(
    r"(?<=\p{Logical_Order_Exception}).|[\p{M}ะาำະາຳ]|(?<=[\p{Katakana}ー])[\p{Katakana}ー]|(?<=\p{Han})\p{Han}"
)
"""No word starts inside a Thai or Lao syllable, and a Japanese one seldom inside a run of katakana or of kanji."""


class WeighedWord(NamedTuple):
    """A word or sign of a translation. Its weight is the log-odds that it stands for the focus."""

    start: int
    end: int
    weight: float
    is_particle: bool
    """Whether it is a sign, or as frequent as articles and particles are."""


def weigh_words(
    source: TokenStates, focus: Span, output: str, read: TokenStates, target: Language
) -> list[WeighedWord]:
    """Return the words of `output`, whose states are `read`, each with its weight."""
    source_spans, source_states = _unit_vectors(source)
    spans, states = _unit_vectors(read)
    in_focus = np.array([start < focus[1] and end > focus[0] for start, end in source_spans], dtype=bool)
    if not spans or not in_focus.any():
        return []
    cosines = (states @ source_states.T).astype(np.float64)
    rival_claims = (cosines - PREFERENCE * (cosines.max(axis=0) - cosines))[:, ~in_focus].max(axis=1, initial=0)
    # These factors, and the particle's below, are a logistic regression's, on model-labelled renderings.
    odds = (
        7.1 * _soft_alignment(cosines)[:, in_focus].sum(axis=1)
        + 22.7 * np.sort(cosines[:, in_focus])[:, -CLOSEST_TOKENS:].mean(axis=1)
        - 5.9 * rival_claims
        + 3.0 * _among_neighbours(cosines, in_focus)
        - 14.5
    ).tolist()
    words = []
    for tokens in _words(output, spans, target):
        start, end = spans[tokens[0]][0], spans[tokens[-1]][1]
        particle = _likeness_to_particle(output[start:end], target)
        weight = sum(odds[token] for token in tokens) / len(tokens) - 5.4 * particle
        words.append(WeighedWord(start, end, round(weight, 2), particle > 0.7))
    return words


def _unit_vectors(read: TokenStates) -> tuple[list[Span], NDArray[np.float32]]:
    real = [at for at, (start, end) in enumerate(read.spans) if end > start]
    states = read.states[real]
    return [read.spans[at] for at in real], states / np.linalg.norm(states, axis=1, keepdims=True)


def _soft_alignment(cosines: NDArray[np.float64]) -> NDArray[np.float64]:
    """Share each target token out among the source tokens, so that these get about equal amounts (Sinkhorn).

    A rare word resembles nothing much, but in this way it gets the words that nothing else accounts for.
    """
    affinity, scale = np.exp((cosines - 1) / TEMPERATURE), np.ones(cosines.shape[1])
    for _ in range(BALANCING_ROUNDS):
        scale = 1 / (affinity.T @ (1 / (affinity @ scale)))
    shares = affinity * scale
    return shares / shares.sum(axis=1, keepdims=True)


def _among_neighbours(cosines: NDArray[np.float64], in_focus: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Measure, for each target token, how near to the focus the four tokens around it point."""
    best, focus = cosines.argmax(axis=1), np.flatnonzero(in_focus)
    distance = np.maximum(0, np.maximum(focus[0] - best, best - focus[-1]))
    return np.convolve(np.exp(-distance / 2), [0.25, 0.25, 0, 0.25, 0.25])[2:-2]


def _words(text: str, spans: list[Span], language: Language) -> list[list[int]]:
    """Group tokens into words. Where no segmenter or space tells, a token counts as a word."""
    if language.segmenter == "jieba":
        inside = {start + at for word, start in located_words(language, text) for at in range(1, len(word))}
    else:
        inside = {match.start() for match in _INSIDE_WORD.finditer(text)}
    words: list[list[int]] = []
    for token, (start, _) in enumerate(spans):
        if words and (start in inside or (is_spaced_letter(text[start - 1]) and is_spaced_letter(text[start]))):
            words[-1].append(token)
        else:
            words.append([token])
    return words


def _likeness_to_particle(word: str, language: Language) -> float:
    """Go from 0 to 1 by frequency alone, which serves for every language that has a word list."""
    import wordfreq

    if not any(map(str.isalnum, word)):
        return 1
    shares = wordfreq.get_frequency_dict(wordfreq_code(language)) if language.in_table else {}
    zipf, (low, high) = math.log10(shares.get(folded(language, word), 1e-9)) + 9, PARTICLE_ZIPF
    return min(1, max(0, (zipf - low) / (high - low)))
