"""sacrebleu's tokenisers, chosen by the target language."""

import importlib.machinery
import importlib.util
import string
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from hardset.errors import require_extra
from hardset.metrics.pieces import Cut
from hardset.metrics.tokens import Tokenise
from hardset.text.languages import Language

_ANALYSERS = {"ja": "ipadic", "ko": "mecab_ko"}
_UNSPACED_SCRIPTS = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Lana", "Talu", "Tavt", "Java", "Bali", "Yiii"}
_ALIAS = "_sacrebleu_parts"


class Tokeniser(NamedTuple):
    tokenise: Tokenise
    cut: Cut
    signature: str


def written_in_ideographs(language: Language) -> bool:
    return language.likely_script in {"Hans", "Hant"}


def cut_into_characters(language: Language) -> bool:
    """Tell whether the script puts no spaces between words, and sacrebleu has no tokeniser of its own for it."""
    return language.likely_script in _UNSPACED_SCRIPTS


def _sacrebleu_part(name: str) -> Any:
    """One module of sacrebleu, without its `__init__`, whose imports take longer than scoring a hundred lines."""
    if _ALIAS not in sys.modules:
        spec = importlib.machinery.ModuleSpec(_ALIAS, None)
        spec.submodule_search_locations = importlib.util.find_spec("sacrebleu").submodule_search_locations  # type: ignore[union-attr]
        sys.modules[_ALIAS] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_ALIAS}.{name}")


def bleu_tokeniser(target: Language) -> Tokeniser:
    name = "zh" if written_in_ideographs(target) else "char" if cut_into_characters(target) else "13a"
    if target.without_region.code in _ANALYSERS:
        require_extra(_ANALYSERS[target.base], target.base, f"Tokenising {target.name}")
        from sacrebleu import BLEU

        tokenizer = BLEU(trg_lang=target.base).tokenizer
    else:
        tokenizer = getattr(_sacrebleu_part(f"tokenizers.tokenizer_{name}"), f"Tokenizer{name.capitalize()}")()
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
    return f"version:{_sacrebleu_part('version').__version__}"
