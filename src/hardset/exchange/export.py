"""`hardset export`: a suite for WMT, for translators, or for other tools."""

from pathlib import Path
from typing import NamedTuple

from hardset.errors import HardsetError
from hardset.exchange.formats import FORMATS
from hardset.exchange.formats.base import Export, ExportOptions as ExportOptions, FileFormat
from hardset.exchange.suites import is_given, open_suite
from hardset.options import checking
from hardset.storage.paths import StrPath, as_path
from hardset.storage.writing import check_outside_suites, check_writable
from hardset.suite.storage import Suite

_FLAGS = {"with_references": "--with-references", "pending": "--pending", "systems": "--system"}


class Exported(NamedTuple):
    """How many items an export holds, and in which files."""

    items: int
    files: list[Path]


@checking("form", "options")
def export(
    suite: StrPath | Suite, form: str | type[FileFormat], output: StrPath, *, options: ExportOptions | None = None
) -> Exported:
    """Write a suite for WMT, for translators or for other tools.

    Args:
        suite: A suite or its folder.
        form: The name of a format, such as `wmt-xml` or `xlsx`. Your own `FileFormat` is a class or `module:Name`.
        output: The file to write, or the folder for `parquet` and `mtme`.
        options: The target language, what to include, and whether to replace other content.

    Returns:
        The number of `items` exported, and the `files` that hold them.
    """
    options, path = options or ExportOptions(), as_path(output)
    file_format = FORMATS.load(form if ":" in form else form.lower()) if isinstance(form, str) else form
    for option, flag in _FLAGS.items():
        if is_given(getattr(options, option)) and option not in file_format.options:
            others = " or ".join(name for name in FORMATS if option in FORMATS[name].options)
            raise HardsetError(f"{flag} does not apply to {form}. Leave it out, or use {others}.")
    found, pair = open_suite(suite, options.pair)
    if not pair:
        raise HardsetError(f"{found.path} does not say which languages it is for. Name them, such as --pair en-zh.")
    if path.resolve().is_relative_to(found.path.resolve()):
        raise HardsetError(f"{path} lies in the suite, and a suite is never changed. Name an output outside it.")
    check_outside_suites(path)
    if not path.exists():
        check_writable(path)
    items = [item for item in found if not (options.pending and item.references)]
    if not items:
        raise HardsetError(f"{found.path}: every item has a reference. Leave out --pending to ask for a second one.")
    return Exported(len(items), file_format().write(Export(found, items, pair, path, options)))
