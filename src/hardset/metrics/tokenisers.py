"""sacrebleu's tokenisers, chosen by the target language."""

import string
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import sacrebleu

from hardset.errors import require_extra
from hardset.metrics.pieces import Boundary
from hardset.metrics.tokens import Tokenise
from hardset.text.languages import Language

_ANALYSERS = {"ja": "ipadic", "ko": "mecab_ko"}
_UNSPACED_SCRIPTS = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Lana", "Talu", "Tavt", "Java", "Bali", "Yiii"}
SACREBLEU_VERSION = f"version:{sacrebleu.__version__}"


class Tokeniser(NamedTuple):
    """A tokeniser comes with the places that it never looks across, and its name in a signature."""

    tokenise: Tokenise
    cut: Boundary
    signature: str


def written_in_ideographs(language: Language) -> bool:
    """Tell whether the language is written in Chinese characters alone."""
    return language.likely_script in {"Hans", "Hant"}


def cut_into_characters(language: Language) -> bool:
    """Tell whether the script puts no spaces between words, and sacrebleu has no tokeniser of its own for it."""
    return language.likely_script in _UNSPACED_SCRIPTS


def bleu_tokeniser(target: Language) -> Tokeniser:
    """Choose the tokeniser that BLEU uses for a language."""
    name = "zh" if written_in_ideographs(target) else "char" if cut_into_characters(target) else "13a"
    if target.without_region.code in _ANALYSERS:
        require_extra(_ANALYSERS[target.base], target.base, f"Tokenising {target.name}")
        name = f"{target.base}-mecab"
    tokenizer = sacrebleu.BLEU(tokenize=name).tokenizer
    signature: str = tokenizer.signature()
    if signature == "13a":
        return Tokeniser(partial(_with_one_letter, tokenizer), Boundary.WORDS, signature)
    return Tokeniser(
        lambda text: tokenizer(text).split(), Boundary.IDEOGRAPHS if name == "zh" else Boundary.LINES, signature
    )


def _with_one_letter(tokenizer: Callable[[str], str], text: str) -> list[str]:
    """13a treats all opening letters alike, so "cat," and "dog," are one entry in its cache: "a,"."""
    if text.isalnum():
        return [text]
    letters = len(text) - len(text.lstrip(string.ascii_letters))
    if not letters:
        return tokenizer(text).split()
    return (text[:letters] + tokenizer("a" + text[letters:])[1:]).split()
