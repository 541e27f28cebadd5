"""XML in and out. Nothing is fetched, no entity is resolved, and text is never markup."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from hardset.errors import HardsetError
from hardset.storage.tables import printable

XML = "{http://www.w3.org/XML/1998/namespace}"
_ILLEGAL = re.compile(r"[\x00-\x08\x0a-\x1f\ufffe\uffff]")

Element = Any


def parse_xml(path: Path, data: bytes) -> Element:
    """Return the root element of the file `path`, whose content is `data`."""
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise HardsetError(
            f"{path}, line {error.lineno}: not well-formed XML ({printable(error.msg)}). "
            "Mend it, or ask for the file again."
        ) from None
    declared, used = root.getroottree().docinfo.internalDTD, next(root.iter(etree.Entity), None)
    if used is not None or (declared is not None and declared.entities()):
        raise HardsetError(
            f"{path}, line {1 if used is None else used.sourceline}: uses XML entities, which are never resolved. "
            "Write their text out, and remove the DOCTYPE."
        )
    return root


def text_of(element: Element | None) -> str:
    """Return an element's text, with that of its inline tags."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""


def add(parent: Element | None, tag: str, attributes: dict[str, str] | None = None, text: str | None = None) -> Element:
    """Return a new element. Line breaks, and the control characters that XML cannot hold, become spaces."""
    values = {name: _ILLEGAL.sub(" ", value) for name, value in (attributes or {}).items()}
    element = etree.Element(tag, values) if parent is None else etree.SubElement(parent, tag, values)
    element.text = text and _ILLEGAL.sub(" ", text)
    return element


def xml_bytes(root: Element) -> bytes:
    """Return the whole document in UTF-8."""
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)
