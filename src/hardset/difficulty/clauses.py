"""Whether a parsed sentence is a complete clause: the part of the gate that needs a parser."""

import re
from typing import Any

from hardset.difficulty.projection import AUXILIARIES, SUBJECTS
from hardset.text.languages import Language

_FINITE_TAGS = frozenset(["VBD", "VBZ", "VBP", "MD", "VV", "VC", "VE", "VA"])
_UNINFLECTED = frozenset(["ja", "ko"])
_NEEDS_SUBJECT = frozenset(["en", "de", "zh", "fr", "nl", "da", "nb", "sv"])
"""Chinese may drop its subject, but such a sentence leans on the one before it."""
_SHORT_CHINESE = 14
_BREAK = re.compile(r"[，、；：（(“《]")


def clause_flaw(root: Any, language: Language) -> str:
    """Return the reason to refuse the sentence with this root token, or ""."""
    verbs = [root, *(child for child in root.children if child.dep_ in AUXILIARIES)]
    if language.base in _UNINFLECTED:
        finite = any(verb.pos_ in {"VERB", "AUX", "ADJ"} for verb in verbs)
    else:
        finite = any(verb.tag_ in _FINITE_TAGS or "Fin" in verb.morph.get("VerbForm") for verb in verbs)
    if not finite:
        return "no_finite_verb"
    if language.base in _NEEDS_SUBJECT and not any(child.dep_ in SUBJECTS for child in root.children):
        return "no_subject"
    if language.segmenter == "jieba" and not _is_plain_chinese_clause(root):
        return "elliptical"
    if language.spaced and any(child.dep_ in {"mark", "cp"} and child.i == 0 for child in root.children):
        return "subordinate_clause"
    return ""


def _is_plain_chinese_clause(root: Any) -> bool:
    """The parser finds a subject and a verb in nearly any short string, such as a line of verse or of a
    catalogue. So a short sentence must be one unbroken clause, and jieba's tagger must see one too."""
    import rjieba

    text = root.doc.text
    if len(text) > _SHORT_CHINESE:
        return True
    tagged = rjieba.tag(text[:-1])
    subject = next(child for child in root.children if child.dep_ in SUBJECTS)
    return (
        not _BREAK.search(text)
        and subject.tag_ in {"NN", "NR", "PN"}
        and tagged[0][1].startswith(("n", "r"))
        and any(tag[0] in "va" and (len(word) > 1 or word in "是有") for word, tag in tagged[1:])
        and 2 * sum(len(word) == 1 for word, _ in tagged) <= len(tagged)
    )
