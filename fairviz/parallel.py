"""Where work runs: threads by default, a Dask cluster on request, or a process that can be killed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib
from joblib.externals.loky import ProcessPoolExecutor

from fairviz.errors import InputError
from fairviz.progress import Progress, silent

T = TypeVar("T")
CONNECT_SECONDS = 10


def sweep(
    function: Callable[..., T],
    arguments: Sequence[tuple[Any, ...]],
    progress: Progress = silent,
    doing: str = "Working",
    local_jobs: int = -1,
) -> Iterator[T]:
    """Yield `function(*each)` in order. Under `scheduler`, the calls run on the cluster.

    Pass `local_jobs=1` when one call already keeps every core of this machine busy.
    """
    backend, _ = joblib.parallel.get_active_backend(prefer="threads")
    jobs = local_jobs if getattr(backend, "uses_threads", False) else -1
    run = joblib.Parallel(n_jobs=jobs, prefer="threads", return_as="generator", batch_size=1)
    for done, result in enumerate(run(joblib.delayed(function)(*each) for each in arguments), 1):
        progress(done / len(arguments), doing)
        yield result


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Send this thread's sweeps to the Dask scheduler at `address`, if there is one."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask. In the fairviz folder run: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield


@contextmanager
def killable(heartbeat: Callable[[], None]) -> Iterator[Callable[..., Any]]:
    """Give `call(function, *arguments)`, which runs in a process that dies with the block.

    `heartbeat` is called five times a second while a call runs, and raises to stop it.
    """
    pool = ProcessPoolExecutor(max_workers=1)

    def call(function: Callable[..., T], *arguments: Any) -> T:
        future = pool.submit(function, *arguments)
        while not wait([future], timeout=0.2).done:
            heartbeat()
        return future.result()

    try:
        yield call
    finally:
        pool.shutdown(kill_workers=True)
