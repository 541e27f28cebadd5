"""What a reader sees for the templates that appear inside prose."""

import re
from collections.abc import Callable
from typing import NamedTuple

from hardset.corpus.marks import BLOCK, HOLE, PRONUNCIATION, lowered, raised
from hardset.corpus.units import render_convert


class Call(NamedTuple):
    """One use of a template, with its arguments."""

    name: str
    arguments: list[str]
    options: dict[str, str]
    wiki: str
    """The language of the wiki."""

    def argument(self, index: int) -> str:
        return self.arguments[index] if -len(self.arguments) <= index < len(self.arguments) else ""


Renderer = Callable[[Call], str]

_INVISIBLE = re.compile(
    r"sfn\w*|efn(?:-\w+)?|refn|r|rp|ref|ref label|#tag:ref|cref2?|note ?tag|ref ?tag|notefoot|anchors?|shy|wbr|zwsp"
    r"|cn|fact|clarify|when|who|why|which|where|how|what|whom|by whom|according to whom|who (?:said|says)|dubious"
    r"|vague|specify|explain|quantify|dead link|failed verification|verify source|not in (?:source|citation)\w*"
    r"|[\w ]+ needed|[\w -]+[ -]inline|(?:unreliable|self-published|better|primary)[\w ]* source\??|update after"
    r"|not verified in body|inflation[-/]fn|short description|use [\w ]+|engvarb|defaultsort:.*|pp(?:-.+)?|noteta"
    r"|(?:good|featured) article|来源请求|來源請求|查证请求|查證請求|需要解释|需要解釋|原创研究|原創研究"
    r"|谁|誰|何时|何時|注|註|fn|anker"
)
_SOUND = re.compile(r"(?:ipac?|api|afi)(?:-[a-z-]+)?|respell|pronunciation|prononciation|audio(?:-ipa)?")
_BOX = re.compile(
    r"main(?: article)?|see ?also|further(?: information)?|details|about|for|other uses\w*|distinguish|hatnote"
    r"|redirect\w*|clear\w*|-|toc ?\w*|infobox.*|.* sidebar|主条目|主條目|参见|參見|hauptartikel|siehe auch"
)
_CONSTANTS = {
    "nbsp": " ", "nbs": " ", "sp": " ", "space": " ", "spaces": " ", "thinsp": " ", "hsp": "",
    "ndash": "–", "en dash": "–", "endash": "–", "--": "—", "mdash": "—", "em dash": "—", "emdash": "—",
    "snd": " – ", "snds": " – ", "spnd": " – ", "sndash": " – ", "spaced ndash": " – ", "spaced en dash": " – ",
    "nbhyph": "-", "hyphen": "-", "minus": "−", "times": "×", "pi": "π", "·": " · ", "dot": " · ",
    "'": "&#39;", "'s": "&#39;s", "`": "&#39;", "'\"": '&#39;"', "\"'": '"&#39;', "' \"": '&#39;"',
    "\" '": '"&#39;', "=": "&#61;", "!": "&#124;", "co2": "CO₂", "h2o": "H₂O", "okina": "ʻ",
}  # fmt: skip
_MONTHS = "January February March April May June July August September October November December"
_MONTH_NAMES = {str(number): name for number, name in enumerate(_MONTHS.split(), 1)}
_LANGUAGES = """
ar:Arabic:阿拉伯,cs:Czech:捷克,da:Danish:丹麦,de:German:德,el:Greek:希腊,en:English:英,es:Spanish:西班牙,
fa:Persian:波斯,fi:Finnish:芬兰,fr:French:法,ga:Irish:爱尔兰,grc:Ancient Greek:古希腊,he:Hebrew:希伯来,
hu:Hungarian:匈牙利,it:Italian:意大利,ja:Japanese:日,ko:Korean:韩,la:Latin:拉丁,nl:Dutch:荷兰,
no:Norwegian:挪威,pl:Polish:波兰,pt:Portuguese:葡萄牙,ru:Russian:俄,sv:Swedish:瑞典,tr:Turkish:土耳其,
uk:Ukrainian:乌克兰,vi:Vietnamese:越南
"""
_LANGUAGE_NAMES = {
    code: {"en": english, "zh": chinese + "语"}
    for code, english, chinese in (entry.strip().split(":") for entry in _LANGUAGES.split(","))
}
_ACCIDENTALS = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}
_FRACTIONS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾", "1/8": "⅛"}


def _shown(index: int) -> Renderer:
    return lambda call: call.argument(index) or call.options.get("text") or HOLE


def _labelled_language(call: Call) -> str:
    code, *texts = call.arguments or [""] if call.name == "langx" else [call.name[5:], *call.arguments]
    label = _LANGUAGE_NAMES.get(code, {}).get(call.wiki)
    if not label or len(texts) != 1 or not texts[0] or set(call.options) - {"link", "links", "italic"}:
        return HOLE
    return f"{label}：{texts[0]}" if call.wiki == "zh" else f"{label}: {texts[0]}"


