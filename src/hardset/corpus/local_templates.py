"""Templates of the German and French Wikipedias, whose names mean something else, or nothing, in other wikis."""

import re

from hardset.corpus.inline_templates import Call, Renderer
from hardset.corpus.marks import HOLE

_GERMAN_ADJECTIVES = """
ar:arabisch cs:tschechisch da:dänisch el:griechisch en:englisch es:spanisch fi:finnisch fr:französisch
grc:altgriechisch hu:ungarisch it:italienisch ja:japanisch la:lateinisch nl:niederländisch no:norwegisch pl:polnisch
pt:portugiesisch ru:russisch sv:schwedisch tr:türkisch uk:ukrainisch
"""
_LANGUAGE_TEMPLATES = dict(entry.replace(":", "s:").split(":") for entry in _GERMAN_ADJECTIVES.split())
_FRENCH_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split()
_FRENCH_DATE = re.compile(rf"(?:0?(\d\d?)(?:er)? )?(?:(0?[1-9]|1[0-2]|{'|'.join(_FRENCH_MONTHS)}) )?(\d{{3,4}})")
_QUANTITY = re.compile(r"(-?)([0-9]{1,30})(?:[.,]([0-9]+))?((?: [^\W\d][^\d]*|(?: [%€$°][CF]?))?)")


def _german_language(call: Call) -> str:
    if len(call.arguments) > 1 or call.options:
        return HOLE
    return f"{_LANGUAGE_TEMPLATES[call.name]} {call.argument(0)}".strip()


def _french_quantity(call: Call) -> str:
    """`{{unité|1234.5|km|2}}` shows 1 234,5 km²."""
    written = [call.name.partition(":")[2].strip(), *call.arguments]
    power = {"2": "²", "3": "³"}.get(call.argument(2), "")
    quantity = _QUANTITY.fullmatch(" ".join(filter(None, written[:3])))
    if not quantity or call.options or len(call.arguments) > 2 + bool(power):
        return HOLE
    sign, whole, decimals, unit = quantity.groups()
    number = f"{int(whole):,}".replace(",", " ") + (f",{decimals}" if decimals else "")
    return "−" * len(sign) + number + unit + power


def _french_date(call: Call) -> str:
    """A fourth argument only says where the links lead."""
    date = _FRENCH_DATE.fullmatch(" ".join(filter(None, call.arguments[:3])).lower())
    if not date or call.options or (date[1] and not date[2] and call.argument(0)):
        return HOLE
    day, month, year = date.groups() if date[2] else (None, date[1], date[3])
    if month and month.isdigit():
        month = _FRENCH_MONTHS[int(month) - 1] if 0 < int(month) <= len(_FRENCH_MONTHS) else HOLE
    return " ".join(filter(None, ("1er" if day == "1" else day, month, year)))


def _french_century(call: Call) -> str:
    if not re.fullmatch("[IVX]+", call.argument(0)) or len(call.arguments) > 2:
        return HOLE
    return f"{call.argument(0)}{'er' if call.argument(0) == 'I' else 'e'} siècle"


def _french_quotation(call: Call) -> str:
    return f"« {call.argument(0)} »" if len(call.arguments) == 1 else HOLE


LOCAL_TEMPLATES: dict[str, dict[str, Renderer | str]] = {
    "de": dict.fromkeys(_LANGUAGE_TEMPLATES, _german_language),
    "fr": {
        **dict.fromkeys(["unité", "nombre", "nb", "formatnum:"], _french_quantity),
        **dict.fromkeys(["date", "date-", "date de naissance", "date de décès"], _french_date),
        **dict.fromkeys(["s", "s-"], _french_century),
        "citation": _french_quotation,
        "1er": "1er",
        "1re": "1re",
    },
}
