"""How every numba kernel is compiled. numba loads on the first call, since that takes longer than a small job does."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


class _Kernel:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function

    @cached_property
    def _compiled(self) -> Any:
        import numba.extending

        # When one kernel calls another, numba sees the compiled function behind it.
        numba.extending.typeof_impl.register(_Kernel, lambda called, _: numba.typeof(called._compiled))
        return numba.njit(cache=True, nogil=True, error_model="numpy")(self._function)

    def __call__(self, *arguments: object) -> object:
        return self._compiled(*arguments)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL so threads can share work."""
    return cast(Function, _Kernel(function))


def kernel_threads() -> int:
    """Count the cores that this process may use, unless NUMBA_NUM_THREADS says otherwise."""
    import numba

    return int(numba.config.NUMBA_NUM_THREADS)
