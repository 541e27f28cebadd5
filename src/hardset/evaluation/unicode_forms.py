"""An accented letter can be one character or two, and lexical metrics take the two spellings for different words."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from hardset.errors import HardsetError
from hardset.evaluation.batches import Scored, score_systems
from hardset.evaluation.coverage import Translations
from hardset.exchange.evaluation_set import EvaluationSet

MAX_SHIFT = 1.0
"""In points of a score. A smaller effect is left as sacrebleu leaves it."""


def in_nfc(
    systems: Mapping[str, Translations], test_set: EvaluationSet
) -> tuple[dict[str, Translations], EvaluationSet]:
    """The outputs and the references in Unicode's composed form."""
    composed = {
        name: replace(system, samples=list(map(_nfc, system.samples)), greedy=system.greedy and _nfc(system.greedy))
        for name, system in systems.items()
    }
    return composed, replace(test_set, references=list(map(_nfc, test_set.references)))


def _nfc(texts: Iterable[str]) -> list[str]:
    return [unicodedata.normalize("NFC", text) for text in texts]


def require_settled_forms(
    scored: Sequence[Scored], systems: Mapping[str, Translations], test_set: EvaluationSet
) -> None:
    """Stop if composing would move any score by over a point. The metrics of `scored` cover the same sources."""
    sources, tables = scored[0].sources, [test_set.references, *(system.samples for system in systems.values())]
    touched = np.array(
        [
            not all(unicodedata.is_normalized("NFC", text) for table in tables for text in table[place])
            for place in sources.tolist()
        ]
    )
    if not touched.any():
        return
    again = score_systems([before.metric for before in scored], *in_nfc(systems, test_set), sources[touched])
    groups = test_set.members_among(sources)
    for before, after in zip(scored, again, strict=True):
        for name in systems:
            given = before.systems[name].expected()
            composed = given.copy()
            composed[touched] = after.systems[name].expected()
            for category, members in groups.items():
                old, new = (float(before.metric.score(rows[members].sum(axis=0))) for rows in (given, composed))
                if abs(new - old) > MAX_SHIFT:
                    raise HardsetError(
                        "The outputs or references spell accented letters in more than one way, first at item "
                        f"{test_set.sources.ids[sources[touched][0]]}. {name}'s {before.metric.name} on '{category}' "
                        f"is {old:.1f} as they are, and {new:.1f} in Unicode's form NFC. Pass --unicode nfc to "
                        "normalise them, or --unicode keep to score them as sacrebleu does."
                    )
