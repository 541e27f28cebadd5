"""A simple test for whole sentences, for builds that have no parser.

It looks for a main clause's verb by word lists and endings. It errs on the side of refusing, since a corpus has
sentences to spare, while a caption or a line of a bibliography spoils a suite.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import regex

from hardset.records import Span
from hardset.text.languages import Language
from hardset.text.patterns import any_of
from hardset.text.words import length

LONG_ENOUGH = 10
"""Where we know only a language's commonest verbs, a sentence of this many words is taken on trust."""
LONGEST_CAPTION = 16
"""In a longer sentence, a word that may be a verb is taken for one, whatever follows it."""
_VERB_FORM_RATIO = 30
"""A verb's other forms are at most this many times rarer. A noun that looks like one has no such forms."""
_SHORT_CHINESE = 14

_TOKEN = regex.compile(r"[\p{L}\p{M}\u200c]++(?:['’](?=\p{L}{2}|[ay]\b))?|\d++|[,;:]")
_ASIDE = regex.compile(r"\([^()]*+\)|（[^（）]*+）|《[^《》]*+》")
_REFERENCE = regex.compile(
    r"^\p{Lu}[\w'’-]++,(?: \p{Lu}[\w'’-]*+\.?){1,3}(?:[:;]|,? \(\d{4}[a-z]?\)|(?<= \p{Lu}\.)[, ])"
    r"|\b(?:pp?|S|[сСs]|str|págs?|[Vv]ol)\. ?\d++(?:[-–—]\d++)?\.$|\p{Lu}\w++ ?: \p{Lu}[\w &-]++, \d{4}\.$"
)


def sentence_flaw(language: Language, text: str) -> str:
    """Say why a sentence that passed the gate is not a whole one.

    Args:
        language: The sentence's language.
        text: The sentence.

    Returns:
        An empty string for a whole sentence, and else `reference`, `no_finite_verb`, `subordinate_clause`,
        `no_subject` or `elliptical`.
    """
    if _REFERENCE.search(text):
        return "reference"
    clause, facts = _ASIDE.sub("", text), language.facts.clauses
    if language.segmenter == "jieba":
        return _chinese_flaw(clause)
    if shows_predicate(language, clause):
        return ""
    if language.facts.sentences.endings:  # the gate has seen its verb
        return "elliptical"
    flaw = _verb_flaw(language, clause)
    knows_all_verbs = facts.conjugations or not language.spaced
    if flaw and not knows_all_verbs and length(language, clause) >= LONG_ENOUGH and not _is_title(clause):
        return ""
    return flaw


def shows_predicate(language: Language, text: str) -> bool:
    """Tell whether the wording alone shows that a sentence has a predicate, as that of an instruction does."""
    return bool(_patterns(language)[0].search(text))


def proven_whole(language: Language, texts: Sequence[str]) -> dict[str, list[Span]]:
    """Return the texts whose wording leaves no doubt that they are whole.

    Each comes with the place of its first word if that may be a name, which its capital cannot show.
    """
    proofs, facts = _patterns(language)[2], language.facts.sentences
    firsts = {text: text.partition(" ")[0] for text in texts if proofs.match(text)}
    openers = {*facts.openers, *facts.more_openers}
    return {text: [] if first.rstrip(",") in openers else [(0, len(first))] for text, first in firsts.items()}


@cache
def _patterns(language: Language) -> list[regex.Pattern]:
    facts = language.facts.clauses
    return [regex.compile(any_of(patterns)) for patterns in (facts.predicates, facts.captions, facts.proofs)]


def _is_title(text: str) -> bool:
    words = text.split()
    return 2 * sum(word[0].isupper() or word[0].isdigit() for word in words) > len(words)


@cache
def _word_sets(language: Language) -> tuple[frozenset[str], ...]:
    facts = language.facts.clauses
    return tuple(map(frozenset, (facts.verbs, facts.not_before_verbs, facts.not_after_verbs, facts.subordinators)))


def _verb_flaw(language: Language, text: str) -> str:
    """Each subordinator takes the next verb, and one must be left for the main clause."""
    verbs, not_before, not_after, subordinators = _word_sets(language)
    tokens = _TOKEN.findall(text.replace("’", "'"))
    tokens[:1] = [first.lower() if first[1:].islower() or len(first) == 1 else first for first in tokens[:1]]
    is_statement = "?" not in text and "!" not in text
    is_conjugated = _conjugation_test(language)
    if len(tokens) > LONGEST_CAPTION:
        not_after = frozenset()
    elif _patterns(language)[1].search(text):
        is_conjugated = None
    flaw, open_clauses, last_verb = "no_finite_verb", 0, -2
    for place, (before, word, after) in enumerate(zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)):
        if word in subordinators and is_statement:
            open_clauses += 1
        elif word in verbs or (
            is_conjugated and before not in not_before and after not in not_after and is_conjugated(word)
        ):
            if place == 0 and is_statement and language.facts.clauses.needs_subject:
                if word in verbs:
                    return "no_subject"
            elif place > last_verb + 1:  # in "had closed", the two are one verb
                if not open_clauses:
                    return ""
                flaw, open_clauses = "subordinate_clause", open_clauses - 1
            last_verb = place if place else last_verb
    return flaw


@cache
def _conjugation_test(language: Language) -> Callable[[str], bool] | None:
    if not (conjugations := language.facts.clauses.conjugations):
        return None
    import wordfreq

    shares = wordfreq.get_frequency_dict(language.facts.word_list)

    @lru_cache(maxsize=100_000)
    def is_conjugated(word: str) -> bool:
        least = shares.get(word.casefold(), 0) / _VERB_FORM_RATIO
        return word.islower() and any(
            shares.get((word.removesuffix(ending) + other).casefold(), 0) > least
            for finite, verbal in conjugations
            for ending in finite
            if word.endswith(ending) and len(word) > len(ending) + 1
            for other in verbal
        )

    return is_conjugated


def _chinese_flaw(text: str) -> str:
    """A verb must follow a subject, and not only describe a noun. A short sentence must be one plain clause."""
    import rjieba

    tagged = [(word, tag) for word, tag in rjieba.tag(text) if word.strip("。！？“”「」")]
    last_attribute = max((place for place, (word, _) in enumerate(tagged[:-1]) if word == "的"), default=-1)
    predicates = [
        place
        for place, (word, tag) in enumerate(tagged)
        if word in ("是", "有", "为", "為", "了", "着", "有着", "被")
        or (tag in ("v", "a") and place > last_attribute and (tag == "v" or tagged[place - 1][1] == "d"))
        or (tag == "v" and (len(text) > 2 * _SHORT_CHINESE or "，" in text or tagged[place - 1][1] in ("r", "d")))
    ]
    if not predicates:
        return "no_finite_verb"
    if predicates[-1] == 0 or tagged[0][0] in ("是", "为", "為", "并", "並", "位于", "位於"):
        return "no_subject"
    is_classical = "是" not in text and 2 * sum(len(word) == 1 for word, _ in tagged) > len(tagged) + 1
    is_plain = tagged[0][1].startswith(("n", "r", "s", "q", "m")) and not is_classical
    return "" if len(text) > _SHORT_CHINESE or (is_plain and not regex.search("[，、；：]", text)) else "elliptical"
