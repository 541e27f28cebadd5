"""The traces left where another tool deleted a template, link or formula."""

from functools import cache

from hardset.text.languages import Language
from hardset.text.patterns import Lines, Regex

_PUNCTUATION = (
    r"[(（“「《〈『] *[,;:)）”」》〉』，；：、。]|[,;:，；：、] *[,;:)），；：、。]|[,;:(] ?\.(?![\d.])"
    r"|[,;:.!?)](?<= .)(?![\d.])"
    r"|\( |\"\"|\"(?<![^ \n].) \"(?!\w)|['’](?<= .)s\b|%(?<= .)(?<!\d .)|\.\.(?<![.\w]\w..)(?!\.)(?<!\.\.\.)"
)
_FRENCH_SPACE = Regex(r" (?=[;:!?%])")
_GERMAN_QUOTE = Regex(r"(„.*?\S)“")

_MEASURE = "area|length|height|width|depth|elevation|altitude|distance|diameter|radius|weight|mass|speed|temperature"
_WORDING = {
    "en": (
        r"\b(?:of|at|from|between|than|approximately|roughly|nearly|reaching|measuring|covers|measures|weighs"
        r"|spans|the) (?:and|or|of|at|in|on|to|by|with|for|per|from|is|are|was|were)\b(?![-'])"
        r"|\b(?:about|around|over|to|almost|reach|reaches|reached|averages?) (?:of|per)\b"
        r"(?<!average of)(?<!averages of)(?<!reach of)(?<!reaches of)"
        r"|\b(?:is|are|was|were|be|about|approximately|around|over|to|and|of|only|some|nearly|almost|least|stands"
        r"|measures|measuring|by|just) (?:long|wide|high|tall|deep|thick)(?:[.,;)]| (?:and|by|with|at)\b)"
        r"|\b(?:is|are|was|about|approximately|around|over|to|nearly|almost|only) in "
        r"(?:length|height|width|diameter|area|size|depth)\b"
        r"|\b(?:about|approximately|around|some|nearly|roughly|within|than|of|over) "
        r"(?:(?:north|south)?-?(?:east|west)?(?<! ) of|away|apart|above sea|below sea|upstream|downstream|offshore)\b"
        r"|\b(?:is|lies|located|situated) (?:about|approximately|around|some|roughly) (?:from|to|off|above)\b"
        rf"|\b(?:{_MEASURE})s? (?:of|is|was|are|reach|reaches|exceeds?)(?: (?:about|around|over|up to|only))?"
        r"(?:[.,;)]| (?:above sea|below sea|and)\b)"
        r"|\b(?:the|an|approximately|than|nearly|between|from|reaching|exceeding|is about|was about|up to|as much as"
        r"|as (?:low|high|far|long) as|such as|and|or|including|measures|weighs|weighing|covers|covering)[.,;)]"
        r"(?<!and,)(?<!or,)(?<!than,)(?<!including,)(?<!from,)"
        r"|\b(?:after|for|pitched|pitching) innings\b|[a-z]{2}:[A-Z][a-z]+ [a-z]"
        r"|\ban? \d+-[a-z]+ of\b|(?<![\w$£€])[$£€](?:[,.)]| [a-z])"
        r"|\b(?:a|the) -\w|\ba (?:a|the|[aeio][a-z]+(?<!one)(?<!once))\b(?<!\beu)|\b(?:formula|codice)_\d"
        r"|\b(?:both|either|neither|and|or),? (?:and|nor)\b(?!/)|\b(?:either|whether) or\b(?! not)"
        r"|(?:^|, )(?:[Ii]f|[Ww]here|[Ww]hen|[Ll]et|[Tt]hen|[Ss]ince|[Ss]uppose) (?:is|are|be|and)\b[^?\n]*$"
        r"|\((?:or|about|from|born|pronounced|lit\.|abbreviated|c\.|[A-Z][a-z]+:)\)"
    ),
    "zh": (
        r"(?:(?<![条公合盟契纽简节制违邀签相预续解毁婚和之大隐誓赴履租旧新])约|(?<![作认以行因成所人难])为|[称叫写记]作|[称名]为"
        r"|(?<![发表到传抵通马雷])达|位于|源[于自]|来自|等于|[大小高低]于|全长|面积|海拔|即|例如|比如)[。）]"
        r"|(?:[称名写译]为|[称叫写记]作|全长|高达|长达|位于|源[于自]|来自|等于|[大小高低]于|(?<![条公合盟契纽简节制违邀签相预续解毁婚和])约"
        r"|(?<![作认以行因成所人难])为|[由与]|(?<![共温缓饱总调中柔亲议求昭永太元媾讲谈])和)，(?<![理自缘参]由，)(?<![参赠给授]与，)"
        r"|[由与及、，]的(?!确)(?<![理自缘]由的)(?<![参涉普提波顾]及的)(?<!参与的)|[和与及或]、|、[和与及或等](?![平尚])"
        r"|(?:原名|又名|学名|英文|英语|全称|简称|缩写)[：:]?[，。）]|（[^（）\n]{0,6}[：:]）|在[，。](?<![存现所实内潜自外健]在[，。])"
        r"|(?:^|，)(?:在|于|从)(?:上|中|里|下|时)，|^[是为和与及或被](?![了此年次故以平其时者告子])|[长宽高重深]，[长宽高重深][，。]"
        r"|[一-鿿] [一-鿿]|[一-鿿][,;?!.]|[,;][一-鿿]"
    ),
    "de": (
        r"\b(?:von|auf|etwa|rund|bis|zwischen|mit|bei|im|am) (?:und|oder|Höhe über)\b(?<!auf und)"
        r"|\b(?:von|etwa|rund|zwischen|im|am|vom|zum|zur|der|des|dem|und|oder)[.;)]|\((?:engl\.|englisch|lat\.|von)\)"
    ),
}


