"""`wikipedia:en[:DATE]`: Wikimedia's monthly export of a wiki's current pages.

An export is `other/mediawiki_content_current/<wiki>/<YYYY-MM-DD>/xml/bzip2/`. Its `SHA256SUMS` lists the parts, and
appears only once they are all there.
"""

import datetime
import os
import re
from contextlib import suppress

from hardset.compute.cache import cache_folder, recall, remember
from hardset.corpus.downloads import NotFoundError, download, read_listing
from hardset.corpus.sources import Source, local_source
from hardset.errors import HardsetError
from hardset.progress import log
from hardset.storage.remote import shown
from hardset.text.languages import Language
from hardset.wording import counted

_SPEC = re.compile(r"wikipedia:([a-z]+)(?::(latest|\d{4}-\d\d-\d\d|\d{8}))?")
_LANGUAGE_OF_EDITION = {"simple": "en", "no": "nb"}
_DATE_LINK = re.compile(r"""href=["'][^"'<>]*?(\d{4}-\d\d-\d\d)/?["']""")
_CHECKSUM = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(\w[\w.-]*)")


def wikipedia_sources(spec: str, language: Language, parts: int | None) -> list[Source]:
    """Return the export's first `parts` files, in page order, downloaded if the cache lacks them."""
    wiki, date = _wiki_and_date(spec, language)
    site = os.environ.get("HARDSET_WIKIMEDIA_URL", "https://dumps.wikimedia.org").rstrip("/")
    exports = f"{site}/other/mediawiki_content_current/{wiki}/"
    date, checksums = _export(exports, wiki, date)
    names = sorted(checksums, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])[:parts]
    folder = cache_folder("wikipedia") / wiki / date
    log.info(
        "Reading %d of the %s of %s %s, kept in %s", len(names), counted(len(checksums), "part"), wiki, date, folder
    )
    for name in names:
        download(f"{exports}{date}/xml/bzip2/{name}", folder / name, checksums[name])
    return [local_source(folder / name, wiki=wiki, dump_date=date) for name in names]


def _wiki_and_date(spec: str, language: Language) -> tuple[str, str]:
    if found := _SPEC.fullmatch(spec.lower()):
        edition, date = found[1], (found[2] or "").removeprefix("latest")
        if _LANGUAGE_OF_EDITION.get(edition, edition) != language.base:
            raise HardsetError(f"{spec}: this Wikipedia is not in {language.name}. Check the corpus and the language.")
        with suppress(ValueError):
            return f"{edition}wiki", date and datetime.date.fromisoformat(date).isoformat()
    raise HardsetError(f"{spec}: not an edition with an optional date. Write wikipedia:en or wikipedia:en:2026-10-01.")


def _export(exports: str, wiki: str, date: str) -> tuple[str, dict[str, str]]:
    """The export of that date, or else the newest complete one."""
    if date and (checksums := _checksums(exports, wiki, date)):
        return date, checksums
    listed = sorted(set(_DATE_LINK.findall(read_listing(exports))), reverse=True)
    for newest in [] if date else listed:
        if checksums := _checksums(exports, wiki, newest):
            return newest, checksums
    raise HardsetError(
        f"{shown(exports)}: no complete export{f' of {date}' if date else ''}. Its dates are: "
        f"{', '.join(listed) or 'none'}. Name one of them, or give an older dump by its path or URL."
    )


def _checksums(exports: str, wiki: str, date: str) -> dict[str, str]:
    """Kept beside the parts, so that a dated export still opens offline, or after Wikimedia has dropped it."""
    url, kept = f"{exports}{date}/xml/bzip2/SHA256SUMS", cache_folder("wikipedia") / wiki / date / "checksums"
    stored = recall(kept)
    try:
        text = stored.decode() if stored else read_listing(url)
    except NotFoundError:
        return {}
    checksums = {}
    for number, line in enumerate(text.strip().splitlines(), 1):
        if not (found := _CHECKSUM.fullmatch(line)):
            raise HardsetError(f"{shown(url)}, line {number}: not a checksum and a file name. Try another mirror.")
        checksums[found[2]] = found[1]
    if checksums and not stored:
        remember(kept, text.encode())
    return {name: checksum for name, checksum in checksums.items() if name.endswith(".xml.bz2")}
