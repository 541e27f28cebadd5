"""COMET and CometKiwi, from Unbabel's checkpoints."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hardset.compute.models import locate
from hardset.errors import HardsetError
from hardset.metrics.base import Runtime
from hardset.metrics.neural.base import MetricInput, NeuralMetric, Scores, on_this_machine
from hardset.metrics.neural.unbabel import UnbabelComet
from hardset.progress import log

if TYPE_CHECKING:
    from hardset.metrics.neural.comet_network import CometScorer

DEFAULT_MODELS = {
    "comet": "Unbabel/wmt22-comet-da",
    "comet-20": "Unbabel/wmt20-comet-da",
    "cometkiwi": "Unbabel/wmt22-cometkiwi-da",
    "comet-qe": "Unbabel/wmt20-comet-qe-da",
    "xcomet": "Unbabel/XCOMET-XL",
}
CHECKPOINT = Path("checkpoints/model.ckpt")
RATER = "rater"
"""The name under which a model rates sources, and is no metric."""
_HUB_NAMES = {"xlm-roberta-base": "FacebookAI/xlm-roberta-base", "xlm-roberta-large": "FacebookAI/xlm-roberta-large"}


class Comet(NeuralMetric):
    """This runs any COMET checkpoint, on our own network where it can and through unbabel-comet otherwise."""

    def __init__(self, name: str, runtime: Runtime, model: str = "") -> None:
        given = Path(model := model or DEFAULT_MODELS[name])
        super().__init__(name, runtime, str(given.resolve().parents[1]) if given.is_file() else model)
        import yaml  # it comes with the extra that was checked just above

        try:
            self._described = yaml.load((self.model.folder / "hparams.yaml").read_bytes(), yaml.BaseLoader)
            kind, encoder = self._described["class_identifier"], self._described["pretrained_model"]
            (self.model.folder / CHECKPOINT).stat()
        except (OSError, yaml.YAMLError, KeyError, TypeError):
            raise HardsetError(f"{model}: no COMET model. Name a folder with hparams.yaml and {CHECKPOINT}.") from None
        # A checkpoint holds neither its encoder's shape nor its vocabulary.
        self._encoder = locate(_HUB_NAMES.get(encoder, encoder), weights=False)
        self.signature += f"|vocab:{self._encoder.revision[:8]}"
        self.reads_source_alone = kind == "sentinel_regression_metric" and self._described.get("sent_to_use") == "src"
        if kind == "sentinel_regression_metric" and not (self.reads_source_alone and name == RATER):
            raise HardsetError(f"{model} cannot judge a translation. Name a Sentinel-src as a recipe's `rater`.")
        if kind in ("unified_metric", "xcomet_metric"):
            self.needs_reference = "ref" in self._described.get("input_segments", ["ref"])
        else:
            self.needs_reference = kind != "referenceless_regression_metric"

    def fetch_models(self) -> None:
        super().fetch_models()
        self._encoder = on_this_machine(self._encoder, weights=False)

    @cached_property
    def _scorer(self) -> "CometScorer | UnbabelComet":
        from hardset.metrics.neural.comet_checkpoint import read_checkpoint
        from hardset.metrics.neural.comet_network import CometScorer

        checkpoint = read_checkpoint(self.model.folder / CHECKPOINT, self._described)
        if not (unknown := checkpoint.unsupported()):
            return CometScorer(checkpoint, self._encoder.folder, self.runtime)
        if self.reads_source_alone:
            raise HardsetError(f"{self.model.name} has {unknown}, which hardset cannot run. Name another rater.")
        if checkpoint.foreign_objects or self.runtime.precision != "fp32":
            raise HardsetError(
                f"{self.model.name} has {unknown}, so only unbabel-comet can run it. That needs --precision fp32, and "
                f"a checkpoint without pickled objects (found: {', '.join(checkpoint.foreign_objects) or 'none'})."
            )
        log.info("%s has %s, so unbabel-comet runs it, in an environment of its own.", self.model.name, unknown)
        return UnbabelComet(self.model.folder / CHECKPOINT, self.needs_reference)

    def compute(self, inputs: Sequence[MetricInput]) -> Scores:
        # comet-score strips its lines, and to XLM-R a space at the end is a token.
        return self._scorer.score([MetricInput(*map(str.strip, segment)) for segment in inputs])
