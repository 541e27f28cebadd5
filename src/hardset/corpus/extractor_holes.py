"""The traces left where another tool deleted a template, link or formula."""

from functools import cache

from hardset.corpus.quotes import with_english_quotes
from hardset.text.languages import Language
from hardset.text.patterns import Lines, Regex, any_of

_PUNCTUATION = (
    r"[(（“「《〈『] *[,;:)）”」》〉』，；：、。،؛]|[,;:，；：、،؛] *[,;:)），；：、。،؛।]|[,;:(،] ?\.(?![\d.])|« *»|‘’"
    r"|[：:] ?'[)），,]"
    r"|[,;:.!?)](?<= .)(?![\d.])"
    r"|\( |\"\"|\"(?<![^ \n].) \"(?!\w)|['’](?<= .)s\b|%(?<= .)(?<!\d .)|\.\.(?<![.\w]\w..)(?!\.)(?<!\.\.\.)"
)
_SPACE_BEFORE_SIGN = Regex(r" (?=[;:!?%])")

# wikiextractor deletes raised and lowered text, which turns H₂SO₄ into HSO and 10⁶ into 10.
_LOST_INDEX = r"[×x·] ?10(?![\d.,%⁰¹²³⁴-⁹⁻])|(?<![A-Za-z])([A-Z][a-z]*)(?: (?:and|or|to) |[和与或])\1(?![A-Za-z\d])"
_FORMULA = r"(?<![A-Za-z\d])(?:[A-Z][a-z]?|\(){0,20}(?:[A-Z][a-z]?|\))(?:O|H|F|S|N|C|Cl|Br)(?![a-z\d₀-₉])"


@cache
def _traces(language: Language, rendered: bool) -> list[Regex]:
    # Odd wording is only circumstantial evidence, and our own renderer leaves no unmarked holes.
    facts = language.facts.gate
    chemistry = [f"^(?=.*?{_FORMULA}).*?{any_of(facts.chemistry)}"] if facts.chemistry else []
    at_words = [rf"\b(?=\w){any_of(facts.holes_at_words)}"] if facts.holes_at_words else []
    circumstantial = [] if rendered else [_LOST_INDEX, *chemistry, *at_words, *facts.holes]
    return [Regex(trace, unicode=True) for trace in [_PUNCTUATION, *circumstantial]]


def lines_with_holes(sentences: Lines, language: Language, rendered: bool) -> set[int]:
    """Return the numbers of the sentences from which an extractor seems to have dropped something."""
    text = with_english_quotes(sentences.text, language)
    if language.facts.sentences.spaced_punctuation:
        text = _SPACE_BEFORE_SIGN.sub("", text)
    if text != sentences.text:
        sentences = Lines(text.split(b"\n"))
    return set().union(*(trace.lines(sentences) for trace in _traces(language, rendered)))
