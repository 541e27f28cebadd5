"""What a chat model says before and after its translation, and how to tell that from the translation itself."""

import re
from functools import cache

from hardset.text.identification import in_language
from hardset.text.languages import Pair, english_name


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# The possessive *+ and ++ never give back what they took, so a model that repeats itself costs linear time.
_TRANSLATION = (
    r"(?<![</])(?:translat|[üÜ]berset|tradu[cçzit]|vertaa?l|(?:prze)?tłumacz|překlad|çeviri|översätt|overs[æe]tt?els"
    r"|käännö|fordítás|terjemah|перев[оеё]д|переклад|μετάφρασ)\w{0,12}+"
    r"|[翻英汉漢中]?[译譯]文?|翻?訳文?|번역문?|bản dịch"
    r"|(?:ال)?ترجم[ةه]|ה?תרגום|अनुवाद|(?:คำ|การ)แปล"
)
_ABOUT_TRANSLATING = _pattern(rf"{_TRANSLATION}|interpret|interprèt|intérpret|dolmetsch|통역")
_GREETING = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|here you go|natürlich|gerne?|klar|bien sûr"
    r"|claro|por supuesto|certo|конечно|好的|[当當]然(?:可以)?|没问题|はい|もちろん(?:です)?)"
)
_PRESENTING = _pattern(
    r"(?:here(?:['’]s| is| are| it is)|below (?:is|are)|the following is|hier (?:ist|kommt|die)|voici|voilà|aquí"
    r"|aqui está|ecco|вот|ось|oto|zde je|här är|işte|berikut"
    r"|(?:i(?:['’](?:ll|d|ve)| will| would| have)|let['’]s|let me) translated?)\b"
    r"|以下|下面|这是|這是|다음은"
)
_LABEL_WORDS = (
    r"\b(?:the|a|an|my|your|this|that|it|its|is|be|would|can|could|as|follows|of|in|into|to|from|for|final|best|natural"
    r"|accurate|correct|possible|suggested|provided|given|text|sentence|phrase|passage|version|result|die|der|des|ins"
    r"|auf|ist|lautet|satzes|la|le|en|al|el|es|est|em|finale|на|язык)\b|[的为為是成如下将將该把]|这句话|句子|结果|結果|最终|参考|可以"
)
_DECORATION = "*#_>`[]【】 \t"
_OPENING_GREETING = _pattern(rf"{_GREETING}(?:[!.,！，。、]++\s*+|$)")
_RULE = re.compile(r"([-*_=—─])\1{2,}+")
_COLON = re.compile("[:：]")
_HEAD = re.compile(r"([^\n:：]{1,200}+)[:：](?:[*_]++(?=\s)|\*\*(?!.*\*\*))?")
_OWN_LABEL = re.compile(r"[^\n:：,，.。]{1,40}+[:：]")

_NOTE_WORD = (
    r"(?:(?:translat(?:ion|or['’]s) |please )?notes?|n\.?b\.?|explanations?|alternative(?:ly|s| translations?)?"
    r"|literal(?:ly| translation)|breakdown|key (?:points|terms)|vocabulary|pinyin|romaji|romani[sz]ation|pronunciation"
    r"|anmerkung(?:en)?|hinweise?|erklärung|erläuterung(?:en)?|remarques?|explications?|notas?|explicación|explicação"
    r"|spiegazione|opmerking|uwaga|poznámka|примечани[ея]|пояснени[ея]|примітка"
    r"|[请請]?注意|注[释釈]|[译譯备備]?[注註]|[说說]明|解[释釋析説]|拼音|補足|참고|설명)"
)
_LABELLED_NOTE = _pattern(rf"[-(（*_#\[【※ ]*+{_NOTE_WORD}[*_ ]*+(?:[:：】]|$)")
_OPENS_AS_NOTE = _pattern(rf"[(（*_※]*+{_NOTE_WORD}(?![a-z])")
_BRACKETED_NOTE = _pattern(rf"[(（\[]{_NOTE_WORD} ?[:：].{{1,500}}[)）\]]$")
_SIGN_OFF = _pattern(
    r"(?:please )?(?:let me know|(?:i )?hope th(?:is|at) help|feel free to|would you like|if you(?:['’]d| would)? "
    r"(?:need|like|want|have))|希望.{0,12}[帮幫]|如果?[你您]?[还還]?(?:需|有)"
    r"|ich hoffe|j['’]espère|n['’]hésitez|espero que|надеюсь"
)
_LESSON_LAYOUT = re.compile(rf"{_RULE.pattern}$|#{{1,6}} |(?:(?:[-*•]|\d{{1,2}}\.) ++)?\*\*[^*]++\*\*|\|.*\|$")
_ABOUT_WORDS = _pattern(
    r"\b(?:means?|meaning|refers? to|literally|rendered|idiom|the (?:word|term|phrase)|bedeutet|meint|wörtlich|signifie"
    r"|significa|означает)\b|指的是|意思|意为|一词|这个词|原文|语境|也可以?[说用]|意味|의미"
)
_CITED = re.compile(r"(?:[\"“„«「『‘*`]|(?<!\w)')\s?([^\"“”„«»「」『』‘’*`'\n]{1,40}+)[\"”“»」』’*`']")
_SENTENCE_END = re.compile(r"[.!?؟][\"”“’'»)*]*+(?:\s|$)|[。！？।](?![。！？])")
_LEAST_SHARE = 0.25
"""No translation has fewer bytes than this share of its source's, even from Hindi into English."""


