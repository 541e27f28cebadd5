"""The level-3 pattern of a phrase-structure tree. The clause is level 1; words are no level."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

LEVELS = 3

_PUNCTUATION = re.compile(r"[^A-Z]*|-[A-Z]+-|\$.*|PU|PUNCT|HYPH|NFP|_SP|SPACE")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
# Number, tense and degree are not structure.
_COARSE = {
    **dict.fromkeys(["NNS", "NNP", "NNPS", "NR", "NE", "NOUN", "PROPN"], "NN"),
    **dict.fromkeys(["VBD", "VBZ", "VBP"], "VBF"),
    **dict.fromkeys(["JJR", "JJS"], "JJ"),
    **dict.fromkeys(["RBR", "RBS"], "RB"),
}


class Tree(NamedTuple):
    """A phrase-structure tree without its words."""

    label: str
    children: Sequence["Tree"] = ()


def from_nltk(tree: Any) -> Tree:
    """Convert one of NLTK's trees."""
    return Tree(tree.label(), [from_nltk(child) for child in tree if not isinstance(child, str)])


def pattern(tree: Tree) -> str:
    """Write a tree's pattern, such as `S(NP(DT NN) VP(VBF NP))`."""
    while tree.label in {"ROOT", "TOP", "VROOT", ""} and len(tree.children) == 1:
        tree = tree.children[0]
    return _render(tree, LEVELS)


def _render(tree: Tree, levels: int) -> str:
    label = _FUNCTION_TAGS.sub("", tree.label)
    children = list(_distinct(tree.children, levels - 1)) if levels > 1 else []
    return f"{label}({' '.join(children)})" if children else _COARSE.get(label, label)


def _distinct(children: Sequence[Tree], levels: int) -> Iterable[str]:
    """Without punctuation, and with a run of one word class as one: a long name is no rare grammar."""
    previous = ""
    for child in children:
        if not child.children and _PUNCTUATION.fullmatch(child.label):
            continue
        rendered = _render(child, levels)
        if child.children or rendered != previous:
            yield rendered
        previous = rendered
