"""Runs in unbabel-comet's environment: replaces a JSON file of segments with their scores."""

import json
import sys
from pathlib import Path


def main(checkpoint: str, exchange: Path) -> None:
    """Replace the segments in the exchange file with their scores."""
    import comet
    import torch

    model, segments = comet.load_from_checkpoint(checkpoint), json.loads(exchange.read_bytes())
    scores = model.predict(segments, gpus=int(torch.cuda.is_available()), progress_bar=False).scores
    encoder, joins_texts = model.encoder, isinstance(model, comet.models.UnifiedMetric)
    cuts = []
    for segment in segments:
        lengths = [len(encoder.tokenizer(text)["input_ids"]) for text in segment.values()]
        cuts.append(max(lengths) > encoder.max_positions - 2 or (joins_texts and sum(lengths) > encoder.max_positions))
    exchange.write_text(json.dumps(list(zip(scores, cuts, strict=True))))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
