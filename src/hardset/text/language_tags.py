"""BCP 47 tags, read with langcodes: their stored form, their names, and which of them can name the same text."""

from functools import cache
from typing import NamedTuple

import langcodes
from langcodes.data_dicts import DEFAULT_SCRIPTS, LIKELY_SUBTAGS, MACROLANGUAGES, NORMALIZED_MACROLANGUAGES

_STANDARD_MEMBERS = NORMALIZED_MACROLANGUAGES | {"nb": "no"}
"""The member that a macrolanguage's code stands for in practice: `ms` is Standard Malay, and never Indonesian."""
_DIALECT_GROUPS = {"ar", "ff", "ps", "qu"}
"""Macrolanguages whose code people put on text in any of the members."""
_NO_REGION = {"XX", "ZZ", "001"}
_LATIN_AMERICA = "419"
_DISTANCE_BETWEEN_CONTINENTS = 5


class Tag(NamedTuple):
    """A tag names a language, and perhaps its script and region."""

    language: str
    script: str = ""
    region: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))


@cache
def parse_tag(code: str) -> Tag | None:
    """Return the tag in its stored form, without a script that goes without saying, or None if it is not valid."""
    if not langcodes.tag_is_valid(code) or not (found := langcodes.Language.get(code)).language:
        return None
    language = "zh" if found.language == "cmn" else found.language
    script = {"Hang": "Kore", "Hani": ""}.get(found.script or "", found.script or "")
    region = found.territory or ""
    if region in _NO_REGION or (language, region) == ("ar", "AR"):  # mBART's Arabic is not Argentina's
        region = ""
    if language == "zh":
        script = script or likely_script(Tag(language, "", region))
        region = "" if (script, region) in {("Hans", "CN"), ("Hant", "TW")} else region
    elif not script and likely_script(Tag(language, "", region)) != likely_script(Tag(language)):
        script = likely_script(Tag(language, "", region))  # Pakistan writes Punjabi in Arabic letters
    tag = Tag(language, "", region)
    implied = script == certain_script(tag) == likely_script(tag)
    return tag if implied else tag._replace(script=script)


def certain_script(tag: Tag) -> str:
    """Return the script that the tag commits to, which is none for a language such as Serbian that has several."""
    return tag.script or ("Hans" if tag.language == "zh" else DEFAULT_SCRIPTS.get(tag.language, ""))


@cache
def likely_script(tag: Tag) -> str:
    """Return the tag's script, or else the commonest for its language and region, if that is on record."""
    if tag.script or _macrolanguage(tag.language, dialects=False) not in LIKELY_SUBTAGS or tag.language == "und":
        return tag.script
    return langcodes.Language.get(str(tag)).maximize().script or ""


def _macrolanguage(language: str, dialects: bool) -> str:
    if dialects and is_dialect(language):
        return MACROLANGUAGES[language]
    return _STANDARD_MEMBERS.get(language, language)


def is_dialect(language: str) -> bool:
    """Tell whether the language goes by a macrolanguage's code at times, without being what that code usually means."""
    return MACROLANGUAGES.get(language) in _DIALECT_GROUPS and language not in _STANDARD_MEMBERS


def _home(tag: Tag) -> str:
    """The region that the tag names or implies. Iranian Persian implies one, since Dari is `fa-AF`."""
    if not tag.region and (is_dialect(tag.language) or tag.language == "pes"):
        return langcodes.Language.get(tag.language).maximize().territory or ""
    return tag.region


def tags_match(first: Tag, second: Tag) -> bool:
    """Tell whether neither tag says anything against the other about language, script or region."""
    related = any(
        member.language == other.language or _macrolanguage(member.language, dialects=True) == other.language
        for member, other in ((first, second), (second, first))
    )
    if not related or len({certain_script(first), certain_script(second)} - {""}) > 1:
        return False
    if len(regions := {_home(first), _home(second)} - {""}) < 2:
        return True
    if _LATIN_AMERICA not in regions:
        return False
    (country,) = regions - {_LATIN_AMERICA}
    return langcodes.tag_distance(f"es-{_LATIN_AMERICA}", f"es-{country}") < _DISTANCE_BETWEEN_CONTINENTS


def remoteness(wanted: Tag, offered: Tag) -> tuple[int, ...]:
    """Rank a matching tag: the lowest is the exact or the usual one, and a tie means that neither is."""
    standard = not (_home(wanted) or offered.region or is_dialect(offered.language))
    elsewhere = not standard and _home(wanted) != _home(offered)
    return (
        likely_script(offered) != (likely_script(wanted) or "Latn") and offered.script != wanted.script,
        elsewhere,
        not elsewhere and offered.language != wanted.language,
    )


def tag_name(tag: Tag, language_name: str = "") -> str:
    """Name the tag in English, such as `Portuguese (Brazil)` or `Serbian (Latin script)`."""
    found = langcodes.Language.make(tag.language, script=tag.script or None, territory=tag.region or None)
    details = ", ".join(filter(None, (tag.script and f"{found.script_name()} script", found.territory_name())))
    return (language_name or found.language_name()) + (f" ({details})" if details else "")


def three_letter_code(tag: Tag) -> str:
    """Write the tag as FLORES and WMT do, such as `srp_Latn` or `por_Latn_BR`."""
    language = langcodes.Language.make(tag.language).to_alpha3()
    return "_".join(filter(None, (language, likely_script(tag), tag.region)))
