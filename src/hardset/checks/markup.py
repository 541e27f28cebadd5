"""Rules about what a translation must carry over unchanged: placeholders, tags and URLs."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator

from hardset.checks.rule import Rule, RuleBatch, Verdict

# Text without spaces runs straight into a link, so its characters end one.
_IN_URL = r"(?:[-.~:/?#@!$&*+,;=%]|[^\W\u0e00-\u0eff\u2e80-\ud7ff\uff00-\uffef])"
_URL = re.compile(
    rf"(?:(?:https?|ftp)://|(?<![a-z])www\.)(?:{_IN_URL}|\({_IN_URL}*+\))+(?<![-.,;:!?*])"
    r"|(?<![a-z0-9._+-])[a-z0-9._+-]++@[a-z0-9-]++(?:\.[a-z0-9-]*[a-z])+",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)'|([^\s"'<>]++))""")
_BOOLEAN = "checked|controls|disabled|download|hidden|multiple|open|readonly|required|selected"
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9:_-]*+|\d{{1,3}})"
    rf"(?P<attributes>(?:\s++(?:{_ATTRIBUTE.pattern}|{_BOOLEAN}))*+)\s*+/?>"
)
_TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder", "label", "aria-label"}
_PLACEHOLDER = re.compile(
    r"\{\{[^{}]{1,80}\}\}|[$%#]\{[^{}]{1,80}\}"
    r"|\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal|number|date|time)\b"  # ICU's messages
    r"|\{[A-Za-z0-9_.\[\]]*+(?:[!:][^{}\s]{1,20})?\}"
    r"|%[A-Z][A-Z_]+%|%(?:\d+\$|\(\w+\))[-+#0]?\d*(?:\.\d+)?l{0,2}[a-zA-Z@]"
    # Neither "100%sure" nor the Turkish "%50si" holds one.
    r"|(?<![\d%])%(?:l{0,2}[sdifu@]|[-+#]?\d*(?:\.\d+)?l{0,2}[sdifuxX](?![a-z]))"
)
_ICU_CHOICE = re.compile(r",\s*+(?:plural|select)")
_ICU_BRANCH = re.compile(r"((?:[,}]|offset:\d)\s*+=?\w++\s*+)\{")
_POSITION = re.compile(r"(?<=%)\d+\$")


def without_markup(text: str) -> str:
    """Blank out tags, URLs and placeholders, whose letters and digits are no part of the sentence."""
    if not _may_hold_markup(text):
        return text
    return _PLACEHOLDER.sub(" ", _without_urls(_TAG.sub(" ", text)))


def _may_hold_markup(text: str) -> bool:
    return "%" in text or "<" in text or "{" in text or _may_hold_url(text)


def _may_hold_url(text: str) -> bool:
    return "@" in text or "://" in text or "www." in text


def _without_urls(text: str) -> str:
    return _URL.sub(" ", text) if _may_hold_url(text) else text


class _Carried(Rule):
    """The output must have the same pieces as its source, in any order."""

    @abstractmethod
    def pieces(self, text: str) -> list[str]:
        """Return the text's pieces, each in a form in which equal ones are equal."""

    def fault(self, wanted: list[str], found: list[str]) -> str:
        """Say how the pieces differ, or return nothing."""
        return difference(*(list((Counter(a) - Counter(b)).elements()) for a, b in ((wanted, found), (found, wanted))))

    def verdicts(self, batch: RuleBatch) -> Iterator[Verdict]:
        for source, texts, start in zip(batch.sources, batch.by_source, batch.starts, strict=False):
            if wanted := self.pieces(source):
                for place, found in enumerate(map(self.pieces, texts), start):
                    fault = "" if found == wanted else self.fault(wanted, found)
                    yield place, not fault, fault or " ".join(wanted)


def difference(lost: list[str], added: list[str]) -> str:
    """Describe what an output lacks, and what it has instead."""
    if lost and added:
        return f"{', '.join(lost)} became {', '.join(added)}"
    return f"{', '.join(lost)} lost" if lost else f"{', '.join(added)} added" if added else ""


class ChangedPlaceholders(_Carried):
    """A placeholder such as `{name}` or `%d` is changed, lost or added."""

    def pieces(self, text: str) -> list[str]:
        if "%" not in text and "{" not in text:
            return []
        has_branches = _ICU_CHOICE.search(text)
        plain = _without_urls(_ICU_BRANCH.sub(r"\1 ", text) if has_branches else text)
        found = ["".join(piece.split()) for piece in _PLACEHOLDER.findall(plain)]
        # Languages differ in their number of plural branches, and each branch repeats its placeholders.
        return list(dict.fromkeys(found)) if has_branches else found

    def fault(self, wanted: list[str], found: list[str]) -> str:
        if any(map(_POSITION.search, found)) and not any(map(_POSITION.search, wanted)):
            found = [_POSITION.sub("", piece) for piece in sorted(found)]  # numbering is how a translator reorders them
        filled_in_order = [[piece for piece in side if re.fullmatch(r"%[^($%{]+", piece)] for side in (wanted, found)]
        return super().fault(wanted, found) or _other_order(*filled_in_order)


def _other_order(wanted: list[str], found: list[str]) -> str:
    return difference([" ".join(wanted)], [" ".join(found)]) if wanted != found else ""


class ChangedTags(_Carried):
    """An HTML or XML tag is changed, lost or added, or is closed out of turn."""

    def pieces(self, text: str) -> list[str]:
        return list(map(_plain_tag, _TAG.finditer(text))) if "<" in text else []

    def fault(self, wanted: list[str], found: list[str]) -> str:
        broken = _is_nested(wanted) and not _is_nested(found)
        return super().fault(wanted, found) or (_other_order(wanted, found) if broken else "")


def _plain_tag(tag: re.Match[str]) -> str:
    attributes = sorted(
        f" {name}" if name in _TRANSLATED_ATTRIBUTES else f' {name}="{"".join(values)}"'
        for name, *values in _ATTRIBUTE.findall(tag["attributes"])
    )
    return f"<{tag['closes']}{tag['name'].lower()}{''.join(attributes)}>"


def _is_nested(tags: list[str]) -> bool:
    names = [tag[1:-1].partition(" ")[0] for tag in tags]
    closed, opened = {name[1:] for name in names if name.startswith("/")}, []
    for name in names:
        if name in closed:
            opened.append(name)
        elif name.startswith("/") and (not opened or opened.pop() != name[1:]):
            return False
    return True


class ChangedUrls(_Carried):
    """A URL or an e-mail address is changed, lost or added."""

    def pieces(self, text: str) -> list[str]:
        return [url.rstrip("/") for url in _URL.findall(text)] if _may_hold_url(text) else []