def lines_of(text: str) -> list[str]:
    """Return the lines that are not blank, whichever character breaks them."""
    return [line.strip() for line in text.splitlines() if line.strip()]


def without_preamble(text: str, source: str, pair: Pair) -> str:
    """Remove the lines that announce the translation, and then a label on the translation's own line."""
    before, *fenced = text.split("```")
    if len(fenced) == 2 and "```" not in source and _introduces(before, fenced[0], pair):
        return text[len(before) :]
    lines, spare, start = text.splitlines(keepends=True), len(lines_of(text)) - len(lines_of(source)), 0
    for place, line in enumerate(lines[:20]):
        bare = line.strip().strip(_DECORATION)
        spare -= bool(line.strip())
        if spare < 0 or "```" in line:
            break
        if _is_announcement(line.strip(), "".join(lines[place + 1 :]), source, pair):
            start = place + 1
        elif not line.strip() or _RULE.fullmatch(line.strip()):
            start += start == place
        elif not _OPENING_GREETING.fullmatch(bare.rstrip(":：")):
            break
    text = "".join(lines[start:]).lstrip()
    head = _HEAD.match(text)
    if head and _is_label(head[1], pair) and not _has_counterpart(head[1], text[head.end() :], source, pair):
        return text[head.end() :]
    return text


def _is_announcement(line: str, rest: str, source: str, pair: Pair) -> bool:
    if source.strip() in line and " " in line and source.strip() not in rest and _SENTENCE_END.search(source):
        return in_language(pair.target, rest)  # the model repeats what it was given
    bare = line.strip(_DECORATION)
    head = bare.rstrip(":：.。!" + _DECORATION)
    if len(head) > 200 or _COLON.search(head):
        return False
    if _is_label(head, pair):
        # A line of its own is a label even where the source speaks of translating, unless the source has the label.
        is_plain = not _COLON.search(source) and bare.endswith((":", "：")) and _ABOUT_TRANSLATING.search(head)
        return bool(is_plain) or not _has_counterpart(head, rest, source, pair)
    return _brings_up_translating(head, source) and (bare.endswith((":", "：")) or _is_foreign(head, rest, pair))


def _introduces(before: str, fenced: str, pair: Pair) -> bool:
    """Whether the fence holds the translation. It could also hold an example that follows one."""
    last_line = "".join(lines_of(before)[-1:]).strip(_DECORATION)
    is_label = _is_label(last_line.rstrip(":：."), pair) or last_line.rstrip(":").lower().endswith("answer")
    return is_label or _is_foreign(before, fenced, pair)


def _is_foreign(aside: str, translation: str, pair: Pair) -> bool:
    """Whether some words are in another language, beside a text that is in the target language."""
    return len(aside.split()) > 3 and not in_language(pair.target, aside) and in_language(pair.target, translation)


def _is_label(head: str, pair: Pair) -> bool:
    """Whether the words present a translation, or only name it or its language."""
    head = head.strip(_DECORATION)
    head = head[greeting.end() :] if (greeting := _OPENING_GREETING.match(head)) else head
    others, subjects = re.subn(rf"{_TRANSLATION}|{_language_names(pair)}", " ", head, flags=re.IGNORECASE)
    return bool(subjects) and bool(
        _PRESENTING.match(head) or not re.search(r"\w", re.sub(f"(?i){_LABEL_WORDS}", "", others))
    )


