"""Keeping a long-running server small: the size of a result, and giving back what a job is done with."""

import ctypes
import gc
import io
import platform
import sys
from dataclasses import is_dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from fairviz.data import Places


def weigh(value: Any, without: Any = None) -> int:
    """Bytes held through dataclasses and containers. Other objects may say so with `nbytes`.

    What `without` holds too is not counted, such as the dataset that many results refer to.
    """
    seen: set[int] = set()
    _weigh(without, seen)
    return _weigh(value, seen)


def _weigh(value: Any, seen: set[int]) -> int:
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, io.BytesIO):
        return len(value.getvalue())
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage()))
    if isinstance(value, Places) and value.example is None:  # an example's cache stays, whoever leaves
        return value.nbytes + _weigh(value.cache, seen)
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(_weigh(each, seen) for each in value)
    return sys.getsizeof(value)


def release() -> None:
    """glibc keeps each thread's freed memory for that thread, so a pool would hold every worker's peak.

    Arrow has an allocator of its own, which does the same.
    """
    gc.collect()
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
