"""How every kernel in the project is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba

from sensors.support.compiler import STAND_INS, Compiler, Part
from sensors.support.kernel_cache import KernelCache

_ALWAYS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any], **options: bool) -> Any:
    """Compile `function` at its first call, free of the GIL, and cache it on disk if possible.

    Another kernel may call it, and then takes in a copy that Python cannot call.
    Kernels never use numba's own thread pools, so threads and forked processes may call them.
    """
    compiled = numba.njit(nogil=True, pipeline_class=Compiler, **_ALWAYS, **options)(function)
    STAND_INS[compiled] = _part(function, **options)
    with suppress(RuntimeError, OSError):  # No source or no folder: compile in every process.
        compiled._cache = KernelCache(function)
    return compiled


def lean_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that makes no arrays, and so is spared counting references in its inner loop."""
    return kernel(function, _nrt=False)


def inlined(function: Callable[..., Any]) -> Any:
    """Mark a small function that makes no arrays and that only kernels call, inlined."""
    return _part(function, forceinline=True, _nrt=False)


def _part(function: Callable[..., Any], **options: bool) -> Any:
    options |= {"nopython": True, "no_cpython_wrapper": True}
    return Part(function, targetoptions=_ALWAYS | options, pipeline_class=Compiler)