# wikiextractor deletes raised and lowered text, which turns H₂SO₄ into HSO and 10⁶ into 10.
_LOST_INDEX = r"[×x·] ?10(?![\d.,%⁰¹²³⁴-⁹⁻])|(?<![A-Za-z])([A-Z][a-z]*)(?: (?:and|or|to) |[和与或])\1(?![A-Za-z\d])"
_FORMULA = r"(?<![A-Za-z\d])(?:[A-Z][a-z]?|\(){0,20}(?:[A-Z][a-z]?|\))(?:O|H|F|S|N|C|Cl|Br)(?![a-z\d₀-₉])"
_CHEMISTRY = (
    r"(?:[a-z]{2}(?:ium|oxide|oride|fide|fate|phate|onate|itrate)|\b(?:acid|ion|atom|gas|molecule|compound|oxygen))"
    r"(?:e?s)?\b|[酸碱氧氢氯硫]|化合物|离子|[Ss]äure|[Oo]xid"
)


@cache
def _traces(code: str, rendered: bool) -> list[Regex]:
    # Odd wording is only circumstantial evidence, and our own renderer leaves no unmarked holes.
    circumstantial = [_LOST_INDEX, f"^(?=.*?{_FORMULA}).*?(?:{_CHEMISTRY})", _WORDING.get(code)]
    return [Regex(trace, unicode=True) for trace in [_PUNCTUATION, *([] if rendered else circumstantial)] if trace]


def lines_with_holes(sentences: Lines, language: Language, rendered: bool) -> set[int]:
    """Return the numbers of the sentences from which an extractor seems to have dropped something."""
    text = _GERMAN_QUOTE.sub("$1”", sentences.text)
    if language.base == "fr":
        text = _FRENCH_SPACE.sub("", text)
    if text != sentences.text:
        sentences = Lines(text.split(b"\n"))
    return set().union(*(trace.lines(sentences) for trace in _traces(language.base, rendered)))
