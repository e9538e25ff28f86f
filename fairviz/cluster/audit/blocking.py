"""The audit: rho is the largest factor by which an entitled group could all be nearer to one candidate."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import PlanAudit, Sample
from fairviz.cluster.search.scan import stages
from fairviz.progress import Progress, silent

DOING = "Looking for a blocking coalition"


def worst_block(
    problem: Problem, present: np.ndarray, k: int, progress: Progress = silent, floor: float = 1.0
) -> tuple[float, int | None]:
    """Rho and the lowest candidate that reaches it, or (`floor`, None) if nothing blocks at `floor`.

    `present` is each point's distance to its center. A long audit is split into jobs by candidate.
    """
    search = problem.search(progress)
    *few, everyone = stages(problem.sites)
    found: tuple[float, int] = (floor, -1)
    for among in few:
        found = worst_among(problem, among, present, k, found)
    progress(0.0, DOING)
    if search.n_jobs == 1:
        found = worst_among(problem, everyone, present, k, found)
    else:
        from fairviz.parallel import sweep

        jobs = [(problem, among, present, k, found) for among in search.split_jobs(everyone)]
        results = sweep(worst_among, jobs, progress, DOING, local_jobs=1)
        found = max(results, key=lambda result: (result[0], -result[1]))
    return found[0], found[1] if found[1] >= 0 else None


def worst_among(
    problem: Problem, among: np.ndarray, present: np.ndarray, k: int, found: tuple[float, int]
) -> tuple[float, int]:
    """Return the worst (rho, candidate) of these candidates and `found`, whose candidate is -1 for none.

    It measures the candidate with most support, drops those that cannot match its rho, and repeats.
    """
    search, need = problem.search(), problem.need(k)
    rho, worst = found
    while among.size:
        least = rho if worst >= 0 else rules.beyond(rho)
        if worst >= 0:
            among = among[among < worst] if rho == np.inf else among[among != worst]
        if among.size > 2:
            among = search.shortlist(among, rules.reach(present, least), problem.demand, need)
        queue, among = np.sort(among) if rho == np.inf else among, among[:0]
        for position, candidate in enumerate(queue.tolist()):
            factor = rules.blocking_factor(present, search.distances([candidate])[0], problem.demand, need)
            if factor >= least and (factor > rho or candidate < worst):
                worst = candidate
                if factor > rho or factor == np.inf:
                    rho, among = factor, queue[position + 1 :]
                    break
    return rho, worst


def describe(
    problem: Problem,
    present: np.ndarray,
    k: int,
    rho: float,
    candidate: int | None,
    sample: Sample | None = None,
) -> PlanAudit:
    """The audit for a known rho and candidate, with the points that form the coalition."""
    members = np.empty(0, np.intp)
    if candidate is not None:
        members = np.flatnonzero(problem.gainers(present, candidate, rho))
    return PlanAudit(
        rho, candidate, members, float(problem.weights[members].sum()), problem.total_weight / k, k, sample
    )
