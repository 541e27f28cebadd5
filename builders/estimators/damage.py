"""Damaged sentences translate badly, but they make bad items, so the estimators are held to ignore damage."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from hardset.difficulty.fitting import Examples
from hardset.text.languages import Language
from hardset.text.words import located_words

_MARKUP = ["{{cite web", "[[", "]]", "&nbsp;", "<ref>", "|thumb|", "()", "( ; )", "'''", "px|"]


def damage(text: str, language: Language) -> tuple[int, str]:
    """Give a text a hole, markup or a typo, or cut off its end. Return the kind's number too."""
    chance = random.Random(text)
    word, start = chance.choice(list(located_words(language, text))[1:] or [(text, 0)])
    head, tail, cut = text[:start], text[start + len(word) :], chance.randrange(len(word))
    typo = word[:cut] + word[cut + 1 : cut + 2] + word[cut] + word[cut + 2 :]
    kinds = [head + tail, head + chance.choice(_MARKUP) + word + tail, head + typo + tail, head + word]
    return chance.choice(list(enumerate(kinds)))


def mean_changes(texts: Sequence[str], language: Language, features: Callable[[Sequence[str]], Any]) -> Any:
    """Return a row for each kind of damage, with what it changes in the features on average."""
    kinds, damaged = zip(*(damage(text, language) for text in texts), strict=True)
    members = (kinds == np.unique(kinds)[:, None]).astype(np.float32)
    return sparse.csr_array(members / members.sum(axis=1, keepdims=True)) @ (features(damaged) - features(texts))


def indifference(
    texts: Sequence[str], language: Language, features: Callable[[Sequence[str]], Any], weight: float
) -> Examples:
    """Demand that each kind of damage adds nothing on average."""
    changes = mean_changes(texts, language, features)
    return Examples(changes, np.zeros(changes.shape[0]), None, weight)
