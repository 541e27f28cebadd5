"""Neural metrics by name."""

from hardset.compute.models import locate
from hardset.errors import HardsetError
from hardset.metrics.neural.base import NeuralMetric, Runtime
from hardset.text.languages import Language

DEFAULT_MODELS = {
    "comet": "Unbabel/wmt22-comet-da",
    "comet-20": "Unbabel/wmt20-comet-da",
    "cometkiwi": "Unbabel/wmt22-cometkiwi-da",
    "comet-qe": "Unbabel/wmt20-comet-qe-da",
    "xcomet": "Unbabel/XCOMET-XL",
    "labse": "sentence-transformers/LaBSE",
    "xnli": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    "bleurt": "Elron/bleurt-large-512",
}


def open_neural_metric(name: str, model: str, target: Language, runtime: Runtime) -> NeuralMetric:
    """`model` is a name on the hub or a folder; empty for the metric's usual one."""
    if name == "bertscore":
        from hardset.metrics.neural.bertscore import BertScore

        return BertScore(model, target, runtime)
    if name == "bleurt" and not model and target.base != "en":
        raise HardsetError(
            "The default BLEURT model reads only English. Write bleurt=MODEL, or load scores with --scores."
        )
    model = model or DEFAULT_MODELS[name]
    if "comet" in name:
        from hardset.metrics.neural.comet import Comet

        return Comet(name, model, runtime)
    from hardset.metrics.neural.pairs import Bleurt, Entailment
    from hardset.metrics.neural.similarity import Similarity

    kinds: dict[str, type[NeuralMetric]] = {"labse": Similarity, "xnli": Entailment, "bleurt": Bleurt}
    return kinds[name](name, locate(model), runtime)
