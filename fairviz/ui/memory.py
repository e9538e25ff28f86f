"""Keeping a long-running server small: the size of a result, and giving back what a job is done with."""

import ctypes
import gc
import io
import platform
import sys
from dataclasses import is_dataclass
from typing import Any

import numpy as np


def weigh(value: Any, seen: set[int] | None = None) -> int:
    """Bytes held through dataclasses and containers. Other objects may say so with `nbytes`."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, io.BytesIO):
        return len(value.getvalue())
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage()))
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(weigh(each, seen) for each in value)
    return sys.getsizeof(value)


def release() -> None:
    """glibc keeps each thread's freed memory for that thread, so a pool would hold every worker's peak."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
