"""How well `import` spots faults in WMT23's real translations, and how long each format takes."""

import random
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.setting import cpu_timed, data_folder, wmt23
from hardset.checks.misalignment import find_misalignment
from hardset.checks.references import near_copy_of
from hardset.exchange.adopt import adopt
from hardset.exchange.export import export
from hardset.exchange.formats import FORMATS
from hardset.exchange.import_outputs import import_outputs
from hardset.text.languages import get_pair

TRIALS = 200


def flags(name: str) -> None:
    data, pair = wmt23(name), get_pair(name)
    counts: Counter[str] = Counter()
    outputs = data.systems["ONLINE-B"]
    for place, text in enumerate(data.references):
        counts["near_copy of one system"] += bool(near_copy_of(text, [("it", outputs[place])], pair))
        everyone = [(system, lines[place]) for system, lines in data.systems.items()]
        counts["near_copy of any"] += bool(near_copy_of(text, everyone, pair))
    print(f"{name}, flags on {len(data.sources)} references: {dict(counts)}")


def shifts(name: str) -> None:
    data, draw = wmt23(name), random.Random(0)
    columns = [data.references, *data.systems.values()]
    alarms = sum(bool(find_misalignment(data.sources, lines)) for lines in columns)
    print(f"{name}, false alarms in {len(columns)} aligned files: {alarms}")
    for span in (20, 50, 100, 200):
        found = 0
        for _ in range(TRIALS):
            lines, start = list(data.references), draw.randrange(len(data.sources) - span)
            lines.insert(start + span, lines.pop(start))
            found += bool(find_misalignment(data.sources, lines))
        print(f"{name}, {span} lines shifted by one: found in {found / TRIALS:.0%}")


def timings() -> None:
    paper = data_folder() / "paper-suite"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        suite = adopt(paper / "en-zh.tsv", pair="en-zh", output=folder / "suite").path
        for form in FORMATS:
            print(f"export {form}, 2,000 items: {cpu_timed(partial(export, suite, form, folder / form))[0]:.2f} s")
        seconds, coverage = cpu_timed(lambda: import_outputs(suite, paper / "txt-ts.tar.xz", folder / "systems"))
        print(f"import txt-ts.tar.xz, {len(coverage)} systems: {seconds:.2f} s")


if __name__ == "__main__":
    for direction in ("en-zh", "zh-en"):
        flags(direction)
        shifts(direction)
    timings()
