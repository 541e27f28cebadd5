"""Which pages, and which parts of a page, are not article prose."""

import re

from hardset.corpus.marks import UNKNOWN
from hardset.text.patterns import Regex

_BACK_MATTER = (
    r"(?:(?:explanatory|general|selected?|cited|primary|secondary) )?"
    r"(?:references?|(?:foot|end)?notes|citations|sources|bibliography|works cited|further reading|see also"
    r"|external links?)(?: (?:and|&) \w+(?: \w+)?)?"
    r"|[参參]考(?:文[献獻]|[资資]料|[来來]源|[书書][目籍])?|[注註][释釋解脚腳]|[脚腳][注註]|外部(?:[链鏈]接|[连連鏈链][结結接])"
    r"|[参參][见見看阅閱]|延伸[阅閱][读讀]|[扩擴]展[阅閱][读讀]|相[关關][条條]目|[资資]料[来來]源"
    r"|einzelnachweise|weblinks|literatur|siehe auch|anmerkungen|quellen|belege|fußnoten"
    r"|références|notes et références|liens externes|voir aussi|bibliographie|referencias|enlaces externos"
    r"|véase también|bibliograf[ií]a|примечания|литература|ссылки|脚注|出典|参考文献|外部リンク|関連項目"
)
_BACK_MATTER_TITLE = rf"[ ='\t.:{UNKNOWN}]*+(?i:{_BACK_MATTER})[ ='\t.:{UNKNOWN}]*+$"
_SECTION_OF_BACK_MATTER = Regex(
    rf"\n[ \t]*+(={{1,6}}+){_BACK_MATTER_TITLE}(?:\n(?![ \t]*+(?!\1=)=.+=).*+)*+", unicode=True
)
_LINE_OF_BACK_MATTER = Regex(rf"^(?!.{{30}}){_BACK_MATTER_TITLE}(?s:.*+)", unicode=True)
_LIST_TITLE = re.compile(
    r"^(?:Lists? of |Liste (?:de[rs]?|von) |Index of |Glossary of )|(?:列表|一[览覽]表?|名[单單])$"
)
_DISAMBIGUATION_TITLE = re.compile(r"\((?:disambiguation|消歧[义義]|Begriffsklärung|homonymie|desambiguación)\)$")
_DISAMBIGUATION_MARK = Regex(
    r"\{\{\s*+(?i:(?:\w++ ){0,3}disambiguation|disambig|disamb|dab|hndis|geodis|numberdis|set index(?: article)?"
    r"|surname|given name|消歧(?:义|義)(?:页)?|begriffsklärung|homonymie|desambiguación)\s*+[|}]"
)
_DISAMBIGUATION_WORD = Regex("__DISAMBIG__")
_DISAMBIGUATION_LEAD = re.compile(r"(?:may (?:also )?refer to|可以指|可能指|可指|steht für)[:：]")


def without_back_sections(wikitext: bytes) -> bytes:
    """Remove the references, links and like sections, with their subsections."""
    return _SECTION_OF_BACK_MATTER.sub("\n", wikitext)


def before_back_matter(prose: bytes) -> bytes:
    """Extracted text has no levels of headings, so all that follows such a heading goes."""
    return _LINE_OF_BACK_MATTER.sub("", prose)


def page_kind(title: str, text: bytes) -> str:
    """`list`, `disambiguation` or `article`."""
    if _LIST_TITLE.search(title):
        return "list"
    if (
        _DISAMBIGUATION_TITLE.search(title)
        or _DISAMBIGUATION_LEAD.search(text[:1200].decode(errors="ignore"), 0, 300)
        or _DISAMBIGUATION_MARK.occurs_in(text)
        or _DISAMBIGUATION_WORD.occurs_in(text)
    ):
        return "disambiguation"
    return "article"
