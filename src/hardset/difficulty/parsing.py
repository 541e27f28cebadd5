"""Set up the parser, and run it on an engine and through the cache."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

import orjson

from hardset.compute.cache import cache_folder, recall_rows, remember_rows
from hardset.compute.code import code_digest
from hardset.compute.engines import batched, open_engine, workers_worth
from hardset.difficulty.benepar_parser import BeneparParser, locate_benepar
from hardset.difficulty.constructions import constructions_digest
from hardset.difficulty.parsers import Parser, SpacyParser
from hardset.difficulty.spacy_models import locate_model
from hardset.errors import HardsetError, require_extra
from hardset.progress import progress_bar
from hardset.records import Parse
from hardset.storage.hashes import digest
from hardset.text.languages import Language

BLOCK_SENTENCES = 32
STORED_AT_ONCE = 1000
PARSED_AT_ONCE = 40_000
"""Ask for no more, and memory stays bounded."""
SENTENCES_A_WORKER = 1500
"""With fewer each, workers would spend more on loading the model than they save."""


def open_parser(language: Language, kind: str, spacy_model: Path | None, parser_model: str) -> Parser:
    """Find the models of the parser `kind`, and fetch them if need be."""
    if kind == "none":
        if spacy_model or parser_model:
            raise HardsetError("--parser none needs no model. Leave out --spacy-model and --parser-model.")
        from hardset.difficulty.no_parser import NoParser

        return NoParser(language)
    if kind == "benepar":
        require_extra("benepar", "benepar", "The parser benepar", "Or pass --parser spacy.")
    elif parser_model:
        raise HardsetError("--parser-model names a benepar model. Add --parser benepar, or use --spacy-model.")
    if not (language.spacy_model or spacy_model):
        raise HardsetError(
            f"spaCy has no model for {language.name}. Pass --parser none, or name one with --spacy-model."
        )
    if language.base == "zh":
        require_extra("spacy_pkuseg", "zh", "Parsing Chinese", "Or pass --parser none.")
    spacy = SpacyParser(language, locate_model(language.spacy_model, spacy_model).resolve())
    return BeneparParser(spacy, locate_benepar(language, parser_model)) if kind == "benepar" else spacy


def _parse_block(parser: Parser, texts: list[str]) -> list[bytes]:
    return [orjson.dumps(tuple(parsed)) for parsed in parser.parse(texts)]


class CachedParser:
    """A parser that parses each sentence once, and keeps the result in the cache or else until it is closed."""

    def __init__(self, parser: Parser, sentences: int, engine: str, workers: int | None, cache: bool) -> None:
        """`sentences` is about how many will be parsed."""
        self.models = parser.models()
        self.name = " ".join(model.split()[0] for model in self.models.values())  # without their revisions
        if not self.models:  # there is nothing to share out
            engine, workers = "local", 1
        elif workers is None and engine == "local":
            workers = workers_worth(sentences, SENTENCES_A_WORKER)
        running = open_engine(engine, partial(_parse_block, parser), workers, gpu=isinstance(parser, BeneparParser))
        self._closing = ExitStack()
        self._engine = self._closing.enter_context(running)
        folder = cache_folder("parsing") if cache else Path(self._closing.enter_context(tempfile.TemporaryDirectory()))
        self._database = folder / digest(code_digest(type(parser).__module__), constructions_digest(), self.models)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        keys = {text: digest(text).encode() for text in texts}
        rows = recall_rows(self._database, keys.values()) if texts else {}
        new = [text for text, key in keys.items() if key not in rows]
        parsed = chain.from_iterable(self._engine.map(batched(new, BLOCK_SENTENCES)))
        with progress_bar("Parsing", len(new), " sentences", show=len(new) > STORED_AT_ONCE) as bar:
            for part in batched(zip(map(keys.__getitem__, new), parsed, strict=True), STORED_AT_ONCE):
                remember_rows(self._database, dict(part))
                rows.update(part)
                bar.update(len(part))
        return [Parse(*orjson.loads(rows[keys[text]])) for text in texts]

    def in_batches(self, texts: Iterable[str]) -> Iterator[Parse]:
        """Parse any number of texts in bounded memory, and only once they are asked for."""
        return chain.from_iterable(map(self, batched(texts, PARSED_AT_ONCE)))
