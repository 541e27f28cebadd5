"""How often the rules raise a false alarm, how many planted faults they find, and what they cost beside chrF."""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.setting import batch_of, cpu_timed, data_folder, wmt23
from hardset.checks.rules import TERM_RULE, RuleChecker
from hardset.exchange.glossaries import read_glossary
from hardset.metrics.registry import open_metric
from hardset.storage.reading import iter_lines
from hardset.text.languages import get_pair

Rows = list[tuple[str, str]]
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
BATCH_OUTPUTS = 4_000


def plus_seven(number: str, draw: random.Random) -> str:
    return re.sub(r"[0-9]+$", lambda last: str(int(last[0]) + 7).zfill(len(last[0])), number)


def other_digit(number: str, draw: random.Random) -> str:
    at = draw.choice([at for at, character in enumerate(number) if character.isdigit()])
    return number[:at] + draw.choice([digit for digit in "123456789" if digit != number[at]]) + number[at + 1 :]


def times_ten(number: str, draw: random.Random) -> str:
    if decimal := re.fullmatch(r"(.*)([.,])([0-9])([0-9]?)", number):
        return (decimal[1] + decimal[3]).lstrip("0") + (decimal[2] + decimal[4] if decimal[4] else "")
    return re.sub("[.,]", "", number) + "0"


CHANGES: dict[str, Callable[[str, random.Random], str]] = {
    "plus 7": plus_seven,
    "one digit": other_digit,
    "times ten": times_ten,
    "deleted": lambda number, draw: "",
}


def failures(pair: str, rows: Rows) -> list[dict[str, str]]:
    checked = RuleChecker(get_pair(pair)).check_all([source for source, _ in rows], [[text] for _, text in rows])
    return [{row.rule: row.detail for row in outcomes if not row.passed} for (outcomes,) in checked]


