"""Wall time of the whole `hardset evaluate` command, beside `sacrebleu --paired-bs`."""

import os
import statistics
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.setting import data_folder, run_measured
from hardset.storage.reading import iter_lines
from hardset.storage.writing import write_lines

REPEATS = 3
FEW_LINES = 100


def commands(source: Path, reference: Path, systems: list[Path], pair: str, results: Path) -> tuple[list, list]:
    ours = ["hardset", "evaluate", source, *systems, "--pair", pair, "--reference", reference]
    theirs = ["sacrebleu", reference, "-i", *systems, "-l", pair, "-m", "bleu", "chrf", "-f", "text"]
    return [*ours, "--no-cache", "--overwrite", "-o", results], theirs


def median_times(programs: list[list], environment: dict[str, str], repeats: int) -> list[float]:
    times = [[run_measured(program, environment).seconds for program in programs] for _ in range(repeats)]
    return list(map(statistics.median, zip(*times, strict=True)))


def whole_test_set(folder: Path, scratch: Path, fresh: dict[str, str]) -> None:
    systems = sorted((folder / "systems").iterdir())
    ours, theirs = commands(folder / "source.txt", folder / "refA.txt", systems, folder.name, scratch / "results")
    first_run = run_measured(ours, fresh).seconds
    our_time, their_time = median_times([ours, [*theirs, "--paired-bs"]], fresh, REPEATS)
    print(
        f"{folder.name}: hardset {our_time:.2f} s for 105 pairs, sacrebleu {their_time:.2f} s for 14, "
        f"ratio {their_time / our_time:.1f}; first run, compiling the kernels: {first_run:.1f} s"
    )


def few_lines(folder: Path, scratch: Path, fresh: dict[str, str]) -> None:
    files = [folder / "source.txt", folder / "refA.txt", *sorted((folder / "systems").iterdir())[:2]]
    for file in files:
        write_lines(scratch / file.name, islice(iter_lines(file), FEW_LINES))
    source, reference, *systems = (scratch / file.name for file in files)
    ours, theirs = commands(source, reference, systems, folder.name, scratch / "few")
    our_time, tested, untested = median_times([ours, [*theirs, "--paired-bs"], theirs], fresh, 3 * REPEATS)
    print(
        f"{folder.name}, {FEW_LINES} lines of two systems: hardset {our_time:.2f} s with its tests and report, "
        f"sacrebleu --paired-bs {tested:.2f} s, sacrebleu without tests {untested:.2f} s"
    )


def main() -> None:
    for pair in ("zh-en", "en-zh"):
        with tempfile.TemporaryDirectory() as scratch:
            fresh = os.environ | {"NUMBA_CACHE_DIR": str(Path(scratch) / "kernels")}
            for measure in (whole_test_set, few_lines):  # the first one times the compiling
                measure(data_folder() / "wmt23" / pair, Path(scratch), fresh)


if __name__ == "__main__":
    main()
