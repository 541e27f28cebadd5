"""MediaWiki XML dumps."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from hardset.corpus.documents import Document
from hardset.corpus.links import HIDDEN_NAMESPACES
from hardset.errors import HardsetError
from hardset.files import OnRead, open_bytes
from hardset.records import Sentence

MAX_PAGE_CHARACTERS = 4_000_000
"""MediaWiki itself refuses pages over 2 MB."""

_FILE_AND_CATEGORY = {"6", "14"}
_REDIRECT = re.compile(r"\s*#(?:redirect|重定向|weiterleitung)", re.IGNORECASE)


def read_dump(path: Path, on_read: OnRead | None) -> Iterator[Document]:
    hidden, site, place = HIDDEN_NAMESPACES, "", "before the first page"
    with open_bytes(path, on_read) as stream:
        try:
            events = ElementTree.iterparse(stream, events=("start", "end"))
            _, root = next(events)
            if not root.tag.endswith("mediawiki"):
                raise HardsetError(f"{path}: this XML is not a MediaWiki dump. Use a pages-articles file.")
            prefix = root.tag.removesuffix("mediawiki")
            for event, element in events:
                if event == "start":
                    continue
                if element.tag == prefix + "page":
                    document = _document(element, prefix, site, hidden)
                    place = f"after the page '{document.origin.title}'"
                    root.clear()
                    yield document
                elif element.tag == prefix + "namespace" and element.get("key") in _FILE_AND_CATEGORY:
                    hidden |= {(element.text or "").lower()}
                elif element.tag == prefix + "base":
                    site = (element.text or "").partition("/wiki/")[0]
        except ElementTree.ParseError as error:
            raise HardsetError(
                f"{path}: the dump is cut off or corrupt {place} ({error}). Download it again."
            ) from None


def _document(page: ElementTree.Element, prefix: str, site: str, hidden: frozenset[str]) -> Document:
    revisions = page.findall(prefix + "revision")
    revision = revisions[-1] if revisions else ElementTree.Element("revision")
    text, revision_id = revision.findtext(prefix + "text", ""), revision.findtext(prefix + "id", "")
    origin = Sentence(
        text="",
        title=page.findtext(prefix + "title", ""),
        page_id=page.findtext(prefix + "id", ""),
        revision_id=revision_id,
        url=f"{site}/w/index.php?oldid={revision_id}" if site and revision_id else "",
    )
    if page.findtext(prefix + "ns", "0").strip() != "0":
        return Document("", origin, skipped="other_namespace")
    if page.find(prefix + "redirect") is not None or _REDIRECT.match(text):
        return Document("", origin, skipped="redirect")
    if len(text) > MAX_PAGE_CHARACTERS:
        return Document("", origin, skipped="too_large")
    return Document(text, origin, hidden)
