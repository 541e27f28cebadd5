"""How each family of encoder-decoder models is told its languages. A wrong token gives the wrong language silently."""

from typing import Any, NamedTuple

import langcodes

from hardset.errors import HardsetError
from hardset.languages import LANGUAGES, Language, Pair, get_language


class Steering(NamedTuple):
    template: str | None
    """None where we don't know how this model is told to translate the pair."""
    decoder_prefix: list[int]


def _is(code: str, language: Language) -> bool:
    """Whether a model's code, such as deu_Latn, de_DE or cmn_Hans, names the language."""
    code = code.removesuffix("_XX")
    return langcodes.tag_is_valid(code) and get_language(code) == language


def _token_for(language: Language, tokens: dict[str, str], model: str) -> str:
    """`tokens` maps a model's language codes to its tokens."""
    found = sorted(code for code in tokens if _is(code, language))
    if len(found) > 1:  # one language in several scripts
        usual = langcodes.Language.get(language.code).maximize().script
        found = sorted(found, key=lambda code: (not code.endswith(f"_{usual}"), len(code)))
    if not found:
        raise HardsetError(f"{model} has no token for {language.name} ({language.code}). Check --pair and --model.")
    return tokens[found[0]]


def _codes(vocabulary: dict[str, int], opener: str, closer: str) -> dict[str, str]:
    return {
        token[len(opener) : len(token) - len(closer)]: token
        for token in vocabulary
        if token.startswith(opener) and token.endswith(closer) and len(opener + closer) + 1 < len(token) < 16
    }


def steer(tokenizer: Any, config: Any, pair: Pair, model: str) -> Steering:
    """Sets the tokeniser's source language too, where it has one."""
    vocabulary, family = tokenizer.get_vocab(), type(tokenizer).__name__.removesuffix("Fast")
    start = [config.decoder_start_token_id]
    if family in ("NllbTokenizer", "MBart50Tokenizer", "MBartTokenizer"):
        size = 8 if family == "NllbTokenizer" else 5
        tokens = {token: token for token in vocabulary if len(token) == size and token[size // 2 - size // 8] == "_"}
        tokenizer.src_lang, target = (_token_for(language, tokens, model) for language in pair)
        # mBART-25 starts from the language; the others put it after the end token.
        return Steering(
            "{source}", [*([] if family == "MBartTokenizer" else [tokenizer.eos_token_id]), vocabulary[target]]
        )
    if family == "M2M100Tokenizer":
        source, target = (_token_for(language, _codes(vocabulary, "__", "__"), model) for language in pair)
        tokenizer.src_lang = source.strip("_")
        return Steering("{source}", [*start, vocabulary[target]])
    if family == "MarianTokenizer":
        return Steering(_marian_prefix(tokenizer, vocabulary, pair, model) + "{source}", start)
    if tokens := _codes(vocabulary, "<2", ">"):  # MADLAD
        return Steering(_token_for(pair.target, tokens, model) + " {source}", start)
    task = (getattr(config, "task_specific_params", None) or {}).get(
        f"translation_{pair.source.code}_to_{pair.target.code}"
    )
    return Steering(task["prefix"] + "{source}" if task else None, start)


def _marian_prefix(tokenizer: Any, vocabulary: dict[str, int], pair: Pair, model: str) -> str:
    tokens = _codes(vocabulary, ">>", "<<")
    for code, language in zip((tokenizer.source_lang, None if tokens else tokenizer.target_lang), pair, strict=True):
        # A group such as `mul` or `ROMANCE` says nothing against the pair.
        known = get_language(code) if code and langcodes.tag_is_valid(code) else None
        if known and known.code in LANGUAGES and known.base != language.base:
            raise HardsetError(
                f"{model} translates {tokenizer.source_lang}-{tokenizer.target_lang}, not {pair}. Check both."
            )
    return _token_for(pair.target, tokens, model) + " " if tokens else ""
