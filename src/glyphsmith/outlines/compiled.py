"""Inner loops, compiled by numba on first use and cached on disk.

Kernels are plain loops, because array expressions take numba many times longer to compile. The
cache notices edits only to a kernel's own file: after changing one that another file calls, delete
the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numba.extending

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A compiled function that Python calls. It releases the interpreter lock."""
    return cast(
        Callable[Arguments, Result], numba.njit(function, cache=True, nogil=True, **_OPTIONS)
    )


def subroutine(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A function for kernels to call. It cannot allocate arrays, and so counts no references."""
    return numba.extending.register_jitable(_nrt=False, **_OPTIONS)(function)
