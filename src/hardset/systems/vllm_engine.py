"""vLLM, in this process: a source's samples share one prefill, and all sources share the cached prompt."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from hardset.errors import HardsetError, require_extra
from hardset.systems.base import Generation, Mode, SampleRequest, Sampling
from hardset.systems.local_models import LocalModel
from hardset.systems.prompts import Prompt

REQUESTS_A_CALL = 256
"""Enough to fill a GPU; what a kill can lose."""
MAX_TEMPERATURE = 2
_DTYPES = {"auto": "auto", "fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


class VllmEngine(LocalModel):
    """This runs a causal model with vLLM."""

    def __init__(
        self, model: str, precision: str, tensor_parallel: int, revision: str | None = None, mode: Mode | None = None
    ) -> None:
        require_extra("vllm", "vllm", "The vllm back end")
        super().__init__(model, revision, mode)
        if self.mode == "seq2seq":
            raise HardsetError(
                f"{model} is an encoder-decoder model, which vLLM does not run. Use --backend transformers."
            )
        self._precision, self._tensor_parallel = precision, tensor_parallel

    @cached_property
    def _engine(self) -> Any:
        import vllm

        return vllm.LLM(
            str(self.files.folder),
            dtype=_DTYPES[self._precision],
            tensor_parallel_size=self._tensor_parallel,
            enable_prefix_caching=True,
            generation_config="vllm",  # not the model's own sampling defaults
            max_model_len=-1,  # as long as fits the GPU
        )

    def generate(
        self, requests: Sequence[SampleRequest], prompt: Prompt, sampling: Sampling
    ) -> Iterator[list[Generation]]:
        if sampling.temperature > MAX_TEMPERATURE:
            raise HardsetError(f"vLLM takes a --temperature of at most {MAX_TEMPERATURE}. Lower it.")
        ids = [self.fitting_ids(prompt, request, sampling) for request in requests]  # vLLM would drop a whole batch
        try:
            yield from self._batches(requests, ids, prompt, sampling)
        except Exception as error:  # vLLM's errors share no base class
            reason = " ".join(str(error).split())[:300] or type(error).__name__
            raise HardsetError(
                f"vLLM failed on {self.files.name} ({reason}). Check its log above, and the free GPU memory. "
                "Finished samples are kept; the same command goes on from them."
            ) from error

    def _batches(
        self, requests: Sequence[SampleRequest], ids: list[list[int]], prompt: Prompt, sampling: Sampling
    ) -> Iterator[list[Generation]]:
        import vllm

        for start in range(0, len(requests), REQUESTS_A_CALL):
            batch = requests[start : start + REQUESTS_A_CALL]
            prompts = [{"prompt_token_ids": row} for row in ids[start : start + REQUESTS_A_CALL]]
            settings = [
                vllm.SamplingParams(
                    n=request.count,
                    seed=request.seed + request.first,  # vLLM adds each sample's index
                    temperature=request.temperature(sampling),
                    top_p=sampling.top_p,
                    top_k=sampling.top_k,
                    min_p=0.0,
                    presence_penalty=0.0,
                    frequency_penalty=0.0,
                    repetition_penalty=1.0,
                    max_tokens=request.max_tokens,
                    stop=list(prompt.stop) if self.mode == "completion" else None,
                )
                for request in batch
            ]
            yield [
                Generation(request, request.first + output.index, output.text, output.finish_reason == "length")
                for request, answer in zip(batch, self._engine.generate(prompts, settings, use_tqdm=False), strict=True)
                for output in answer.outputs
                if output.finish_reason in ("stop", "length")
            ]
