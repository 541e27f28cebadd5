"""Wiki links, external links and Chinese variant markup."""

import re
from collections.abc import Collection
from functools import partial

from hardset.corpus.marks import GLUE, HOLE
from hardset.corpus.stops import SENTENCE_START
from hardset.text.patterns import Regex, nested

HIDDEN_NAMESPACES = frozenset(
    "file image category 文件 檔案 档案 图像 圖像 图片 圖片 分类 分類 datei bild kategorie catégorie "
    "categoría categoria categorie kategoria kategori категория категорія カテゴリ 분류".split()
)
"""Their links show no text in the line. A dump's header adds its own names for them."""

_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|xcf|pdf|djvu|og[gav]|webm|mp3|wav|flac|midi?)\s*$", re.I)
"""It gives away a file's link under any name of the namespace, including the aliases that no header lists."""
_INNER_STOP = re.compile(r"[.:!?](?=[\"'”’)]{0,2}+\s++\S|[^\x00-\u2e7f])|[。：！？](?=.)")
_EXCLAIMED_NAME = Regex(rf"[!?]\]\](?=(?:'')? (?!{SENTENCE_START})[A-Z])")
_UNSPACED_EXCLAIMED_NAME = Regex(r"(?:！|？)\]\](?!$)")
_WORDS = r"(?:[^\[\]|:.!?\n\xe3\xef]++|[.!?](?=[\w\],])|(?!。|：|！|？)[\xe3\xef]|(?:。|！|？)(?=\]))++"
_PLAIN_LINK = Regex(rf"\[\[(?:[^\[\]|:\n]*+\|)?+({_WORDS})\]\]")
"""Most links: those without a prefix, and without a stop inside their text."""
_CLOSER = r"\]\](?!\](?!\]))"
_OTHER_LINK = Regex(nested(r"\[\[", rf"[^\[\]]++|\[(?!\[)|(?!{_CLOSER})\]", _CLOSER, 5))
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z-]+)?|simple")
_EXTERNAL_LINK = Regex(rf"\[(?:https?:|ftp:)?//[^\s\[\]]++(?: ++(?:(?<plain>{_WORDS})|(?<stopped>[^\[\]\n]++))?)?\]")
"""One with a stop inside its text is passed on as a wiki link."""
_VARIANT = Regex(r"-\{[^{}]*+\}-")
_VARIANT_FLAGS = re.compile(r"([A-Z;\s-]*+)\|")
_VARIANT_RULE = re.compile(r"(?:^|;)\s*(zh(?:-[a-z]+)?)\s*:", re.IGNORECASE)
_VARIANT_ORDER = {
    "zh": ("zh-cn", "zh-hans", "zh-sg", "zh-my", "zh", "zh-hant", "zh-tw", "zh-hk", "zh-mo"),
    "zh-Hant": ("zh-hant", "zh-tw", "zh-hk", "zh-mo", "zh", "zh-hans", "zh-cn", "zh-sg", "zh-my"),
}


def render_links(text: bytes, hidden: Collection[str], spaced: bool) -> bytes:
    """Put each link's text in its place, with GLUE after the stops inside it."""
    text = (_EXCLAIMED_NAME if spaced else _UNSPACED_EXCLAIMED_NAME).sub(f"$0{GLUE}", text)
    text = _EXTERNAL_LINK.sub("${plain:-}${stopped:+[[|${stopped}]]}", _PLAIN_LINK.sub("$1", text))
    return _OTHER_LINK.rewrite(partial(_other_link, hidden), text)


def _glued(label: str) -> str:
    return _INNER_STOP.sub(lambda stop: stop[0] + GLUE, label)


def _other_link(hidden: Collection[str], link: str) -> str:
    target, pipe, label = link[2:-2].partition("|")
    prefix, colon, _ = target.partition(":")
    if colon and prefix and (prefix.strip().lower() in hidden or _MEDIA_FILE.search(target)):
        return ""
    if colon and not pipe and _LANGUAGE_PREFIX.fullmatch(prefix):
        return ""
    if pipe:
        return _glued(label) or HOLE
    return _glued(target) if prefix and "[" not in target and "\n" not in target else HOLE


def render_variants(text: bytes, code: str) -> bytes:
    """Choose from `-{zh-cn:软件;zh-tw:軟體}-` what a reader of the language `code` sees."""
    if code not in _VARIANT_ORDER:
        return text
    return _VARIANT.rewrite(lambda markup: _variant(markup[2:-2], code), text)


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
