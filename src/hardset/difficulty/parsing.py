"""Set up the parser, and the grammar dimension that reads its parses."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from hardset.compute.code import code_digest
from hardset.compute.engines import batched, open_engine, workers_worth
from hardset.compute.memoised import Memoised
from hardset.difficulty.benepar_parser import BeneparParser, locate_benepar
from hardset.difficulty.grammar import AttachmentCounts, AttachmentDimension, GrammarDimension, PatternDimension
from hardset.difficulty.parsers import Parser, SpacyParser
from hardset.difficulty.spacy_models import locate_model
from hardset.errors import HardsetError, require_extra
from hardset.records import Parse
from hardset.suite.recipe import GrammarRules
from hardset.text.languages import Language

BLOCK_SENTENCES = 50
SENTENCES_A_WORKER = 1500
"""With fewer each, workers would spend more on loading the model than they save."""


def open_parser(language: Language, kind: str, spacy_model: Path | None, parser_model: str) -> Parser:
    if kind == "benepar":
        require_extra("benepar", "benepar", "The parser benepar", "Or pass --parser spacy.")
    elif parser_model:
        raise HardsetError("--parser-model names a benepar model. Add --parser benepar, or use --spacy-model.")
    spacy = SpacyParser(language, locate_model(language.spacy_model, spacy_model).resolve())
    return BeneparParser(spacy, locate_benepar(language, parser_model)) if kind == "benepar" else spacy


def _parse_block(parser: Parser, texts: list[str]) -> list[Any]:
    return [tuple(parsed) for parsed in parser.parse(texts)]


class Parsing(Memoised[Parse]):
    def __init__(self, parser: Parser, sentences: int, engine: str, workers: int | None, cache: bool) -> None:
        """`sentences` is about how many will be parsed."""
        self.models = parser.models()
        if workers is None and engine == "local":
            workers = workers_worth(sentences, SENTENCES_A_WORKER)
        running = open_engine(engine, partial(_parse_block, parser), workers, gpu=isinstance(parser, BeneparParser))
        key = code_digest(type(parser).__module__), self.models
        super().__init__("Parsing", key, running, lambda row: Parse(*row), BLOCK_SENTENCES, cache)

    @property
    def name(self) -> str:
        """Of the models, less their revisions."""
        return " ".join(model.split()[0] for model in self.models.values())


def shipped_counts(rules: GrammarRules, language: Language, parsing: Parsing) -> AttachmentCounts | None:
    """They hold only for the parser that they were counted with."""
    counts = None if rules.by_pattern else AttachmentCounts.shipped(language)
    return counts if counts and counts.parser == parsing.name else None


def grammar_dimension(
    rules: GrammarRules, language: Language, parsing: Parsing, sample: Iterable[str]
) -> tuple[GrammarDimension, str]:
    """Also says where its counts come from: `shipped`, or else the `sample`."""
    if counts := shipped_counts(rules, language, parsing):
        return AttachmentDimension(parsing, counts, rules.min_count), "shipped"
    parses = chain.from_iterable(map(parsing, batched(sample, parsing.at_once)))
    if rules.by_pattern:
        return PatternDimension(parsing, (parsed for parsed in parses if not parsed.flaw), rules.min_count), "sample"
    return AttachmentDimension(parsing, AttachmentCounts.of(parses), rules.min_count), "sample"
