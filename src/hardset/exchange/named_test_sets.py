"""The test sets that sacrebleu knows by name, such as `wmt23:zh-en`. It downloads them into its own cache."""

import os
import re
from pathlib import Path

from hardset.errors import HardsetError
from hardset.exchange.sources import Sources
from hardset.storage.reading import all_lines
from hardset.storage.tables import printable
from hardset.text.languages import Pair, find_language, get_pair
from hardset.wording import counted

_NAME = re.compile(r"(?P<test_set>[a-z][\w./-]+):(?P<direction>(?P<source>\w+)-(?P<target>\w+))", re.ASCII)


def read_named_test_set(given: object, pair: Pair | None) -> Sources | None:
    """Return the set with its official references, documents and domains, or None unless `given` is such a name."""
    if not isinstance(given, str) or not (name := _NAME.fullmatch(given)) or os.access(given, os.F_OK):
        return None
    import sacrebleu

    test_set, direction = name["test_set"], name["direction"]
    if test_set not in sacrebleu.DATASETS:
        raise HardsetError(f"{given}: neither a file nor a test set of sacrebleu's. `sacrebleu --list` names those.")
    if direction not in (directions := sacrebleu.get_langpairs_for_testset(test_set)):
        raise HardsetError(f"{given}: {test_set} has no such pair. Use one of {', '.join(directions)}.")
    own = get_pair(direction) if find_language(name["source"]) and find_language(name["target"]) else None
    if pair and own and not pair.matches(own):
        raise HardsetError(f"{given} is a test set for {own}, not {pair}. Leave out --pair.")
    dataset = sacrebleu.DATASETS[test_set]
    cache = Path(sacrebleu.SACREBLEU_DIR, test_set)
    try:
        files = dict(zip(dataset.fieldnames(direction), dataset.get_files(direction), strict=True))
        reference_files = dataset.get_reference_files(direction)
    except (Exception, SystemExit) as error:  # sacrebleu exits on a wrong checksum, and passes on all else
        cause = "a failed download" if isinstance(error, SystemExit) else printable(str(error))
        raise HardsetError(
            f"{given}: sacrebleu cannot fetch or read it ({cause}). Check the network, delete {cache} if it is "
            "damaged, or point SACREBLEU at a cache that has it."
        ) from None
    texts = all_lines(Path(files["src"]))

    def column(file: str | None) -> list[str]:
        if len(lines := all_lines(Path(file)) if file else []) != len(texts) and file:
            raise HardsetError(
                f"{file} has {counted(len(lines), 'line')} for {len(texts)} sources. Delete {cache}, and try again."
            )
        return lines

    domains = column(files.get("domain") or files.get("genre"))
    return Sources(
        given.replace("/", "_"),  # results name a test set by the last part of its path
        [str(number) for number in range(1, len(texts) + 1)],
        texts,
        list(map(list, zip(*map(column, sorted(reference_files)), strict=True))),
        domains if len(set(domains)) > 1 else [],
        column(files.get("docid")),
        pair=own,
    )
