"""Stops that the splitter misjudges: those inside a sentence, and the ends that it takes for abbreviations."""

import re
from functools import cache

from hardset.corpus.marks import CUT, GLUE
from hardset.text.patterns import Regex, one_of

OPENERS = re.compile(
    r"(?:The|A|An|In|On|At|It|Its|He|She|They|We|This|That|These|There|His|Her|Their|However|As|For|After|When|While"
    r"|By|But|If|During|Although|Some|With)\b(?!\.)"
)
"""English words that start a sentence, and seldom a name."""

_MORE_OPENERS = """
Many Most Several Both Each All Such Other Another One Later Then Today Since From To Under Until Despite Because
Before Following According Thus Also Here Those Der Die Das Ein Eine Er Sie Es Im Am Nach Seit Dort Le La Les Il Elle
En Un Une El Los Las
"""
SENTENCE_START = rf"(?:{OPENERS.pattern}|{one_of(_MORE_OPENERS.split())}\b)(?=[ ,])"

_LEGAL_FORM = one_of("Corp Inc Ltd Ltda Co Cos Cie Bros Bhd Plc GmbH KG LLC".split())
_NEVER_LAST = one_of("Pte Pty Pvt Sdn Mfg Intl Natl Assn Dept Univ Gebr".split())
_DIVISION = one_of(
    """North South East West Latin Europe Europa Asia Africa America Americas Pacific Canada Japan China India Australia
    Germany Deutschland France UK USA International Global Worldwide Holdings Group Division Pictures Records Studios
    Television Entertainment Games Building Tower""".split()
)
_NAME = r"\p{Lu}[\w&'’-]*+"
_AT_START = rf"(?:^|{CUT} ?)"
_AFTER_OBJECT = r"(?:\.| (?:in|for|on|at|from|until|as|that|during|after|before|since|to) )"
_NAME_GOES_ON = rf"{_DIVISION}\b|{_NAME}(?:(?: {_NAME}){{1,3}}+|(?<!s)|(?=\.)){_AFTER_OBJECT}"
_ONLY_A_NAME_SO_FAR = rf"(?<={_AT_START}(?:\p{{Lu}}[\w&'’,-]{{0,20}} (?:& )?){{1,4}}\w{{2,4}}\.)"
_INSIDE_NAME = (
    rf"(?={CUT}?+ {_LEGAL_FORM}(?![\w-]))|(?<=\b{_NEVER_LAST}\.)(?!{CUT}?+ {SENTENCE_START})"
    rf"|(?<=\b{_LEGAL_FORM}\.)(?!{CUT}?+ {SENTENCE_START})(?:(?={CUT}?+ (?:{_NAME_GOES_ON}))|{_ONLY_A_NAME_SO_FAR})"
)
"""A legal form can also end its sentence. Without evidence either way, the gate refuses both sentences."""
_GERMAN_ORDINAL = rf"(?<=\b(?:des|der|vom|zum) \d{{1,2}}\.)|(?<= \d\.)(?={CUT}?+ (?:F[CS]V?|FFC|SC|Bundesliga|Liga)\b)"
_SPEAKING = one_of(
    """asked asks said says shouted cried called replied answered exclaimed demanded wondered whispered yelled screamed
    wrote added inquired enquired retorted responded muttered murmured remarked declared roared snapped recalled told
    continued insisted protested pleaded urged warned joked quipped sang ordered begged gasped sighed laughed
    barked bellowed hissed growled thought mused queried repeated announced interrupted sobbed stammered""".split()
)
_QUOTATION = r"[\"“‘'«„][^\"“”\n]{1,200}"
_BEFORE_SPEAKER = (
    rf"(?=[\"”’'»]{CUT}?+ )(?:(?=.{CUT}?+ (?:[\w.]++ ){{0,3}}?{_NAME} (?:\w+ly |later |once |then |had )?{_SPEAKING}\b)"
    rf"(?<={_AT_START}{_QUOTATION})|(?<={_AT_START}(?:When|If|Although|Asked) [^,\"“{CUT}\n]{{0,40}},? ?{_QUOTATION}))"
)

_WORDS_TAKEN_FOR_ABBREVIATIONS = {
    "en": "art arc con fed fig ill may me miss no ore mm min sec",
    "de": "Art Bart mag mich mm",
    "fr": "art sec vol mm",
    "es": "auto bien mar no cm kg km mm",
}
_STILL_ENCLOSED = (
    r"[^()\n]{0,300}+\)|[^“”„\n]{0,1000}+”|[^«»\n]{0,1000}+»|[^\"\n]{0,1000}+(?<![ (])\"|[^“„\n]{0,1000}+(?<![ (])“"
)
_END_OF_ASIDE = rf"[\"”]?\)(?= [\"“„]?\p{{Lu}})(?<=(?:^|[.!?{CUT}] )\(\p{{Lu}}[^()\n]{{8,240}}\))"
_DEGREES = r"\d ?[°′″'] ?[NSEWOCF]"
_PLAIN_PHRASE = r"(?:(?:[Vv]itamin|[Hh]epatitis|[Tt]ype|Group|Series?|World War) [A-Z]|(?:in|of|until|by|\d) May)"


@cache
def _misjudged(code: str) -> Regex:
    words = one_of(_WORDS_TAKEN_FOR_ABBREVIATIONS.get(code, "").split())
    missed_end = (
        rf"(?= )(?:(?<=(?:{_DEGREES}| {_PLAIN_PHRASE}| {words})\.)"
        rf"|(?<= [A-Z]\.| etc\.)(?= {OPENERS.pattern} \p{{Ll}})|(?<=\d [gmt]\.)(?= {SENTENCE_START}))"
        rf"(?! (?:[IVXLC]++\b|Lat\b|Long\b|\w\.|\w*\d)|{_STILL_ENCLOSED})"
    )
    after_short_word = rf"(?<=\.)(?<![a-z]{{5}}.)(?={CUT}?+ \p{{Lu}})"
    return Regex(
        rf"[.!?](?:{after_short_word}(?:{missed_end}|(?<inner>{_INSIDE_NAME}|{_GERMAN_ORDINAL}))"
        rf"|(?<!\.)(?<speaker>{_BEFORE_SPEAKER})|{_END_OF_ASIDE})",
        unicode=True,
    )


def with_stops_judged(text: bytes, code: str) -> bytes:
    """Add the cuts that sentencex missed, and put GLUE after each stop that is inside a name or before its speaker."""
    return _misjudged(code).sub(f"$0${{inner:+{GLUE}:${{speaker:+{GLUE}:{CUT}}}}}", text)