def _has_counterpart(label: str, rest: str, source: str, pair: Pair) -> bool:
    """Whether the source has something that only the label can be the translation of."""
    if _OWN_LABEL.match(source) and not _COLON.search(rest) and not _PRESENTING.search(label):
        return True
    subject = _ABOUT_TRANSLATING if _ABOUT_TRANSLATING.search(label) else _pattern(_language_names(pair))
    lost_colon = len(_COLON.findall(rest)) < len(_COLON.findall(source))
    return bool(subject.search(source)) and (lost_colon or not subject.search(rest))


@cache
def _language_names(pair: Pair) -> str:
    """A pattern for both languages' names, in English and in both languages."""
    import langcodes

    names = {english_name(language) for language in pair} | {"英文", "汉语", "简体中文", "繁體中文"}
    for language in pair:
        tag = langcodes.Language.get(language.base)
        names |= {tag.display_name(reader) for reader in ("en", pair.source.base, pair.target.base)}
    return "|".join(re.escape(name) + "(?:e[nrs]?)?" for name in sorted(names, key=len, reverse=True))


def _brings_up_translating(text: str, source: str) -> bool:
    return bool(re.search(_TRANSLATION, text, re.IGNORECASE)) and not _ABOUT_TRANSLATING.search(source)


def without_commentary(text: str, source: str, pair: Pair) -> str:
    """Remove a remark that follows a whole translation, with all that comes after it."""
    lines = text.splitlines(keepends=True)
    for place, line in enumerate(lines[: len(source.splitlines()) + 40]):
        kept = "".join(lines[:place])
        if line.strip() and _may_be_whole(kept, source) and _is_remark(line.strip(), kept, source, pair):
            text = kept.rstrip() if in_language(pair.target, kept) or not in_language(pair.target, text) else text
            break
    note = None if re.search(r"[:：(（\[]", source) else _BRACKETED_NOTE.search(text)
    return text[: note.start()] if note and _may_be_whole(text[: note.start()], source) else text


def _may_be_whole(kept: str, source: str) -> bool:
    return (
        len(lines_of(kept)) >= len(lines_of(source))
        and len(kept.encode()) >= _LEAST_SHARE * len(source.encode())
        and not kept.count("```") % 2
        and not kept.rstrip().rstrip(_DECORATION).endswith((":", "：", ",", "，"))
    )


def _has_every_sentence(text: str, source: str) -> bool:
    return len(_SENTENCE_END.findall(text)) >= max(1, len(_SENTENCE_END.findall(source)))


def _is_remark(line: str, kept: str, source: str, pair: Pair) -> bool:
    if kept.startswith("```") and "```" not in source + line:
        return True
    # With a sentence for each of the source's, the translation needs nothing more, and less evidence will do.
    is_complete = _has_every_sentence(kept, source)
    is_apart = not kept.splitlines()[-1].strip()
    if _LABELLED_NOTE.match(line):
        in_source = _COLON.search(source) and not _COLON.search(kept)
        return (is_complete and is_apart) or not (
            in_source or re.search(rf"(?i)(?<![a-z]){_NOTE_WORD}(?![a-z])", source)
        )
    if _LESSON_LAYOUT.match(line):
        return not re.search(r"\*\*|#|\||[-_=]{3}", source) and (is_complete or not line.endswith((".", "。")))
    if _brings_up_translating(line, source):
        return is_complete or is_apart
    if not is_complete:
        return False
    cited = [] if _CITED.search(source) else _CITED.findall(line)
    cites_source = any(
        word in source and word not in kept and word == word.lower() and not word.isdigit() for word in cited
    )
    explains = _ABOUT_WORDS.search(line) and not _ABOUT_WORDS.search(source) and (cited or _OPENS_AS_NOTE.match(line))
    is_foreign = line not in source and _is_foreign(line, kept, pair)
    return bool(cites_source or explains or (is_apart and _SIGN_OFF.match(line)) or is_foreign)


def may_hold_chatter(text: str, source: str) -> bool:
    """Tell whether a cleaned answer still has a line, or a word on translating, that its source lacks."""
    lines = lines_of(text)
    if len(lines) > len(lines_of(source)):
        has_spare_line = _has_every_sentence("\n".join(lines[:-1]), source)
        return has_spare_line or "```" in text or _brings_up_translating(text, source)
    head = None if _COLON.search(source) else _HEAD.match(text)
    return head is not None and _brings_up_translating(head[1], source)
