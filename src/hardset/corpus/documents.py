"""What every corpus reader yields."""

from dataclasses import dataclass

from hardset.records import Sentence


@dataclass(slots=True)
class Document:
    text: str
    """Wikitext, or prose with a paragraph a line."""
    origin: Sentence
    """What its sentences inherit: the page, and for a document that is one sentence, its neighbours."""
    hidden_namespaces: frozenset[str] | None = None
    """Set for wikitext alone."""
    skipped: str = ""
    """Why the reader left the text out, if it did."""
