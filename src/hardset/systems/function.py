"""A Python function as the engine: a list of sources in, and their translations out."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType

from hardset.errors import HardsetError
from hardset.storage.hashes import digest
from hardset.systems.base import RESUMING, Backend, TranslationTask
from hardset.wording import counted

TranslateFunction = Callable[[list[str]], Iterable[str | None]]
BATCH_SIZE = 32
"""This is within what the usual services take in one request."""


class FunctionBackend(Backend):
    """This calls a function with a batch of sources at a time."""

    takes_sampling = False

    def __init__(
        self, function: TranslateFunction, model: str = "", revision: str = "", batch_size: int = BATCH_SIZE
    ) -> None:
        self._function, self.revision, self.batch_size = function, revision, batch_size
        named = function.func if isinstance(function, partial) else function
        self._function_name = getattr(named, "__name__", type(named).__name__).strip("<>")
        self.name = "" if model else self._function_name
        self.run_settings = {"code_hash": digest(_definition(function))[:16]}

    def translate_batch(self, tasks: Sequence[TranslationTask]) -> Iterable[str | None]:
        try:
            answer = self._function([task.prompt for task in tasks])
            is_list = isinstance(answer, Iterable) and not isinstance(answer, str | bytes | Mapping | Set)
            texts = list(answer) if is_list else []
        except Exception as error:  # the traceback leads into the caller's own code
            given = counted(len(tasks), "source")
            error.add_note(f"hardset called {self._function_name} with a list of {given}. {RESUMING}")
            raise
        if not is_list:
            fault = f"a {type(answer).__name__}"
        elif len(texts) != len(tasks):
            fault = counted(len(texts), "translation")
        elif others := [text for text in texts if not isinstance(text, str | None)]:
            fault = f"a list that holds a {type(others[0]).__name__}"
        else:
            self.failure = f"{self._function_name} returned None"
            return [text if text is None else str(text) for text in texts]  # numpy's strings are no JSON
        raise HardsetError(
            f"The function {self._function_name} returned {fault} for {counted(len(tasks), 'source')}. "
            f"Return a list with one string for each source, in their order. {RESUMING}"
        )


def _definition(function: object) -> object:
    """Describe a callable by its code and the strings bound to it, alike in every process. Other state can change."""
    if isinstance(function, partial):
        return [_definition(function.func), _strings([*function.args, *function.keywords.values()])]
    if isinstance(function, MethodType):
        return [_definition(function.__func__), _strings(getattr(function.__self__, "__dict__", {}).values())]
    if isinstance(function, FunctionType):
        bound = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # its variable has no value yet
                bound.append(cell.cell_contents)
        wrapped = getattr(function, "__wrapped__", None)
        return [_constant(function.__code__), _strings(bound), wrapped and _definition(wrapped)]
    call = function.__call__ if callable(function) else None
    return _definition(call) if isinstance(call, MethodType) else type(function).__name__


def _constant(value: object) -> object:
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, *map(_constant, value.co_consts)]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else repr(value)  # a set's order varies


def _strings(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str)]
