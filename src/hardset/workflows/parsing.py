"""Parse each sentence once: in workers, and through the cache."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Self

import orjson

from hardset.cache import cache_folder
from hardset.difficulty.benepar_parser import BeneparParser, locate_benepar
from hardset.difficulty.parsers import Parser, SpacyParser
from hardset.difficulty.spacy_models import locate_model
from hardset.engines.local import LocalEngine, batched
from hardset.errors import HardsetError, require_extra
from hardset.identity import code_digest, digest
from hardset.languages import Language
from hardset.outputs import replacing
from hardset.progress import progress_bar
from hardset.records import Parse

BATCH_SENTENCES = 500
"""Fixed, because a parser's arithmetic can depend on its batch, and results must not depend on the workers."""


def open_parser(language: Language, kind: str, spacy_model: Path | None, parser_model: str) -> Parser:
    if kind == "benepar":
        require_extra("benepar", "benepar", "The parser benepar", "Or pass --parser spacy.")
    elif parser_model:
        raise HardsetError("--parser-model names a benepar model. Add --parser benepar, or use --spacy-model.")
    spacy = SpacyParser(language, locate_model(language.spacy_model, spacy_model))
    return BeneparParser(spacy, locate_benepar(language, parser_model)) if kind == "benepar" else spacy


def _parse_batch(parser: Parser, key: str, reuse: bool, texts: list[str]) -> list[Parse]:
    path = cache_folder("parses") / f"{digest(key, texts)}.json"
    if reuse and path.exists():
        return [Parse(*row) for row in orjson.loads(path.read_bytes())]
    parses = parser.parse(texts)
    with replacing(path) as draft:
        draft.write_bytes(orjson.dumps([tuple(parsed) for parsed in parses]))
    return parses


class Parsing:
    def __init__(self, parser: Parser, workers: int | None, cache: bool) -> None:
        self.models = parser.models()
        key = digest(code_digest("difficulty"), self.models)
        # torch spreads one batch over the cores, or has the GPU, by itself.
        workers = 1 if isinstance(parser, BeneparParser) else workers
        self._engine = LocalEngine(partial(_parse_batch, parser, key, cache), workers)
        self._known: dict[str, Parse] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.__exit__()

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            batches = list(batched(new, BATCH_SENTENCES))
            with progress_bar("Parsing", len(new), " sentences", show=len(batches) > 1) as bar:
                for batch, parses in zip(batches, self._engine.map(batches), strict=True):
                    self._known.update(zip(batch, parses, strict=True))
                    bar.update(len(batch))
        return [self._known[text] for text in texts]
