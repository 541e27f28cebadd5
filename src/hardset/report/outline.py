"""The sections of an evaluation's report, in order."""

from hardset.report.answer import answer_blocks
from hardset.report.by_category import dimension_blocks
from hardset.report.cautions import caution_blocks
from hardset.report.document import FAILURES, ITEMS, SIGNIFICANCE, Block, Report, Section, Text
from hardset.report.failures import flag_blocks, rule_blocks
from hardset.report.method import method_blocks
from hardset.report.overview import category_blocks, picture_blocks
from hardset.report.planning import target_blocks
from hardset.report.sampling import sampling_blocks
from hardset.report.significance import significance_blocks
from hardset.report.standings import leaderboard_blocks
from hardset.report.view import View
from hardset.wording import counted


def outline(view: View) -> Report:
    """Return the report's sections, the empty ones too; each format leaves out those that it has nothing for."""
    about, n = view.about, max(row.n for row in view.evaluation.scores)
    facts = [about.pair, counted(about.testset.items, "item"), counted(len(view.systems), "system")]
    suite = about.testset.suite
    opening = [*picture_blocks(view), *answer_blocks(view), *category_blocks(view), *caution_blocks(view)]
    sections = [
        Section("answer", "The answer", opening),
        Section("leaderboard", "Leaderboard", leaderboard_blocks(view) + _left_out(view)),
        Section("dimensions", "Dimensions", dimension_blocks(view)),
        Section(SIGNIFICANCE, "Significance", significance_blocks(view) + target_blocks(view)),
        Section("sampling", "Non-determinism", sampling_blocks(view)),
        Section(FAILURES, "Failures", rule_blocks(view)),
        Section(ITEMS, "Items", list(flag_blocks(view))),
        Section("method", "Method", method_blocks(view)),
    ]
    title = f"Evaluation on {suite.name} {suite.version}" if suite else f"Evaluation on {about.testset.name}"
    return Report(title, facts + [f"{n} samples a source"] * (n > 1), sections, view.metrics, view.shown_categories)


def _left_out(view: View) -> list[Block]:
    if len(view.shown_categories) == len(view.categories):
        return []
    note = (
        f"Only {len(view.shown_categories)} of {len(view.categories)} categories can be chosen. The TSV files have all."
    )
    return [Text(key="left-out", sentences=[note])]
