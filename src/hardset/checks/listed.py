"""Make a check from lists of forms that someone wrote down, with no model."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from hardset.checks.focus import longest_matches
from hardset.errors import HardsetError
from hardset.records import Check, Item, WordEntry
from hardset.text.folding import folded
from hardset.text.languages import Pair
from hardset.text.words import located_words

LIKELY_TRANSLATION = 0.1
"""A lexicon's translations that are less likely than this are mostly errors of alignment."""


def listed_check(
    item: Item,
    accept: Iterable[str],
    reject: Iterable[str],
    pair: Pair,
    origin: str = "table",
    lexicon: Mapping[str, WordEntry] | None = None,
) -> Check:
    """Return the check that accepts and rejects these forms, with `origin` recorded as what decided.

    The rest of the source, the item's references and the `entries` of a lexicon show which forms may also stand for
    another word of the sentence.
    """
    accepted, rejected = (
        {key: form.strip() for form in forms if (key := folded(pair.target, form))} for forms in (accept, reject)
    )
    if both := sorted(accepted.keys() & rejected.keys()):
        raise HardsetError(f"The item {item.id} both accepts and rejects '{accepted[both[0]]}'. Keep it in one list.")
    forms = accepted | rejected
    elsewhere = forms_in_context(item, forms, pair) | _translations_of_context(item, forms, pair, lexicon or {})
    for reference in item.references:
        found = Counter(form for form, _ in longest_matches(forms, folded(pair.target, reference)))
        # A reference has the focus right, so at most one occurrence in it is the focus's, and that is accepted.
        elsewhere |= found - Counter(found.keys() & accepted.keys())
    return Check(
        tuple(accepted.values()),
        tuple(rejected.values()),
        dict.fromkeys(forms.values(), origin),
        elsewhere={forms[form]: times for form, times in sorted(elsewhere.items())},
    )


def forms_in_context(item: Item, forms: Collection[str], pair: Pair) -> Counter[str]:
    """Count the folded forms in the source around the focus, from where a system may copy them."""
    if not item.focus:
        return Counter()
    sides = item.source[: item.focus[0]], item.source[item.focus[1] :]
    return Counter(form for side in sides for form, _ in longest_matches(forms, folded(pair.target, side)))


def _translations_of_context(
    item: Item, forms: Collection[str], pair: Pair, lexicon: Mapping[str, WordEntry]
) -> Counter[str]:
    """Count, for each form, the other words of the source that it can translate."""
    found: Counter[str] = Counter()
    if item.focus and lexicon:
        for word, start in located_words(pair.source, item.source):
            if (start + len(word) <= item.focus[0] or start >= item.focus[1]) and (entry := lexicon.get(word.lower())):
                likely = (
                    folded(pair.target, text) for text, share in entry.translations if share >= LIKELY_TRANSLATION
                )
                found.update({form for text in likely for form, _ in longest_matches(forms, text)})
    return found
