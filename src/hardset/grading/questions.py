"""What there is to ask about each item, and what is settled before anyone is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hardset.checks.focus import FocusMatcher
from hardset.checks.glossary import Glossary
from hardset.compute.encoder import LABSE, Encoder
from hardset.compute.models import locate
from hardset.errors import HardsetError
from hardset.grading.renderings import Rendering, find_renderings
from hardset.records import Check, Item
from hardset.text.folding import folded
from hardset.text.languages import Language, Pair

REFERENCE, GLOSSARY = "reference", "glossary"


class Preset(NamedTuple):
    """A form that a reference, a glossary or the stored check has decided."""

    text: str
    is_right: bool
    decided_by: str


@dataclass(frozen=True)
class ItemToGrade:
    """An item with a focus, and the renderings in those outputs that its stored check leaves undecided."""

    item: Item
    outputs: list[str]
    """All of them, the decided ones too."""
    renderings: list[Rendering]
    presets: dict[str, Preset]
    """By their folded forms."""

    @property
    def focus(self) -> str:
        """The text of the focus."""
        return self.item.source[slice(*self.item.focus or (0, 0))]

    @property
    def reason(self) -> str:
        """Why the focus is hard."""
        return str(self.item.evidence.get("summary") or "")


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


def undecided_outputs(item: Item, outputs: Sequence[str], target: Language) -> list[str]:
    """Return the outputs that the item's check does not decide. An empty one fails without a verdict."""
    matcher = FocusMatcher(item.check_for(target) or Check(), target)
    return [output for output in outputs if matcher(output).outcome == "undecided"]


def prepare_questions(
    items: Sequence[Item], outputs: Sequence[list[str]], pair: Pair, glossary: Glossary | None, encoder: Encoder
) -> list[ItemToGrade]:
    """Locate the renderings in the undecided outputs, and in the references."""
    undecided = [undecided_outputs(item, texts, pair.target) for item, texts in zip(items, outputs, strict=True)]
    found = find_renderings(items, undecided, pair, encoder=encoder)
    # References are located apart, so that no output can make their location seem certain.
    references = [item.references for item in items]
    in_references = find_renderings(items, references, pair, encoder=encoder) if any(references) else [[]] * len(items)
    questions = []
    for item, texts, renderings, referenced in zip(items, outputs, found, in_references, strict=True):
        presets = _presets(item, referenced, glossary, pair.target)
        questions.append(
            ItemToGrade(item, texts, renderings, {folded(pair.target, each.text): each for each in presets})
        )
    return questions


def _presets(item: Item, referenced: list[Rendering], glossary: Glossary | None, target: Language) -> Iterator[Preset]:
    """A later one overrules an earlier, so the stored check comes last."""
    yield from (Preset(rendering.text, True, REFERENCE) for rendering in referenced if not rendering.whole)
    start, end = item.focus or (0, 0)
    for term in glossary.terms_in(item.source, item.id) if glossary else ():
        if term.span[0] <= start and end <= term.span[1]:
            yield from (Preset(translation, True, GLOSSARY) for translation in term.translations)
    if check := item.check_for(target):
        for form in (*check.accept, *check.reject):
            yield Preset(form, form in check.accept, check.decided_by.get(form, ""))
