"""Metrics by name. Each loads only when it is asked for."""

from hardset.errors import HardsetError
from hardset.languages import Language
from hardset.metrics.base import Metric, SentenceLevel

CORPUS_METRICS = ("bleu", "chrf", "chrf++", "ter")
NAMES = (
    *CORPUS_METRICS,
    *(f"sentence-{name}" for name in CORPUS_METRICS),
    *("meteor", "meteor-wordnet", "rouge-1", "rouge-2", "rouge-l", "inner"),
)
DEFAULT = ("bleu", "chrf")


def canonical_name(written: str) -> str:
    """Case and hyphens don't matter: `chrF++` and `rougeL` are known."""
    known = {name.replace("-", ""): name for name in NAMES}
    if name := known.get(written.strip().lower().replace("-", "").replace("_", "")):
        return name
    raise HardsetError(f"Unknown metric '{written}'. Use {', '.join(NAMES)}, or load its scores with --scores.")


def open_metric(name: str, target: Language) -> Metric:
    """Any metric that scores a hypothesis against references, by its canonical name."""
    if name.startswith("sentence-"):
        return SentenceLevel(open_metric(name.removeprefix("sentence-"), target))
    if name == "bleu":
        from hardset.metrics.bleu import Bleu

        return Bleu(target)
    if name.startswith("chrf"):
        from hardset.metrics.chrf import Chrf

        return Chrf(word_order=name.count("+"))
    if name == "ter":
        from hardset.metrics.ter import Ter

        return Ter(target)
    if name.startswith("meteor"):
        from hardset.metrics.meteor import Meteor

        return Meteor(target, synonyms=name != "meteor")
    from hardset.metrics.rouge import Rouge

    return Rouge(target, name.removeprefix("rouge-"))
