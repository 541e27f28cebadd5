"""What is known of each language, read from its file in `tables/`.

Every file adds to `common.toml`: lists grow, tables are merged, and single values are replaced. A language without a
file has those defaults alone. Patterns are PCRE2's, and one that looks at what precedes a stop needs a bounded length.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from hardset.errors import HardsetError

TABLES = Path(__file__).with_name("tables")
_COMMON = "common"


def _split(lines: Any) -> Any:
    return " ".join(map(str, lines)).split() if isinstance(lines, list) else lines


Words = Annotated[tuple[str, ...], BeforeValidator(_split)]
"""In a file, this is a list of strings that each hold any number of words."""
Patterns = tuple[str, ...]
"""Any one of them may match."""
RendererName = Literal[
    "as_of", "century", "century_and_era", "convert", "date", "day_first_date", "fraction", "labelled_language",
    "life_dates", "lowered", "music", "number", "ordinal", "quantity", "raised", "ship", "sic",
]  # fmt: skip
PhraseName = Literal["as_of", "since", "life", "century", "first_century", "before_christ", "anno_domini", "language"]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Sentences(_Table):
    """These facts say where sentences end."""

    splitter: str = ""
    """The language whose rules sentencex applies, where not the language's own."""
    full_stops: Words = ()
    other_stops: Words = ()
    """Question and exclamation marks."""
    quotes: Words = ()
    """Pairs of quotation marks that would not balance as “ and ” or as « and »."""
    spaced_punctuation: bool = False
    """Whether a space stands before ; : ! ? and inside « », as in French."""
    dotted_ordinals: bool = False
    abbreviations: Words = ()
    """Those that end no sentence, without their full stop."""
    closing_abbreviations: Patterns = ()
    """Those that may end one. They do before an opener, and before any other capital the sentence is refused."""
    plain_ends: Patterns = ()
    """Words and phrases that sentencex takes for abbreviations."""
    inner_stops: tuple[tuple[str, str], ...] = ()
    """What stands before a full stop that ends nothing, and what follows its space."""
    endings: Patterns = ()
    """In a language whose verb comes last, what a sentence must have before its stop."""
    continuations: Patterns = ()
    """What no sentence starts with, so that a stop before it ends nothing."""
    after_quotations: Patterns = ()
    """What carries a sentence on after a closing quotation mark, a question mark or an exclamation mark."""
    openers: Words = ()
    """Words that start a sentence, and seldom a name. By default they are the language's commonest words."""
    more_openers: Words = ()
    """Those that start a name more often, and count only after a word that is likely to end a sentence."""
    run_on_openers: Words = ()
    """Those that give away a missing full stop in the middle of a line."""
    after_initials: Patterns = ()
    """What shows that the word after an initial is a name. By default, any word that is no opener is one."""
    legal_forms: Words = ()
    """Such as Ltd, which may end a company's name."""
    inside_company_names: Words = ()
    """Such as Pty, which never does."""
    divisions: Words = ()
    """Words with which a company's name goes on after its legal form."""
    after_company_names: Words = ()
    """Words that follow a name which is an object, and so show that the name started no sentence."""
    speech_verbs: Patterns = ()
    """They follow the name of the speaker of a quoted question."""
    speech_leads: Words = ()
    """They start a clause that ends in such a question."""


class Gate(_Table):
    """These facts say which sentences are refused. In a pattern, `<opener>` stands for any opener."""

    clause_starts: Patterns = ()
    """Starts which show that a colon follows a clause or stands in a title. Otherwise it follows a label."""
    fragments: Patterns = ()
    """They are matched at the start of a sentence."""
    enumerations: Patterns = ()
    holes: Patterns = ()
    """Wording that is left where another tool deleted a template, a link or a formula."""
    holes_at_words: Patterns = ()
    """More of those, which can only start at a word's start. They share one search, which is three times as fast."""
    chemistry: Patterns = ()
    """Words beside which HSO is likely to have been H₂SO₄."""
    editors_notes: Words = ()
    """In square brackets these are markup, while other words are a quoter's insertions."""
    plain_signs: Patterns = ()
    """Uses of signs such as ~ that are text in this language, and markup elsewhere."""


class Clauses(_Table):
    """These facts find a finite verb without a parser."""

    verbs: Words = ()
    """Common finite forms, in lower case."""
    predicates: Patterns = ()
    """Whatever else shows that a sentence has a predicate."""
    conjugations: tuple[tuple[Words, Words], ...] = ()
    """Finite endings that other words have too, and endings that only verbs have. A word with one of the first is a
    verb if the word list has its stem with one of the second."""
    not_before_verbs: Words = ()
    """Articles, prepositions and the like, after which such a word is no finite verb."""
    not_after_verbs: Words = ()
    """In a short sentence, it is none before one of these."""
    captions: Patterns = ()
    """Nor is it in a short sentence that matches one of these."""
    subordinators: Words = ()
    """The next verb after one of these belongs to a subordinate clause."""
    proofs: Patterns = ()
    """A sentence that matches is whole beyond doubt, so a build need not ask its parser."""
    needs_subject: bool = False
    """Whether a statement that starts with its verb is a fragment."""


