"""Named constructions: read from a language's file, and found where the words and the parser's tree agree.

`tables/constructions-README.md` explains the files.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pcre2  # type: ignore[import-untyped, unused-ignore]

from hardset.records import Occurrence, Span
from hardset.storage.hashes import digest, file_digest
from hardset.text.chinese import lookup_form
from hardset.text.languages import Language
from hardset.text.patterns import Lines, Regex, encoded

TABLES = Path(__file__).with_name("tables")

MAX_TOKENS = 200
"""The matcher tries every combination of words, which takes seconds on a whole page. It reads no further than this."""

_PIECE = re.compile(r"\{([a-z_]+)\}")
_GROUP = re.compile(r"\(\?<([a-z]+)>")
_PINS = "ᚠᚢᚦᚨᚱᚲᚷᚹ"
"""Runes stand before the words that the tree picked. They are letters, so that `\\b` holds before them."""


@dataclass(frozen=True)
class Form:
    """One way to write a construction."""

    words: str
    """This regular expression needs no parser. A group that is named after a node must start at that node's word."""
    tree: dict[str, dict[str, str]]
    """The first key names a node, and each further one ties a new node to an earlier one, as `verb > subject` does."""
    tags: dict[str, str]
    """The tags of a group's words, each followed by a space, must match this regular expression."""

    def find(self, doc: Any) -> Iterator[dict[str, Span]]:
        """Yield the places of the nodes and groups wherever the tree matches and the words confirm it."""
        for _, places in self._matcher(doc):
            nodes = {name: doc[place] for name, place in zip(self._nodes, places, strict=True)}
            if any(child.dep_ in self._lacks[name] for name, word in nodes.items() for child in word.children):
                continue
            groups = self._confirmed(doc, {pin: nodes[name].idx for name, pin in self._pins.items()})
            if groups and all(re.fullmatch(tags, _tags_of(groups[name])) for name, tags in self.tags.items()):
                parts = {name: doc[word.i : word.i + 1] for name, word in nodes.items()} | groups
                yield {name: (words.start_char, words.end_char) for name, words in parts.items()}

    def _confirmed(self, doc: Any, pinned: dict[str, int]) -> dict[str, Any]:
        """Match the words with each node's group held to its place, and return the groups as whole tokens."""
        text = doc.text
        for pin, start in sorted(pinned.items(), key=lambda entry: -entry[1]):
            text = f"{text[:start]}{pin}{text[start:]}"
        if not (match := self._pinned_words.search(text)):
            return {}
        groups = {}
        for name in _GROUP.findall(self.words):
            start, end = (at - sum(pin in text[:at] for pin in pinned) for at in match.span(name))
            groups[name] = doc.char_span(start, end, alignment_mode="expand")
        return groups

    @cached_property
    def _nodes(self) -> list[str]:
        return [key.split()[-1] for key in self.tree]

    @cached_property
    def _lacks(self) -> dict[str, list[str]]:
        return {key.split()[-1]: demands.get("lacks", "").split() for key, demands in self.tree.items()}

    @cached_property
    def _pins(self) -> dict[str, str]:
        return {name: _PINS[at] for at, name in enumerate(self._nodes) if name in _GROUP.findall(self.words)}

    @cached_property
    def _pinned_words(self) -> Any:
        return pcre2.compile(_GROUP.sub(lambda group: self._pins.get(group[1], "") + group[0], self.words))

    @cached_property
    def _matcher(self) -> Any:
        from spacy.matcher import DependencyMatcher
        from spacy.vocab import Vocab

        pattern = []
        for key, demands in self.tree.items():
            *link, name = key.split()
            attributes = {kind.upper(): {"IN": values.split()} for kind, values in demands.items() if kind != "lacks"}
            tie = dict(zip(("LEFT_ID", "REL_OP"), link, strict=False))
            pattern.append({"RIGHT_ID": name, "RIGHT_ATTRS": attributes, **tie})
        matcher = DependencyMatcher(Vocab())
        matcher.add("form", [pattern])
        return matcher


@dataclass(frozen=True)
class Construction:
    """A construction that a translator can name."""

    name: str
    description: str
    reason: str
    """This explains one occurrence. The name of a node or a group, in braces, stands for its words."""
    ends: Sequence[str]
    """These nodes or groups are marked in an item, and the first is its focus."""
    forms: Sequence[Form]

    def explain(self, text: str, parts: dict[str, Span]) -> str:
        """Return the reason for an occurrence in `text`."""
        words = {name: text[start:end] for name, (start, end) in parts.items()}
        return f"{self.name}: {self.reason.format_map(words)}"


class Constructions:
    """All the constructions of a language, of which there may be none."""

    def __init__(self, language: Language) -> None:
        self.language, path = language, TABLES / f"constructions-{language.base}.toml"
        tables = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
        self.by_name = {
            table["name"]: _construction(table, tables["pieces"]) for table in tables.get("construction", ())
        }
        self._tests = [
            (name, form, Regex(form.words, unicode=True))
            for name, construction in self.by_name.items()
            for form in construction.forms
        ]

    def possible(self, texts: Sequence[str]) -> list[frozenset[str]]:
        """Return for each text the constructions whose words it has. No other can be found in it."""
        lines = Lines(encoded(lookup_form(self.language, text)) for text in texts)
        names = [frozenset[str]()] * len(texts)
        for name, _, words in self._tests:
            for line in words.lines(lines):
                names[line] |= {name}
        return names

    def find(self, docs: Sequence[Any]) -> list[list[Occurrence]]:
        """Return for each parsed sentence the first occurrence of each construction."""
        docs = [doc[:MAX_TOKENS].as_doc() if len(doc) > MAX_TOKENS else doc for doc in docs]
        lines, found = Lines(encoded(doc.text) for doc in docs), [dict[str, dict[str, Span]]() for _ in docs]
        for name, form, words in self._tests:
            for line in words.lines(lines):
                if name not in found[line] and (groups := next(form.find(docs[line]), None)):
                    found[line][name] = groups
        return [list(occurrences.items()) for occurrences in found]


@cache
def constructions_of(language: Language) -> Constructions:
    """Return a language's constructions, which each process reads once."""
    return Constructions(language)


@cache
def constructions_digest() -> str:
    """Hash the files of all languages, for the keys of cached work."""
    return digest([file_digest(path) for path in sorted(TABLES.glob("constructions-*.toml"))])


def _construction(table: dict[str, Any], pieces: dict[str, str | list[str]]) -> Construction:
    def expanded(source: str | list[str]) -> str:
        return _PIECE.sub(lambda piece: f"(?:{expanded(pieces[piece[1]])})", "".join(source))

    forms = [
        Form(
            expanded(form["words"]).replace("[^", r"[^\n"),  # many sentences are searched at once, one a line
            form["tree"],
            {group: expanded(tags) for group, tags in form.get("tags", {}).items()},
        )
        for form in table["form"]
    ]
    return Construction(table["name"], table["description"], table["reason"], table["ends"], forms)


def _tags_of(words: Any) -> str:
    return "".join(f"{word.tag_} " for word in words)
