"""Time and peak memory for 20 systems × 2,500 sources × 50 distinct samples, and for half of each factor."""

import random
import tempfile
from pathlib import Path

from benchmarks.setting import run_measured, wmt23
from hardset.storage.writing import json_line, write_lines

FULL = (20, 2500, 50)


def variants(text: str, count: int, generator: random.Random, system: int) -> list[str]:
    """A real output with one word dropped and one added, which makes every sample distinct."""
    words, samples = text.split() or [""], []
    for sample in range(count):
        changed = words.copy()
        del changed[generator.randrange(len(changed))]
        changed.insert(generator.randrange(len(words)), f"w{system}x{sample}")
        samples.append(" ".join(changed))
    return samples


def write_inputs(folder: Path, systems: int, sources: int, samples: int) -> list[Path]:
    data, generator = wmt23("zh-en"), random.Random(1)
    places = generator.choices(range(len(data.sources)), k=sources)
    write_lines(folder / "source.txt", (data.sources[place] for place in places))
    write_lines(folder / "reference.txt", (data.references[place] for place in places))
    real, paths = list(data.systems.values()), [folder / f"system{system}.jsonl" for system in range(systems)]
    for system, path in enumerate(paths):
        lines = real[system % len(real)]
        write_lines(path, (json_line({"samples": variants(lines[at], samples, generator, system)}) for at in places))
    return paths


def main() -> None:
    halves = [tuple(size // 2 if at == halved else size for at, size in enumerate(FULL)) for halved in range(3)]
    for shape in (FULL, *halves):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            command = ["hardset", "evaluate", folder / "source.txt", *write_inputs(folder, *shape), "--pair", "zh-en"]
            command += ["--reference", folder / "reference.txt", "--metrics", "bleu,chrf,ter", "-o", folder / "results"]
            cost = run_measured(command)
        print("{} systems × {} sources × {} samples:".format(*shape), f"{cost.seconds:.0f} s, {cost.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
