"""Training must neither depend on the state in which a caller keeps torch, nor change it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Lock

import torch

from fairviz.debias.training.features import DEVICE

_COUNTING = Lock()


@contextmanager
def default_modes() -> Iterator[None]:
    """Gradients on and autocast off, in this thread."""
    with torch.inference_mode(False), torch.enable_grad(), torch.autocast(DEVICE, enabled=False):
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep this thread's torch work on one core."""
    before = _set_own_threads(1)
    try:
        yield
    finally:
        _set_own_threads(before)


def _set_own_threads(count: int) -> int:
    """Gives the count it replaces.

    torch.set_num_threads also sets the count that new threads start with, so a spare thread puts that back.
    """
    with _COUNTING, ThreadPoolExecutor(1) as spare:
        before, starting = torch.get_num_threads(), spare.submit(torch.get_num_threads).result()
        torch.set_num_threads(count)
        spare.submit(torch.set_num_threads, starting).result()
    return before
