"""WMT's folders of line-aligned text: `txt-ts` of 2023, and that of 2024, which is also mt-metrics-eval's layout."""

import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.delivery import MTME_NO_TRANSLATION, Delivery, Request, one_line, reference_names
from hardset.exchange.lines import read_beside
from hardset.records import Item
from hardset.storage.reading import iter_lines, open_bytes, uncompressed_name
from hardset.text.languages import Pair

MAX_UNPACKED_BYTES = 5_000_000_000
SOURCES, DOCUMENTS, REFERENCES, OUTPUTS = "sources", "documents", "references", "system-outputs"
_SOURCE = re.compile(r"(?P<stem>(?:.*\.)?(?P<source>[a-z]\w+)-(?P<target>[a-z]\w+))\.(?:txt|src\.[\w-]+)", re.I)


def layout_root(path: Path, request: Request) -> Path | None:
    """The folder of this layout that `path` is, holds, or belongs to."""
    around = [above.parent for above in [path, *path.parents][:3] if above.name in (OUTPUTS, REFERENCES)]
    root = next((folder for folder in (path, path / "txt-ts", *around) if (folder / SOURCES).is_dir()), None)
    if root and not path.is_dir():  # anyone may keep a workbook in a folder called references
        members = (file for _, match in _test_sets(root) for _, file in _files(root, match["stem"], request))
        return root if path in members else None
    return root


def _test_sets(root: Path) -> Iterator[tuple[Path, re.Match[str]]]:
    for sources in sorted((root / SOURCES).glob("[!.]*")):
        if match := _SOURCE.fullmatch(uncompressed_name(sources).name):
            yield sources, match


def read_folder(root: Path, within: Path, request: Request) -> list[Delivery]:
    """A delivery for each test set of the pair, with those of its files that are, or lie in, `within`."""
    test_sets = []
    for sources, match in _test_sets(root):
        if files := {name: path for name, path in _files(root, match["stem"], request) if path.is_relative_to(within)}:
            test_sets.append((sources, match, files))
    request = request.among(
        (match["target"] for _, match, _ in test_sets if request.is_source(match["source"])), within
    )
    deliveries, pairs = [], [f"{match['source']}-{match['target']}" for _, match, _ in test_sets]
    for sources, match, files in test_sets:
        if request.is_source(match["source"]) and request.is_target(match["target"]):
            ids = _document_ids(root / DOCUMENTS / f"{match['stem']}.docs", sources, request.encoding)
            deliveries.append(Delivery(sources, read_beside(sources, files, request.encoding, ids), mixed=True))
    if not deliveries:
        raise HardsetError(
            f"{within}: no {REFERENCES if request.references else OUTPUTS} for {request.pair or 'this suite'} "
            f"(it has them for: {', '.join(pairs) or 'nothing'}). Check the suite and the path."
        )
    return deliveries


def _files(root: Path, stem: str, request: Request) -> Iterator[tuple[str, Path]]:
    folder = root / (REFERENCES if request.references else OUTPUTS)
    flat = re.compile(rf"{re.escape(stem)}\.(?:(?:hyp|ref)\.(.+)\.[\w-]+|(.+)\.txt)", re.I)
    for path in sorted(folder.glob("[!.]*")):
        if match := flat.fullmatch(uncompressed_name(path).name):
            yield match[1] or match[2], path
    for path in sorted((folder / stem).glob("[!.]*")):
        if (name := uncompressed_name(path)).suffix.lower() == ".txt":
            yield name.stem, path


def _document_ids(path: Path, sources: Path, encoding: str) -> list[str]:
    """An id is a line's own only where the document has one line."""
    names = [line.split()[-1] for line in iter_lines(path, encoding) if line.split()] if path.is_file() else []
    if len(names) != sum(1 for _ in iter_lines(sources, encoding)):
        return []
    return ["" if name in (*names[at - 1 : at], *names[at + 1 : at + 2]) else name for at, name in enumerate(names)]


def read_archive(path: Path, request: Request) -> list[Delivery]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _unpack(path, scratch)
        roots = sorted(folder.parent for folder in scratch.rglob(SOURCES) if folder.is_dir())
        if not (root := next((root for root in roots if root.name == "txt-ts"), roots[0] if roots else None)):
            raise HardsetError(f"{path}: holds no folder {SOURCES}/. Unpack it, and name the files.")
        try:
            found = read_folder(root, root, request)
        except HardsetError as error:
            raise HardsetError(str(error).replace(name, str(path))) from None
        return [replace(one, path=path / one.path.relative_to(scratch)) for one in found]


def _unpack(path: Path, folder: Path) -> None:
    """Plain files only, and only inside `folder`."""
    size = 0
    try:
        with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if (size := size + member.size) > MAX_UNPACKED_BYTES:
                    raise HardsetError(
                        f"{path}: over {MAX_UNPACKED_BYTES // 10**9} GB. Unpack it, and name the folder."
                    )
                inside = (target := folder / member.name).resolve().is_relative_to(folder.resolve())
                if member.isfile() and inside and (content := archive.extractfile(member)):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as copy:
                        shutil.copyfileobj(content, copy)
    except tarfile.TarError as error:
        raise HardsetError(f"{path}: a damaged archive ({error}). Download or copy it again.") from None


def mtme_files(items: Sequence[Item], pair: Pair, systems: Mapping[str, Sequence[str | None]]) -> dict[str, list[str]]:
    """Each file's lines. Categories are the domains. There is always a refA, since mt-metrics-eval wants one."""
    stem = "-".join(language.code.replace("-", "_") for language in pair)
    files: dict[str, Sequence[str | None]] = {
        f"{SOURCES}/{stem}.txt": [item.source for item in items],
        f"{DOCUMENTS}/{stem}.docs": [f"{_word(item.half or item.category)}\t{_word(item.id)}" for item in items],
    }
    for number, name in enumerate(reference_names(max(1, *(len(item.references) for item in items)))):
        texts = [item.references[number] if number < len(item.references) else None for item in items]
        files[f"{REFERENCES}/{stem}.{name}.txt"] = texts
    files |= {f"{OUTPUTS}/{stem}/{name}.txt": texts for name, texts in systems.items()}
    return {
        name: [MTME_NO_TRANSLATION if text is None else one_line(text) for text in texts]
        for name, texts in files.items()
    }


def _word(text: str) -> str:
    return "_".join(text.split()) or "none"