class RareWords(_Table):
    """These facts tell a rare word from a name, and from a rare form of an ordinary word."""

    lemmas: str = ""
    """The code of the language's dictionary in simplemma, if that is to be used."""
    shared_stems: bool = True
    """Whether a word that differs from a frequent one only in its last letters is taken for a form of it."""
    elisions: Words = ()
    """Articles and pronouns that lean on the next word, without their apostrophe."""
    optional_marks: dict[str, str] = {}
    """Characters that writers often leave out or simplify, with what they write instead."""
    name_signs: Patterns = ()
    """In a script without capitals, what in its spelling shows that a word is likely to be a name."""
    before_names: Patterns = ()
    """What announces a name, such as a rank."""
    after_names: Patterns = ()
    """What turns the word before it into part of a name or a title."""
    determiners: Words = ()
    """Where every noun has a capital, a noun after one of these is taken for a common one."""
    adjectives: Patterns = ()
    """What may stand between the two."""
    noun_endings: Words = ()
    """A noun with one of these needs no determiner."""


class Templates(_Table):
    """These facts say what a wiki's templates show. Names are Python's patterns, in lower case."""

    invisible: Patterns = ()
    """Footnotes, anchors and requests for a source."""
    sounds: Patterns = ()
    boxes: Patterns = ()
    """Those that show lines of their own."""
    texts: dict[str, str | tuple[str, ...]] = {}
    """`{2}` is the second argument, `{-1}` the last, and `{label|1}` the first of those two that is given. From a
    list, the form is chosen whose highest number is the count of the arguments."""
    renderers: dict[str, RendererName] = {}
    """The functions of `corpus/inline_templates.py`."""


class Wiki(_Table):
    """These facts describe the language's Wikipedia."""

    hidden_namespaces: tuple[str, ...] = ()
    """The names and aliases of the namespaces of files and categories, in lower case."""
    template_namespaces: tuple[str, ...] = ()
    closing_sections: Patterns = ()
    """Headings over references, links and the like, in any case."""
    list_titles: Patterns = ()
    disambiguation_titles: Patterns = ()
    disambiguation_templates: Patterns = ()
    disambiguation_leads: Patterns = ()
    variants: Words = ()
    """The order in which a reader gets the choices of `-{zh-cn:…;zh-tw:…}-`."""
    raised_endings: Words = ()
    """Superscripts that read as well on the line, such as the th of 4th."""
    number: str = ""
    """How 12345.6 is written."""
    groups_from: int = 1000
    """Smaller numbers have no separator of thousands."""
    months: Words = ()
    dates: dict[Literal["day", "first_day", "month_first", "month", "year"], str] = {}
    """Forms with `{day}`, `{month}` and `{year}`. A date that has no form is a hole."""
    phrases: dict[PhraseName, str] = {}
    """The wording of the renderers. One that has none gives a hole."""
    language_names: dict[str, str] = {}
    units: dict[str, str] = {}
    """The names of `convert`'s units and ranges, where they are not English."""
    templates: Templates = Templates()


class Facts(_Table):
    """One language's file."""

    like: str = ""
    """The code of another file, to which this one adds."""
    name: str = ""
    script: str = ""
    """A Unicode script name, or `Japanese`."""
    word_list: str = ""
    """The code under which wordfreq lists the language's words."""
    spacy_model: str = ""
    segmenter: Literal["spaces", "jieba", "mecab"] = "spaces"
    capitalises_nouns: bool = False
    affixes: Words = ()
    """Endings and links (-s) and prefixes (un-) that leave a frequent word easy."""
    sentences: Sentences = Sentences()
    gate: Gate = Gate()
    clauses: Clauses = Clauses()
    rare_words: RareWords = RareWords()
    wiki: Wiki = Wiki()


@cache
def codes_with_facts() -> tuple[str, ...]:
    """Return the codes of the languages that have a file, without reading any."""
    return tuple(sorted(path.stem for path in TABLES.glob("*.toml") if path.stem != _COMMON))


@cache
def facts_of(code: str) -> Facts:
    """Return the facts of the language with this code, which has no region."""
    name = code if code in codes_with_facts() else _COMMON
    try:
        return Facts.model_validate(_table(name))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise HardsetError(f"{TABLES / name}.toml, {place}: {first['msg']}. Mend the entry.") from None


@cache
def _table(name: str) -> dict[str, Any]:
    path = TABLES / f"{name}.toml"
    try:
        own = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise HardsetError(f"{path}: {error}. Mend the file, or the `like` that names it.") from None
    return own if name == _COMMON else _merged(own, _table(own.get("like", _COMMON)))


def _merged(own: Any, inherited: Any) -> Any:
    """The file's own entries come first, so that they win where order decides."""
    if isinstance(own, list) and isinstance(inherited, list):
        return own + inherited
    if isinstance(own, dict) and isinstance(inherited, dict):
        return {key: _merged(own[key], inherited.get(key)) if key in own else inherited[key] for key in own | inherited}
    return own
