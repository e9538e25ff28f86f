"""How kernels are compiled. Only large problems import this, and with it numba."""

from collections.abc import Callable
from typing import Any

import numba

FAST_MATH = ("reassoc", "nsz", "nnan", "contract")
"""Lets sums be reordered, for kernels whose results are bounds with room to spare."""


def compiled(*fastmath: str, inline: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile once, and cache on disk if any folder can be written. Threads may share the result."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": set(fastmath) or False}
    if inline:  # a helper that only compiled code calls
        options.update(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
        return numba.njit(**options)

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(function, cache=True, **options)
        except RuntimeError:
            return numba.njit(function, **options)

    return decorate
