"""Causal and encoder-decoder models, through transformers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers

from hardset.compute.batching import DTYPES, all_devices, by_token_budget, halving, tuned_for_device
from hardset.errors import HardsetError
from hardset.systems.base import Generation, Mode, Request, Sampling
from hardset.systems.decoding import Row, Vocabulary, decode
from hardset.systems.language_tokens import steer
from hardset.systems.local_models import LocalModel
from hardset.systems.prompts import Prompt
from hardset.text.languages import Pair

CPU_BYTES, GPU_BYTES = 10**9, 8 * 10**9
"""What the keys and values of a batch's prompts may take. Its slowest sample sets its time, so larger is faster."""
MAX_BATCH_TOKENS = 100_000
_SHORTEST_COUNTED = 32
_STOP_TOKENS = 16


class TransformersModel(LocalModel):
    def __init__(self, name: str, revision: str | None, mode: Mode | None, precision: str, pair: Pair) -> None:
        super().__init__(name, revision, mode)
        self._pair, self._precision, self._on_cpu = pair, precision, all_devices() == ["cpu"]
        self._steering = steer(self.tokenizer, self.config, pair, name) if self.mode == "seq2seq" else None

    def default_template(self) -> str | None:
        if self._steering and not self._steering.template:
            raise HardsetError(
                f"{self.files.name} does not say how to ask it for {self._pair}. If it can translate that pair, "
                "give its prompt with --template."
            )
        return self._steering.template if self._steering else None

    @cached_property
    def _model(self) -> Any:
        kind = transformers.AutoModelForSeq2SeqLM if self._steering else transformers.AutoModelForCausalLM
        # Half precision is slower on most CPUs.
        dtype = DTYPES.get(self._precision, DTYPES["fp32"] if self._on_cpu else "auto")
        transformers.logging.disable_progress_bar()
        placement = None if self._on_cpu else "auto"
        return tuned_for_device(kind.from_pretrained(self.files.folder, dtype=dtype, device_map=placement))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        ends = self._model.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}
        pad = self.tokenizer.pad_token_id if self.tokenizer.pad_token_id is not None else min(ends, default=0)
        banned = [pad] if self.config.model_type == "marian" else []  # its padding has a logit but is no word
        return Vocabulary(pad, ends, banned, self._steering.decoder_prefix if self._steering else [])

    def generate(self, requests: Sequence[Request], prompt: Prompt, sampling: Sampling) -> Iterator[list[Generation]]:
        wanted = [
            (request, sample, row._replace(seed=request.seed + sample))
            for request in requests
            for row in [self._row(request, prompt, sampling)]
            for sample in range(request.first, request.first + request.count)
        ]
        stop = prompt.stop[0] if self.mode == "completion" else None

        def run(rows: Sequence[Row]) -> list[tuple[list[int], bool]]:
            def stops(tokens: list[int]) -> bool:
                return stop is not None and stop in self.tokenizer.decode(tokens[-_STOP_TOKENS:])

            model = self._model
            with torch.inference_mode():
                return decode(model, rows, self._vocabulary, sampling, stops)

        lengths = [max(_SHORTEST_COUNTED, len(row.prompt)) for *_, row in wanted]
        for places in by_token_budget(lengths, self._batch_tokens()):
            generations = []
            for place, (tokens, truncated) in zip(places, halving(run, [wanted[at][2] for at in places]), strict=True):
                raw = self.tokenizer.decode(tokens, skip_special_tokens=True)
                generations.append(Generation(*wanted[place][:2], raw.partition(stop)[0] if stop else raw, truncated))
            yield generations

    def _batch_tokens(self) -> int:
        config = self.config.get_text_config()
        token_bytes = 2 * config.num_hidden_layers * config.hidden_size * (4 if self._on_cpu else 2)
        return min(MAX_BATCH_TOKENS, (CPU_BYTES if self._on_cpu else GPU_BYTES) // token_bytes)

    def _row(self, request: Request, prompt: Prompt, sampling: Sampling) -> Row:
        ids = self.fitting_ids(prompt, request, sampling)
        room = self.positions - len(self._steering.decoder_prefix if self._steering else ids)
        return Row(tuple(ids), 0, request.temperature(sampling), min(request.max_tokens, room))
