"""A stand-in for the encoder, for tests of what is done with renderings."""

from collections import Counter

import pytest

from hardset.building import panel
from hardset.grading import disagreement, subset
from hardset.grading.renderings import Rendering


def renderings_of(*texts):
    """A text in brackets is an omission."""
    return [Rendering(text, text[:1] in "[", count, text, (0, len(text)), {}) for text, count in Counter(texts).items()]


@pytest.fixture
def first_words_as_renderings(monkeypatch):
    def find_renderings(items, outputs, pair, cache):
        return [renderings_of(*(text.partition(" ")[0] for text in texts)) for texts in outputs]

    monkeypatch.setattr(disagreement, "find_renderings", find_renderings)
    for module in (subset, panel):
        monkeypatch.setattr(module, "locating_model", lambda: {"role": "locator", "name": "first", "revision": ""})
