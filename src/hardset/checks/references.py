"""What can be wrong with a reference."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from hardset.errors import HardsetError
from hardset.storage.hashes import fingerprint
from hardset.text.identification import COMMON_SHARE, common_word_shares, in_language, in_script
from hardset.text.languages import Language, Pair, english_name

NEAR_COPY = 0.9
"""The share of their character n-grams that two texts have in common."""
MIN_COPY_BYTES = 45
"""Shorter sentences often have only one natural translation."""
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def near_copy_of(text: str, others: Iterable[tuple[str, str]], pair: Pair) -> str | None:
    """Return the name that goes with the likest of `others`, if that is nearly `text`."""
    if len(text.encode()) < MIN_COPY_BYTES:
        return None
    order = 4 if pair.target.spaced else 2
    own = _grams(text, order)
    candidates = ((name, _grams(other, order)) for name, other in others if 0.7 < len(other) / len(text) < 1.4)
    shares = [(2 * len(own & theirs) / (len(own) + len(theirs)), name) for name, theirs in candidates if theirs]
    share, name = max(shares, key=itemgetter(0), default=(0, None))
    return name if share >= NEAR_COPY else None


def _grams(text: str, order: int) -> set[str]:
    letters = _NOT_ALPHANUMERIC.sub("", text).casefold()
    return {letters[start : start + order] for start in range(len(letters) - order + 1)}


def is_written_in(language: Language, texts: Sequence[str]) -> bool:
    """Whether most of a file is."""
    sample = [text for text in texts[:: max(1, len(texts) // 100)] if text.strip()]
    fitting = sum(in_language(language, text) if language.spaced else in_script(language, text, 0.2) for text in sample)
    return 2 * fitting >= len(sample)


def require_translations(
    name: str, sources: Sequence[str], references: Sequence[Sequence[str]], pair: Pair | None
) -> None:
    """Refuse the file `name` if most of its references are their own sources, or are not in the target language."""
    rows = [(source, text) for source, texts in zip(sources, references, strict=True) for text in texts]
    rows = rows[:: max(1, len(rows) // 200)]
    copies = sum(fingerprint(source) == fingerprint(text) for source, text in rows)
    # Between two varieties of one language, most sentences are rightly left alone.
    if 2 * copies > len(rows) and not (pair and pair.source.base == pair.target.base):
        raise HardsetError(f"{name}: the references are copies of the sources. Name the file with the translations.")
    texts = [text for _, text in rows]
    if pair and texts and not _is_target(texts, pair):
        raise HardsetError(
            f"{name}: not written in {english_name(pair.target)}, the target of {pair}. Check the file and --pair."
        )


def _is_target(texts: Sequence[str], pair: Pair) -> bool:
    if not any(map(str.isalpha, "".join(texts))) or not is_written_in(pair.target, texts):
        return False
    if not (pair.source.in_table and pair.target.in_table and pair.source.script == pair.target.script):
        return True
    # Single sentences can pass for either language, but a whole file cannot.
    source, target = common_word_shares(texts, pair)
    return source < max(COMMON_SHARE, 1.5 * target)
