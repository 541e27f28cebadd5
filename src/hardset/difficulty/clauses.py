"""Whether a parsed sentence is a complete clause: the part of the gate that needs a parser."""

from typing import Any

from hardset.difficulty.projection import AUXILIARIES, SUBJECTS
from hardset.languages import Language

_FINITE_TAGS = frozenset(["VBD", "VBZ", "VBP", "MD", "VV", "VC", "VE", "VA"])
_UNINFLECTED = frozenset(["ja", "ko"])
_NEEDS_SUBJECT = frozenset(["en", "de", "zh", "fr", "nl", "da", "nb", "sv"])
"""Chinese may drop its subject, but such a sentence leans on the one before it."""


def clause_flaw(root: Any, language: Language) -> str:
    """The reason to refuse the sentence with this root token, or ""."""
    verbs = [root, *(child for child in root.children if child.dep_ in AUXILIARIES)]
    if language.base in _UNINFLECTED:
        finite = any(verb.pos_ in {"VERB", "AUX", "ADJ"} for verb in verbs)
    else:
        finite = any(verb.tag_ in _FINITE_TAGS or "Fin" in verb.morph.get("VerbForm") for verb in verbs)
    if not finite:
        return "no_finite_verb"
    if language.base in _NEEDS_SUBJECT and not any(child.dep_ in SUBJECTS for child in root.children):
        return "no_subject"
    if language.spaced and any(child.dep_ in {"mark", "cp"} and child.i == 0 for child in root.children):
        return "subordinate_clause"
    return ""
