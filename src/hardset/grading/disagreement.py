"""How much the renderings of an item's focus differ. Where systems disagree, other systems tend to fail."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from hardset.compute.encoder import LABSE
from hardset.compute.models import locate
from hardset.errors import require_extra
from hardset.grading.renderings import Rendering, find_renderings
from hardset.records import Item
from hardset.stats.arrays import Floats
from hardset.text.folding import folded
from hardset.text.languages import Language, Pair


def focus_disagreement(items: Sequence[Item], outputs: Sequence[Sequence[str]], pair: Pair, cache: bool) -> Floats:
    """Return each item's disagreement, given all its outputs. It is NaN without a focus or a second output."""
    compared = [place for place, item in enumerate(items) if item.focus and len(outputs[place]) > 1]
    values = np.full(len(items), math.nan)
    # Equal outputs agree wherever their rendering stands, unless they are empty, so they need no encoder.
    values[compared] = [not outputs[at][0].strip() for at in compared]
    if places := [at for at in compared if len(set(outputs[at])) > 1]:
        found = find_renderings([items[at] for at in places], [outputs[at] for at in places], pair, cache=cache)
        values[places] = [disagreement(renderings, pair.target) for renderings in found]
    return values


def disagreement(renderings: Sequence[Rendering], target: Language) -> float:
    """Return the mean distance between the renderings of two outputs, from 0 where all agree to 1.

    The distance is the share of characters and character pairs that they do not have in common, so another inflection
    counts less than another word. An omission shares nothing with another rendering, nor an empty output with any.
    """
    grams = [(found.count, set() if found.whole else _grams(folded(target, found.text))) for found in renderings]
    agreeing = float(sum(math.comb(found.count, 2) for found in renderings if found.text.strip()))
    for (count, own), (other_count, other) in combinations(grams, 2):
        agreeing += count * other_count * 2 * len(own & other) / (len(own) + len(other) or 1)
    return 1 - agreeing / math.comb(sum(found.count for found in renderings), 2)


def _grams(form: str) -> set[str]:
    return {*form, *map("".join, pairwise(form))}


def locating_model() -> dict[str, str]:
    """Fetch the encoder that locates renderings, and name it as a manifest does."""
    require_extra("transformers", "neural", "Locating renderings")
    return {
        "role": "locator of renderings",
        "name": LABSE.model,
        "revision": locate(LABSE.model, LABSE.revision).revision,
    }
