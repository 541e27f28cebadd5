"""Wiki links, external links and Chinese variant markup."""

import re
from collections.abc import Collection

from hardset.corpus.marks import HOLE
from hardset.corpus.nesting import outermost

HIDDEN_NAMESPACES = frozenset(
    "file image category 文件 檔案 档案 图像 圖像 图片 圖片 分类 分類 datei bild kategorie".split()
)
"""Their links show no text in the line. A dump's header adds its own names for them."""

_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:\n]*\|([^\[\]\n]+)|([^\[\]|:\n]+))\]\]")
_BRACKETS = re.compile(r"\[\[|\]\](?!\](?!\]))")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?|simple")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]+(?: +([^\[\]\n]*))?\]")
_VARIANT = re.compile(r"-\{([^{}]*)\}-")
_VARIANT_FLAGS = re.compile(r"\s*([A-Z;\s-]*)\|")
_VARIANT_RULE = re.compile(r"(?:^|;)\s*(zh(?:-[a-z]+)?)\s*:", re.IGNORECASE)
_VARIANT_ORDER = {
    "zh": ("zh-cn", "zh-hans", "zh-sg", "zh-my", "zh", "zh-hant", "zh-tw", "zh-hk", "zh-mo"),
    "zh-Hant": ("zh-hant", "zh-tw", "zh-hk", "zh-mo", "zh", "zh-hans", "zh-cn", "zh-sg", "zh-my"),
}


def render_links(text: str, hidden: Collection[str]) -> str:
    text = _PLAIN_LINK.sub(lambda link: link[1] or link[2], text)
    text = _EXTERNAL_LINK.sub(lambda link: link[1] or "", text)
    pieces, position = [], 0
    for start, end in outermost(text, _BRACKETS, "[["):
        pieces += [text[position:start], _prefixed_link(text[start + 2 : end - 2], hidden)]
        position = end
    return "".join(pieces) + text[position:]


def _prefixed_link(body: str, hidden: Collection[str]) -> str:
    target, pipe, label = body.partition("|")
    prefix, colon, _ = target.partition(":")
    if colon and prefix.strip().lower() in hidden:
        return ""
    if colon and not pipe and _LANGUAGE_PREFIX.fullmatch(prefix):
        return ""
    if pipe:
        return label or HOLE
    return target if colon and prefix else HOLE


def render_variants(text: str, code: str) -> str:
    """Choose from `-{zh-cn:软件;zh-tw:軟體}-` what a reader of the language `code` sees."""
    if code not in _VARIANT_ORDER or "-{" not in text:
        return text
    return _VARIANT.sub(lambda markup: _variant(markup[1], code), text)


def _variant(body: str, code: str) -> str:
    if flags := _VARIANT_FLAGS.match(body):
        body = body[flags.end() :]
        if set(flags[1]) & set("HT-"):  # rules for the rest of the page, not text
            return ""
        if set(flags[1]) & set("DN"):
            return HOLE
        if "R" in flags[1]:
            return body
    before, *rules = _VARIANT_RULE.split(body)
    if not rules:
        return HOLE if "=>" in body or "|" in body else body
    choices = {name.lower(): text.strip(" ;\n") for name, text in zip(rules[::2], rules[1::2], strict=True)}
    chosen = next((choices[name] for name in _VARIANT_ORDER[code] if name in choices), HOLE)
    return HOLE if before.strip() or "=>" in body else chosen