def quality(name: str, pair: str, rows: Rows, show: bool) -> None:
    """Faults are planted one at a time, in references that raise no alarm."""
    alarms, draw = failures(pair, rows), random.Random(0)
    count, by_rule = sum(map(bool, alarms)), Counter(rule for found in alarms for rule in found)
    print(f"{name} {pair}: alarms on {count} of {len(rows):,} ({count / len(rows):.2%}) {dict(by_rule)}")
    for (source, text), found in zip(rows, alarms, strict=True):
        if found and show:
            print(f"  {found}\n    {source}\n    {text}")
    clean = [row for row, found in zip(rows, alarms, strict=True) if not found]
    numbers = [(source, text, number) for source, text in clean for number in NUMBER.finditer(text)]
    carried = [(source, text, number) for source, text, number in numbers if number[0] in NUMBER.findall(source)]
    for label, chosen in (("numbers written as in the source", carried), ("numbers of any origin", numbers)):
        shares = []
        for change_name, change in CHANGES.items():
            changed = [(s, text[: n.start()] + change(n[0], draw) + text[n.end() :]) for s, text, n in chosen]
            changed = [
                row for row, (*_, n) in zip(changed, chosen, strict=True) if change is not times_ten or n[0].strip("0")
            ]
            found_count = sum("changed_numbers" in found for found in failures(pair, changed))
            shares.append(f"{change_name} {found_count / len(changed):.1%}")
        print(f"  found, of {len(chosen):,} {label}: {', '.join(shares)}")
    halves = failures(pair, [(source, text[: len(text) // 2]) for source, text in clean])
    print(f"  found, of references cut in half: {sum('truncated' in found for found in halves) / len(halves):.1%}")


def references(parts: list[str], show: bool) -> None:
    """The rules were tuned on the even lines of WMT23, and on every sixth line of the parallel text."""
    for pair in ("en-zh", "zh-en"):
        data = wmt23(pair)
        rows = list(zip(data.sources, data.references, strict=True))
        for name, part in (("even", rows[::2]), ("odd", rows[1::2]), ("all", rows)):
            if name in parts:
                quality(f"WMT23, {name} lines,", pair, part, show)
    lines = list(iter_lines(data_folder() / "parallel" / "en-de.tsv.gz"))
    for name, start in (("even", 0), ("odd", 3)):
        if name in parts:
            rows = [(cells[0], cells[1]) for cells in (line.split("\t") for line in lines[start::6])]
            quality(f"parallel text, every sixth line from {start},", "en-de", rows, show)


def terminology(ranking: Path, show: bool) -> None:
    """`ranking` is that folder of wmt-conference/wmt25-terminology. Its glossaries are given segment by segment."""
    official = json.loads((ranking / "metric_track1" / "track1_score_dict.json").read_bytes())
    for target in ("de", "es", "ru"):
        pair = get_pair(f"en-{target}")
        items = list(map(json.loads, iter_lines(ranking / "references" / "track1" / f"full_data.en{target}.jsonl")))
        ids = list(map(str, range(len(items))))
        entries = [
            {"id": item_id, "source": term, "target": translation}
            for item_id, item in zip(ids, items, strict=True)
            for term, translation in item["proper"].items()
        ]
        checker, gaps = RuleChecker(pair, read_glossary(entries, pair), [TERM_RULE]), []
        for path in sorted(ranking.glob(f"submissions/track1/*/*.en{target}.proper.jsonl")):
            outputs = [[json.loads(line)[target]] for line in iter_lines(path)]
            checked = checker.check_all([item["en"] for item in items], outputs, ids)
            passed = [row.passed for (outcomes,) in checked for row in outcomes]
            ours = 100 * sum(passed) / len(passed)
            theirs = 100 * official[target]["proper"][path.parent.name]["proper_term_success_rate"]
            gaps.append(ours - theirs)
            if show:
                print(f"  {path.parent.name}: {ours:.1f} of {len(passed)} terms, officially {theirs:.1f}")
        close = sum(abs(gap) <= 2 for gap in gaps)
        print(f"term success, {pair}: {close} of {len(gaps)} within 2 points, {min(gaps):+.1f} to {max(gaps):+.1f}")


def speed(pair: str, samples: int) -> None:
    """Further samples splice two systems' outputs. Both sides skip a source's repeats, as `evaluate` does."""
    data, draw = wmt23(pair), random.Random(0)
    per_source, outputs = -(-samples // len(data.sources)), []
    for real in zip(*data.systems.values(), strict=True):
        texts = list(real[:per_source])
        while len(texts) < per_source:
            first, second = (
                re.findall(r"\S+\s*" if pair.endswith("en") else r"[ -~]+|.", t) for t in draw.sample(real, 2)
            )
            share = draw.random()
            texts.append("".join(first[: int(share * len(first))] + second[int(share * len(second)) :]))
        outputs.append(texts)
    chrf, step = open_metric("chrf", get_pair(pair).target), max(1, BATCH_OUTPUTS // per_source)

    def score(count: int) -> None:
        for at in range(0, count, step):
            distinct = [list(dict.fromkeys(texts)) for texts in outputs[at : at + step]]
            chrf.statistics(batch_of(distinct, [[text] for text in data.references[at : at + step]]))

    checker = RuleChecker(get_pair(pair))
    score(1)  # both load their compiled code first
    checker.check("1", ["1"])
    rules_seconds = cpu_timed(lambda: checker.check_all(data.sources, outputs))[0]
    chrf_seconds = cpu_timed(lambda: score(len(outputs)))[0]
    print(
        f"{pair}, {per_source * len(outputs):,} samples ({sum(len({*own}) for own in outputs):,} distinct): rules "
        f"{rules_seconds:.2f} s, chrF {chrf_seconds:.2f} s, ratio {rules_seconds / chrf_seconds:.2f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", nargs="*", default=["odd", "all"], help="even (used for tuning), odd or all")
    parser.add_argument("--samples", type=int, default=250_000, help="for the timing; 0 leaves it out")
    parser.add_argument("--terminology", type=Path, help="the folder `ranking` of wmt25-terminology")
    parser.add_argument("--show", action="store_true", help="print each alarm, and each system's term success")
    arguments = parser.parse_args()
    for direction in ("en-zh", "zh-en") if arguments.samples else ():
        speed(direction, arguments.samples)
    references(arguments.lines, arguments.show)
    if arguments.terminology:
        terminology(arguments.terminology, arguments.show)
