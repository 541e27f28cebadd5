"""How each family of encoder-decoder models is told its languages. A wrong token gives the wrong language silently."""

from typing import Any, NamedTuple

from langcodes.data_dicts import MACROLANGUAGES

from hardset.errors import HardsetError
from hardset.text.language_tags import is_dialect
from hardset.text.languages import Language, Pair, english_name, find_language, get_language

_OWN_CODES = {"ns": "nso", "pob": "pt-BR"}
"""M2M-100 and Marian have a code each that is not ISO's."""


class Steering(NamedTuple):
    """This is how a model is told its languages: in its prompt, or in the decoder's first tokens."""

    template: str | None
    """None where we don't know how this model is told to translate the pair."""
    decoder_prefix: list[int]


def _serves(offered: Language, language: Language) -> bool:
    """A model's `ar` is Standard Arabic and its `sr` is Cyrillic, though in a file they could be anything."""
    if is_dialect(language.base) and offered.base != language.base and not offered.tag.region:
        return False
    return not language.tag.script or offered.likely_script in (language.tag.script, "")


def token_for(language: Language, tokens: dict[str, str], model: str) -> str:
    """Return the model's token for the language. `tokens` maps the model's language codes to its tokens."""
    offers: dict[Language, str] = {}
    # Marian's cmn mixes the scripts that cmn_Hans and cmn_Hant keep apart.
    for code in sorted(tokens, key=lambda code: (not code.endswith(f"_{language.likely_script}"), len(code), code)):
        # MADLAD has tokens for regions too: <2CA> is Canada, and <2ca> is Catalan.
        offered = find_language(_OWN_CODES.get(code, code)) if code[0].islower() else None
        if offered and _serves(offered, language):
            offers.setdefault(offered, tokens[code])
    if not (found := language.closest(offers)):
        raise HardsetError(
            f"{model} has no token for {english_name(language)} ({language.code}). Check --pair and --model."
        )
    return offers[found[0]]


def _codes(vocabulary: dict[str, int], opener: str, closer: str) -> dict[str, str]:
    return {
        token[len(opener) : len(token) - len(closer)]: token
        for token in vocabulary
        if token.startswith(opener) and token.endswith(closer) and len(opener + closer) + 1 < len(token) < 16
    }


def steer(tokenizer: Any, config: Any, pair: Pair, model: str) -> Steering:
    """Work out how to ask a model for a pair. This also sets the tokeniser's source language, where it has one."""
    vocabulary, family = tokenizer.get_vocab(), type(tokenizer).__name__.removesuffix("Fast")
    start = [config.decoder_start_token_id]
    if family in ("NllbTokenizer", "MBart50Tokenizer", "MBartTokenizer"):
        if family == "NllbTokenizer":
            tokens = {token: token for token in vocabulary if len(token) == 8 and token[3] == "_"}
        else:  # mBART has each language once, and the region in its token means nothing
            tokens = {token[:2]: token for token in vocabulary if len(token) == 5 and token[2] == "_"}
        tokenizer.src_lang, target = (token_for(language, tokens, model) for language in pair)
        # mBART-25 starts from the language; the others put it after the end token.
        return Steering(
            "{source}", [*([] if family == "MBartTokenizer" else [tokenizer.eos_token_id]), vocabulary[target]]
        )
    if family == "M2M100Tokenizer":
        source, target = (token_for(language, _codes(vocabulary, "__", "__"), model) for language in pair)
        tokenizer.src_lang = source.strip("_")
        return Steering("{source}", [*start, vocabulary[target]])
    if family == "MarianTokenizer":
        return Steering(_marian_prefix(tokenizer, vocabulary, pair, model) + "{source}", start)
    if tokens := _codes(vocabulary, "<2", ">"):  # MADLAD
        return Steering(token_for(pair.target, tokens, model) + " {source}", start)
    source, target = (language.without_region.code for language in pair)
    task = (getattr(config, "task_specific_params", None) or {}).get(f"translation_{source}_to_{target}")
    return Steering(task["prefix"] + "{source}" if task else None, start)


def _marian_prefix(tokenizer: Any, vocabulary: dict[str, int], pair: Pair, model: str) -> str:
    tokens = _codes(vocabulary, ">>", "<<")
    # A model reads any script that it was trained on, but without tokens it writes only the usual one.
    asked = get_language(pair.source.base), pair.target
    for code, language in zip((tokenizer.source_lang, None if tokens else tokenizer.target_lang), asked, strict=True):
        # A group such as `mul`, `gem` or `ROMANCE` says nothing against the pair, and none has two letters.
        known = find_language(code) if code else None
        if not known or len(known.base) > 2 or MACROLANGUAGES.get(language.base) in (code, known.base):
            continue
        if not known.matches(language):
            raise HardsetError(
                f"{model} translates {tokenizer.source_lang}-{tokenizer.target_lang}, not {pair}. Check both."
            )
    return token_for(pair.target, tokens, model) + " " if tokens else ""
