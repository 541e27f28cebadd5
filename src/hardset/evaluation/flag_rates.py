"""How often outputs are flagged, or were cut or left unscored by a metric, for each system and category."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from hardset.evaluation.batches import Scored
from hardset.evaluation.coverage import Translations
from hardset.evaluation.unscored import is_unscored
from hardset.exchange.evaluation_set import EvaluationSet
from hardset.exchange.system_outputs import SampleFlags
from hardset.records import ALL
from hardset.results import UNSCORED_BY, Flag
from hardset.stats.arrays import Floats, Indices
from hardset.stats.sampling import source_means
from hardset.text.languages import Language, english_name
from hardset.wording import by_number, counted

NOTED_SHARE = 0.1
"""Of a system's outputs in the wrong script. Each of them loses much of its BLEU and chrF."""


def flag_rates(
    systems: Mapping[str, Translations],
    flags: Mapping[str, SampleFlags],
    measured: Sequence[Scored],
    test_set: EvaluationSet,
    covered: Indices,
) -> list[Flag]:
    """Each flag's share of a system's samples. Rates are over the `covered` sources, like the scores beside them."""
    rows, everywhere = [], test_set.members_among(covered)
    for name, system in systems.items():
        shares: dict[str, Floats] = defaultdict(lambda: np.zeros(len(test_set.sources)))
        for (place, _), found in flags[name].items():
            for flag in found:
                shares[flag][place] += 1 / len(system.samples[place])
        columns = [(flag, shares[flag][covered], covered) for flag in sorted(shares)] + [
            (f"cut_by_{scored.metric.name}", scored.systems[name].expected()[:, -1], scored.sources)
            for scored in measured
            if scored.metric.counts_cuts
        ]
        for given in filter(None, (scored.with_unscored for scored in measured)):
            unscored = source_means(is_unscored(given.systems[name].rows).astype(float), given.systems[name].counts)
            columns.append((UNSCORED_BY + given.metric.name, unscored, given.sources))
        rows += [
            Flag(name, category, flag, float(column[members].mean()))
            for flag, column, sources in columns
            if column.any()
            for category, members in (everywhere if sources is covered else test_set.members_among(sources)).items()
        ]
    return rows


def flag_notes(rates: Sequence[Flag], measured: Sequence[Scored], target: Language) -> list[str]:
    """Sentences on inputs that a metric's model cut, and on systems that often write the other Chinese script."""
    cuts = [
        f"{scored.metric.name} saw only the start of {counted(count, 'input')}, which "
        f"{by_number(count, 'passes', 'pass')} its model's limit. flags.tsv gives their share of each category."
        for scored in measured
        if scored.metric.counts_cuts and (count := int(sum(own.rows[:, -1].sum() for own in scored.systems.values())))
    ]
    return cuts + [
        f"{row.system} is not in {english_name(target)} on {row.rate:.0%} of "
        "the items, but in the other script, which costs it much of its score. Convert it, or check --pair."
        for row in rates
        if (row.flag, row.category) == ("wrong_script", ALL) and row.rate >= NOTED_SHARE
    ]
