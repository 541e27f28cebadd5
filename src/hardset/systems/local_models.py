"""What the in-process back ends share: a model's files, its tokeniser, and prompts as token ids."""

from typing import Any

from hardset.compute.models import locate
from hardset.errors import HardsetError
from hardset.systems.base import Backend, Mode, SampleRequest, Sampling
from hardset.systems.prompts import Prompt


class LocalModel(Backend):
    """This back end runs a model from a folder or from the hub, in this process."""

    locates_model = True

    def __init__(self, name: str, revision: str | None, mode: Mode | None) -> None:
        import transformers

        self.files = locate(name, revision)
        self.name, self.revision = self.files.name, self.files.revision
        try:
            self.config: Any = transformers.AutoConfig.from_pretrained(self.files.folder)
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.files.folder)
        except (OSError, ValueError) as error:
            raise HardsetError(f"{name}: not a model that transformers can load ({error}). Check --model.") from None
        self.positions: int = getattr(self.config.get_text_config(), "max_position_embeddings", None) or 10**9
        # Some base models ship a chat template all the same.
        instructed = self.tokenizer.chat_template and not self.files.name.lower().endswith("-base")
        self.mode = "seq2seq" if self.config.is_encoder_decoder else mode or ("chat" if instructed else "completion")
        if self.mode == "chat" and not self.tokenizer.chat_template:
            raise HardsetError(f"{name} has no chat template. Use --mode completion.")

    def fitting_ids(self, prompt: Prompt, request: SampleRequest, sampling: Sampling) -> list[int]:
        ids = self.prompt_ids(prompt, request.source, sampling)
        if len(ids) >= self.positions:
            raise HardsetError(
                f"Item {request.item + 1} needs {len(ids)} tokens, and {self.files.name} reads {self.positions}. "
                "Shorten it, or use another model."
            )
        return ids

    def prompt_ids(self, prompt: Prompt, source: str, sampling: Sampling) -> list[int]:
        if self.mode != "chat":
            return self.tokenizer(prompt.text(source), verbose=False)["input_ids"]
        text = self.tokenizer.apply_chat_template(
            prompt.messages(source), tokenize=False, add_generation_prompt=True, enable_thinking=sampling.thinking
        )
        return self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
