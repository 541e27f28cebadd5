"""Checks that make the Python API refuse whatever the command line refuses."""

import inspect
import os
from collections.abc import Callable
from dataclasses import fields
from functools import cache, wraps
from typing import Annotated, Any, ParamSpec, TypeVar, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from hardset.errors import HardsetError

Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


class Options:
    """A dataclass with this base checks each field against its annotation, and raises a HardsetError that names it.

    Choices are written as `Literal`, and ranges as `Annotated[int, pydantic.Field(ge=0)]`.
    """

    def __post_init__(self) -> None:
        hints = get_type_hints(type(self), include_extras=True)
        for field in fields(self):  # type: ignore[arg-type]
            object.__setattr__(self, field.name, _valid(field.name, getattr(self, field.name), hints[field.name]))


def checking(*names: str) -> Callable[[Callable[_Parameters, _Result]], Callable[_Parameters, _Result]]:
    """The decorated function checks the parameters `names` as `Options` checks its fields."""

    def decorate(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        signature = inspect.signature(function)
        hints = {name: signature.parameters[name].annotation for name in names}

        @wraps(function)
        def checked(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
            call = signature.bind(*args, **kwargs)
            for name in filter(call.arguments.__contains__, names):
                call.arguments[name] = _valid(name, call.arguments[name], hints[name])
            return function(*call.args, **call.kwargs)

        return checked

    return decorate


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(hint, config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))


def _valid(name: str, value: object, hint: Any) -> object:
    try:
        valid = _adapter(hint).validate_python(value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "It should")
        raise HardsetError(f"The option {name} cannot be {value!r}. {reason}.") from None
    return value if isinstance(value, os.PathLike) else valid  # pydantic would make it a PurePath
