"""The ratings that no setting is chosen on. Only `check` reads them, for the figures in the docs."""

import numpy as np
from numpy.typing import NDArray

from hardset.rating.rated_sources import RatedSources
from hardset.storage.hashes import seeded_rank

WHOLE_SETS = ("wmt21.", "wmt23.he-en", "bio.en-zh", "bio.fr-en", "qe23.en-ta")
"""By the start of their names."""
_SEED, _SHARE = 20, (2, 7)


def is_set_aside(rated: RatedSources) -> NDArray[np.bool_]:
    """Mark all sources of the whole sets, and two in seven of MLQE-PE's articles, or sentences where it names none."""
    if rated.name.startswith("mlqe"):
        return np.array([seeded_rank(group, _SEED) % _SHARE[1] < _SHARE[0] for group in rated.groups])
    return np.full(len(rated.texts), rated.name.startswith(WHOLE_SETS))
