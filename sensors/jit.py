"""How every kernel in the project is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` at its first call, free of the GIL, and cache it on disk if possible.

    Kernels never use numba's own thread pools, so threads and forked processes may call them.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # No folder is writable: compile in every process instead.
        compiled.enable_caching()
    return compiled


def part(function: Callable[..., Any]) -> Any:
    """Mark a small function that only kernels call; it is compiled into each of them."""
    return numba.njit(
        error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )(function)
