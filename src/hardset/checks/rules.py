"""The table of rules, through which a run's flags, the checks of references and the metric `critical` all go."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from hardset.checks.glossary import Glossary
from hardset.checks.rule import Rule, RuleBatch, RuleOutcome
from hardset.registry import Registry
from hardset.text.languages import Pair

__all__ = ["RULES", "TERM_RULE", "Outcomes", "RuleChecker", "RuleOutcome", "failed_rules"]

TERM_RULE = "missing_term"
RULES: Registry[type[Rule]] = Registry(
    "rule",
    "hardset.checks.rule:Rule",
    {
        "empty": "hardset.checks.flags:Empty",
        "source_copy": "hardset.checks.flags:SourceCopy",
        "wrong_language": "hardset.checks.flags:WrongLanguage",
        "wrong_script": "hardset.checks.flags:WrongScript",
        "repeated": "hardset.checks.flags:Repeated",
        "truncated": "hardset.checks.flags:Truncated",
        "changed_numbers": "hardset.checks.numbers:ChangedNumbers",
        "changed_placeholders": "hardset.checks.markup:ChangedPlaceholders",
        "changed_tags": "hardset.checks.markup:ChangedTags",
        "changed_urls": "hardset.checks.markup:ChangedUrls",
        TERM_RULE: "hardset.checks.terms:MissingTerm",
    },
)
BATCH_OUTPUTS = 4_000

Outcomes = tuple[RuleOutcome, ...]
"""One output's rows: every failure, and a pass for what its source calls for. Most outputs have none."""


class RuleChecker:
    """This applies rules to translations. An outcome depends only on the source, the output and the glossary.

    Args:
        pair: The direction of translation.
        glossary: The terms that outputs must use.
        rules: The names of the rules to apply, which are by default all of `RULES`.
    """

    def __init__(self, pair: Pair, glossary: Glossary | None = None, rules: Iterable[str] = RULES) -> None:
        self.pair = pair
        self._rules = {name: RULES[name](pair, glossary) for name in rules}

    def check(self, source: str, outputs: Sequence[str], item_id: str = "") -> list[Outcomes]:
        """Return the rows of each output of one source. `check_all` is many times faster for many sources."""
        return self.check_all([source], [outputs], [item_id])[0]

    def check_all(
        self, sources: Sequence[str], outputs: Sequence[Sequence[str]], ids: Sequence[str] | None = None
    ) -> list[list[Outcomes]]:
        """Return the rows of each output of each source. An output that repeats is checked once.

        `outputs` has a list for each source. `ids` are needed only if the glossary gives terms item by item.
        """
        ids = ids or [""] * len(sources)
        step = max(1, BATCH_OUTPUTS * len(sources) // max(1, sum(map(len, outputs))))
        checked: list[list[Outcomes]] = []
        for start in range(0, len(sources), step):
            part = slice(start, start + step)
            distinct = [list(dict.fromkeys(texts)) for texts in outputs[part]]
            batch = RuleBatch(self.pair, sources[part], distinct, ids[part])
            rows = self._rows(batch)
            for texts, own, first in zip(outputs[part], distinct, batch.starts, strict=False):
                found = rows[first : first + len(own)]
                if len(own) < len(texts):
                    found = list(map(dict(zip(own, found, strict=True)).__getitem__, texts))
                checked.append(found)
        return checked

    def _rows(self, batch: RuleBatch) -> list[Outcomes]:
        rows: list[Outcomes] = [()] * len(batch.outputs)
        for name, rule in self._rules.items():
            for place, passed, detail in rule.verdicts(batch):
                rows[place] += _row(name, passed, detail)
        return rows


def failed_rules(source: str, output: str, pair: Pair) -> dict[str, str]:
    """Return the rules that one output fails, each with its detail."""
    return {row.rule: row.detail for row in RuleChecker(pair).check(source, [output])[0] if not row.passed}


@lru_cache(maxsize=1024)
def _row(rule: str, passed: bool, detail: str) -> Outcomes:
    """The outputs of a source share their rows, which saves time and memory."""
    return (RuleOutcome(rule, passed, detail),)
