"""The parser protocol, and the default parser."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import orjson

from hardset.difficulty.clauses import clause_flaw
from hardset.difficulty.constructions import constructions_of
from hardset.difficulty.patterns import pattern
from hardset.difficulty.projection import project
from hardset.errors import HardsetError
from hardset.records import Occurrence, Parse
from hardset.storage.hashes import folder_digest
from hardset.text.chinese import lookup_form
from hardset.text.languages import Language


class Parser(Protocol):
    """A parser is cheap to pickle: a model loads in the process that first parses with it."""

    def models(self) -> dict[str, str]:
        """Return the name and revision of each model that shapes the result."""

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """Parse each text as one sentence."""


@cache
def _load(path: Path) -> Any:
    import spacy

    try:
        pipeline = spacy.load(path, exclude=["ner", "lemmatizer", "senter"])
    except (ImportError, OSError, ValueError) as error:
        raise HardsetError(f"{path}: the spaCy model does not load. {error}") from None
    if pipeline.has_pipe("attribute_ruler"):
        ruler: Any = pipeline.get_pipe("attribute_ruler")
        rules = list(filter(_is_needed, ruler.patterns))
        ruler.clear()
        ruler.add_patterns(rules)
    return pipeline


def _is_needed(rule: dict[str, Any]) -> bool:
    """Rules that refine a class by the word or its relation, as a verb to an auxiliary, cost a fifth of a parse."""
    tested = {attribute for tokens in rule["patterns"] for token in tokens for attribute in token}
    return tested.isdisjoint({"LOWER", "DEP"}) or not rule["attrs"].keys().isdisjoint({"TAG", "DEP"})


@dataclass(frozen=True)
class SpacyParser:
    """Parses dependencies with spaCy, and projects them to phrases."""

    language: Language
    model: Path

    def models(self) -> dict[str, str]:
        meta = orjson.loads((self.model / "meta.json").read_bytes())
        if meta["lang"] != self.language.base:
            raise HardsetError(f"{self.model} is a model for '{meta['lang']}', not {self.language.name}. Name another.")
        return {"spacy": f"{meta['lang']}_{meta['name']} {meta['version']} {folder_digest(self.model)[:12]}"}

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return self.summaries(self.documents(texts))

    def documents(self, texts: Sequence[str]) -> list[Any]:
        pipeline = _load(self.model)
        docs = [pipeline.make_doc(lookup_form(self.language, text)) for text in texts]
        for doc in docs:
            for token in doc[1:]:
                token.is_sent_start = False  # one text is one tree
        return list(pipeline.pipe(docs, batch_size=64))

    def summaries(self, docs: Sequence[Any]) -> list[Parse]:
        return list(map(self._summary, docs, constructions_of(self.language).find(docs)))

    def _summary(self, doc: Any, constructions: list[Occurrence]) -> Parse:
        if not len(doc):
            return Parse("", "no_finite_verb", [], [])
        root = doc[:].root
        names = [(token.idx, token.idx + len(token)) for token in doc if token.pos_ in {"PROPN", "X"}]
        cuts = [] if self.language.spaced else [token.idx for token in doc]
        return Parse(pattern(project(root)), clause_flaw(root, self.language), names, cuts, constructions)
