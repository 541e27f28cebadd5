"""Wall time of the whole `hardset evaluate` command, beside `sacrebleu --paired-bs`."""

import os
import statistics
import tempfile
from pathlib import Path

from benchmarks.setting import data_folder, run_measured

REPEATS = 3


def main() -> None:
    for pair in ("zh-en", "en-zh"):
        folder = data_folder() / "wmt23" / pair
        systems, reference = sorted((folder / "systems").iterdir()), folder / "refA.txt"
        theirs = ["sacrebleu", reference, "-i", *systems, "-l", pair, "-m", "bleu", "chrf", "--paired-bs", "-f", "text"]
        with tempfile.TemporaryDirectory() as scratch:
            ours = ["hardset", "evaluate", folder / "source.txt", *systems, "--pair", pair, "--reference", reference]
            ours += ["--no-cache", "--overwrite", "-o", Path(scratch) / "results"]
            fresh = os.environ | {"NUMBA_CACHE_DIR": str(Path(scratch) / "kernels")}
            first_run = run_measured(ours, fresh).seconds
            times = [(run_measured(ours, fresh).seconds, run_measured(theirs).seconds) for _ in range(REPEATS)]
        our_time, their_time = map(statistics.median, zip(*times, strict=True))
        print(
            f"{pair}: hardset {our_time:.2f} s for 105 pairs, sacrebleu {their_time:.2f} s for 14, "
            f"ratio {their_time / our_time:.1f}; first run, compiling the kernels: {first_run:.1f} s"
        )


if __name__ == "__main__":
    main()
