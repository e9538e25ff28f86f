"""Many plans at once: on this machine's cores, or on a Dask cluster under `fairviz.parallel.scheduler`."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Plan
from fairviz.cluster.solving import solve
from fairviz.errors import InputError
from fairviz.parallel import sweep
from fairviz.progress import Progress, Tracker, silent

DOING = "Making plans"


def solve_many(
    problem: Problem, jobs: Sequence[tuple[int, str]], *, progress: Progress = silent, **options: Any
) -> Iterator[Plan | InputError]:
    """Yield `solve(problem, k, method, **options)` for each (k, method) in order, computed side by side.

    A job that is refused yields its error, so that one refusal does not lose the other plans.
    `progress` is also called from the threads that do the work, so that it can stop them.
    """
    tracker = Tracker(progress, [0.0] * len(jobs))
    arguments = [(problem, *job, options, tracker, task) for task, job in enumerate(jobs)]
    for task, plan in enumerate(sweep(_attempt, arguments)):
        tracker.report(task, 1.0, DOING)
        yield plan


def _attempt(
    problem: Problem, k: int, method: str, options: dict[str, Any], tracker: Tracker, task: int
) -> Plan | InputError:
    try:
        return solve(problem, k, method, progress=lambda *_: tracker.report(task, 0.0, DOING), **options)
    except InputError as error:
        return error
