"""What should make a report's reader careful: regressions, flagged outputs and the evaluation's notes."""

from collections import defaultdict

from hardset.report.document import Block, Text, figure, named, percent, some
from hardset.report.rates import model_label_notes, undecided_notes
from hardset.report.view import View, scope, spelled
from hardset.results import UNSCORED_BY, Flag
from hardset.wording import counted

MOST_LISTED = 8
_FLAGS = {
    "empty": "empty",
    "source_copy": "copies of the source",
    "wrong_language": "in the wrong language",
    "wrong_script": "in the other Chinese script",
    "commentary_suspected": "suspected of holding a remark",
    "repeated": "repetitive",
    "truncated": "truncated",
    "changed_numbers": "wrong in a number",
    "changed_placeholders": "wrong in a placeholder",
    "changed_tags": "wrong in a tag",
    "changed_urls": "wrong in a URL",
    "missing_term": "without a term of the glossary",
}


def caution_blocks(view: View) -> list[Block]:
    """Return the verdict against the baseline and the cautions, where there are any."""
    blocks = [
        Text(key="baseline", title="Against the baseline", sentences=baseline_verdict(view)),
        Text(key="cautions", title="Read with care", kind="caution", sentences=cautions(view)),
    ]
    return [block for block in blocks if block.sentences]


def baseline_verdict(view: View) -> list[str]:
    """Say which systems are worse than the baseline, if there is one."""
    if not (rows := view.evaluation.regressions):
        return []
    baseline, corrected = named(rows[0].baseline), f"after Holm's correction for {counted(len(rows), 'test')}"
    worse = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.p_adjusted):
        if row.outcome == "worse":
            delta, p = figure(row.delta, view.digits(row.metric), "+"), view.p_values(row)[1]
            relation = "" if p.startswith("≤") else "= "
            worse[row.system].append(f"{scope(row.category)} ({delta} {spelled(row.metric)}, p {relation}{p})")
    if not worse:
        return [f"No system is significantly worse than {baseline} in any category, {corrected}."]
    return [
        f"{named(name)} is worse than {baseline} on {some(found, MOST_LISTED)}, {corrected}."
        for name, found in worse.items()
    ]


def cautions(view: View) -> list[str]:
    """Return what is undecided, the evaluation's notes, and a sentence for each flag that outputs raised."""
    overall = view.categories[0]
    flags: dict[str, list[Flag]] = defaultdict(list)
    for row in sorted(view.other_flags, key=lambda row: -row.rate):
        # A metric's cuts and missing scores have notes of their own.
        if row.category == overall and row.rate and not row.flag.startswith(("cut_by_", UNSCORED_BY)):
            flags[row.flag].append(row)
    flagged = [
        f"Some outputs are {_FLAGS.get(flag, f'flagged as {flag}')}: "
        + some([f"{percent(row.rate, 1 + (row.rate < 0.001))} from {named(row.system)}" for row in rows], MOST_LISTED)
        + "."
        for flag, rows in flags.items()
    ]
    return [*model_label_notes(view), *undecided_notes(view), *view.about.notes, *flagged]
