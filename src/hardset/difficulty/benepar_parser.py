"""Constituency trees from the Berkeley Neural Parser, as in the paper."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hardset.compute.devices import chosen_devices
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
Word = tuple[str, bool]
"""A word, and whether a space follows it."""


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


def read_chart_parser(path: Path) -> Any:
    """Load a model as benepar does, less the constant buffers that transformers stored before its version 4.31."""
    import torch
    import transformers
    from benepar import nkutil, parse_chart

    restore_special_tokens()
    torch.distributions.Distribution.set_default_validate_args(False)  # its chart decoder declares no constraints
    try:
        config = transformers.AutoConfig.from_pretrained(path).benepar | {"pretrained_model_path": str(path)}
        settings = nkutil.HParams(**{"force_root_constituent": True} | config["hparams"])
        parser = parse_chart.ChartParser(**config | {"hparams": settings})
        constants = dict(parser.named_buffers()).keys() - parser.state_dict().keys()
        stored = torch.load(path / "benepar_model.bin", map_location="cpu", weights_only=True)
        parser.load_state_dict({name: weights for name, weights in stored.items() if name not in constants})
    except (OSError, ValueError, AttributeError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise HardsetError(f"{path}: the benepar model does not load ({error}). Check --parser-model.") from None
    return parser.eval()


class TreeParser:
    """This runs a benepar model on the chosen devices, in batches of like length."""

    def __init__(self, path: Path, devices: Sequence[str] = ()) -> None:
        from hardset.compute.batching import Replicas

        self._parser = read_chart_parser(path)
        self._replicas = Replicas(self._parser, devices)

    def trees(self, sentences: Sequence[Sequence[Word]]) -> list[Any]:
        """Return each sentence's NLTK tree, or None if it has no word to read or is over the model's limit."""
        import torch

        def run(parser: Any, device: str, batch: Sequence[Any]) -> list[Any]:
            with torch.inference_mode(False):  # the best tree is found as a gradient
                charts = parser.parse(batch, return_compressed=True)
            return [
                chart.to_tree(sentence.pos(), parser.decoder.label_from_index, parser.tag_from_index)
                for sentence, chart in zip(batch, charts, strict=True)
            ]

        inputs = {at: found for at, words in enumerate(sentences) if (found := self._input(words))}
        trees = self._replicas.map(run, list(inputs.values()), [len(found.words) for found in inputs.values()])
        return list(map(dict(zip(inputs, trees, strict=True)).get, range(len(sentences))))

    def _input(self, words: Sequence[Word]) -> Any:
        """benepar needs a token in every word, but a tokeniser drops spaces, direction marks and the like."""
        import benepar

        texts: list[str] = []
        spaces: list[bool] = []
        for text, space_after in words:
            if self._normalised(text).strip():
                # A dropped character at the very start would shift the offsets of every token.
                texts.append(text if text.isprintable() else "".join(filter(self._normalised, text)))
                spaces.append(space_after)
            elif spaces:
                spaces[-1] |= space_after or bool(self._normalised(text)) or text.isspace()
        if not texts:
            return None
        sentence = benepar.InputSentence(words=texts, escaped_words=texts, space_after=[*spaces[:-1], False])
        try:
            self._parser.encode(sentence)
        except ValueError as error:
            if "exceeds the maximum" not in str(error):
                raise
            return None
        return sentence

    def _normalised(self, text: str) -> str:
        tokenizer = self._parser.pretrained_model and self._parser.retokenizer.tokenizer.backend_tokenizer
        return tokenizer.normalizer.normalize_str(text) if tokenizer and tokenizer.normalizer else text


_loaded = cache(TreeParser)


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
        parses, patterns = self.spacy.summaries(docs), self._patterns(docs)
        return [parsed._replace(pattern=found) for parsed, found in zip(parses, patterns, strict=True)]

    def _patterns(self, docs: Sequence[Any]) -> list[str]:
        sentences = [[(token.text, bool(token.whitespace_)) for token in doc] for doc in docs]
        trees = _loaded(self.model, tuple(chosen_devices())).trees(sentences)
        return ["" if tree is None else pattern(from_nltk(tree)) for tree in trees]
