"""The transformers back end beside the library's own `generate`, sampling from t5-small."""

import tempfile
import time
from pathlib import Path

import torch
import transformers

import hardset
from benchmarks.metrics import sliced
from benchmarks.setting import wmt23
from hardset.storage.writing import write_lines

MODEL, SOURCES, N, BATCH = "google-t5/t5-small", 48, 10, 8


def with_generate(sources: list[str]) -> None:
    tokenizer, model = (
        kind.from_pretrained(MODEL) for kind in (transformers.AutoTokenizer, transformers.AutoModelForSeq2SeqLM)
    )
    ordered = sorted(sources, key=len)
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        inputs = tokenizer(
            [f"translate English to German: {text}" for text in batch], padding=True, return_tensors="pt"
        )
        with torch.inference_mode():
            model.generate(
                **inputs,
                do_sample=True,
                temperature=0.5,
                top_k=0,
                num_return_sequences=N,
                max_new_tokens=48 + len(batch[-1]),
            )


def main() -> None:
    sources = sliced(wmt23("en-zh"), SOURCES).sources
    with_generate(sources[:1])  # downloads and imports are not timed
    with tempfile.TemporaryDirectory() as scratch:
        write_lines(Path(scratch) / "source.txt", sources)
        start = time.perf_counter()
        hardset.translate(
            f"{scratch}/source.txt", pair="en-de", backend="transformers", model=MODEL, n=N, output=f"{scratch}/run"
        )
        middle = time.perf_counter()
    with_generate(sources)
    our_time, their_time = middle - start, time.perf_counter() - middle
    print(
        f"hardset {SOURCES * N / our_time:.1f} samples/s, generate {SOURCES * N / their_time:.1f}, "
        f"ratio {their_time / our_time:.1f}"
    )


if __name__ == "__main__":
    main()
