"""Several files that belong together: all are written, or none."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from xopen import xopen

from hardset.storage.reading import open_bytes
from hardset.storage.writing import is_taken, replacing, taken_error


def lines_bytes(lines: Iterable[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def write_files(files: Mapping[Path, bytes], overwrite: bool) -> None:
    """Compressed if a name says so. Files that are already there with this content are left alone."""
    with ExitStack() as drafts:
        for path, content in files.items():
            if path.is_file() and is_taken(path) and not overwrite:
                with open_bytes(path) as stream:
                    if stream.read(len(content) + 1) == content:
                        continue
                raise taken_error(path)
            with xopen(drafts.enter_context(replacing(path)), "wb", threads=0) as draft:
                draft.write(content)
