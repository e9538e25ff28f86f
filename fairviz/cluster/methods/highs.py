"""HiGHS, run so that it can be stopped: it cannot be interrupted, and may overrun its own time limit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import current_process
from typing import Any

import numpy as np
from scipy.optimize import milp

from fairviz.errors import InputError
from fairviz.parallel import killable

INSTANT_PAIRS = 1_000
"""Up to this many point-site pairs, a solve takes less time than starting a process for it."""

Solve = Callable[..., np.ndarray | None]


@contextmanager
def solver(pairs: int, heartbeat: Callable[[], None]) -> Iterator[Solve]:
    """Give a function with the arguments of SciPy's `milp`, which returns the solution or, if none, None."""
    here = pairs <= INSTANT_PAIRS or current_process().daemon  # a Dask worker may not start processes
    with killable(heartbeat) as call:

        def solve(costs: np.ndarray, **program: Any) -> np.ndarray | None:
            heartbeat()
            run = partial(milp, costs, **program)
            result = run() if here else call(run)
            if result.status not in (0, 2):
                raise InputError(f'The solver gave up ({result.message}). Use the method "proportional".')
            return result.x

        yield solve
