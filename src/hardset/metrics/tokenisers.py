"""sacrebleu's tokenisers, chosen by the target language."""

import string
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import sacrebleu

from hardset.errors import require_extra
from hardset.languages import Language
from hardset.metrics.pieces import Cut
from hardset.metrics.tokens import Tokenise

_ANALYSERS = {"ja": "ipadic", "ko": "mecab_ko"}


class Tokeniser(NamedTuple):
    tokenise: Tokenise
    cut: Cut
    signature: str


def written_in_ideographs(language: Language) -> bool:
    return language.base in {"zh", "yue", "lzh", "wuu"}


def bleu_tokeniser(target: Language) -> Tokeniser:
    if target.base in _ANALYSERS:
        require_extra(_ANALYSERS[target.base], target.base, f"Tokenising {target.name}")
    # Thai, Lao, Khmer, Burmese and Tibetan put no spaces between words, and sacrebleu has no analyser for them.
    name = "zh" if written_in_ideographs(target) else "char" if target.base in {"th", "lo", "km", "my", "bo"} else None
    tokenizer = sacrebleu.BLEU(tokenize=name, trg_lang=target.base).tokenizer
    signature: str = tokenizer.signature()
    if signature == "13a":
        return Tokeniser(partial(_with_one_letter, tokenizer), Cut.WORDS, signature)
    return Tokeniser(lambda text: tokenizer(text).split(), Cut.IDEOGRAPHS if name == "zh" else Cut.LINES, signature)


def _with_one_letter(tokenizer: Callable[[str], str], text: str) -> list[str]:
    """13a treats all opening letters alike, so "cat," and "dog," are one entry in its cache: "a,"."""
    if text.isalnum():
        return [text]
    letters = len(text) - len(text.lstrip(string.ascii_letters))
    if not letters:
        return tokenizer(text).split()
    return (text[:letters] + tokenizer("a" + text[letters:])[1:]).split()


def sacrebleu_version() -> str:
    return f"version:{sacrebleu.__version__}"