def _date(call: Call, day_first: bool) -> str:
    year, month, day = (call.argument(index).lstrip("0") for index in range(3))
    if not year.isdigit() or (month and month not in _MONTH_NAMES and month not in _MONTH_NAMES.values()):
        return HOLE
    if call.wiki == "zh":
        return "".join(part + unit for part, unit in zip((year, month, day), "年月日", strict=True) if part)
    month = _MONTH_NAMES.get(month, month)
    return f"{month} {day}, {year}" if day and not day_first else " ".join(filter(None, (day, month, year)))


def _plain_date(call: Call) -> str:
    return _date(call, day_first=call.options.get("df", "").lower() in {"y", "yes"})


def _as_of(call: Call) -> str:
    if call.options.get("alt"):
        return call.options["alt"]
    if call.options.get("pre") or call.options.get("post"):
        return HOLE
    date = _date(call, day_first=call.options.get("df", "").lower() != "us")
    if call.options.get("bare"):
        return date
    if call.wiki == "zh":
        return "截至" + date
    words = "Since" if call.options.get("since") else "As of"
    return f"{words.lower() if call.options.get('lc') else words} {date}"


def _life_dates(call: Call) -> str:
    born, died = call.argument(0) + call.argument(1), call.argument(2) + call.argument(3)
    return f"{born}－{died}" if born and call.wiki == "zh" else HOLE


def _prefixed(prefix: str) -> Renderer:
    def render(call: Call) -> str:
        return f"{prefix} {call.argument(0)}".strip() if len(call.arguments) < 2 and call.wiki == "en" else HOLE

    return render


def _number(call: Call) -> str:
    digits = call.name.partition(":")[2].strip() or call.argument(0)
    whole, point, decimals = digits.partition(".")
    if call.wiki not in {"en", "zh"} or not re.fullmatch(r"[0-9]{1,30}", whole) or len(call.arguments) > 1:
        return HOLE
    return f"{int(whole):,}{point}{decimals}"


def _fraction(call: Call) -> str:
    *whole, numerator, denominator = ["1", *call.arguments] if len(call.arguments) == 1 else ["", "", *call.arguments]
    glyph = _FRACTIONS.get(f"{numerator}/{denominator}")
    return "".join(whole) + glyph if glyph else HOLE


def _convert(call: Call) -> str:
    options = {"abbr": "on", **call.options} if call.name == "cvt" else call.options
    return render_convert(call.arguments, options, call.wiki == "zh") if call.wiki in {"en", "zh"} else HOLE


def _ship(call: Call) -> str:
    if not call.argument(0) or call.argument(2):
        return HOLE
    return f"{call.name.upper()} {call.argument(0)}" + (f" ({call.argument(1)})" if call.argument(1) else "")


def _sic(call: Call) -> str:
    return "".join(call.arguments) if call.options.get("hide") else HOLE


def _interlanguage_link(call: Call) -> str:
    return call.options.get("lt") or call.argument(0) or HOLE


def _translated_link(call: Call) -> str:
    return call.argument(2) or call.argument(0) or HOLE


def _table(*rows: tuple[str, Renderer]) -> dict[str, Renderer]:
    return {name: renderer for names, renderer in rows for name in names.split(",")}


_RENDERERS = _table(
    (
        "nowrap,nobr,nobreak,avoid wrap,small,big,em,strong,noitalic,nobold,not a typo,notatypo,proper name,abbr,"
        "tooltip,visible anchor,vanchor,citation needed span,clarify span,smallcaps,small caps,sc,nq,专,專,地名,"
        "kapitälchen",
        _shown(0),
    ),
    ("lang,langue,wikt-lang,script", _shown(1)),
    ("transl,transliteration,tlit,w", _shown(-1)),
    ("langx", _labelled_language),
    ("convert,cvt", _convert),
    ("as of,asof,截至", _as_of),
    ("birth date,death date,start date,end date", _plain_date),
    ("bd", _life_dates),
    ("circa,c.", _prefixed("c.")),
    ("floruit,fl.,fl", _prefixed("fl.")),
    ("frac,fraction", _fraction),
    ("uss,hms,rms,ss,mv", _ship),
    ("sic", _sic),
    ("ill,interlanguage link,interlanguage link multi", _interlanguage_link),
    ("le,ilh", _translated_link),
    ("tsl", lambda call: call.argument(3) or call.argument(2) or call.argument(1) or HOLE),
    ("sup", lambda call: raised(call.argument(0))),
    ("sub", lambda call: lowered(call.argument(0))),
    ("music", lambda call: _ACCIDENTALS.get(call.argument(0), HOLE)),
    ('"', lambda call: f"„{call.argument(0)}“" if call.wiki == "de" and len(call.arguments) == 1 else HOLE),
)
_FAMILIES = {"lang-": _labelled_language, "link-": _translated_link, "formatnum:": _number}


def renderer_for(name: str) -> Renderer | str | None:
    """Return a function, the text itself where the arguments don't matter, or None for an unknown template."""
    if name in _RENDERERS:
        return _RENDERERS[name]
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if _INVISIBLE.fullmatch(name):
        return ""
    if _SOUND.fullmatch(name):
        return PRONUNCIATION
    if _BOX.fullmatch(name):
        return BLOCK
    return next((renderer for prefix, renderer in _FAMILIES.items() if name.startswith(prefix)), None)
