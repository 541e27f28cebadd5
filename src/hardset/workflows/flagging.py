"""How often outputs are flagged, or were cut at a metric's limit, for each system and category."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from hardset.flags import content_flags
from hardset.languages import Pair
from hardset.results import Evaluation, Flag
from hardset.stats.arrays import Floats, Indices
from hardset.workflows.coverage import Translations
from hardset.workflows.scoring import Scored
from hardset.workflows.testbed import Testbed


def tabulate_flags(
    systems: Mapping[str, Translations], scored: Sequence[Scored], testbed: Testbed, pair: Pair, evaluation: Evaluation
) -> None:
    """A run brings its flags. Other outputs are checked only beside a neural metric, which such faults can fool."""
    neural = [one for one in scored if one.metric.counts_cuts]
    everything = np.arange(len(testbed.sources))
    for name, system in systems.items():
        flags = system.flags
        if flags is None and neural:
            rows = zip(testbed.sources.texts, system.samples, strict=True)
            flags = [[flag for text in texts for flag in content_flags(source, text, pair)] for source, texts in rows]
        shares: dict[str, Floats] = defaultdict(lambda: np.zeros(len(everything)))
        for place, found in enumerate(flags or ()):
            for flag in found:
                shares[flag][place] += 1 / len(system.samples[place])
        for flag in sorted(shares):
            _add(name, flag, shares[flag], everything, testbed, evaluation)
        for one in neural:
            cuts = one.systems[name].expected()[:, -1]
            if cuts.any():
                _add(name, f"cut_by_{one.metric.name}", cuts, one.sources, testbed, evaluation)
    for one in neural:
        if count := int(sum(samples.rows[:, -1].sum() for samples in one.systems.values())):
            evaluation.about["notes"].append(
                f"{one.metric.name} saw only the start of {count:,} inputs, which pass its model's limit. "
                "flags.tsv gives their share of each category."
            )


def _add(system: str, flag: str, shares: Floats, sources: Indices, testbed: Testbed, evaluation: Evaluation) -> None:
    for category, members in testbed.members_among(sources).items():
        evaluation.flags.append(Flag(system, category, flag, float(shares[members].mean())))
