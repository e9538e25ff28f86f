"""Many plans at once: on this machine's cores, or on a Dask cluster under `fairviz.parallel.scheduler`."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Plan
from fairviz.cluster.solving import solve
from fairviz.errors import InputError
from fairviz.parallel import sweep
from fairviz.progress import Progress, silent

DOING = "Making plans"


def solve_many(
    problem: Problem, jobs: Sequence[tuple[int, str]], *, progress: Progress = silent, **options: Any
) -> Iterator[Plan | InputError]:
    """Yield `solve(problem, k, method, **options)` for each (k, method) in order, computed side by side.

    A job that is refused yields its error, so that one refusal does not lose the other plans.
    `progress` is also called from the threads that do the work, so that it can stop them.
    """
    pulse = _Pulse(progress)
    return sweep(_attempt, [(problem, *job, options, pulse) for job in jobs], pulse.advance, DOING)


class _Pulse:
    """Lets running jobs repeat the sweep's progress. A copy sent to another machine is silent."""

    def __init__(self, progress: Progress = silent) -> None:
        self.progress, self.share = progress, 0.0

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Pulse, ()

    def advance(self, share: float, doing: str) -> None:
        self.share = share
        self.progress(share, doing)

    def __call__(self, share: float, doing: str) -> None:
        self.progress(self.share, DOING)


def _attempt(
    problem: Problem, k: int, method: str, options: dict[str, Any], pulse: _Pulse
) -> Plan | InputError:
    try:
        return solve(problem, k, method, progress=pulse, **options)
    except InputError as error:
        return error
