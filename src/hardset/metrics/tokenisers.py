"""sacrebleu's tokenisers, chosen by the target language."""

from typing import NamedTuple

import sacrebleu

from hardset.errors import require_extra
from hardset.languages import Language
from hardset.metrics.tokens import Pieces, Tokenise

_ANALYSERS = {"ja": "ipadic", "ko": "mecab_ko"}


class Tokeniser(NamedTuple):
    tokenise: Tokenise
    pieces: Pieces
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
    if signature == "13a":  # which leaves letters and digits alone
        return Tokeniser(lambda text: [text] if text.isalnum() else tokenizer(text).split(), "words", signature)
    return Tokeniser(lambda text: tokenizer(text).split(), "ideographs" if name == "zh" else "lines", signature)


def sacrebleu_version() -> str:
    return f"version:{sacrebleu.__version__}"
