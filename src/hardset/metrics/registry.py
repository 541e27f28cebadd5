"""Metrics by name. Each loads only when it is asked for."""

from hardset.errors import HardsetError, require_extra
from hardset.metrics.base import Metric, SentenceLevel
from hardset.text.languages import Language

CORPUS_METRICS = ("bleu", "chrf", "chrf++", "ter")
NEURAL = ("comet", "comet-20", "cometkiwi", "comet-qe", "xcomet", "bertscore", "bleurt", "labse", "xnli")
INNER = "inner"
NAMES = (
    *CORPUS_METRICS,
    *(f"sentence-{name}" for name in CORPUS_METRICS),
    *("meteor", "meteor-wordnet", "rouge-1", "rouge-2", "rouge-l", INNER),
    *NEURAL,
)
DEFAULT = ("bleu", "chrf")


def canonical_name(written: str) -> str:
    """Case and hyphens don't matter: `chrF++` and `rougeL` are known."""
    known = {name.replace("-", ""): name for name in NAMES}
    if name := known.get(written.strip().lower().replace("-", "").replace("_", "")):
        return name
    raise HardsetError(f"Unknown metric '{written}'. Use {', '.join(NAMES)}, or load its scores with --scores.")


def open_metric(name: str, target: Language, model: str = "", precision: str = "fp32", cache: bool = True) -> Metric:
    """Any metric but INNER, by its canonical name. The last three arguments are for neural metrics."""
    if name in NEURAL:
        require_extra("sentence_transformers" if name == "labse" else "transformers", "neural", f"The metric {name}")
        from hardset.metrics.neural.base import Runtime
        from hardset.metrics.neural.registry import open_neural_metric

        return open_neural_metric(name, model, target, Runtime(precision, cache))
    if model:
        raise HardsetError(f"The metric {name} takes no model. Write only its name.")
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
