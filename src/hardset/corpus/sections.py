"""Which pages, and which parts of a page, are not article prose."""

import re

_BACK_MATTER = re.compile(
    r"(?:(?:explanatory|general|selected?|cited|primary|secondary) )?"
    r"(?:references?|(?:foot|end)?notes|citations|sources|bibliography|works cited|further reading|see also"
    r"|external links?)(?: (?:and|&) \w+(?: \w+)?)?"
    r"|[参參]考(?:文[献獻]|[资資]料|[来來]源|[书書][目籍])?|[注註][释釋解脚腳]|[脚腳][注註]|外部(?:[链鏈]接|[连連鏈链][结結接])"
    r"|[参參][见見看阅閱]|延伸[阅閱][读讀]|[扩擴]展[阅閱][读讀]|相[关關][条條]目|[资資]料[来來]源"
    r"|einzelnachweise|weblinks|literatur|siehe auch|anmerkungen|quellen|belege|fußnoten"
    r"|références|notes et références|liens externes|voir aussi|bibliographie|referencias|enlaces externos"
    r"|véase también|bibliograf[ií]a|примечания|литература|ссылки|脚注|出典|参考文献|外部リンク|関連項目"
)
_LIST_TITLE = re.compile(
    r"^(?:Lists? of |Liste (?:de[rs]?|von) |Index of |Glossary of )|(?:列表|一[览覽]表?|名[单單])$"
)
_DISAMBIGUATION_TITLE = re.compile(r"\((?:disambiguation|消歧[义義]|Begriffsklärung|homonymie|desambiguación)\)$")
_DISAMBIGUATION_TEMPLATE = re.compile(
    r"\{\{\s*(?:(?:\w+ ){0,3}disambiguation|disambig|disamb|dab|hndis|geodis|numberdis|set index(?: article)?"
    r"|surname|given name|消歧[义義]页?|begriffsklärung|homonymie|desambiguación)\s*[|}]",
    re.IGNORECASE,
)
_DISAMBIGUATION_LEAD = re.compile(r"(?:may (?:also )?refer to|可以指|可能指|可指|steht für)[:：]")


def is_back_matter(heading: str) -> bool:
    return bool(_BACK_MATTER.fullmatch(heading.strip(" ='\t.:\x1f").lower()))


def page_kind(title: str, text: str) -> str:
    """`list`, `disambiguation` or `article`."""
    if _LIST_TITLE.search(title):
        return "list"
    if (
        _DISAMBIGUATION_TITLE.search(title)
        or _DISAMBIGUATION_LEAD.search(text, 0, 300)
        or _DISAMBIGUATION_TEMPLATE.search(text)
        or "__DISAMBIG__" in text
    ):
        return "disambiguation"
    return "article"
