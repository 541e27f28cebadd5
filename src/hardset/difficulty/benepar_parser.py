"""Constituency trees from the Berkeley Neural Parser, as in the paper. It uses the GPU if there is one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hardset.difficulty.parsers import SpacyParser
from hardset.difficulty.patterns import from_nltk, pattern
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.records import Parse
from hardset.storage.hashes import folder_digest
from hardset.text.languages import Language

PUBLISHED_MODELS = {
    "en": "benepar_en3", "zh": "benepar_zh2", "de": "benepar_de2", "fr": "benepar_fr2", "ko": "benepar_ko2",
    "pl": "benepar_pl2", "sv": "benepar_sv2",
}  # fmt: skip


def locate_benepar(language: Language, name: str) -> Path:
    """Find a benepar model. `name` is a folder, a published model, or empty for the language's usual one."""
    if name and Path(name).is_dir():
        return Path(name)
    name = name or PUBLISHED_MODELS.get(language.base, "")
    remedy = "Name a model's folder with --parser-model, or use --parser spacy."
    if not name.startswith("benepar_"):
        raise HardsetError(f"No benepar model '{name}' for {language.name}. {remedy}")
    import benepar
    from benepar.integrations.downloader import locate_model

    try:
        return Path(locate_model(name))
    except LookupError:
        log.info("Fetching the benepar model %s, once.", name)
    if not benepar.download(name, quiet=True):
        raise HardsetError(f"The benepar model {name} could not be fetched. {remedy}")
    return Path(locate_model(name))


def restore_special_tokens() -> None:
    """benepar asks tokenisers where their special tokens go, through a method that transformers 5 dropped."""
    import transformers

    def build_inputs_with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
        plain = tokenizer("a", add_special_tokens=False)["input_ids"]
        marked: list[int] = tokenizer("a")["input_ids"]
        start = marked.index(plain[0])
        return marked[:start] + ids + marked[start + len(plain) :]

    if not hasattr(transformers.PreTrainedTokenizerFast, "build_inputs_with_special_tokens"):
        transformers.PreTrainedTokenizerFast.build_inputs_with_special_tokens = build_inputs_with_special_tokens


@cache
def _load(path: Path) -> Any:
    import benepar
    import torch

    restore_special_tokens()
    torch.distributions.Distribution.set_default_validate_args(False)  # its chart decoder declares no constraints
    try:
        return benepar.Parser(str(path))
    except (OSError, ValueError, AttributeError, RuntimeError) as error:
        raise HardsetError(f"{path}: the benepar model does not load ({error}). Check --parser-model.") from None


@dataclass(frozen=True)
class BeneparParser:
    """Takes each pattern from benepar's tree, and the rest from spaCy."""

    spacy: SpacyParser
    """Gives the tokens, and judges whether a sentence is complete."""
    model: Path

    def models(self) -> dict[str, str]:
        return {**self.spacy.models(), "benepar": f"{self.model.name} {folder_digest(self.model)[:12]}"}

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        docs = self.spacy.documents(texts)
        patterns = self._patterns(docs)
        return [self.spacy.summarise(doc)._replace(pattern=found) for doc, found in zip(docs, patterns, strict=True)]

    def _patterns(self, docs: Sequence[Any]) -> list[str]:
        import benepar

        sentences = [
            benepar.InputSentence(
                words=[token.text for token in doc], space_after=[bool(token.whitespace_) for token in doc]
            )
            for doc in docs
        ]
        try:
            return [pattern(from_nltk(tree)) for tree in _load(self.model).parse_sents(sentences)]
        except ValueError as error:
            if "exceeds the maximum" not in str(error):
                raise
        # One sentence over the model's limit fails its whole batch, so narrow it down.
        half = len(docs) // 2
        return self._patterns(docs[:half]) + self._patterns(docs[half:]) if half else [""]
