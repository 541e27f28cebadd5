"""What there is to ask about each item, and what is settled before anyone is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hardset.checks.focus import FocusMatcher, output_key
from hardset.checks.glossary import Glossary
from hardset.compute.encoder import LABSE, Encoder
from hardset.compute.models import locate
from hardset.errors import HardsetError
from hardset.grading.checks import without_labels
from hardset.grading.renderings import Rendering, find_renderings
from hardset.records import Check, Item, model_named
from hardset.text.folding import folded
from hardset.text.languages import Language, Pair

REFERENCE, GLOSSARY = "reference", "glossary"


class Preset(NamedTuple):
    """A form that a reference, a glossary, a model or the stored check has decided."""

    text: str
    """It is empty for a model's verdict on a whole output."""
    is_right: bool
    decided_by: str

    @property
    def model(self) -> str:
        """The model that decided it, if one did."""
        return model_named(self.decided_by)


Labels = dict[str, Preset]
"""These are models' verdicts, each by its `label_key`."""


def label_key(target: Language, text: str) -> str:
    """Return the key of a rendering, which is alike for a form and for a whole output."""
    return output_key(folded(target, text))


@dataclass(frozen=True)
class ItemToGrade:
    """An item with a focus, and the renderings in those outputs that its stored check leaves open or to a model."""

    item: Item
    outputs: list[str]
    """All of them, the decided ones too."""
    renderings: list[Rendering]
    presets: dict[str, Preset]
    """By their folded forms. None is a model's."""
    labels: Labels

    @property
    def focus(self) -> str:
        """The text of the focus."""
        return self.item.focus_text


def open_encoder(model: str | None) -> Encoder:
    """Return LaBSE, or another encoder that is read at two thirds of its depth, as LaBSE is."""
    if model in (None, LABSE.model):
        return LABSE
    import transformers

    files = locate(str(model))
    try:
        config = transformers.AutoConfig.from_pretrained(files.folder)
        layers = config.num_hidden_layers
    except (OSError, ValueError, AttributeError) as error:
        raise HardsetError(f"{model}: not an encoder that transformers can load ({error}). Name another.") from None
    if config.is_encoder_decoder:
        raise HardsetError(f"{model} has a decoder. Name a multilingual encoder, such as FacebookAI/xlm-roberta-base.")
    return Encoder(str(model), files.revision, layer=max(1, 2 * layers // 3))


def undecided_outputs(check: Check, outputs: Sequence[str], target: Language) -> list[str]:
    """Return the outputs that the check does not decide. An empty one fails without a verdict."""
    matcher = FocusMatcher(check, target)
    return [output for output in outputs if matcher(output).outcome == "undecided"]


def prepare_questions(
    items: Sequence[Item], outputs: Sequence[list[str]], pair: Pair, glossary: Glossary | None, encoder: Encoder
) -> list[ItemToGrade]:
    """Locate the renderings in the undecided outputs, and in the references that do not pass the stored check.

    What a model decided is located too, so that people can audit and overrule it in any later version.
    """
    # References are a group of their own, so that no output can make their location seem certain. They follow their
    # item's outputs, so that the encoder reads the source once for both.
    groups = []
    for item, texts in zip(items, outputs, strict=True):
        check = without_labels(item.check_for(pair.target) or Check())
        matcher = FocusMatcher(check, pair.target)
        groups.append(undecided_outputs(check, texts, pair.target))
        groups.append([text for text in item.references if matcher(text).outcome != "pass"])
    found = find_renderings([item for item in items for _ in range(2)], groups, pair, encoder=encoder)
    questions = []
    for item, texts, renderings, referenced in zip(items, outputs, found[::2], found[1::2], strict=True):
        presets = _presets(item, referenced, glossary, pair.target)
        settled = {folded(pair.target, each.text): each for each in presets if not each.model}
        questions.append(ItemToGrade(item, texts, renderings, settled, _stored_labels(item, pair.target)))
    return questions


def stored_verdicts(check: Check, target: Language) -> dict[str, Preset]:
    """Return a check's verdicts on forms and on whole outputs, each by its `label_key`."""
    wholes = {key: Preset("", is_right, check.decided_by.get(key, "")) for key, is_right in check.wholes.items()}
    return wholes | {label_key(target, preset.text): preset for preset in _stored_forms(check)}


def _stored_forms(check: Check) -> Iterator[Preset]:
    for form in (*check.accept, *check.reject):
        yield Preset(form, form in check.accept, check.decided_by.get(form, ""))


def _stored_labels(item: Item, target: Language) -> Labels:
    stored = stored_verdicts(item.check_for(target) or Check(), target)
    return {key: preset for key, preset in stored.items() if preset.model}


def _presets(item: Item, referenced: list[Rendering], glossary: Glossary | None, target: Language) -> Iterator[Preset]:
    """A later one overrules an earlier, so the stored check comes last."""
    yield from (Preset(rendering.text, True, REFERENCE) for rendering in referenced if not rendering.whole)
    start, end = item.focus or (0, 0)
    for term in glossary.terms_in(item.source, item.id) if glossary else ():
        if term.span[0] <= start and end <= term.span[1]:
            yield from (Preset(translation, True, GLOSSARY) for translation in term.translations)
    yield from _stored_forms(item.check_for(target) or Check())
