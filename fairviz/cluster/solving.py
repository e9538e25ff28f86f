"""`solve` runs any of the methods, on all points or on a sample, and audits the plan."""

from dataclasses import replace

import numpy as np

from fairviz.cluster import checks, limits
from fairviz.cluster.audit import sampling
from fairviz.cluster.audit.blocking import describe
from fairviz.cluster.audit.evaluation import measure
from fairviz.cluster.docstrings import documented
from fairviz.cluster.methods.approvals import expanding_approvals
from fairviz.cluster.methods.greedy import greedy_capture, replay
from fairviz.cluster.methods.kmedian import kmedian
from fairviz.cluster.methods.local import local_capture, random_start
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.methods.proportional import proportional
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Plan, Solution, Swap, SwapHistory
from fairviz.errors import check_option
from fairviz.progress import Progress, part, silent

METHODS = ("proportional", "greedy", "local", "approvals", "lp", "exact", "kmedian", "kmeans")


@documented
def solve(
    problem: Problem,
    k: int,
    method: str = "proportional",
    *,
    fill: bool = True,
    target_rho: float | None = None,
    time_limit: float = 60.0,
    sample: int | None = None,
    delta: float = 0.05,
    seed: int = 0,
    progress: Progress = silent,
) -> Plan:
    """Choose `k` centers, audit them, and return the `Plan`. Its cost and labels always cover every point.

    Parameters
    ----------
    {problem}
    k : int
        The number of centers, including fixed ones.
    method : {"proportional", "greedy", "local", "approvals", "lp", "exact", "kmedian", "kmeans"}
        `fill` applies to "greedy" and "lp", `target_rho` to "local" and "lp", and `time_limit` to "exact".
    {fill, target_rho, time_limit, sample, delta, progress}

    Examples
    --------
    >>> solve(Problem([[0], [1], [2], [20], [21], [22]]), k=2).centers.tolist()
    [[1.0], [21.0]]
    """
    check_option("The method", method, METHODS)
    k = problem.check_k(k)
    rng = np.random.default_rng(checks.count(seed, "The seed", least=0))
    if target_rho is not None:
        target_rho = checks.factor(target_rho, "The target rho")
    working, rows = problem, np.arange(problem.n_candidates)
    if sample is not None:
        size = sampling.guarantee(problem, k, sample, delta).size
        working, rows = sampling.sampled_problem(problem, k, size, rng)
    limits.check_method(working, k, method)
    limits.check_audit(problem, sample)
    progress = _monotonic(progress)
    choosing, auditing = part(progress, 0, 0.9), part(progress, 0.9, 1)

    if method == "kmeans":
        from fairviz.cluster.methods.kmeans import kmeans

        return measure(problem, method, kmeans(working, k, rng, choosing), k, sample, delta, seed, auditing)
    solution = _choose(working, k, method, fill, target_rho, time_limit, rng, choosing)
    centers = rows[solution.centers]
    if method in ("proportional", "exact", "kmedian"):  # the order of their centers means nothing
        centers[len(problem.fixed) :].sort()
    plan = measure(problem, method, centers, k, sample, delta, seed, auditing)
    plan = replace(plan, is_filled=np.arange(len(centers)) >= len(centers) - solution.filled)
    if solution.radii is not None:
        return replace(plan, history=replay(problem, centers.tolist(), solution.radii))
    if solution.swaps is not None:
        history = solution.swaps if sample is None else _on_all_points(problem, solution.swaps, rows, k)
        return replace(plan, history=history)
    if sample is not None:  # what is proved of a sample is not proved of the whole
        return replace(plan, proved=False if method == "exact" else None, target_rho=solution.target_rho)
    return replace(plan, proved=solution.proved, lp_value=solution.lp_value, target_rho=solution.target_rho)


def _choose(
    problem: Problem,
    k: int,
    method: str,
    fill: bool,
    target_rho: float | None,
    time_limit: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Solution:
    match method:
        case "greedy":
            return greedy_capture(problem, k, fill, progress)
        case "local":
            return local_capture(problem, random_start(problem, k, rng), target_rho or 1.0, rng, progress)
        case "approvals":
            return expanding_approvals(problem, k, progress)
        case "kmedian":
            return Solution(kmedian(problem, k, rng, progress))
        case "lp":
            from fairviz.cluster.methods.lp import lp_rounding

            return lp_rounding(problem, k, target_rho, fill, progress)
        case "exact":
            from fairviz.cluster.methods.exact import minimum_rho

            return minimum_rho(problem, k, time_limit, rng, progress)
    return Solution(proportional(problem, k, rng, progress))


def _monotonic(progress: Progress) -> Progress:
    """Searches go back over their stages; a progress bar should not."""
    furthest = 0.0

    def report(share: float, doing: str) -> None:
        nonlocal furthest
        furthest = max(furthest, min(share, 1.0))
        progress(furthest, doing)

    return report


def _on_all_points(problem: Problem, history: SwapHistory, rows: np.ndarray, k: int) -> SwapHistory:
    """Swaps made on a sample, with the rows and coalitions of the whole. Their factors stay the sample's."""
    start = rows[list(history.start)].tolist()
    current, swaps = OpenCenters(problem, start), []
    for swap in history.swaps:
        opened, closed = int(rows[swap.opened]), int(rows[swap.closed])
        audit = describe(problem, current.present, k, swap.rho, opened)
        swaps.append(
            Swap(opened, closed, len(audit.coalition), audit.coalition_weight, swap.rho, swap.rho_after)
        )
        current.swap(current.centers.index(closed), opened)
    return SwapHistory(tuple(start), tuple(swaps))
