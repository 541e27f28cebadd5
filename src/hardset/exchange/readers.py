"""From a path to what it delivers, whatever the format."""

from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.cat_files import read_tmx, read_xliff
from hardset.exchange.delivery import Delivery, Request
from hardset.exchange.forms import read_input
from hardset.exchange.joining import Joined, Joiner
from hardset.exchange.lines import read_text
from hardset.exchange.safe_xml import parse_xml
from hardset.exchange.wmt_folders import layout_root, read_archive, read_folder
from hardset.exchange.wmt_jsonl import read_wmt_jsonl
from hardset.exchange.wmt_xml import read_wmt_xml
from hardset.progress import log

_XML_READERS = {"dataset": read_wmt_xml, "xliff": read_xliff, "tmx": read_tmx}


def read_joined(paths: list[Path], request: Request, ignore_unknown: bool) -> list[Joined]:
    """Every path's rows, joined to the items. Nothing is returned unless all of them can be."""
    joiner, found = Joiner(request, ignore_unknown), []
    for path in dict.fromkeys(paths):
        joined = [joiner.join(delivery) for delivery in _deliveries(path, request)]
        if not any(one.rows for one in joined):
            rows = [row for one in joined for row in one.delivery.rows]
            problem = (
                f"{path}, {rows[0].place}: no row from here on is an item of the suite" if rows else f"{path}: no rows"
            )
            if not ignore_unknown:
                raise HardsetError(
                    f"{problem}. Name the suite that the file was made from, or pass --ignore-unknown to go on "
                    "without it."
                )
            log.warning("%s.", problem)
        found += [one for one in joined if one.rows]
    if not found:
        raise HardsetError("No file holds an item of the suite. Name the files that came back for it.")
    return found


def _deliveries(path: Path, request: Request) -> list[Delivery]:
    if not request.sources and (root := layout_root(path, request)):
        return read_folder(root, path, request)
    if path.is_dir():
        raise HardsetError(f"{path}: a folder without sources/ is not WMT's txt-ts. For its files, write {path}/*.")
    file = read_input(path, request.encoding)
    if file.form == "archive":
        return read_archive(path, request)
    if file.form == "xml":
        element = parse_xml(path, file.content)
        if not (reader := _XML_READERS.get(element.tag.rpartition("}")[2])):
            raise HardsetError(f"{path}: neither WMT's XML, nor XLIFF, nor TMX. Save it as one of them.")
        return [reader(path, element, request)]
    return [read_wmt_jsonl(file, request) if file.form == "jsonl" else read_text(file, request)]
