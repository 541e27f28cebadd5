"""Sampling from a transformers model.

Unlike `generate`, a source is read once for all its samples, a finished sample leaves the batch, each sample
has a seed of its own, and nothing in the model's generation config applies.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import TopKLogitsWarper, TopPLogitsWarper

from hardset.compute.batching import padded
from hardset.systems.base import Sampling

KEPT_SHARE = 0.85


class DecodingRow(NamedTuple):
    """This is one sample in a batch."""

    prompt: tuple[int, ...]
    seed: int
    temperature: float
    max_tokens: int


def _choose(logits: Any, temperatures: Any, uniforms: Any, sampling: Sampling) -> Any:
    scores = logits.float() / torch.where(temperatures > 0, temperatures, 1)[:, None]
    if sampling.top_k:
        scores = TopKLogitsWarper(sampling.top_k)(None, scores)
    if sampling.top_p < 1:
        scores = TopPLogitsWarper(sampling.top_p)(None, scores)
    cumulative = scores.softmax(dim=1).cumsum(dim=1)
    drawn = torch.searchsorted(cumulative, uniforms[:, None] * cumulative[:, -1:])[:, 0]
    return torch.where(temperatures > 0, drawn, scores.argmax(dim=1))


@torch.inference_mode()  # type: ignore[untyped-decorator]
def decode(
    model: Any,
    tokenizer: Any,
    decoder_prefix: list[int],
    rows: Sequence[DecodingRow],
    sampling: Sampling,
    stops: Callable[[list[int]], bool],
) -> list[tuple[list[int], bool]]:
    """Return each row's new tokens, and whether its limit cut it off. A causal model has no `decoder_prefix`."""
    ends = model.generation_config.eos_token_id
    ends = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}
    pad = tokenizer.pad_token_id if tokenizer.pad_token_id is not None else min(ends, default=0)
    banned = [pad] if model.config.model_type == "marian" else []  # its padding has a logit but is no word
    device, prompts = model.device, list(dict.fromkeys(row.prompt for row in rows))
    ids, mask = padded(prompts, pad, device, left=not decoder_prefix)
    if decoder_prefix:
        states = model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
        prefix = torch.tensor([decoder_prefix] * len(prompts), device=device)
        output = model(encoder_outputs=(states,), attention_mask=mask, decoder_input_ids=prefix, use_cache=True)
    else:
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)
        output = model(input_ids=ids, attention_mask=mask, position_ids=positions, use_cache=True, logits_to_keep=1)

    # transformers 5 renames this argument midway.
    cache_name = "cache" if "cache" in output else "past_key_values"
    generators = [np.random.default_rng(row.seed) for row in rows]
    tokens: list[list[int]] = [[] for _ in rows]
    truncated = [False] * len(rows)
    # For each row that is still running: its number, and its place in the model's last output.
    alive, places = list(range(len(rows))), [prompts.index(row.prompt) for row in rows]
    while True:
        logits = output.logits[places, -1]
        logits[:, banned] = -torch.inf
        temperatures = torch.tensor([rows[row].temperature for row in alive], device=device)
        uniforms = torch.tensor([1 - generators[row].random() for row in alive], device=device)
        going = []
        for row, place, token in zip(
            alive, places, _choose(logits, temperatures, uniforms, sampling).tolist(), strict=True
        ):
            if token in ends:
                continue
            tokens[row].append(token)
            if not stops(tokens[row]):
                truncated[row] = len(tokens[row]) >= rows[row].max_tokens
                going += [] if truncated[row] else [(row, place)]
        if not going:
            return list(zip(tokens, truncated, strict=True))

        alive, places = [row for row, _ in going], [place for _, place in going]
        cache = output[cache_name]
        # Copying the cache costs several steps, so finished rows ride along until there are enough of them.
        if len(set(places)) < len(places) or len(places) <= KEPT_SHARE * len(mask):
            cache.reorder_cache(torch.tensor(places, device=device))
            mask = mask[places]
            states = states[places] if decoder_prefix else None
            places = list(range(len(alive)))
        last = torch.full((len(mask), 1), pad, device=device)
        last[places, 0] = torch.tensor([tokens[row][-1] for row in alive], device=device)
        if decoder_prefix:
            inputs = {"encoder_outputs": (states,), "decoder_input_ids": last}
        else:
            inputs = {"input_ids": last, "position_ids": mask.sum(dim=1, keepdim=True)}
            mask = torch.cat([mask, torch.ones_like(last)], dim=1)
        output = model(**inputs, attention_mask=mask, **{cache_name: cache}, use_cache=True)
