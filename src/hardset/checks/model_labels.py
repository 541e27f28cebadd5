"""How many of some checks' verdicts are a model's, and how far graders agreed with those that they audited."""

from collections import Counter
from collections.abc import Collection

from hardset.records import BY_MODEL, Check, model_named
from hardset.results import ModelLabels
from hardset.wording import by_number, counted


def model_labels(checks: Collection[Check]) -> list[ModelLabels]:
    """Return the counts of each model that has a verdict standing in these checks."""
    return count_labels(
        Counter(name for check in checks for name in check.decided_by.values()),
        Counter(audit for check in checks for audit in check.audits.values()),
    )


def count_labels(deciders: Counter[str], audits: Counter[tuple[str, bool]]) -> list[ModelLabels]:
    """Return each model's counts, given how often each value of `Check.decided_by` and of `Check.audits` occurs."""
    models = sorted(filter(None, map(model_named, deciders)))
    return [
        ModelLabels(
            model=model,
            labelled=deciders[BY_MODEL + model],
            verdicts=deciders.total(),
            audited=audits[model, True] + audits[model, False],
            agreed=audits[model, True],
        )
        for model in models
    ]


def describe_labels(labels: ModelLabels) -> str:
    """Say in two sentences how much a model labelled, and what its audit found."""
    verb = by_number(labels.labelled, "is", "are")
    share = f"{labels.labelled:,} of {counted(labels.verdicts, 'verdict')} {verb} model-labelled, by {labels.model}."
    if not labels.audited:
        subject, owner = by_number(labels.labelled, "It has", "They have"), by_number(labels.labelled, "its", "their")
        return f"{share} {subject} had no audit, so {owner} agreement with graders is unknown."
    return (
        f"{share} In an audit of a random sample, graders agreed with {labels.agreed:,} of {labels.audited:,} "
        f"(an agreement of {labels.agreed / labels.audited:.0%})."
    )
