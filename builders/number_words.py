"""Make the table of number words and month names from Unicode's CLDR.

    uv run --no-project --with babel==2.19.0 --with unicode-rbnf==2.4.1 python builders/number_words.py

The two libraries hold 37 MB for what fits into one small file, so only this builder needs them.
"""

import gzip
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from babel import Locale, UnknownLocaleError
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

TABLE = Path(__file__).parents[1] / "src/hardset/checks/tables/number_words.json.gz"
NOTICE = "Derived from the Unicode CLDR, copyright Unicode, Inc., under https://www.unicode.org/license.txt"
NUMBERS = [*range(101), *range(200, 1001, 100)]
IDEOGRAPHIC = {"ja", "yue", "zh"}
"""Their numerals are a few characters, which the package lists itself."""


def spellings(engine: RbnfEngine, number: int, purpose: FormatPurpose) -> list[str]:
    with suppress(RbnfError, ValueError):  # many languages have no ordinals
        texts = engine.format_number(number, purpose).text_by_ruleset.values()
        plain = {re.sub(r"[\s-]+", " ", text.lower().replace("\u200b", "")).strip() for text in texts}
        return sorted(text for text in plain if text and not re.search(r"[\d.=<>→←]", text))
    return []


def spelled_numbers(code: str) -> tuple[dict[str, int], dict[str, int]]:
    """Cardinals and ordinals, without those that are only the sum of their words."""
    engine = RbnfEngine.for_language(code)
    cardinals: dict[str, int] = {}
    ordinals: dict[str, int] = {}
    for number in NUMBERS:
        for words, purpose in ((cardinals, FormatPurpose.CARDINAL), (ordinals, FormatPurpose.ORDINAL)):
            for text in spellings(engine, number, purpose):
                parts = [cardinals.get(part) or ordinals.get(part, 0) for part in text.split()]
                is_sum = all(parts) and sum(parts) == number and parts == sorted(parts, reverse=True)
                if not is_sum and text not in cardinals:
                    words.setdefault(text, number)
    return cardinals, ordinals


def scales(locale: Locale, length: str) -> Iterator[tuple[str, int]]:
    """The words after a short number, such as `Millionen` or `Mio`."""
    for patterns in locale.compact_decimal_formats[length].values():
        for size, pattern in patterns.items():
            if match := re.fullmatch(r"(0+)\s?([^\s0.';]+)(?:'\.')?", pattern.pattern):
                yield match[2].lower(), int(size) // 10 ** (len(match[1]) - 1)


def months(locale: Locale, width: str) -> dict[str, int]:
    names = (pair for context in ("format", "stand-alone") for pair in locale.months[context][width].items())
    return {name.rstrip(".").lower(): month for month, name in names if not re.search(r"\d", name)}


def entry(code: str) -> dict[str, dict[str, int]]:
    locale = Locale.parse(code)
    cardinals, ordinals = spelled_numbers(code)
    return {
        "cardinals": cardinals,
        "ordinals": ordinals,
        "scales": dict(scales(locale, "long")),
        "short_scales": dict(scales(locale, "short")),
        "months": months(locale, "wide"),
        "short_months": months(locale, "abbreviated"),
    }


if __name__ == "__main__":
    languages = {}
    for code in RbnfEngine.get_supported_languages():
        if code != "root" and "_" not in code and code not in IDEOGRAPHIC:
            with suppress(UnknownLocaleError):
                languages[code] = entry(code)
    content = json.dumps({"notice": NOTICE, "languages": languages}, ensure_ascii=False, sort_keys=True)
    TABLE.write_bytes(gzip.compress(content.encode(), mtime=0))
    print(f"{len(languages)} languages, {TABLE.stat().st_size:,} bytes")
